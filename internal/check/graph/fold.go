package graph

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/model"
)

// fold joins, at every depth, the siblings that have one definition and fare alike, such as the members of a group.
// Shape is room to work in.
func (t *tree) fold(parent *node, shape *bytes.Buffer) {
	first := map[string]*node{}
	parent.children = slices.DeleteFunc(parent.children, func(n *node) bool {
		t.fold(n, shape)
		if n.definition == "" && !isNumber(n.names[0]) {
			return false // nothing shows that it is a member
		}
		shape.Reset()
		n.writeShape(shape, n.address)
		twin := first[string(shape.Bytes())]
		if twin == nil {
			first[shape.String()] = n
			return false
		}
		twin.names = append(twin.names, n.names...)
		t.merge(twin, n)
		return true
	})
}

func isNumber(name string) bool {
	_, err := strconv.Atoi(name)
	return err == nil
}

// writeShape writes a text that is equal for members that would be drawn alike. Addresses inside the member, which
// has the given one, are written from there on.
func (n *node) writeShape(w *bytes.Buffer, member string) {
	within := func(address string) string {
		if rest, ok := strings.CutPrefix(address, member); ok && rest != "" && (rest[0] == '/' || rest[0] == '.') {
			return rest[1:]
		}
		return address
	}
	// Each text follows its length, so that it cannot be taken for two.
	write := func(mark byte, texts ...string) {
		w.WriteByte(mark)
		for _, text := range texts {
			w.WriteString(strconv.Itoa(len(text)))
			w.WriteByte(':')
			w.WriteString(text)
		}
	}
	write('d', n.definition, n.typeName, strconv.FormatBool(n.unexamined))
	for _, change := range n.changes {
		write('c', change.outcome(), within(change.RenamedTo))
	}
	for _, from := range n.triggers {
		write('t', from.edit, from.property, within(from.upstream))
	}
	for _, address := range n.needs {
		write('n', within(address))
	}
	for _, child := range n.children {
		write('(', child.names...)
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
