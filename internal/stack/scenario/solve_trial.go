package scenario

import (
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
)

// This file has the trials of a solver.

// try plans the suspect under the chosen values, along with the others that those could be the witness for.
func (h *solver) try() {
	witness, values := h.witness()
	switch {
	case witness == nil:
		h.doubtful = true
		return
	case len(values) == 0:
		return // that is the plan of the defaults
	}
	sharing := moreslices.Filter(h.others, func(other *suspect) bool {
		return other == h.suspect || h.mayProve(other, values)
	})
	losses := h.trial(values, sharing)
	if undo := h.fillIn(losses); undo != nil {
		if fuller, values := h.witness(); fuller != nil {
			if again := h.trial(values, sharing); slices.ContainsFunc(again, h.suspect.covers) {
				witness = fuller
				losses = again
			}
		}
		undo()
	}
	for _, v := range losses {
		if h.isArtefact(v) {
			h.doubtful = h.doubtful || h.suspect.covers(v)
			continue
		}
		h.prove(v, witness, sharing)
	}
	if !h.suspect.proved {
		h.failed++
	}
	for _, other := range sharing {
		if other.proved && other.choices == nil {
			other.choices = map[string]*option{}
			for p, o := range h.world.assigned.chosen {
				other.choices[p.name] = o
			}
		}
	}
}

func (h *solver) trial(values map[string]string, sharing []*suspect) []*plan.Verdict {
	return moreslices.Filter(h.plan(h.evaluate(nil, values), focusOf(sharing)), (*plan.Verdict).Harmful)
}

// witness returns the chosen values. It is nil if one of them cannot be given to both versions.
func (h *solver) witness() (witness *plan.Witness, values map[string]string) {
	a := h.world.assigned
	witness = &plan.Witness{}
	values = map[string]string{}
	for _, name := range slices.Concat(h.suspect.names, h.suspect.needed) {
		if p := a.parts[name]; a.isGiven(p) {
			assumed, ok := a.assumption(p)
			if !ok || a.parameter(name, oldVersion) == nil || a.parameter(name, newVersion) == nil {
				return nil, nil
			}
			witness.Values = append(witness.Values, assumed)
			values[name] = assumed.Text
		}
	}
	return witness, values
}

// fillIn gives values to the empty parameters without which the old version of a lost resource is faulty, as a subnet
// is without zones. It returns how to take that back, or nil if there are none.
func (h *solver) fillIn(losses []*plan.Verdict) (undo func()) {
	at := slices.IndexFunc(losses, h.suspect.covers)
	if at < 0 {
		return nil
	}
	a := h.world.assigned
	was := map[*part]bool{}
	for _, field := range losses[at].Before.Properties().Fields {
		if !h.holdsFault(field.Value) {
			continue
		}
		walkParts(h.suspect.verdict.Before.Properties().Get(field.Name), h.open, func(read, _ *value.Value) {
			isIndexed := isSelection(read)
			for isSelection(read) {
				read = read.Term.Args[0]
			}
			p := h.suspect.needs(read)
			empty := p.parameter.before.Default
			if a.isGiven(p) || !isIndexed || !empty.Is(value.List) && !empty.Is(value.Map) || !empty.Empty() {
				return
			}
			if options := p.options(); len(options) > 0 && h.mayBeGiven(p, &options[0]) {
				_, was[p] = a.chosen[p]
				a.set(p, &options[0])
			}
		})
	}
	if len(was) == 0 {
		return nil
	}
	return func() {
		for p, wasChosen := range was {
			a.unset(p)
			if wasChosen {
				a.set(p, nil)
			}
		}
	}
}

// needs returns the part for a parameter that has no say in the loss, but that a deployment cannot do without.
func (s *suspect) needs(parameter *value.Value) *part {
	names := s.names
	p := s.partOf(parameter)
	s.needed = append(s.needed, s.names[len(names):]...)
	s.names = names
	return p
}

func (s *Searcher) holdsFault(v *value.Value) (found bool) {
	walk(v, func(part *value.Value) { found = found || part.Kind == value.Failed || s.language.IsFault(part) })
	return found
}

// isArtefact reports whether a harm only shows that one of the versions does not take the values tried.
func (h *solver) isArtefact(v *plan.Verdict) bool {
	for _, r := range []*eval.Resource{v.Before, v.After} {
		for ; r != nil; r = r.Stack.Owner {
			if h.holdsFault(r.Exists()) {
				return true
			}
		}
	}
	if v.After == nil || v.Action != plan.MayReplace || v.Before.Type() == nil || v.After.Type() == nil {
		return false
	}
	return slices.ContainsFunc(v.Differences(), func(d value.Difference) bool {
		return h.holdsFault(d.Before) || h.holdsFault(d.After)
	})
}

// mayProve reports whether the chosen values could lose another suspect, and all have a say in that.
func (h *solver) mayProve(other *suspect, values map[string]string) bool {
	if h.isSettled(other) || h.cleared[other] {
		return false
	}
	w := h.newWorld(other)
	w.assigned.complete = true
	for name := range values {
		if !slices.Contains(other.names, name) {
			return false
		}
		w.assigned.set(other.parts[name], &option{value: h.world.assigned.given(name)})
	}
	return w.allows(other.lost)
}
