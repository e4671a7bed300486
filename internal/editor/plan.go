package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check"
	"stack-lint/internal/check/job"
	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/plan"
)

// mostRoots bounds how many root templates are drawn for one file.
const mostRoots = 8

// Plans returns the plan and the graph of each root template whose stack reads a file.
func (s *Snapshot) Plans(ctx context.Context, path string) ([]answer.StackPlan, error) {
	checked, err := s.report(ctx, path)
	if err != nil {
		return nil, err
	}
	roots := moreslices.Map(checked.Stacks, func(stack report.Stack) string { return stack.Template })
	slices.Sort(roots)
	roots = slices.Compact(roots)
	if len(roots) == 0 {
		return nil, errors.New("this file is part of no stack")
	}
	// A plan is made even of a stack that is not edited, so it would push the checks out of the workspace's cache.
	checker := check.Checker{Snapshot: s.files, Cache: &job.Cache{}}
	var plans []answer.StackPlan
	for _, root := range roots[:min(len(roots), mostRoots)] {
		picture, r, err := checker.Graph(ctx, root)
		if err != nil {
			return nil, err
		}
		plans = append(plans, answer.StackPlan{
			Template:    s.shortName(root),
			Deployments: moreslices.Map(r.Stacks, func(stack report.Stack) answer.Deployment { return s.deployment(r, stack) }),
			Notes:       moreslices.Map(r.Notes, printable),
			Mermaid:     picture.Mermaid(),
		})
	}
	if more := roots[len(plans):]; len(more) > 0 {
		note := "Further stacks read this file, and are not shown: " + authoring.SomeOf(moreslices.Map(more, s.shortName))
		plans[0].Notes = append(plans[0].Notes, note)
	}
	return plans, nil
}

func (s *Snapshot) shortName(path string) string { return printable(s.workspace.files.Relative(path)) }

// printable keeps a user's text on one line, and free of control characters.
func printable(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(text, isGap), " ")
}

func (s *Snapshot) deployment(r *report.Report, stack report.Stack) answer.Deployment {
	d := answer.Deployment{Title: printable(cmp.Or(stack.Name, s.shortName(stack.Template)))}
	if len(stack.Environments) > 0 {
		d.Title += " with " + strings.Join(moreslices.Map(stack.Environments, s.shortName), ", ")
	}
	if stack.Plan == nil {
		d.Verdict = "There is no old version to compare with."
		return d
	}
	d.Verdict = verdictLine(stack.Plan)
	for _, finding := range r.Findings {
		if stack.Plan.Rejected && finding.Severity == model.Error && !finding.IsLoss() {
			d.Entries = append(d.Entries, answer.PlanEntry{
				Location: locate(r, finding.Span), Severity: answer.Error,
				Subject: s.shortName(finding.Span.File.Path), Outcome: "has an error",
				Reasons: []string{printable(finding.Text())},
			})
		}
	}
	changes := slices.Concat(stack.Plan.Changes, stack.Plan.Elsewhere)
	slices.SortStableFunc(changes, func(a, b plan.Change) int { return cmp.Compare(verdictOf(a), verdictOf(b)) })
	for _, change := range changes {
		d.Entries = append(d.Entries, entryOf(r, change))
	}
	for _, u := range stack.Plan.Unexamined {
		d.Entries = append(d.Entries, answer.PlanEntry{
			Location: unexaminedOf(r, u).Location, Severity: answer.Warning,
			Subject: printable(cmp.Or(u.Address, s.shortName(u.Path))), Outcome: "was not examined",
			Reasons: []string{printable(u.Why)},
		})
	}
	slices.SortStableFunc(d.Entries, func(a, b answer.PlanEntry) int { return cmp.Compare(a.Severity, b.Severity) })
	return d
}

func entryOf(r *report.Report, change plan.Change) answer.PlanEntry {
	entry := answer.PlanEntry{Severity: answer.Info, Subject: printable(change.Address), Outcome: outcomeOf(change)}
	switch v := verdictOf(change); {
	case v == forbidden:
		entry.Severity = answer.Error
	case v < updated && !change.Routine:
		entry.Severity = answer.Warning
	}
	if change.Retained {
		entry.Outcome += " (a policy keeps the old one, or a snapshot of it)"
	} else if change.Loses != "" {
		entry.Outcome += ", losing " + change.Loses
	}
	entry.Outcome = printable(entry.Outcome)
	place := change.Span
	for _, reason := range slices.Backward(change.Reasons) {
		place = cmp.Or(reason.Edit, place)
	}
	if at := locate(r, place); !at.Old {
		entry.Location = at
	}
	entry.Reasons = moreslices.Map(change.Reasons, func(reason plan.Reason) string { return printable(reason.Message) })
	return entry
}

// verdictLine sums a plan up. It says "No changes" only if nothing at all is in doubt.
func verdictLine(p *report.Plan) string {
	var parts []string
	for v, words := range verdictWords {
		if count := len(addressesWith(verdict(v), p.Changes)); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", words.own))
		}
	}
	if len(p.Elsewhere) > 0 {
		parts = append(parts, fmt.Sprint(len(p.Elsewhere), " at risk under other parameter values"))
	}
	if len(p.Unexamined) > 0 {
		parts = append(parts, fmt.Sprint(len(p.Unexamined), " not examined"))
	}
	switch {
	case p.Rejected:
		parts = slices.Insert(parts, 0, "the update would be rejected")
	case p.BaseState == plan.Broken:
		parts = append(parts, "the old version has errors, so changes may be missing")
	case p.BaseState == plan.Absent:
		parts = slices.Insert(parts, 0, "the stack is new")
	case len(parts) == 0:
		parts = []string{"no changes"}
	}
	return printable("Against "+p.BaseName+": "+strings.Join(parts, "; ")) + "."
}
