package terraform

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/source"
)

// Terragrunt's files are not evaluated. This file only learns from them which modules are not all there.

// fragment takes a folder for a part of a module if Terragrunt copies it over another, or adds files to it.
func fragment(template *source.File, files source.Reader) (others []string, isFragment bool) {
	settings, err := files.Read(filepath.Join(filepath.Dir(template.Path), terragruntFile))
	if err != nil {
		return nil, false
	}
	for item := range scanItems(settings.Text) {
		generates := item.depth == 0 && (item.name == "generate" || item.name == "include")
		if generates || item.depth == 1 && item.block == "terraform" && item.name == "source" {
			return nil, true
		}
	}
	return nil, false
}

// completedByTerragrunt returns the modules that Terragrunt deploys, if any of its files generates more than the
// usual settings of a provider or a backend. Which configuration includes which is not followed.
func completedByTerragrunt(companions []*source.File) (dirs []string) {
	if !slices.ContainsFunc(companions, generatesDeclarations) {
		return nil
	}
	for _, file := range companions {
		for item := range scanItems(file.Text) {
			if item.depth == 1 && item.block == "terraform" && item.name == "source" {
				dirs = append(dirs, terragruntSource(item.text, filepath.Dir(file.Path)))
			}
		}
	}
	return dirs
}

func generatesDeclarations(file *source.File) bool {
	_, generated, _ := strings.Cut(file.Text, `generate "`)
	return strings.Contains(generated, `variable "`) || strings.Contains(generated, "file(")
}

// terragruntSource returns the folder that a source names or, where that starts with a call or a URL, how it ends.
func terragruntSource(written, dir string) string {
	written, _, _ = strings.Cut(written, "?")
	if strings.HasPrefix(written, ".") && !strings.Contains(written, "${") {
		return filepath.Join(dir, filepath.FromSlash(written))
	}
	for _, mark := range []string{"}", "//", "../"} {
		if at := strings.LastIndex(written, mark); at >= 0 {
			written = written[at+len(mark):]
		}
	}
	return filepath.Clean(filepath.FromSlash("/" + written))
}
