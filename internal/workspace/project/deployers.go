package project

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// DeploymentFilesFor returns the files of deployment tools that may name a template, without parsing any.
func (idx *Index) DeploymentFilesFor(template string) []*Entry {
	return filter(idx.DeploymentFiles, func(e *Entry) bool {
		return e.Scope != "" && source.Within(e.Scope, template) || e.containsText(filepath.Base(template))
	})
}

// NearestPlatform returns the platform of most of the templates nearest to a path, or nil if there are none.
func (idx *Index) NearestPlatform(path string) (most *stack.Platform) {
	isTemplate := func(e *Entry) bool { return e.Kind == sniff.Template }
	counts := map[*stack.Platform]int{}
	for _, e := range nearest(idx.Entries, &Entry{File: source.NewFile(path, "")}, isTemplate) {
		platform := idx.PlatformOf(e)
		counts[platform]++
		if counts[platform] > counts[most] {
			most = platform
		}
	}
	return most
}

// ScopedTemplates returns the templates that may read a file, or one in a folder, without spelling its name.
func (idx *Index) ScopedTemplates(paths []string) []*Entry {
	return filter(idx.Entries, func(e *Entry) bool {
		inScope := func(path string) bool { return source.Within(e.Scope, path) }
		return e.Kind == sniff.Template && e.Scope != "" && !e.Deploys && slices.ContainsFunc(paths, inScope)
	})
}
