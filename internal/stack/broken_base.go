package stack

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
)

// unreadableBase is the finding for an old version that is there, but is no stack.
func (u *update) unreadableBase(at source.Span) model.Diagnostic {
	cause := "it is not a template"
	if u.oldErr != nil {
		cause = source.Cause(u.oldErr).Error()
	} else if u.old.Template.Doc.Root == nil {
		cause = "it has a syntax error"
	}
	return model.Errorf(model.RuleBrokenBase, at,
		"the old version cannot be read, as %s, so no replacement can be ruled out; compare with the version that is deployed",
		cause).As(model.Warning)
}

// mendedBase is the finding for an old version with errors that the new one has mended: it cannot be what is deployed.
func (u *update) mendedBase(current []model.Diagnostic, at source.Span) (d model.Diagnostic, broken bool) {
	remaining := map[string]bool{}
	for _, d := range current {
		remaining[d.Identity()] = true
	}
	old := slices.Clone(u.oldFindings()) // they may be kept, and Merge changes them
	mended := slices.DeleteFunc(Merge(old), func(d model.Diagnostic) bool { return !u.rejects(d) || remaining[d.Identity()] })
	if len(mended) == 0 {
		return d, false
	}
	first := mended[0].Span
	d = model.Errorf(model.RuleBrokenBase, at,
		"the old version has an error (%s in %s, line %d), so it may not be what is deployed, and the plan may miss changes",
		mended[0].Rule, filepath.Base(first.File.Path), first.File.LineOf(int(first.Start)))
	// Where a whole file is unread, all that it declares is missing from the plan.
	hidesFile := func(d model.Diagnostic) bool { return d.Rule == model.RuleSyntax || d.Rule == model.RuleMissingFile }
	if slices.ContainsFunc(mended, hidesFile) {
		return d.As(model.Warning), true
	}
	return d.As(model.Info), true
}
