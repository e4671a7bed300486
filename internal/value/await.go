package value

import "slices"

// Awaiting returns v as a value that we have worked out, but that an engine takes for unknown for as long as another
// is. So it is with a choice between equal results, if the condition is not known before the update.
func (v *Value) Awaiting(other *Value) *Value {
	if other.Known() || v.HoldsFailed() {
		return v
	}
	return v.Via(Hop{Kind: Await, awaited: other})
}

// AwaitingLike returns v as a value that awaits whatever some others do on their own way. Each is awaited once, or a
// chain of calls that take one value twice would double the hops at every link.
func (v *Value) AwaitingLike(others ...*Value) *Value {
	own := v.awaited()
	for _, other := range others {
		for _, awaited := range other.awaited() {
			if !slices.Contains(own, awaited) {
				own = append(own, awaited)
				v = v.Awaiting(awaited)
			}
		}
	}
	return v
}

// awaited lists what v awaits on its own way.
func (v *Value) awaited() (all []*Value) {
	if v.trail.has(1 << Await) {
		for _, hop := range v.Hops() {
			if hop.Kind == Await {
				all = append(all, hop.awaited)
			}
		}
	}
	return all
}

// mostAwaitSteps bounds the search through what made one value.
const mostAwaitSteps = 64

// PendingAwaited returns a value that v awaits and that is Pending, or nil. It looks at the way that v came, and at the
// calls and conditions that made it, but not into v. It is not certain if one of those may do without that value.
func (c *Comparer) PendingAwaited(v *Value) (awaited *Value, certain bool) {
	type step struct {
		*Value
		certain bool
	}
	queue := []step{{v, true}}
	add := func(values []*Value, certain bool) {
		for _, next := range values[:min(len(values), mostAwaitSteps-len(queue))] {
			queue = append(queue, step{next, certain})
		}
	}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if at.trail.has(1<<Await | 1<<Branch | computed) {
			for _, hop := range at.LastHops(mostAwaitSteps) {
				if hop.Kind == Await && c.Pending(hop.awaited) != Same {
					return c.firstPending(hop.awaited), at.certain && c.Pending(hop.awaited) == Different
				}
				if hop.Kind == Branch && hop.Because != nil {
					add([]*Value{hop.Because}, at.certain)
				}
				if hop.Kind == Through && hop.Because != nil {
					// It was selected by a key, or by a list of them.
					add(append([]*Value{hop.Because}, hop.Because.Items...), at.certain)
				}
			}
		}
		if at.Made != nil {
			// One side of "and" or "or" may settle it.
			isJunction := len(at.Made.Items) > 1 && at.Made.Items[0].Kind == Bool && at.Kind == Bool
			add(at.Made.Items, at.certain && !isJunction)
		}
		// A text may be made of the parts of a list or a map, as by a join.
		if i > 0 && v.Kind == String {
			add(at.Items, false)
			for _, field := range at.Fields {
				add([]*Value{field.Value}, false)
			}
		}
	}
	return nil, false
}

// firstPending returns the reference or the call that makes a value Pending.
func (c *Comparer) firstPending(v *Value) *Value {
	parts := slices.Clone(v.Items)
	for _, field := range v.Fields {
		parts = append(parts, field.Value)
	}
	if v.Kind == Unknown && !v.Term.readsResource() {
		parts = v.Term.Args
	}
	if at := slices.IndexFunc(parts, func(part *Value) bool { return c.Pending(part) >= c.Pending(v) }); at >= 0 {
		return c.firstPending(parts[at])
	}
	return v
}
