package graph

import (
	"cmp"
	"fmt"
	"slices"

	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
)

// A Describer turns the stacks of a report into the input of a picture.
type Describer struct {
	Report *report.Report
	// Relative writes a file's path as the picture should show it.
	Relative func(path string) string
}

// Describe joins one of the report's stacks with the evaluation of its new version, which is nil if there is none.
func (d Describer) Describe(stack report.Stack, evaluated *eval.Stack) Stack {
	described := Stack{Title: d.title(stack), Resources: resourcesOf(evaluated, platform.Named(stack.Platform).IsLookup)}
	described.Incomplete = true
	if p := stack.Plan; p != nil {
		described.Incomplete = p.BaseState == plan.Broken || p.Rejected || len(p.Unexamined) > 0
		described.Changes = moreslices.Map(slices.Concat(p.Changes, p.Elsewhere), d.change)
		for _, u := range p.Unexamined {
			described.Unexamined = append(described.Unexamined, u.Address)
		}
	}
	described.Notes = append(notesOn(stack.Plan, evaluated), noteOnConditions(evaluated)...)
	return described
}

// title is a deployment's name, or else the environment that it shares with the fewest others.
func (d Describer) title(stack report.Stack) string {
	if stack.Name != "" || len(stack.Environments) == 0 {
		return cmp.Or(stack.Name, "with no environment")
	}
	uses := map[string]int{}
	for _, other := range d.Report.Stacks {
		for _, path := range other.Environments {
			uses[path]++
		}
	}
	rarest := slices.MinFunc(stack.Environments, func(a, b string) int { return uses[a] - uses[b] })
	return "with " + shortPath(d.Relative(rarest))
}

// notesOn says why a picture may not show all that would happen, so that one with no loss is not taken for proof.
func notesOn(p *report.Plan, evaluated *eval.Stack) (notes []string) {
	readable := evaluated != nil && evaluated.Template.Language != nil
	switch {
	case !readable:
		notes = append(notes, "The template cannot be read.")
	case evaluated.Limit != nil:
		notes = append(notes, "The stack is too large to draw in full.")
	case len(evaluated.Resources.All) == 0:
		notes = append(notes, "The template has no resources.")
	}
	if p == nil {
		return append(notes, "No old version was compared.")
	}
	switch p.BaseState {
	case plan.Absent:
		notes = append(notes, "This is a new stack.")
	case plan.Broken:
		notes = append(notes, "The old version has errors, so changes may be missing.")
	}
	if p.Rejected {
		notes = append(notes, "The update would be rejected before it starts.")
	}
	if len(p.Unexamined) > 0 {
		notes = append(notes, fmt.Sprintf("Not examined: %d. The plan says what.", len(p.Unexamined)))
	}
	if len(notes)+len(p.Changes)+len(p.Elsewhere) == 0 {
		notes = append(notes, "No changes.")
	}
	return notes
}

// noteOnConditions accounts for a picture that lacks most of the template.
func noteOnConditions(s *eval.Stack) []string {
	if s == nil {
		return nil
	}
	off := moreslices.Filter(s.Resources.All, func(r *eval.Resource) bool { return r.Reach() == model.Dormant })
	if 2*len(off) <= len(s.Resources.All) {
		return nil
	}
	const format = "Under these parameter values, conditions turn off %d of %d resources."
	return []string{fmt.Sprintf(format, len(off), len(s.Resources.All))}
}

// resourcesOf lists what a stack has under its present parameter values.
// Of what is never created, it lists only the look-ups; isLookup may be nil.
func resourcesOf(s *eval.Stack, isLookup func(*eval.Resource) bool) (resources []Resource) {
	if s == nil {
		return nil
	}
	for _, r := range s.Resources.All {
		isUnmanaged := r.Definition != nil && r.Definition.Unmanaged
		if r.Reach() == model.Dormant || isUnmanaged && (isLookup == nil || !isLookup(r)) {
			continue
		}
		r.Evaluate()
		// The address has a number in place of a member's name that is secret.
		step := r.Path[len(r.Path)-1]
		resource := Resource{Name: cmp.Or(step.Key, step.Name), Address: r.Address, Definition: identify(r.Span)}
		if r.Instance != nil {
			resource.Name = step.Name + step.Key
		}
		resource.Type = r.Resolution().Type
		if resource.Type == "" && !r.TypeName.Secret {
			resource.Type = r.TypeName.Str
		}
		for _, need := range r.Needs {
			if need.Reach != model.Dormant {
				resource.Needs = append(resource.Needs, need.On.Address)
			}
		}
		slices.Sort(resource.Needs)
		resource.Needs = slices.Compact(resource.Needs)
		resource.Holds = resourcesOf(r.Child(), isLookup)
		resources = append(resources, resource)
	}
	return resources
}

func (d Describer) change(c plan.Change) Change {
	change := Change{
		Address:    c.Address,
		Type:       c.Type,
		Definition: identify(c.Span),
		Action:     c.Action,
		Rebuild:    c.Rebuild,
		Partial:    c.Partial,
		Retained:   c.Retained,
		RenamedTo:  c.RenamedTo,
		Loses:      c.Loses,
		When:       c.When,
	}
	for _, reason := range c.Reasons {
		if !reason.Forces {
			continue
		}
		cause := Cause{Property: reason.Property}
		if at := reason.Edit; at.Valid() {
			cause.Edit = EditedLine(d.Relative(at.File.Path), at.File.Position(int(at.Start)).Line, d.Report.IsOld(at))
		}
		for _, step := range reason.Chain {
			cause.Chain = append(cause.Chain, identify(step.Span)+step.Message)
		}
		change.Causes = append(change.Causes, cause)
	}
	return change
}

// EditedLine is the text of [Cause.Edit].
func EditedLine(path string, line int, inOldVersion bool) string {
	if inOldVersion {
		return fmt.Sprintf("%s:%d (old version)", path, line)
	}
	return fmt.Sprintf("%s:%d", path, line)
}

// identify returns a text that is equal for spans that start at one place.
func identify(span source.Span) string {
	if !span.Valid() {
		return ""
	}
	return fmt.Sprintf("%s:%d ", span.File.Path, span.Start)
}
