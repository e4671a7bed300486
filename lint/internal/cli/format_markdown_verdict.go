package cli

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/engine"
	"stack-lint/internal/model"
)

// verdictVerbs say what a change does to a number of resources, the worst first.
var verdictVerbs = []struct {
	engine.Action
	verb string
}{
	{engine.Forbidden, "fails midway at"},
	{protected, "is refused for"},
	{engine.Delete, "deletes"},
	{engine.Replace, "replaces"},
	{rebuild, "wipes"},
	{engine.MayReplace, "may replace"},
}

// verdict is the line that a reviewer reads first, as Markdown: "this change replaces 2 resources; `db` loses its
// data". It says that nothing is lost only if every stack was compared in full.
func (o *output) verdict() string {
	var parts []string
	if errors := o.countFindings(func(d engine.Diagnostic) bool { return d.Severity == engine.Error }); errors > 0 {
		parts = append(parts, countOf(errors, "error", "errors"))
	}
	if o.anyPlan(func(p *engine.Plan) bool { return p.Rejected }) {
		parts = append(parts, "the update would be rejected")
	}
	losses := o.lossesInBrief()
	isBroken := o.anyPlan(func(p *engine.Plan) bool { return p.Broken })
	notCompared := func(s engine.Stack) bool { return s.Plan == nil }
	switch {
	case len(losses) > 0:
		parts = append(parts, losses...)
	case len(parts) > 0 || isBroken:
		// A faulty stack has no plan that could vouch for it.
	case len(o.Stacks) > 0 && !o.anyPlan(func(*engine.Plan) bool { return true }):
		parts = append(parts, "no errors, and no old version to compare with")
	case len(o.Unexamined)+len(o.Notes) > 0 || slices.ContainsFunc(o.Stacks, notCompared):
		parts = append(parts, "nothing is known to be lost")
	default:
		parts = append(parts, "nothing is replaced or deleted")
	}
	if isBroken {
		parts = append(parts, "the old version has errors, so losses may be missing")
	}
	return strings.TrimSuffix(withUnexamined(strings.Join(parts, "; "), len(o.Unexamined)), ".")
}

// lossesInBrief returns the parts of the verdict that tell of losses.
func (o *output) lossesInBrief() (parts []string) {
	here := o.worstChanges(func(p *engine.Plan) []engine.Change { return p.Changes })
	if counts := countLosses(here); counts != "" {
		parts = append(parts, "this change "+counts)
	}
	if costliest := costliestLoss(here); costliest != "" {
		parts = append(parts, costliest)
	}
	elsewhere := o.worstChanges(func(p *engine.Plan) []engine.Change { return p.Elsewhere })
	if counts := countLosses(elsewhere); counts != "" {
		subject := "this change"
		if len(parts) > 0 {
			subject = "it"
		}
		parts = append(parts, fmt.Sprintf("under other parameter values %s %s", subject, counts))
	}
	// A finding may tell of a loss that no change shows, as of what the cloud destroys along with a resource.
	isLoss := func(d engine.Diagnostic) bool { return d.Loss }
	if findings := o.countFindings(isLoss); findings > 0 && len(parts) == 0 {
		parts = append(parts, countOf(findings, "finding tells", "findings tell")+" of a loss")
	}
	return parts
}

// worstChanges returns one change for each resource, the worst, however many ways its template is deployed in.
func (o *output) worstChanges(changesOf func(*engine.Plan) []engine.Change) (worst []*engine.Change) {
	type resource struct{ template, address string }
	index := map[resource]int{}
	for _, stack := range o.Stacks {
		if stack.Plan == nil {
			continue
		}
		changes := changesOf(stack.Plan)
		for i := range changes {
			change := &changes[i]
			key := resource{stack.Template, change.Address}
			if at, known := index[key]; !known {
				index[key] = len(worst)
				worst = append(worst, change)
			} else if harmRank(change) > harmRank(worst[at]) {
				worst[at] = change
			}
		}
	}
	return worst
}

// countLosses gives "deletes 1 resource and replaces 2", or "" if there are none.
func countLosses(changes []*engine.Change) string {
	counts := map[engine.Action]int{}
	for _, change := range changes {
		counts[actions[harmRank(change)].Action]++
	}
	var parts []string
	for _, how := range verdictVerbs {
		switch count := counts[how.Action]; {
		case count > 0 && len(parts) == 0:
			parts = append(parts, how.verb+" "+countOf(count, "resource", "resources"))
		case count > 0:
			parts = append(parts, fmt.Sprint(how.verb, " ", count))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return model.Join(parts, "and")
}

// costliestLoss names the first resource that loses what it holds, or else the first that may.
func costliestLoss(changes []*engine.Change) (text string) {
	for _, c := range changes {
		switch {
		case c.Loses == "" || c.Retained:
		case c.Action != engine.MayReplace:
			return markdownCode(c.Address) + " loses " + markdownText(c.Loses)
		case text == "":
			text = markdownCode(c.Address) + " may lose " + markdownText(c.Loses)
		}
	}
	return text
}

func (o *output) anyPlan(test func(*engine.Plan) bool) bool {
	return slices.ContainsFunc(o.Stacks, func(s engine.Stack) bool { return s.Plan != nil && test(s.Plan) })
}

func (o *output) countFindings(test func(engine.Diagnostic) bool) (count int) {
	for _, d := range o.Diagnostics {
		if test(d) {
			count++
		}
	}
	return count
}
