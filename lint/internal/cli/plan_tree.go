package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stack-lint/engine"
	"stack-lint/internal/model"
)

// node is a changed resource, or several members of a group that change alike.
type node struct {
	// change is that of the first name. It is nil for a resource that only holds changed ones.
	change   *engine.Change
	names    []string
	children []*node
}

// planTree nests changes by their addresses, so that "web/0/server" lies under "web" and "0". Members of a group
// that change alike are folded into one node.
func planTree(changes []engine.Change) []*node {
	root := &node{}
	nodes := make(nodesByAddress, len(changes))
	nodes[""] = root
	for i, change := range changes {
		n := nodes[change.Address]
		if n == nil || n == root || n.change != nil { // one address may have several changes
			n = nodes.add(change.Address)
		}
		n.change = &changes[i]
	}
	root.fold(&shapes{own: map[ownShape]int{}, reasons: map[reasonShape]int{}, trees: map[childShape]int{}})
	return root.children
}

// nodesByAddress holds a tree that is being built. Its root has the empty address.
type nodesByAddress map[string]*node

// add makes a new node, and any of its ancestors that are missing.
func (nodes nodesByAddress) add(address string) *node {
	slash := model.LastSlash(address)
	parentAddress := address[:max(slash, 0)]
	parent := nodes[parentAddress]
	if parent == nil {
		parent = nodes.add(parentAddress)
	}
	n := &node{names: []string{address[slash+1:]}}
	parent.children = append(parent.children, n)
	nodes[address] = n
	return n
}

// shapes numbers the ways in which nodes change, so that large trees are compared by one number each.
type shapes struct {
	own     map[ownShape]int
	reasons map[reasonShape]int
	trees   map[childShape]int
}

// Each of these adds a part to the shape that has the number before.
type (
	ownShape struct {
		at                  engine.Location
		typeName, renamedTo string
		action              engine.Action
		rebuild, retained   bool
	}
	reasonShape struct {
		before   int
		property string
		forces   bool
		edit     engine.Location
	}
	childShape struct {
		before, child int
		name          string
	}
)

// numberOf returns the number of a shape in one of the tables of s. No two shapes have the same, and none has 0.
func numberOf[Shape comparable](s *shapes, table map[Shape]int, shape Shape) int {
	number := table[shape]
	if number == 0 {
		number = len(s.own) + len(s.reasons) + len(s.trees) + 1
		table[shape] = number
	}
	return number
}

// fold joins, at every depth, the children that have one definition and change in the same way. It returns a number
// that is equal for such nodes.
func (n *node) fold(s *shapes) (shape int) {
	if c := n.change; c != nil {
		shape = numberOf(s, s.own, ownShape{c.Location, c.Type, c.RenamedTo, c.Action, c.Rebuild, c.Retained})
		for _, reason := range c.Reasons {
			shape = numberOf(s, s.reasons, reasonShape{shape, reason.Property, reason.Forces, reason.Edit})
		}
	}
	type kind struct {
		shape int
		call  string
	}
	first := map[kind]*node{}
	n.children = slices.DeleteFunc(n.children, func(child *node) bool {
		key := kind{shape: child.fold(s)}
		shape = numberOf(s, s.trees, childShape{shape, key.shape, child.names[0]})
		if before, _, after := model.CutKey(child.names[0]); strings.Contains(before, ".") {
			key.call = before + after // two calls of one module have its definitions, and are still not members of a group
		}
		if twin := first[key]; twin != nil && child.isMember() {
			twin.names = append(twin.names, child.names[0])
			return true
		}
		first[key] = child
		return false
	})
	return shape
}

// isMember reports whether a node may be folded with others that have its key. It must be numbered, or have the
// location of its definition in the key; otherwise unrelated resources would look alike.
func (n *node) isMember() bool {
	_, err := strconv.Atoi(n.names[0])
	return err == nil || n.change != nil && n.change.Location.Path != ""
}

// label names a node: "db", or "[0-2,7]" for folded members.
func (n *node) label() string {
	if len(n.names) == 1 {
		return n.names[0]
	}
	before, names, after := model.CutKeys(n.names)
	number := func(name string) int {
		if i, err := strconv.Atoi(name); err == nil {
			return i
		}
		return -2 // sorts first, and is not next to 0
	}
	slices.SortStableFunc(names, func(a, b string) int { return number(a) - number(b) })
	var runs []string
	for len(names) > 0 {
		last := 0
		for last+1 < len(names) && number(names[last+1]) == number(names[last])+1 {
			last++
		}
		run := names[0]
		if last > 0 {
			run += "-" + names[last]
		}
		runs = append(runs, run)
		names = names[last+1:]
	}
	return cmp.Or(before, "[") + strings.Join(runs, ",") + cmp.Or(after, "]")
}
