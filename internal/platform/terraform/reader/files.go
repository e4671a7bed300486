package reader

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// extensions are those of a module's files.
var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// extensionOf returns the one of the extensions that a path has in any letter case, or "".
func extensionOf(path string) string {
	for _, extension := range extensions {
		if len(path) >= len(extension) && strings.EqualFold(path[len(path)-len(extension):], extension) {
			return extension
		}
	}
	return ""
}

// stem returns a path without its extension.
func stem(path string) string { return path[:len(path)-len(extensionOf(path))] }

// IsModuleFile reports whether a path is named like a file of a module. A hidden file is not.
func IsModuleFile(path string) bool {
	return extensionOf(path) != "" && !strings.HasPrefix(filepath.Base(path), ".")
}

func isOverride(path string) bool {
	name := filepath.Base(stem(path))
	return name == "override" || strings.HasSuffix(name, "_override")
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// isMiscased reports whether the extension has capitals, for which Terraform passes over a file.
func isMiscased(path string) bool { return !strings.HasSuffix(path, extensionOf(path)) }

// chooseFiles returns those of a folder's sorted paths that make its module, with the override files last. It leaves
// out a miscased file, as Terraform does, unless there are no others: Terraform then refuses the folder, so nothing can
// be destroyed, and the author is best served by checking what they wrote.
func chooseFiles(listed []string) []string {
	paths := slices.DeleteFunc(slices.Clone(listed), func(path string) bool {
		if !IsModuleFile(path) {
			return true
		}
		// OpenTofu reads x.tofu in the place of x.tf.
		rest, isTerraforms := strings.CutPrefix(extensionOf(path), ".tf")
		_, hidden := slices.BinarySearch(listed, stem(path)+".tofu"+rest)
		return isTerraforms && hidden
	})
	if wellCased := slices.DeleteFunc(slices.Clone(paths), isMiscased); len(wellCased) > 0 {
		paths = wellCased
	}
	overrides := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isOverride(path) })
	return append(slices.DeleteFunc(paths, isOverride), overrides...)
}

// Parse is the syntax.Format of a module's files and of files of values. It tells them apart by their names.
func Parse(f *source.File) *syntax.Document {
	switch {
	case !isJSON(f.Path):
		return hcl.Parse(f)
	case extensionOf(f.Path) != "":
		return hcl.ParseJSON(f, Grammar())
	}
	return hcl.ParseJSON(f, &hcl.Shape{Open: true, Other: hcl.Verbatim})
}
