package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stack-lint/engine"
)

// action is how one kind of change is shown.
type action struct {
	engine.Action
	sign, colour string
	// outcome follows a resource's name.
	outcome string
	// count follows a number in the closing line.
	count string
	// forces follows a property that causes the action.
	forces string
}

// rebuild is the update that wipes a resource.
const rebuild engine.Action = "rebuild"

// protected is the forbidden loss of a resource that guards itself.
const protected engine.Action = "protected"

// actions are in order of harm.
var actions = []action{
	{engine.Create, "+", green, "will be created", "to create", ""},
	{engine.Update, "~", cyan, "will be updated in place", "to update", ""},
	{engine.Forget, "<", cyan, "will be forgotten, and not destroyed", "to forget", ""},
	{rebuild, "~!", yellow, "will be rebuilt", "to rebuild", "forces a rebuild"},
	{engine.MayReplace, "?/+", yellow, "may be replaced", "perhaps to replace", "may force replacement"},
	{engine.Replace, "-/+", red, "will be replaced", "to replace", "forces replacement"},
	{engine.Delete, "-", red, "will be deleted", "to delete", ""},
	{protected, "x", red, "is protected from its loss, so the plan will fail", "forbidden", "forbidden"},
	{engine.Forbidden, "x", red, "cannot be updated, so the update will fail", "forbidden", "forbidden"},
}

// harmRank returns a change's index in actions.
func harmRank(c *engine.Change) int {
	kind := c.Action
	if c.Rebuild && kind == engine.Update {
		kind = rebuild
	}
	if c.Protected {
		kind = protected
	}
	return slices.IndexFunc(actions, func(a action) bool { return a.Action == kind })
}

// outcome says in words what becomes of a resource.
func outcome(c *engine.Change) string {
	how := actions[harmRank(c)]
	text := how.outcome
	switch {
	case c.Blocked:
		return "cannot be created, so the update will fail"
	case how.Action == engine.Create || how.Action == engine.Update || c.Action == engine.Forbidden:
		return text // nothing is lost
	case c.Partial:
		return "will be updated, losing " + c.Loses
	case c.Retained:
		text += "; its policy keeps the old one"
	case c.Loses != "":
		text += ", losing " + c.Loses
	}
	return text
}

// planSummary is the closing count of a plan.
func planSummary(plan *engine.Plan) string {
	counts := countActions(plan.Changes)
	if len(plan.Elsewhere) > 0 {
		counts = cmp.Or(counts, "nothing") + " under the defaults; under other values, " + countActions(plan.Elsewhere)
	}
	switch {
	case counts != "":
		return withUnexamined("Plan: "+counts, len(plan.Unexamined))
	case plan.Rejected || plan.Broken || plan.Absent:
		return "No plan."
	case len(plan.Unexamined) > 0:
		return withUnexamined("Nothing is known to change", len(plan.Unexamined))
	}
	return "No changes."
}

// countActions gives "1 to create, 2 to replace", or "" for no changes.
func countActions(changes []engine.Change) string {
	counts := make([]int, len(actions))
	for i := range changes {
		counts[harmRank(&changes[i])]++
	}
	var parts []string
	for i, how := range actions {
		if counts[i] > 0 {
			parts = append(parts, fmt.Sprint(counts[i], " ", how.count))
		}
	}
	return strings.Join(parts, ", ")
}

// caveats returns a sentence for each reason why a plan may not show all that would happen.
func caveats(plan *engine.Plan) (lines []string) {
	if plan.Absent {
		lines = append(lines, "The old version has no such template, so this is a new stack.")
	}
	if plan.Broken {
		lines = append(lines, "The old version has errors of its own, so changes may be missing here.")
	}
	if plan.Rejected {
		lines = append(lines, "The update would be rejected before it starts, for the errors in the stack.")
	}
	return lines
}

// headline gives a reason's property with its old and new value, or else its message.
func headline(r engine.Reason) (text string, hasValues bool) {
	if r.Property == "" || r.Old == r.New {
		return r.Message, false
	}
	return fmt.Sprintf("%s: %s -> %s", r.Property, cmp.Or(r.Old, "(not set)"), cmp.Or(r.New, "(not set)")), true
}

// describeBase says what a plan was compared with.
func describeBase(plan *engine.Plan) string {
	if plan == nil {
		return "no old version"
	}
	return "against " + sanitize(plan.Base)
}
