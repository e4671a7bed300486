package plan

import (
	"slices"

	"stack-lint/internal/value"
)

// search follows the origins of values back to an edit.
type search struct {
	*planner
	// steps bounds the search, since origins are shared and may be reached in very many ways.
	steps int
}

const mostSearchSteps = 20_000

func (p *planner) search() *search { return &search{planner: p, steps: mostSearchSteps} }

// pair looks for the edit nearest to where the new value was written, and else for one that took the old value away.
func (s *search) pair(before, after *value.Value) *Origin {
	s.steps--
	if s.steps < 0 {
		return nil
	}
	if after == nil {
		return s.gone(before)
	}
	if o := s.written(before, after); o != nil {
		s.noteRedirection(o, before, after)
		return o.then(s.updates.Wording().Hops.Way(after.LastHops(2 * longestChain))...)
	}
	hops, oldHops := after.Hops(), before.Hops()
	for i, hop := range slices.Backward(hops) {
		var o *Origin
		if hop.Because != nil {
			var reason *value.Value
			if i < len(oldHops) && oldHops[i].Kind == hop.Kind {
				reason = oldHops[i].Because
			}
			o = s.inputs(reason, hop.Because)
		}
		// A declaration is only where a default is; its description, say, decides nothing.
		if o == nil && hop.Kind != value.UseDefault {
			o = s.edits.changed(hop.Span)
		}
		if o != nil {
			s.noteRedirection(o, before, after)
			return o.then(s.updates.Wording().Hops.Way(hops[:i+1])...)
		}
	}
	if o := s.inside(after); o != nil {
		return o.then(s.updates.Wording().Hops.Way(hops)...)
	}
	// A term may hold more than its call was given, as a list of unknown length holds its instances.
	if after.Made != nil && after.IsTerm(value.Call) && before.IsTerm(value.Call) {
		if o := s.inputs(value.NewList(before.Term.Args...), value.NewList(after.Term.Args...)); o != nil {
			return o.then(s.updates.Wording().Hops.Way(hops)...)
		}
	}
	return s.gone(before)
}

// written looks at the value itself, without the way that it came.
func (s *search) written(before, after *value.Value) *Origin {
	if upstream := s.upstream(after); upstream != nil && (before == nil || s.spelling.Compare(before, after) == value.Same) {
		return upstream.PassedOn(after.Span)
	}
	if before == nil || s.spelling.Compare(before, after) == value.Same {
		if o := s.blameRevision(after); o != nil {
			return o
		}
		if before != nil && after.IsTerm(value.Call) && after.Term.Fresh != value.Same {
			return &Origin{Edit: after.Span, fresh: true}
		}
	}
	if a, b := ingredients(before), ingredients(after); a != nil && b != nil {
		if o := s.inputs(a, b); o != nil {
			return o
		}
	}
	return s.edits.changed(after.Span)
}

// ingredients are what a value was computed from, or nil.
func ingredients(v *value.Value) *value.Value {
	switch {
	case v == nil:
	case v.Made != nil:
		return v.Made
	case v.IsTerm(value.Choice) || v.IsTerm(value.Call) || v.IsTerm(value.Concatenation):
		return value.NewList(v.Term.Args...)
	}
	return nil
}

// inputs blames the first part in which two values differ that can be blamed.
func (s *search) inputs(before, after *value.Value) *Origin {
	differences := s.comparer.Diff(before, after)
	// What is certain to differ is the better explanation.
	slices.SortStableFunc(differences, func(a, b value.Difference) int { return trueFirst(!a.Uncertain, !b.Uncertain) })
	for _, d := range differences {
		if o := s.pair(d.Before, d.After); o != nil {
			return o
		}
	}
	return nil
}

// inside looks at all that a value holds or is made of, when there is no old value to tell which part matters.
func (s *search) inside(v *value.Value) *Origin {
	parts := slices.Clone(v.Items)
	for _, field := range v.Fields {
		parts = append(parts, field.Value)
	}
	if made := ingredients(v); made != nil {
		parts = append(parts, made)
	}
	for _, part := range parts {
		if o := s.pair(nil, part); o != nil {
			return o
		}
	}
	return nil
}

// gone finds the edit that removed an old value, or a step of its way.
func (s *search) gone(before *value.Value) (o *Origin) {
	before.Sources(func(part *value.Value) bool {
		o = s.edits.removed(part.Span)
		for _, hop := range slices.Backward(part.Hops()) {
			if o == nil && hop.Kind != value.UseDefault {
				o = s.edits.removed(hop.Span)
			}
		}
		s.steps--
		return o == nil && s.steps > 0
	})
	return o
}
