package eval

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/schema"
)

// FirstKey is the key of the first instance of a definition that is repeated a number of times.
const FirstKey = "[0]"

// A statement is a move with its addresses from the top. In the steps that lead to its module, any key matches.
type statement struct {
	from, to model.Address
	// depth is the number of those steps.
	depth int
	// whole means that the last step stands for all the instances.
	whole bool
	// written is nil for an implicit move.
	written *model.Move
}

// PairByMoves implements Pairer for an engine that knows a resource by its address, and follows the Moves of the new
// version's modules. Moves chain, and one whose target is occupied does nothing. A definition that starts or ceases to
// be repeated by number keeps its first instance, unless a move names it or something directly inside it.
func PairByMoves(before, after *Stack) map[*Resource]*Relocation {
	modules := map[string]*Stack{}
	statements := after.gatherMoves(modules)
	var old []*Resource
	before.eachExisting(func(r *Resource) { old = append(old, r) })
	statements = append(statements, implicitMoves(old, modules, statements)...)

	state := moveState{relocations: map[*Resource]*Relocation{}, byName: map[string][]*Resource{}}
	if len(statements) > 0 {
		for _, r := range old {
			state.index(r, r.Path)
		}
	}
	for _, st := range inOrder(statements) {
		state.apply(st)
	}
	for _, r := range old {
		// Unknown numbers and unknown names are spelt alike, but are never the same instances.
		if r.Instance != nil && r.Instance.Rest {
			now := after.Locate(state.address(r))
			if now != nil && now.Instance != nil && hasNumber(now) != hasNumber(r) {
				state.relocations[r] = &Relocation{}
			}
		}
	}
	return state.relocations
}

// namesOf spells an address without its keys, as a key for maps.
func namesOf(address model.Address) (names string) {
	for _, step := range address {
		names += step.Name + "\x00"
	}
	return names
}

// gatherMoves lists the moves of a stack and those inside it. It notes one stack for all the instances of each module.
func (s *Stack) gatherMoves(modules map[string]*Stack) (statements []*statement) {
	path := s.Path()
	if name := namesOf(path); modules[name] == nil && s.Template != nil {
		modules[name] = s
		for i := range s.Template.Moves {
			move := &s.Template.Moves[i]
			if len(move.From) == 0 || len(move.To) == 0 {
				continue
			}
			statements = append(statements, &statement{
				from: slices.Concat(path, move.From), to: slices.Concat(path, move.To), depth: len(path),
				whole: move.IsWhole(), written: move,
			})
		}
	}
	for _, r := range s.Resources.All {
		if child := r.Child(); child != nil {
			statements = append(statements, child.gatherMoves(modules)...)
		}
	}
	return statements
}

func implicitMoves(old []*Resource, modules map[string]*Stack, written []*statement) (implicit []*statement) {
	named := map[string]bool{}
	for _, st := range written {
		for _, end := range [...]model.Address{st.from, st.to} {
			named[namesOf(end)] = true
			named[namesOf(end[:len(end)-1])] = true
		}
	}
	for _, r := range old {
		step := r.Path.Last()
		if step.Key != "" && step.Key != FirstKey {
			continue
		}
		module := modules[namesOf(r.Stack.Path())]
		if module == nil || module.Resources.Get(r.Name) != nil || named[namesOf(r.Path)] {
			continue
		}
		switch {
		case step.Key == FirstKey && module.Resources.Get(step.Name) != nil:
			step.Key = ""
		case step.Key == "" && module.isNumbered(step.Name):
			step.Key = FirstKey
		default:
			continue
		}
		named[namesOf(r.Path)] = true
		depth := len(r.Path) - 1
		implicit = append(implicit, &statement{from: r.Path, to: append(r.Path[:depth:depth], step), depth: depth})
	}
	return implicit
}

// isNumbered reports whether the instances of a definition are told apart by number.
func (s *Stack) isNumbered(name string) bool {
	definition := s.Template.Resources.Get(name)
	if definition == nil || definition.Repeat == nil {
		return false
	}
	return slices.ContainsFunc(s.Instances(definition), hasNumber)
}

// hasNumber reports whether a resource is an instance whose key is a number.
func hasNumber(r *Resource) bool {
	if r.Instance == nil || r.Instance.Index == nil {
		return false
	}
	return r.Instance.Index.Shape() == schema.Integer || r.Instance.Index.Shape() == schema.Number
}

// covers reports whether an address is that of one end of the statement, or lies inside it.
func (st *statement) covers(end, address model.Address) bool {
	if len(address) < len(end) {
		return false
	}
	for i, step := range end {
		anyKey := i < st.depth || st.whole && i == len(end)-1
		if step.Name != address[i].Name || !anyKey && step.Key != address[i].Key {
			return false
		}
	}
	return true
}

// follows reports whether a statement must wait for another: it takes up where that one ends, it works inside
// what that one brings about, or it takes away the module that the other works in.
func (st *statement) follows(other *statement) bool {
	inside := func(outer *statement, end, address model.Address) bool {
		return len(address) > len(end) && outer.covers(end, address)
	}
	chained := len(st.from) == len(other.to) && (st.covers(st.from, other.to) || other.covers(other.to, st.from))
	return chained || inside(other, other.to, st.from) || inside(other, other.to, st.to) ||
		inside(st, st.from, other.from) || inside(st, st.from, other.to)
}

// inOrder sorts statements so that each comes after those that it follows. A cycle is cut anywhere.
func inOrder(statements []*statement) (sorted []*statement) {
	// Two statements that bear on each other have ends that start with the same name.
	near := map[string][]*statement{}
	for _, st := range statements {
		near[st.from[0].Name] = append(near[st.from[0].Name], st)
		if st.to[0].Name != st.from[0].Name {
			near[st.to[0].Name] = append(near[st.to[0].Name], st)
		}
	}
	seen := map[*statement]bool{}
	var visit func(st *statement)
	visit = func(st *statement) {
		if seen[st] {
			return
		}
		seen[st] = true
		for _, name := range [...]string{st.from[0].Name, st.to[0].Name} {
			for _, other := range near[name] {
				if !seen[other] && st.follows(other) {
					visit(other)
				}
			}
		}
		sorted = append(sorted, st)
	}
	for _, st := range statements {
		visit(st)
	}
	return sorted
}

// moveState is where the old resources are while the statements are applied.
type moveState struct {
	relocations map[*Resource]*Relocation
	// byName lists the resources that are at or inside the names of an address, or have been.
	byName map[string][]*Resource
}

func (m moveState) index(r *Resource, address model.Address) {
	for i := range address {
		name := namesOf(address[:i+1])
		m.byName[name] = append(m.byName[name], r)
	}
}

func (m moveState) address(r *Resource) model.Address {
	if relocation := m.relocations[r]; relocation != nil {
		return relocation.To
	}
	return r.Path
}

// at lists the resources at or inside one end of a statement.
func (m moveState) at(st *statement, end model.Address) (found []*Resource) {
	seen := map[*Resource]bool{}
	for _, r := range m.byName[namesOf(end)] {
		if st.covers(end, m.address(r)) && !seen[r] {
			seen[r] = true
			found = append(found, r)
		}
	}
	return found
}

func (m moveState) apply(st *statement) {
	// The target may be occupied in one instance of the module, and free in another.
	module := func(r *Resource) string { return r.Stack.Semantics.Spell(m.address(r)[:st.depth]) }
	occupied := map[string]bool{}
	for _, r := range m.at(st, st.to) {
		if r.Child() == nil && !st.covers(st.from, m.address(r)) {
			occupied[module(r)] = true
		}
	}
	for _, r := range m.at(st, st.from) {
		from := m.address(r)
		if m.relocations[r] == nil {
			m.relocations[r] = &Relocation{To: from}
		}
		relocation := m.relocations[r]
		if occupied[module(r)] {
			relocation.Blocked = st.written
			continue
		}
		relocation.To = slices.Concat(from[:st.depth], st.to[st.depth:], from[len(st.from):])
		if st.whole {
			relocation.To[len(st.to)-1].Key = from[len(st.from)-1].Key
		}
		if st.written != nil {
			relocation.Moves = append(relocation.Moves, st.written)
		}
		if namesOf(relocation.To) != namesOf(from) {
			m.index(r, relocation.To)
		}
	}
}
