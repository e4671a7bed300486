package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check/job"
	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace"
)

// Check checks every stack that reads one of the files. It passes over a path that is not there, and a file that is
// not a template or an environment and that no stack reads. With an error, the report has what could be found all the
// same: validation alone, if the base cannot be read.
func (s *Snapshot) Check(ctx context.Context, paths ...string) (answer.Report, error) {
	r, err := s.report(ctx, paths...)
	var found []answer.Diagnostic
	for i := range r.Findings {
		found = append(found, diagnosticOf(r, &r.Findings[i]))
	}
	for _, u := range r.Unexamined {
		// A deleted file cannot be opened, so a remark on it could never be cleared.
		if s.files.Exists(u.Path) {
			found = append(found, unexaminedOf(r, u))
		}
	}
	if fault, ok := errors.AsType[*workspace.ConfigError](err); ok {
		found = append(found, answer.Diagnostic{Location: authoring.Locate(fault.Span), Message: fault.Message})
	}
	return answer.Report{Diagnostics: found, Files: r.Files, Notes: r.Notes, PlanDigest: planDigest(r.Stacks)}, err
}

// QuickFixes returns the fixes of the findings on some lines of a file: also
// those that leave something to fill in, or only silence the finding.
//
// Open lists the editor's other files in the project. A file that is part of no stack, such as a schema, may get its
// findings only through them.
func (s *Snapshot) QuickFixes(
	ctx context.Context, path string, firstLine, lastLine int, open []string,
) ([]answer.Fix, error) {
	r, _ := s.report(ctx, path) // Check reports what is wrong
	if len(r.Stacks) == 0 && len(open) > 0 {
		r, _ = s.report(ctx, append(open, path)...)
	}
	p := s.project(ctx, path)
	all := s.configFixes(path, firstLine, lastLine)
	for _, finding := range r.Findings {
		at := locate(r, finding.Span)
		if at.Path != path || at.Old || at.End.Line < firstLine || at.Start.Line > lastLine {
			continue
		}
		fixes := moreslices.Map(finding.Fixes, func(fix model.Fix) answer.Fix { return fixOf(r, fix) })
		if len(fixes) == 0 {
			fixes = suggestionFixes(r, finding.Diagnostic)
		}
		if finding.IsLoss() {
			fixes = append(fixes, s.waysOut(ctx, r, &finding)...)
		}
		if p != nil {
			fixes = append(fixes, p.Fixes(finding.Diagnostic)...)
		}
		for _, fix := range fixes {
			fix.Mends = diagnosticOf(r, &finding)
			all = append(all, fix)
		}
	}
	return all, ctx.Err()
}

// analyse runs the jobs for some files. If that fails and validation alone does not, it returns that with the error.
func (s *Snapshot) analyse(ctx context.Context, paths []string) ([]*job.Selection, error) {
	selections, err := s.checker(s.files).Analyse(ctx, job.ForEditor, paths)
	if err != nil && ctx.Err() == nil {
		s.withoutBase.CompareAndSwap(nil, s.files.Variant(workspace.Base{None: true}, nil))
		selections, _ = s.checker(s.withoutBase.Load()).Analyse(ctx, job.ForEditor, paths) // the first error says it all
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for _, selection := range selections {
		selection.Project.Snapshot.WithIndexLock(func() { s.workspace.remember(selection) })
	}
	return selections, err
}

// report returns a report even with an error, if an empty one.
func (s *Snapshot) report(ctx context.Context, paths ...string) (*report.Report, error) {
	selections, err := s.analyse(ctx, paths)
	if selections == nil {
		return &report.Report{}, err
	}
	r, oldErr := s.checker(s.files).Report(ctx, selections)
	return r, cmp.Or(err, oldErr)
}

// planDigest hashes all that Outcomes shows. It is zero if no resource changes.
func planDigest(stacks []report.Stack) (digest uint64) {
	hash := fnv.New64a()
	for _, stack := range stacks {
		if stack.Plan == nil {
			continue
		}
		for _, change := range slices.Concat(stack.Plan.Changes, stack.Plan.Elsewhere) {
			at := authoring.Locate(change.Span)
			fmt.Fprintln(hash, change.Address, change.Action, change.Rebuild, at.Path, at.Start.Line)
			for _, reason := range change.Reasons {
				fmt.Fprintln(hash, reason.Property, reason.Message)
			}
			digest = hash.Sum64()
		}
	}
	return digest
}

func locate(r *report.Report, span source.Span) answer.Location {
	at := authoring.Locate(span)
	at.Old = r.IsOld(span)
	return at
}

func diagnosticOf(r *report.Report, f *report.Finding) answer.Diagnostic {
	return answer.Diagnostic{
		Location: locate(r, f.Span),
		Severity: answer.Severity(f.Severity),
		Rule:     f.Rule,
		Message:  f.Text(),
		Related: moreslices.Map(f.Related, func(note model.Related) answer.Related {
			return answer.Related{Location: locate(r, note.Span), Message: note.Message}
		}),
	}
}

// unexaminedOf shows something that was not examined as a remark at its place, or at the start of its file.
func unexaminedOf(r *report.Report, u model.Unexamined) answer.Diagnostic {
	start := answer.Position{Line: 1}
	at := answer.Location{Path: u.Path, Start: start, End: start}
	if u.Span.Valid() {
		at = locate(r, u.Span)
	}
	return answer.Diagnostic{Location: at, Severity: answer.Info, Rule: model.UnexaminedLabel, Message: "not examined: " + u.Why}
}

func fixOf(r *report.Report, fix model.Fix) answer.Fix {
	edits := moreslices.Map(fix.Edits, func(edit model.Edit) answer.Edit {
		return answer.Edit{Location: locate(r, edit.Span), Text: edit.Text}
	})
	return answer.Fix{Title: fix.Title, Edits: edits, Sure: fix.Sure}
}
