package editor

import (
	"context"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/plan"
)

// mostTrials bounds how many ways out of one finding are tried, since each takes a check of its stacks.
const mostTrials = 8

// waysOut returns the fixes that avoid a loss, or soften it: the platform's own, and to keep a resource's old
// name. Half a way out is worse than none, so each is planned first.
func (s *Snapshot) waysOut(ctx context.Context, r *report.Report, finding *report.Finding) (fixes []answer.Fix) {
	lost := lostChanges(r, finding)
	if len(lost) == 0 {
		return nil
	}
	// The finding may be in a script, which says nothing of a platform, and the resource in a file that is gone.
	p := s.project(ctx, lost[0].Span.File.Path)
	if p == nil {
		p = s.project(ctx, finding.Span.File.Path)
	}
	if p == nil {
		return nil
	}
	loss := authoring.Loss{Finding: finding.Diagnostic, Lost: lost, All: changesOf(r), IsOld: r.IsOld}
	candidates := slices.Concat(p.WaysOut(loss), oldNames(p, r, lost))
	for _, candidate := range candidates[:min(len(candidates), mostTrials)] {
		after := s.try(ctx, finding.Span.File.Path, s.files.Base, candidate.Edits)
		if after == nil || addsFaults(r, after) {
			continue
		}
		stands := func(other report.Finding) bool { return other.Identity() == finding.Identity() }
		if !slices.ContainsFunc(after.Findings, stands) && isMilder(candidate.Spares, changesOf(after)) {
			fixes = append(fixes, candidate.Fix)
		}
	}
	return fixes
}

// changesOf lists the changes of every stack of a report, under any parameter values.
func changesOf(r *report.Report) (changes []plan.Change) {
	for _, stack := range r.Stacks {
		if stack.Plan != nil {
			changes = slices.Concat(changes, stack.Plan.Changes, stack.Plan.Elsewhere)
		}
	}
	return changes
}

// lostChanges returns the changes that a finding tells of.
func lostChanges(r *report.Report, finding *report.Finding) []plan.Change {
	lost := map[string]model.Loss{}
	for _, loss := range finding.Losses {
		lost[loss.Address] = loss
	}
	return moreslices.Filter(changesOf(r), func(change plan.Change) bool {
		loss, ok := lost[change.Address]
		return ok && authoring.SamePlace(loss.Span, change.Span) && verdictOf(change) < updated
	})
}

// harmOf orders changes by what they destroy: nothing, only the tie to an object that stays or has a copy,
// the contents, or all.
func harmOf(change plan.Change) int {
	switch v := verdictOf(change); {
	case v >= updated:
		return 0
	case change.Retained || v == forgotten:
		return 1
	case v == rebuilt:
		return 2
	}
	return 3
}

// isMilder reports whether each resource of some changes comes to less harm in another plan.
func isMilder(before, after []plan.Change) bool {
	worst := map[string]int{}
	for _, change := range before {
		worst[change.Address] = max(worst[change.Address], harmOf(change))
	}
	return !slices.ContainsFunc(after, func(change plan.Change) bool {
		harm, known := worst[change.Address]
		return known && harmOf(change) >= harm
	})
}

// oldNames gives each renamed resource its old name back, wherever the new one is used.
func oldNames(p authoring.Assistant, r *report.Report, lost []plan.Change) (escapes []authoring.Escape) {
	all := changesOf(r)
	for _, group := range authoring.ByDefinition(lost) {
		gone := group[0]
		at := slices.IndexFunc(all, func(change plan.Change) bool { return change.Address == gone.RenamedTo })
		if at < 0 || gone.Generated || r.IsOld(all[at].Span) {
			continue
		}
		created := all[at].Span
		name := strings.Trim(gone.Span.Text(), `"'`)
		if edits, _, err := p.Rename(created.File.Path, int(created.Start+created.End)/2, name); err == nil && len(edits) > 0 {
			escapes = append(escapes, authoring.Escape{Fix: answer.Fix{Title: "Keep the name " + model.Quote(name), Edits: edits}, Spares: group})
		}
	}
	return escapes
}
