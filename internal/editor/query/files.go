package query

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
)

// fileNames gives a meaning to any path or web address.
func (f *file) fileNames() nameSet {
	return nameSet{find: func(name string) *meaning {
		found := &meaning{name: name, kind: answer.File}
		switch {
		case strings.ContainsAny(name, "\n{"):
			return nil
		case strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://"):
			found.url = name
		default:
			found.file = f.resolvePath(name)
		}
		return found
	}}
}

// completePath completes a half-typed path. It returns the files and folders that may
// come next, and the offset in typed at which the last part of the path starts.
func (f *file) completePath(typed string, onlyTemplates bool) (nameSet, int) {
	start := strings.LastIndexByte(typed, '/') + 1
	dir := f.resolvePath(typed[:start] + ".")
	files, folders := authoring.ListFolder(dir)
	files = slices.DeleteFunc(files, func(name string) bool {
		isTemplate := slices.Contains(f.Platform.TemplateExtensions, filepath.Ext(name))
		return filepath.Join(dir, name) == f.path || onlyTemplates && !isTemplate
	})
	if onlyTemplates && len(files) > 0 {
		_, environments := f.Index()
		files = slices.DeleteFunc(files, func(name string) bool {
			return slices.Contains(environments, filepath.Join(dir, name))
		})
	}
	return union(setOf(answer.File, files...), setOf(answer.Folder, folders...)), start
}
