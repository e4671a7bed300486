package scenario

import (
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A solver is the hunt for a witness where a Language works out the terms. It gives a value to whichever part the
// formula asks for next, so its cost goes by the parts that have a say, however many parameters there are.
type solver struct {
	*Searcher
	suspect *suspect
	// others are the suspects that may share its trials.
	others []*suspect
	world  *world
	// atEnd is called for each complete choice that the formula allows.
	atEnd func()
	// options are listed for a part when it is first branched on.
	options map[*part][]option

	failed int
	// deeper is set if a choice was passed over because it departed from too many defaults.
	deeper bool
	// stopped is set at a limit, and doubtful if the suspect could be lost under values that were not tried.
	stopped, doubtful bool
}

func (s *Searcher) newWorld(suspect *suspect) *world {
	return &world{open: s.open, assigned: &assignment{
		language: s.language, open: s.open, parts: suspect.parts, after: suspect.after,
		chosen: map[*part]*option{}, effective: map[string]*[2]*value.Value{},
	}}
}

func (s *Searcher) newSolver(suspect *suspect) *solver {
	return &solver{Searcher: s, suspect: suspect, world: s.newWorld(suspect), options: map[*part][]option{}}
}

// solve proves a suspect's loss, clears it, or else records that it may be lost.
func (s *Searcher) solve(suspect *suspect, others []*suspect) {
	h := s.newSolver(suspect)
	h.others = others
	h.atEnd = h.try
	h.run()
	if !suspect.proved && (h.stopped || h.doubtful) {
		s.record(suspect.verdict, &plan.Witness{Undecided: declarations(h.namesWithSay(), s.open)})
	}
}

// refutes reports whether the formula alone shows that no values lose a suspect.
func (s *Searcher) refutes(suspect *suspect) bool {
	h := s.newSolver(suspect)
	h.atEnd = func() { h.stopped = true }
	h.run()
	return !h.stopped && !h.doubtful
}

func (h *solver) run() {
	if h.world.isAbsurd(h.suspect.lost) {
		return
	}
	h.deeper = true
	for departures := 0; h.deeper && !h.isOver(); departures++ {
		h.deeper = false
		h.choose(departures)
	}
	h.steps += h.world.steps
}

// namesWithSay lists the parameters of which the options were not enough or, if there are none such, all.
func (h *solver) namesWithSay() []string {
	unsure := map[string]bool{}
	for p := range h.options {
		unsure[p.root().name] = unsure[p.root().name] || !p.isExhausted()
	}
	if names := moreslices.Filter(h.suspect.names, func(name string) bool { return unsure[name] }); names != nil {
		return names
	}
	return h.suspect.names
}

// isExhausted reports whether the options of a part stand for all its values.
func (p *part) isExhausted() bool { return p.isFinite() || !p.obscure && p.hasAllSizes() }

func (p *part) isFinite() bool { return p.kind() == schema.Boolean || p.enumerated }

// isOver reports whether the loss is proved, or a limit is reached.
func (h *solver) isOver() bool {
	outOfTrials := h.failed >= limits.TrialsOfParts || h.failed > 0 && h.work > limits.SearchWorkOfParts
	outOfSteps := h.world.steps > limits.SearchSteps ||
		h.steps > limits.SearchStepsInStack && h.world.steps > limits.SearchSteps/32
	h.stopped = h.stopped || outOfTrials || outOfSteps || h.work > limits.SearchWork
	return h.suspect.proved || h.stopped
}

// choose tries every way to complete the choice that departs from a number of further defaults.
func (h *solver) choose(departures int) {
	a := h.world.assigned
	a.wanted = nil
	if h.isOver() || !h.world.allows(h.suspect.lost) {
		return
	}
	p := a.wanted
	// A parameter with no default has some value, which is no departure. It stays unknown if nothing asks for it.
	isFree := p != nil && p.parent == nil && p.parameter.before.Default == nil
	if p == nil && departures > 0 {
		p = h.anyOpen()
	}
	if p == nil {
		h.deeper = h.deeper || h.anyOpen() != nil
		if departures == 0 {
			h.atEnd()
		}
		return
	}
	defer a.unset(p)
	if !isFree {
		a.set(p, nil)
		h.choose(departures)
		departures--
	}
	options := h.optionsOf(p)
	for i := 0; i < len(options) && !h.isOver(); i++ {
		a.set(p, &options[i])
		if departures >= 0 {
			h.choose(departures)
		} else if !h.deeper {
			h.deeper = h.world.allows(h.suspect.lost)
		}
	}
}

// anyOpen returns an open part that the formula did not ask for. It may still decide the plan.
func (h *solver) anyOpen() *part {
	for _, name := range h.suspect.names {
		if p := h.world.assigned.firstOpen(h.suspect.parts[name], true); p != nil {
			return p
		}
	}
	return nil
}

// optionsOf lists the options of a part, and notes if they may not be enough.
func (h *solver) optionsOf(p *part) []option {
	if options, listed := h.options[p]; listed {
		return options
	}
	options := p.options()
	if p.parent == nil {
		options = moreslices.Filter(options, func(o option) bool { return h.mayBeGiven(p, &o) })
		// A validation that only compares, and takes no made-up text, lists all the values.
		p.enumerated = p.kind() == schema.String && !p.guarded && !slices.ContainsFunc(options, p.isMadeUp)
	}
	// A pattern that refuses what we make up lets other values through.
	isRefused := p.guarded && (p.parent != nil || !slices.ContainsFunc(options, p.isMadeUp))
	h.doubtful = h.doubtful || !p.isExhausted() || isRefused && !p.isFinite()
	h.options[p] = options
	return options
}

func (p *part) isMadeUp(o option) bool {
	return !slices.Contains(p.literals, o.value) && !o.value.Empty()
}

// mayBeGiven reports whether a parameter takes a value, as far as that can be told without the others.
func (h *solver) mayBeGiven(p *part, o *option) bool {
	w := h.newWorld(h.suspect)
	w.assigned.set(p, o)
	if w.assigned.parameter(p.name, oldVersion) == nil {
		return false
	}
	valid := h.suspect.validations[p.name]
	return valid == nil || w.allows(valid)
}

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
}

func (h *solver) trial(values map[string]string, sharing []*suspect) []*plan.Verdict {
	return moreslices.Filter(h.plan(h.evaluate(nil, values), focusOf(sharing)), (*plan.Verdict).Harmful)
}

// witness returns the chosen values. It is nil if one of them cannot be given.
func (h *solver) witness() (witness *plan.Witness, values map[string]string) {
	a := h.world.assigned
	witness = &plan.Witness{}
	values = map[string]string{}
	for _, name := range slices.Concat(h.suspect.names, h.suspect.needed) {
		if p := a.parts[name]; a.isGiven(p) {
			assumed, ok := a.assumption(p)
			if !ok {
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
			for isSelection(read) {
				read = read.Term.Args[0]
			}
			p := h.suspect.needs(read)
			empty := p.parameter.before.Default
			if a.isGiven(p) || empty == nil || !empty.Empty() || empty.Kind != value.List && empty.Kind != value.Map {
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
	p := s.tracer.partOf(parameter)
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
	if h.isSettled(other) {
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
