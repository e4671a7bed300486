package cli

import (
	"bytes"
	"fmt"
	"strings"

	"stack-lint/engine"
)

// writePlans is the text format of the plan command.
func writePlans(w *bytes.Buffer, o *output) {
	for _, d := range o.Diagnostics {
		// The tree tells of losses, and remarks would only bury it.
		if d.Severity == engine.Error || d.Severity == engine.Warning && !d.Loss {
			o.writeFinding(w, d)
		}
	}
	groups := samePlans(o.Stacks)
	if groups == nil {
		fmt.Fprintln(w, "No plan: there is no old version to compare with. Name one with --base, --base-dir or --base-stack.")
	}
	for i, stacks := range groups {
		if i > 0 {
			w.WriteByte('\n')
		}
		plan := stacks[0].Plan
		for _, stack := range stacks {
			fmt.Fprintf(w, "%s, %s\n", o.style.paint(bold, o.title(stack)), against(plan))
		}
		w.WriteByte('\n')
		tree := &treeWriter{o, w, map[engine.Related]bool{}}
		for _, n := range planTree(plan.Changes) {
			tree.writeNode(n, "")
			w.WriteByte('\n')
		}
		for _, caveat := range caveats(plan) {
			fmt.Fprintln(w, o.style.paint(yellow, caveat))
		}
		fmt.Fprintln(w, o.style.paint(bold, verdict(plan)))
	}
}

// treeWriter writes one plan.
type treeWriter struct {
	*output
	w *bytes.Buffer
	// told holds the steps of the chains so far. A cascade shares most of them.
	told map[engine.Related]bool
}

func (o *treeWriter) writeNode(n *node, indent string) {
	w, paint := o.w, o.style.paint
	if c := n.change; c == nil {
		fmt.Fprintf(w, "%s  . %s\n", indent, inert(n.label()))
	} else {
		how, kind := actions[harm(c)], c.Type
		if len(n.names) > 1 {
			kind += fmt.Sprintf(", %d alike", len(n.names))
		}
		fmt.Fprintf(w, "%s%s %s (%s) %s\n", indent, paint(how.colour, fmt.Sprintf("%3s", how.sign)),
			paint(bold, inert(n.label())), inert(kind), inert(fate(c)))
		for _, reason := range c.Reasons {
			o.writeReason(reason, how, indent+"      ")
		}
	}
	for _, child := range n.children {
		o.writeNode(child, indent+"    ")
	}
}

func (o *treeWriter) writeReason(r engine.Reason, how action, indent string) {
	w, paint := o.w, o.style.paint
	text, _ := headline(r)
	if r.Forces && how.forces != "" {
		text = inert(text) + "  " + paint(how.colour, "# "+how.forces)
	} else {
		text = inert(text)
	}
	// A leading mark keeps a template's text from the start of the line.
	fmt.Fprintf(w, "%s* %s\n", indent, text)
	if !r.Forces && how.Action != engine.Delete {
		return
	}
	var steps [][2]string
	chain, edit := r.Chain, "the edit"
	for len(chain) > 1 && o.told[chain[0]] {
		chain, edit = chain[1:], "the edit, and on as above"
	}
	if r.Edit.Path != "" {
		steps = append(steps, [2]string{place(o.dir, r.Edit), edit})
	}
	for _, step := range chain {
		o.told[step] = true
		steps = append(steps, [2]string{place(o.dir, step.Location), inert(step.Message)})
	}
	widest := 0
	for _, step := range steps {
		widest = max(widest, cells(step[0]))
	}
	for _, step := range steps {
		fmt.Fprintf(w, "%s    %s%s  %s\n", indent, paint(faint, step[0]), strings.Repeat(" ", widest-cells(step[0])), step[1])
	}
	if r.Remedy != "" {
		fmt.Fprintf(w, "%s    %s %s\n", indent, paint(green, "way out:"), inert(r.Remedy))
	}
}
