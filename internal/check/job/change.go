package job

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack"
)

// This file answers the questions of a check that is about the change alone: which stacks it touches, and what was
// wrong before it.

// Touched reports whether the change edits the job's stack, or may: a file with no old version could hide an edit.
func (j *Job) Touched() bool { return len(j.Unexamined) > 0 || j.edited() }

// DropUntouched leaves out the jobs that are not Touched. FindUnexamined must have been called.
func (s *Selection) DropUntouched() { s.Jobs = moreslices.Filter(s.Jobs, (*Job).Touched) }

// DeletedRoots returns the root templates that only the old version has.
func (s *Selection) DeletedRoots() []string { return slices.Clone(s.deletedRoots) }

// OldFindings validates the old version of the job's stack, which it must have.
func (j *Job) OldFindings() []model.Diagnostic {
	old := &Job{Stack: j.Stack, Platform: j.Platform, selection: j.selection}
	old.Request = stack.Request{
		Platform: j.Request.Platform,
		Types:    j.Request.Types,
		Cache:    j.Request.Cache,
		Release:  j.Request.Release,
		New:      *j.Request.Old,
	}
	return old.analyse(nil).Diagnostics
}
