package editor

import (
	"context"
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check/report"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/workspace"
)

// Refactorings returns the rewritings of what is at an offset that are proved to change nothing. Each is planned
// against the text as it is now, in every stack that reads the file.
func (s *Snapshot) Refactorings(ctx context.Context, path string, offset int) ([]answer.Refactoring, error) {
	p := s.project(ctx, path)
	if p == nil {
		return nil, ctx.Err()
	}
	candidates := p.Refactorings(path, s.decodedOffset(path, offset))
	if len(candidates) == 0 {
		return nil, ctx.Err()
	}
	before, _ := s.report(ctx, path) // Check reports what is wrong
	return slices.DeleteFunc(candidates, func(candidate answer.Refactoring) bool {
		after := s.try(ctx, path, workspace.Base{Snapshot: s.files}, candidate.Edits)
		return after == nil || !changesNothing(after) || addsFaults(before, after)
	}), ctx.Err()
}

// changesNothing reports whether every stack has a plan, and that is empty under any parameter values, with nothing
// left unexamined.
func changesNothing(r *report.Report) bool {
	for _, stack := range r.Stacks {
		p := stack.Plan
		if p == nil || p.BaseState != plan.Comparable || p.Rejected || len(p.Changes)+len(p.Elsewhere) > 0 {
			return false
		}
	}
	return len(r.Stacks) > 0 && len(r.Unexamined) == 0
}
