package workspace

import (
	"time"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// This file finds, among all the files of a project, the few that an edit may have changed or deleted.

// MayBeEdited returns those of some sorted entries of the new version that git's index does not show to be unchanged.
// It is for searches of the whole project, which would otherwise hash every file. What a stack reads is always compared.
func (old *OldVersion) MayBeEdited(entries []*project.Entry) []*project.Entry {
	if old.untouched == nil {
		return entries
	}
	return moreslices.Without(entries, old.untouched(), func(e *project.Entry) string { return e.File.Path })
}

// PrepareSearch does ahead of time the work that MayBeEdited and Deleted share.
func (old *OldVersion) PrepareSearch() {
	if old.untouched != nil {
		old.untouched()
	}
}

// findUntouched returns the sorted paths of the candidates that git's index shows to be unchanged.
func (old *OldVersion) findUntouched() []string {
	if old.tree == nil || old.project.options().Staged {
		return nil
	}
	s := old.project.Snapshot
	return old.tree.Untouched(func(path string, size int64, modified time.Time) bool {
		if s.overlay[path] != nil || !project.Candidate(path) {
			return false
		}
		now := s.stamp(path)
		return now.isRegular() && now.size == size && now.modified == modified.UnixNano()
	})
}

// Deleted returns the templates and environments that the new version lacks. The list must not be changed.
func (old *OldVersion) Deleted() []*project.Entry {
	if old.deleted == nil {
		return nil
	}
	return old.deleted()
}

func (old *OldVersion) findDeleted() (deleted []*project.Entry) {
	touched := moreslices.Without(old.list(), old.untouched(), func(path string) string { return path })
	isGone := func(path string) bool { return project.Candidate(path) && !old.project.Has(path) }
	for _, path := range moreslices.FilterInParallel(touched, isGone) {
		file, err := old.Files.Read(path)
		if err != nil {
			continue
		}
		if entry := project.NewEntry(file); entry.Kind != sniff.Other {
			deleted = append(deleted, entry)
		}
	}
	return deleted
}
