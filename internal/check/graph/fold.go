package graph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/model"
)

// fold joins, at every depth, the siblings that have one definition and fare alike, such as the members of a group.
func (t *tree) fold(parent *node) {
	first := map[string]*node{}
	parent.children = slices.DeleteFunc(parent.children, func(n *node) bool {
		t.fold(n)
		if _, err := strconv.Atoi(n.names[0]); err != nil && n.definition == "" {
			return false // nothing shows that it is a member
		}
		var shape strings.Builder
		n.writeShape(&shape, n.address)
		twin := first[shape.String()]
		if twin == nil {
			first[shape.String()] = n
			return false
		}
		twin.names = append(twin.names, n.names...)
		t.merge(twin, n)
		return true
	})
}

// writeShape writes a text that is equal for members that would be drawn alike. Addresses inside the member, which
// has the given one, are written from there on.
func (n *node) writeShape(w *strings.Builder, member string) {
	within := func(address string) string {
		return strings.TrimPrefix(strings.TrimPrefix(address, member+"/"), member+".")
	}
	fmt.Fprintf(w, "%q %q %t", n.definition, n.typeName, n.unexamined)
	for _, change := range n.changes {
		fmt.Fprintf(w, " %q %q", change.outcome(), within(change.RenamedTo))
	}
	for _, from := range n.triggers {
		fmt.Fprintf(w, " %q %q %q", from.edit, from.property, within(from.upstream))
	}
	for _, address := range n.needs {
		fmt.Fprintf(w, " %q", within(address))
	}
	for _, child := range n.children {
		fmt.Fprintf(w, "(%q", child.names)
		child.writeShape(w, member)
		w.WriteByte(')')
	}
}

// merge makes a node stand for another of the same shape too.
func (t *tree) merge(into, other *node) {
	into.copies += other.copies
	into.folded = append(append(into.folded, other.address), other.folded...)
	t.byAddress[other.address] = into
	for _, address := range other.folded {
		t.byAddress[address] = into
	}
	for i, child := range other.children {
		t.merge(into.children[i], child)
	}
}

// label names a node: "db", or "0-2, 7 (4 alike)".
func (n *node) label() string {
	if len(n.names) == 1 {
		return clip(n.names[0])
	}
	follows := func(name, previous string) bool {
		number, err := strconv.Atoi(previous)
		return err == nil && name == strconv.Itoa(number+1)
	}
	var runs []string
	before, names, after := model.CutKeys(n.names)
	for len(names) > 0 {
		last := 0
		for last+1 < len(names) && follows(names[last+1], names[last]) {
			last++
		}
		run := names[0]
		if last > 0 {
			run += "-" + names[last]
		}
		runs = append(runs, run)
		names = names[last+1:]
	}
	return fmt.Sprintf("%s (%d alike)", clip(before+strings.Join(runs, ", ")+after), len(n.names))
}
