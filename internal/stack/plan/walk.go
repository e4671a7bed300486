package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// exists reports whether there is such a resource, and its conditions may let it be.
func exists(r *eval.Resource) bool { return r != nil && r.Reach() != model.Dormant }

// walk lists the verdicts of what changes between two versions of a stack, either of which may be nil: by name, each before those inside it.
func (p *planner) walk(before, after *eval.Stack, owner *Verdict) (listed []*Verdict) {
	p.findSeries(before, after, owner)
	var verdicts []*Verdict
	if after != nil {
		for _, r := range after.Resources.All {
			if p.focus.takesIn(r.Path) && exists(r) && !isUnmanaged(r) && !p.isCopy(r) {
				verdicts = append(verdicts, p.decide(r))
			}
		}
	}
	if before != nil {
		for _, r := range before.Resources.All {
			if p.focus.takesIn(r.Path) && exists(r) && p.isRemoved(r, after) && !p.isCopy(r) && !p.stopped() {
				v := p.removal(r, after, owner)
				if v.Action != None {
					p.updates.AmendRemoval(v)
				}
				verdicts = append(verdicts, v)
			}
		}
	}
	slices.SortFunc(verdicts, func(a, b *Verdict) int { return compareResources(a.resource(), b.resource()) })
	for _, v := range verdicts {
		v.end = p.endOf(v, owner)
		inside := p.walkInside(v)
		if v.Action == None && len(inside) > 0 {
			v.Action = Update
		}
		if standsForRest(v.resource()) && !addsToFirst(v, inside, listed) {
			continue
		}
		if v.Action != None {
			listed = append(append(listed, v), inside...)
		}
	}
	return listed
}

// successor returns the new version of an old resource, whose condition may be false, or nil.
// After is the new version of its stack, or nil.
func (p *planner) successor(r *eval.Resource, after *eval.Stack) *eval.Resource {
	if p.after.Relocates() {
		return p.after.Find(r)
	}
	return after.Counterpart(r)
}

// isRemoved reports whether the engine manages a resource of the old version, and no longer does in the new one.
func (p *planner) isRemoved(r *eval.Resource, after *eval.Stack) bool {
	successor := p.successor(r, after)
	return !isUnmanaged(r) && (!exists(successor) || isUnmanaged(successor))
}

func (p *planner) walkInside(v *Verdict) []*Verdict {
	if p.stopped() {
		return nil
	}
	var before, after *eval.Stack
	if v.Before != nil {
		before = v.Before.Child()
	}
	if v.After != nil {
		after = v.After.Child()
	}
	// A stack that cannot be seen in one version would read as wholly created or deleted.
	kept := v.Action == None || v.Action == Update || v.Action == MayReplace && v.After != nil
	if v.Action == Forbidden || kept && (before == nil || after == nil) {
		return nil
	}
	return p.walk(before, after, v)
}

// compareResources sorts by name, and the instances of a definition by their numbers.
func compareResources(a, b *eval.Resource) int {
	if a.Instance != nil && b.Instance != nil && a.Definition.Name == b.Definition.Name {
		if i, j := a.Instance.Index, b.Instance.Index; i.Is(value.Int) && j.Is(value.Int) {
			return cmp.Compare(i.Int, j.Int)
		}
	}
	return compareNames(a.Name, b.Name)
}

// compareNames puts members first, in the order of their numbers.
func compareNames(a, b string) int {
	digits := func(name string) int {
		if strings.Trim(name, "0123456789") != "" {
			return math.MaxInt
		}
		return len(name)
	}
	return cmp.Or(cmp.Compare(digits(a), digits(b)), strings.Compare(a, b))
}
