package scenario

import (
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A hunt is the search for a witness to one suspect's loss.
type hunt struct {
	*Searcher
	suspect *suspect
	// others are the suspects that may share its trials.
	others     []*suspect
	world      *world
	candidates map[string][]candidate

	failed int
	// deeper is set if a choice was passed over because it departed from too many defaults.
	deeper bool
	// refused is set if the old version would not take a made-up value.
	refused bool
	// inconclusive is set if the suspect could be lost under values that were not tried.
	inconclusive bool
}

// isSettled reports whether a suspect needs no search of its own, because a trial for another has shown its loss.
func (s *Searcher) isSettled(suspect *suspect) bool {
	return suspect.proved || s.isKnown(suspect.verdict)
}

// settle proves a suspect's loss, clears it, or else records that it may be lost.
func (s *Searcher) settle(suspect *suspect, others []*suspect) {
	h := &hunt{
		Searcher: s, suspect: suspect, others: others,
		world:      &world{open: s.open, chosen: map[string]*candidate{}},
		candidates: map[string][]candidate{},
	}
	exhaustive := true
	for _, name := range suspect.names {
		clues, p := suspect.clues[name], s.open[name]
		found, complete := p.candidates(clues)
		h.candidates[name] = found
		exhaustive = exhaustive && complete && (!clues.obscure || p.allowed() != nil || clues.onlyLiterals)
	}
	// The formula may rule the loss out whatever the values, or for all that are worth trying.
	if !h.world.allows(suspect.lost) {
		return
	}
	// A made-up map says least about a real deployment, so it is the last resort.
	isMap := func(name string) bool { return s.open[name].before.Type.Kind == schema.Any }
	last := moreslices.Filter(suspect.names, isMap)
	suspect.names = append(slices.DeleteFunc(suspect.names, isMap), last...)
	h.deeper = true
	for departures := 1; h.deeper && !h.isOver(); departures++ {
		h.deeper = false
		h.choose(suspect.names, departures)
	}
	if !suspect.proved && (h.inconclusive || h.refused || !exhaustive) {
		s.record(suspect.verdict, &plan.Witness{Undecided: declarations(suspect.names, s.open)})
	}
}

// isOver reports whether the loss is proved, or a limit is reached.
// Every suspect gets a trial while there is work to spare.
func (h *hunt) isOver() bool {
	outOfTrials := h.failed >= limits.Trials || h.failed > 0 && h.failedTrials >= limits.TrialsInStack
	if outOfTrials || h.world.steps > limits.SearchSteps || h.work > limits.SearchWork {
		h.inconclusive = true
	}
	return h.suspect.proved || h.inconclusive
}

// choose tries every way to give values to some parameters that departs from a number of their defaults.
func (h *hunt) choose(names []string, departures int) {
	if !h.world.allows(h.suspect.lost) {
		return
	}
	if len(names) == 0 {
		if departures == 0 && !h.isOver() {
			h.try()
		}
		return
	}
	name, rest := names[0], names[1:]
	defer delete(h.world.chosen, name)
	// A parameter with no default must have some value, which is no departure.
	cost := 1
	if !h.open[name].hasDefault() && len(h.candidates[name]) > 0 {
		cost = 0
	}
	for i := range h.candidates[name] {
		if h.suspect.proved || h.inconclusive {
			return
		}
		h.world.chosen[name] = &h.candidates[name][i]
		if cost <= departures {
			h.choose(rest, departures-cost)
		} else if !h.deeper {
			h.deeper = h.world.allows(h.suspect.lost)
		}
	}
	h.world.steps++
	if cost > 0 && !h.suspect.proved && !h.inconclusive && h.world.steps <= limits.SearchSteps {
		h.world.chosen[name] = nil
		h.choose(rest, departures)
	}
}

// try plans the suspect under the chosen values, along with the others that those could be the witness for.
func (h *hunt) try() {
	witness := &plan.Witness{}
	values := map[string]string{}
	for _, name := range h.suspect.names {
		if chosen := h.world.chosen[name]; chosen != nil {
			witness.Values = append(witness.Values, chosen.Assumption)
			values[name] = chosen.Text
		}
	}
	sharing := moreslices.Filter(h.others, func(other *suspect) bool {
		return other == h.suspect || h.mayProve(other, values)
	})
	for _, v := range h.plan(h.evaluate(nil, values), focusOf(sharing)) {
		if !v.Harmful() {
			continue
		}
		if isArtefact(v) {
			// A real value that the old version takes might do what the made-up one could not.
			madeUp := slices.ContainsFunc(witness.Values, func(a plan.Assumption) bool { return a.MadeUp })
			h.refused = h.refused || madeUp && h.suspect.covers(v) && !v.Before.Exists().Is(value.Failed)
			continue
		}
		h.prove(v, witness, sharing)
	}
	if !h.suspect.proved {
		h.failed++
		h.failedTrials++
	}
}

// prove records a harm that a trial has shown, for the suspects that it is about.
func (s *Searcher) prove(v *plan.Verdict, witness *plan.Witness, suspects []*suspect) {
	for _, suspect := range suspects {
		if suspect.covers(v) {
			s.record(v, witness)
			// A rebuild does not settle whether other values would replace it.
			suspect.proved = suspect.proved || v.Action != plan.Update || suspect.verdict.Action == plan.Update
		}
	}
}

// mayProve reports whether some values could lose another suspect, and all have a say in that.
func (h *hunt) mayProve(other *suspect, values map[string]string) bool {
	for name := range values {
		if other.clues[name] == nil {
			return false
		}
	}
	if h.isSettled(other) {
		return false
	}
	w := &world{open: h.open, chosen: map[string]*candidate{}}
	for _, name := range other.names {
		w.chosen[name] = h.world.chosen[name]
	}
	return w.allows(other.lost)
}

// isArtefact reports whether a harm only shows that the old version cannot have been deployed with the values tried.
func isArtefact(v *plan.Verdict) bool {
	for r := v.Before; r != nil; r = r.Stack.Owner {
		if r.Exists().Is(value.Failed) {
			return true
		}
	}
	if v.After == nil || v.Action != plan.MayReplace || v.Before.Type() == nil || v.After.Type() == nil {
		return false
	}
	return slices.ContainsFunc(v.Differences(), func(d value.Difference) bool {
		return d.Before != nil && d.Before.HoldsFailed()
	})
}
