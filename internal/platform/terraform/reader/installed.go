package reader

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// The files in this file are written by "init". One that is absent or faulty only leaves us knowing less.

// readLocks returns the version of each provider in a folder's lock file.
func readLocks(dir string, listed []string, files load.Files) map[string]string {
	path := filepath.Join(dir, ".terraform.lock.hcl")
	if !slices.Contains(listed, path) {
		return nil
	}
	doc, err := files.Parse(path, hcl.Parse)
	if err != nil || isBroken(doc) {
		return nil
	}
	versions := map[string]string{}
	for _, block := range blocksOf(doc.Root, "provider") {
		version := block.Body.Get("version")
		if len(block.Labels) != 1 || !isText(version) {
			continue
		}
		if address, ok := providerSource(block.Labels[0].Text); ok {
			versions[address] = version.Text
		}
	}
	return versions
}

// readInstalled returns the folder of each module that has been installed for a folder, by the calls that lead to it.
func readInstalled(dir string, files load.Files) map[string]string {
	parse := func(f *source.File) *syntax.Document { return syntax.Parse(f, syntax.Verbatim) }
	doc, err := files.Parse(filepath.Join(dir, ".terraform", "modules", "modules.json"), parse)
	if err != nil || !doc.Root.Get("Modules").Is(syntax.List) {
		return nil
	}
	folders := map[string]string{}
	for _, entry := range doc.Root.Get("Modules").Items {
		key, folder := entry.Get("Key"), entry.Get("Dir")
		if !isText(key) || !isText(folder) || key.Text == "" {
			continue
		}
		path := filepath.FromSlash(folder.Text)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		folders[key.Text] = filepath.Clean(path)
	}
	return folders
}
