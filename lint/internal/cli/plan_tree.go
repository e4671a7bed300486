package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stack-lint/engine"
)

// node is a changed resource, or several members of a group that change alike.
type node struct {
	// change is that of the first name. It is nil for a resource that only holds changed ones.
	change   *engine.Change
	names    []string
	children []*node
}

// planTree nests changes by their addresses.
func planTree(changes []engine.Change) []*node {
	root := &node{}
	nodes := map[string]*node{"": root}
	var at func(address string) *node
	add := func(address string) *node {
		cut := strings.LastIndex(address, "/")
		parent, n := at(address[:max(cut, 0)]), &node{names: []string{address[cut+1:]}}
		parent.children = append(parent.children, n)
		nodes[address] = n
		return n
	}
	at = func(address string) *node {
		if n := nodes[address]; n != nil {
			return n
		}
		return add(address)
	}
	for i, change := range changes {
		n := nodes[change.Address]
		if n == nil || n == root || n.change != nil {
			n = add(change.Address)
		}
		n.change = &changes[i]
	}
	root.fold()
	return root.children
}

// fold joins the children that have one definition and one fate. It returns a text that is equal for such nodes.
func (n *node) fold() string {
	var shape strings.Builder
	if c := n.change; c != nil {
		fmt.Fprint(&shape, c.Location, c.Type, c.Action, c.Rebuild, c.Retained, c.RenamedTo)
		for _, reason := range c.Reasons {
			fmt.Fprint(&shape, reason.Property, reason.Forces, reason.Edit)
		}
	}
	first := map[string]*node{}
	n.children = slices.DeleteFunc(n.children, func(child *node) bool {
		key := child.fold()
		fmt.Fprintf(&shape, "(%s %s)", child.names[0], key)
		if twin := first[key]; twin != nil && child.isMember() {
			twin.names = append(twin.names, child.names[0])
			return true
		}
		first[key] = child
		return false
	})
	return shape.String()
}

// isMember tells a group's member, which shares its definition, from a resource that has no place to compare.
func (n *node) isMember() bool {
	_, err := strconv.Atoi(n.names[0])
	return err == nil || n.change != nil && n.change.Location.Path != ""
}

// label names a node: "db", or "[0-2,7]" for folded members.
func (n *node) label() string {
	if len(n.names) == 1 {
		return n.names[0]
	}
	names := slices.Clone(n.names)
	number := func(name string) int {
		if i, err := strconv.Atoi(name); err == nil {
			return i
		}
		return -2
	}
	slices.SortStableFunc(names, func(a, b string) int { return number(a) - number(b) })
	var runs []string
	for i := 0; i < len(names); i++ {
		run := names[i]
		for start := i; i+1 < len(names) && number(names[i+1]) == number(names[i])+1; i++ {
			run = names[start] + "-" + names[i+1]
		}
		runs = append(runs, run)
	}
	return "[" + strings.Join(runs, ",") + "]"
}
