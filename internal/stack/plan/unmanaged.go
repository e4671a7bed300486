package plan

import (
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file plans what is declared like a resource but is no change itself: look-ups, and owners that have no row.
//
// A look-up has a verdict only for the sake of its readers. MayReplace means that its result may differ, and Replace
// that the engine takes it to.

func isUnmanaged(r *eval.Resource) bool { return r.Definition != nil && r.Definition.Unmanaged }

// settleUnmanaged takes a look-up with other arguments to have another result, perhaps.
func (v *Verdict) settleUnmanaged() {
	if v.Before != nil && v.Before.Type() != nil && v.After.Type() != nil {
		impact := schema.Impact{Effect: schema.MayReplace, Reason: "decides what is looked up"}
		if differences := v.Differences(); len(differences) > 0 {
			v.Add(v.propertyCause(differences[0], impact))
		}
	}
	v.planner.updates.AmendUnmanaged(v)
}

// related implements value.Comparer.Related.
func (p *planner) related(oldAddress, newAddress string) value.Sameness {
	before, after := p.before.At(oldAddress), p.after.At(newAddress)
	switch {
	case before == nil || after == nil:
		if oldAddress == newAddress {
			return value.Same
		}
		return value.Maybe
	case after.Previous() == before:
		return value.Same
	case isUnmanaged(before) && isUnmanaged(after) && p.updates.SameLookup(before, after, p.comparer):
		return value.Same
	case isUnmanaged(before) || isUnmanaged(after) || before.IsRest() || after.IsRest():
		return value.Maybe
	}
	return value.Different
}

// stored implements value.Comparer.Stored.
func (p *planner) stored(reference *value.Term) *value.Value {
	if r := p.after.At(reference.Name); exists(r) {
		return p.updates.Stored(p.decide(r), reference)
	}
	return nil
}

// isQuietOwner reports whether a resource only stands for a nested stack that can be seen, and so has no row of its own.
func (v *Verdict) isQuietOwner() bool {
	isSeen := func(r *eval.Resource) bool { return r == nil || r.Template() != nil }
	return !v.planner.updates.ListsOwners() && (v.Action != MayReplace || v.mayBeDeleted || v.Leading().Inherited()) &&
		isSeen(v.Before) && isSeen(v.After)
}
