package scenario

import (
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/moreslices"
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

	failed, mostTrials int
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
	return &solver{
		Searcher: s, suspect: suspect, world: s.newWorld(suspect), options: map[*part][]option{},
		mostTrials: limits.TrialsOfParts,
	}
}

// solve proves a suspect's loss, clears it, or else records that it may be lost.
func (s *Searcher) solve(suspect *suspect, others []*suspect) {
	if suspect.solved || s.isSettled(suspect) {
		return
	}
	suspect.solved = true
	causes := s.solveCauses(suspect, others)
	if s.isSettled(suspect) {
		return
	}
	h := s.newSolver(suspect)
	h.others = others
	h.atEnd = h.try
	if len(causes) > 0 {
		// What is lost with another resource adds little to the finding, and is not worth a long search.
		h.mostTrials = limits.TrialsOfParts / 6
		h.follow(causes[len(causes)-1])
	}
	h.run()
	if !suspect.proved && (h.stopped || h.doubtful) {
		s.record(suspect.verdict, &plan.Witness{Undecided: declarations(h.namesWithSay(), s.open)})
	} else if !suspect.proved {
		s.cleared[suspect] = true
	}
}

// solveCauses settles the suspects whose losses lead to that of one, and returns those that stand.
func (s *Searcher) solveCauses(of *suspect, others []*suspect) (standing []*suspect) {
	for _, v := range of.causes {
		if cause := s.suspects[v]; cause != nil && cause != of {
			s.solve(cause, others)
			if !s.cleared[cause] {
				standing = append(standing, cause)
			}
		}
	}
	return standing
}

// follow tries the witness of a cause, with what else the suspect needs to exist.
func (h *solver) follow(cause *suspect) {
	a := h.world.assigned
	for name, o := range cause.choices {
		if p := a.parts[name]; p != nil {
			a.set(p, o)
		}
	}
	if len(a.chosen) == 0 {
		return
	}
	h.run()
	for p := range a.chosen {
		a.unset(p)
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
	if h.suspect.proved || h.world.isAbsurd(h.suspect.lost, h.suspect.comparer) {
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
	outOfTrials := h.failed >= h.mostTrials || h.failed > 0 && h.work > limits.SearchWorkOfParts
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
