package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"stack-lint/engine"
)

// writeMarkdown writes the plans and the findings for a review comment.
func writeMarkdown(w *bytes.Buffer, o *output) {
	fmt.Fprintf(w, "## stack-lint\n\n%s\n", o.tally())
	for _, stacks := range samePlans(o.Stacks) {
		plan := stacks[0].Plan
		if len(plan.Changes) == 0 && !plan.Broken && !o.planning {
			continue
		}
		fmt.Fprintf(w, "\n### %s\n\n", code(relative(o.Root, stacks[0].Template)))
		for _, stack := range stacks {
			o.writeDeployment(w, stack)
		}
		fmt.Fprintf(w, "**%s** Compared with %s.\n", verdict(plan), code(plan.Base))
		for _, caveat := range caveats(plan) {
			fmt.Fprintln(w, caveat)
		}
		o.writeChangeTable(w, plan)
	}
	if len(o.Diagnostics) > 0 {
		w.WriteString("\n### Findings\n\n| Severity | Place | Finding | Rule |\n|---|---|---|---|\n")
	}
	for _, d := range slices.SortedStableFunc(slices.Values(o.Diagnostics), func(a, b engine.Diagnostic) int { return int(a.Severity) - int(b.Severity) }) {
		fmt.Fprintf(w, "| %s | %s | %s | %s |\n", d.Severity, code(place(o.Root, d.Location)), prose(d.Message), d.Rule)
	}
}

// writeDeployment gives a stack's name and environments, if it has any.
func (o *output) writeDeployment(w *bytes.Buffer, stack engine.Stack) {
	var how string
	if stack.Name != "" {
		how = " as " + code(stack.Name)
	}
	if len(stack.Environments) > 0 {
		how += " with " + strings.Join(each(stack.Environments, func(path string) string { return code(relative(o.Root, path)) }), ", ")
	}
	if how != "" {
		fmt.Fprintf(w, "Deployed%s.\n\n", how)
	}
}

// writeChangeTable lists a plan's changes, worst first.
func (o *output) writeChangeTable(w *bytes.Buffer, plan *engine.Plan) {
	rows := make([][]string, len(actions))
	var walk func(nodes []*node, prefix string)
	walk = func(nodes []*node, prefix string) {
		for _, n := range nodes {
			if c := n.change; c != nil {
				rows[harm(c)] = append(rows[harm(c)], fmt.Sprintf("| %s | %s | %s | %s |\n",
					code(prefix+n.label()), code(c.Type), prose(fate(c)), strings.Join(each(c.Reasons, o.markdownReason), "<br>")))
			}
			walk(n.children, prefix+n.label()+"/")
		}
	}
	walk(planTree(plan.Changes), "")
	if len(plan.Changes) > 0 {
		w.WriteString("\n| Resource | Type | Action | Why |\n|---|---|---|---|\n")
	}
	for _, same := range slices.Backward(rows) {
		w.WriteString(strings.Join(same, ""))
	}
}

func (o *output) markdownReason(r engine.Reason) string {
	text := prose(r.Message)
	if values, ok := headline(r); ok {
		text = code(values)
	}
	if !r.Forces {
		return text
	}
	text += " **forces it**"
	if r.Edit.Path != "" {
		text += ", edited at " + code(place(o.Root, r.Edit))
	}
	if r.Remedy != "" {
		text += "; way out: " + prose(r.Remedy)
	}
	return text
}
