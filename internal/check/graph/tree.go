package graph

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/model"
)

// A node is a resource, or several that are folded into one.
type node struct {
	// names has one name for each sibling that the node stands for. The other fields are those of the first.
	names                         []string
	address, typeName, definition string
	// copies counts the resources that it stands for, in all the members that hold it.
	copies int
	// folded has the addresses of those other than the first.
	folded   []string
	parent   *node
	children []*node

	// changes has the change under the defaults, and those under other values.
	changes    []*Change
	unexamined bool
	needs      []string
	triggers   []trigger
	// shown is set by choose.
	shown bool
}

// A trigger is what directly brings a loss about: another resource's loss, or else an edit.
type trigger struct {
	upstream, edit string
	property       string
	// elsewhere means that it only does so under other parameter values.
	elsewhere bool
}

// A tree is a stack's resources, each under the one that holds it. Its root stands for the stack.
type tree struct {
	root *node
	// byAddress leads from the address of a resource that was folded to the node that stands for it.
	byAddress  map[string]*node
	notes      []string
	incomplete bool
}

func newTree(stack Stack) *tree {
	t := &tree{root: &node{}, byAddress: map[string]*node{}, notes: stack.Notes, incomplete: stack.Incomplete}
	t.addResources(t.root, stack.Resources)
	ends := chainEnds(stack.Changes)
	for i := range stack.Changes {
		change := &stack.Changes[i]
		n := t.ensure(change.Address)
		n.typeName = cmp.Or(n.typeName, change.Type)
		n.definition = cmp.Or(n.definition, change.Definition)
		n.changes = append(n.changes, change)
		n.addTriggers(change, ends)
	}
	for _, address := range stack.Unexamined {
		if n := t.byAddress[address]; n != nil {
			n.unexamined = true
		}
	}
	t.fold(t.root, new(bytes.Buffer))
	return t
}

func (t *tree) addResources(parent *node, resources []Resource) {
	for _, r := range resources {
		n := t.add(parent, r.Name, r.Address)
		n.typeName = r.Type
		n.definition = r.Definition
		n.needs = r.Needs
		t.addResources(n, r.Holds)
	}
}

func (t *tree) add(parent *node, name, address string) *node {
	n := &node{names: []string{name}, address: address, copies: 1, parent: parent}
	parent.children = append(parent.children, n)
	t.byAddress[address] = n
	return n
}

// ensure returns the node at an address. It adds a missing one, such as a deleted resource, and what holds it.
func (t *tree) ensure(address string) *node {
	if n := t.byAddress[address]; n != nil {
		return n
	}
	slash := model.LastSlash(address)
	if slash <= 0 {
		// An address with dots says nothing of its steps, so it can only go under a holder that is known.
		for dot := strings.LastIndex(address, "."); dot > 0; dot = strings.LastIndex(address[:dot], ".") {
			if holder := t.byAddress[address[:dot]]; holder != nil && len(holder.children) > 0 {
				return t.add(holder, address[dot+1:], address)
			}
		}
		return t.add(t.root, address, address)
	}
	return t.add(t.ensure(address[:slash]), address[slash+1:], address)
}

// A chainEnd is the last step from an edit to some loss.
type chainEnd struct{ edit, step string }

// chainEnds gives the resource at which each chain ends, or "" if several end there. The chain of a resource that is
// lost because of another continues the other's, so it passes through that end.
func chainEnds(changes []Change) map[chainEnd]string {
	ends := map[chainEnd]string{}
	for _, change := range changes {
		for _, cause := range change.Causes {
			if len(cause.Chain) == 0 {
				continue
			}
			end := chainEnd{cause.Edit, cause.Chain[len(cause.Chain)-1]}
			if other, taken := ends[end]; taken && other != change.Address {
				ends[end] = ""
			} else {
				ends[end] = change.Address
			}
		}
	}
	return ends
}

func (n *node) addTriggers(change *Change, ends map[chainEnd]string) {
	for _, cause := range change.Causes {
		if cause.Edit == "" {
			continue
		}
		from := trigger{edit: cause.Edit, property: cause.Property, elsewhere: change.When != ""}
		for _, step := range slices.Backward(cause.Chain) {
			if address := ends[chainEnd{cause.Edit, step}]; address != "" && address != change.Address {
				from.upstream = address
				break
			}
		}
		n.triggers = append(n.triggers, from)
	}
}

// fate is the worst that happens to the resource itself.
func (n *node) fate() fate {
	worst := unchanged
	for _, change := range n.changes {
		worst = max(worst, change.fate())
	}
	return worst
}

// worst is the worst that happens to the resource, or to any inside it.
func (n *node) worst() fate {
	worst := n.fate()
	for _, child := range n.children {
		worst = max(worst, child.worst())
	}
	return worst
}

// holds reports whether another node lies inside this one, at any depth, or is this one.
func (n *node) holds(other *node) bool {
	return other != nil && (other == n || n.holds(other.parent))
}

// dropHarmless removes all that is not lost and holds nothing that is.
func (n *node) dropHarmless() {
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return !child.worst().isLoss() })
	for _, child := range n.children {
		child.dropHarmless()
	}
}

// descendants lists all that is inside a node, the outer ones first.
func (n *node) descendants() []*node {
	all := slices.Clone(n.children)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].children...)
	}
	return all
}
