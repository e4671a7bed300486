package job

import (
	"runtime"
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// findOldIncluders returns the edited files that included one of some files and no longer do, and fills in
// oldIncluders. Their stacks must be checked, though they do not read the files now.
func (s *Selection) findOldIncluders(old *workspace.OldVersion, files []string) []string {
	s.oldIncluders = map[string]*project.Entry{}
	if len(files) == 0 {
		return nil
	}
	entries := old.MayBeEdited(s.Index.Entries)
	oldFiles := make([]*source.File, len(entries))
	moreslices.InParallel(entries, runtime.GOMAXPROCS(0), func(i int, now *project.Entry) {
		oldFiles[i], _ = old.Files.Read(now.File.Path) // a new file has no old version
	})
	var includers []string
	for i, now := range entries {
		oldFile := oldFiles[i]
		if oldFile == nil || source.Same(oldFile, now.File) {
			continue
		}
		before := project.NewEntry(oldFile)
		dropped := func(path string) bool { return s.Index.Includes(before, path) && !s.Index.Includes(now, path) }
		if before.Kind != sniff.Other && slices.ContainsFunc(files, dropped) {
			s.oldIncluders[now.File.Path] = before
			includers = append(includers, now.File.Path)
		}
	}
	return includers
}

// findDeletedRoots returns the deleted templates that were part of no other. Deleting the file does not delete the
// stack, so it is no finding, but it gets a note so as not to pass for "no changes".
func (s *Selection) findDeletedRoots(old *workspace.OldVersion, deleted []*project.Entry) []string {
	if len(deleted) == 0 {
		return nil
	}
	includers := slices.Clone(old.Deleted())
	survives := map[string]bool{}
	for _, e := range s.Index.Entries {
		if before := s.oldIncluders[e.File.Path]; before != nil {
			includers = append(includers, before)
		}
		survives[old.PathOf(e.File.Path)] = true
	}
	var roots []string
	for _, e := range deleted {
		path := e.File.Path
		if e.Kind != sniff.Template || survives[path] {
			continue
		}
		wasIncluded := slices.ContainsFunc(includers, func(other *project.Entry) bool {
			return other != e && s.Index.Includes(other, path)
		})
		if !wasIncluded && len(s.Index.Parents(path)) == 0 {
			roots = append(roots, path)
		}
	}
	return roots
}
