package eval

import (
	"maps"
	"slices"

	"stack-lint/internal/model"
)

// This file pairs old resources with new ones. Nothing else does. A resource is known by its name within its owner,
// unless the platform is a Pairer.

// A Pairer is a Semantics under which a resource may have another address in the new version.
// Implement it with PairByMoves or PairByIdentity.
type Pairer interface {
	// Relocate is given the two top stacks. An old resource that it leaves out keeps its address.
	Relocate(before, after *Stack) map[*Resource]*Relocation
}

// A Relocation says at which address the new version looks for an old resource. Nothing need be there.
type Relocation struct {
	// To is nil if the resource is none of the new version's, not even the one at its address.
	To model.Address
	// Moves are the written moves that lead there, in order. Blocked is one that failed, as its target is occupied.
	Moves   []*model.Move
	Blocked *model.Move
}

// pairing is the answer of a Pairer, kept with the new version.
type pairing struct {
	relocations map[*Resource]*Relocation
	// sources gives the old resource for each address of the new version.
	sources map[string]*Resource
}

// Relocates reports whether the platform is a Pairer.
func (run *Run) Relocates() bool {
	_, ok := run.Semantics.(Pairer)
	return ok
}

// PairUp pairs the resources of a new version with the old ones ahead of use, which is cheaper than on first use.
// It is called on the top stack, while nothing is being evaluated.
func (s *Stack) PairUp() {
	if s.pairing == nil && s.Relocates() {
		s.pairing = s.pairWith(s)
	}
}

// pairs returns the pairing of a new version. It may be asked for in the midst of an evaluation, where a walk through
// the stack could meet a value that is still being computed. So the Pairer is shown a fresh copy.
func (run *Run) pairs() *pairing {
	if run.pairing == nil {
		in := run.Input
		in.Previous = nil
		// The template has been read, and its loader keeps it, so this cannot fail.
		fresh, _ := New(in)
		run.pairing = run.pairWith(fresh)
	}
	return run.pairing
}

func (run *Run) pairWith(after *Stack) *pairing {
	p := &pairing{sources: map[string]*Resource{}}
	if run.Previous == nil || run.Previous() == nil {
		return p
	}
	before := run.Previous()
	p.relocations = run.Semantics.(Pairer).Relocate(before, after)
	before.eachExisting(func(r *Resource) {
		switch relocation := p.relocations[r]; {
		case relocation == nil && p.sources[r.Address] == nil:
			p.sources[r.Address] = r
		case relocation != nil && relocation.To != nil:
			p.sources[run.Semantics.Spell(relocation.To)] = r
		}
	})
	return p
}

// eachExisting visits the resources at any depth that conditions may let be, each before those inside it.
func (s *Stack) eachExisting(visit func(*Resource)) {
	for _, r := range s.Resources.All {
		if r.Reach() == model.Dormant {
			continue
		}
		visit(r)
		if child := r.Child(); child != nil {
			child.eachExisting(visit)
		}
	}
}

// RelocationOf says where a new version looks for a resource of the old one. It is nil if nothing is out of the ordinary.
func (run *Run) RelocationOf(old *Resource) *Relocation {
	if !run.Relocates() {
		return nil
	}
	return run.pairs().relocations[old]
}

// Relocated lists the resources of the old version that have a Relocation, in no order.
func (run *Run) Relocated() []*Resource { return slices.Collect(maps.Keys(run.pairs().relocations)) }

// Destination is the address that a resource of the old version has in this one, whether or not anything is there.
func (run *Run) Destination(old *Resource) model.Address {
	if relocation := run.RelocationOf(old); relocation != nil && relocation.To != nil {
		return relocation.To
	}
	return old.Path
}

// Locate returns the resource at an address, or nil. It is called on the top stack, and is for platforms without groups.
func (s *Stack) Locate(address model.Address) (r *Resource) {
	for i, step := range address {
		if i > 0 {
			s = r.Child()
		}
		if s == nil {
			return nil
		}
		r = s.Resources.Get(step.Name + step.Key)
		if r == nil {
			return nil
		}
	}
	return r
}

// Counterpart returns the resource of this stack that has the name of r, which is in the other version of the stack,
// or nil. Its condition may be false. Under a Pairer, only Find tells whether that is the same resource.
func (s *Stack) Counterpart(r *Resource) *Resource {
	switch {
	case s == nil || r.isPattern() && r.Name == newMember:
		return nil
	case r.isPattern():
		return s.pattern(r.Name)
	}
	return s.Resources.Get(r.Name)
}

// Find returns the resource that is the same one as r, which is at any depth of the other version, or nil.
// Its condition may be false. It is called on the top stack.
func (s *Stack) Find(r *Resource) *Resource {
	switch {
	case s != nil && s.Relocates():
		return s.findRelocated(r)
	case r.Stack.Owner == nil:
		return s.Counterpart(r)
	}
	owner := s.Find(r.Stack.Owner)
	if owner == nil {
		return nil
	}
	return owner.Child().Counterpart(r)
}

func (s *Stack) findRelocated(r *Resource) *Resource {
	if isNew := r.Stack.Previous != nil; isNew {
		return r.Stack.pairs().sources[r.Address]
	}
	found := s.Locate(s.Destination(r))
	if found == nil || s.pairs().sources[found.Address] != r {
		return nil
	}
	return found
}

// Previous returns the same resource in the old version, or nil if it did not exist there.
func (r *Resource) Previous() *Resource {
	if r.Stack.Previous == nil {
		return nil
	}
	previous := r.Stack.Previous().Find(r)
	if previous == nil || previous.Reach() == model.Dormant {
		return nil
	}
	return previous
}
