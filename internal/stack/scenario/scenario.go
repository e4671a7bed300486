// Package scenario finds the losses that an edit causes only under other parameter values than the defaults.
//
// A root parameter that nothing sets is open: it may have any value that its constraints allow, the same in both
// versions. To plan every combination would take for ever, and to plan once with the parameters unknown would warn of
// dead branches and respelled conditions. So unknowns find the suspects, and a concrete plan proves each loss:
//
//  1. The stack is planned with the open parameters unknown. A suspect is a resource that this plan may lose.
//  2. The unknowns that decide a suspect's fate give a formula, which is true wherever it can be lost, and the
//     values worth trying for each parameter in it.
//  3. A trial is an ordinary plan of the suspect under values that the formula allows, fewest departures from the
//     defaults first. The first that loses it is the witness.
//
// Where parameters are flat and conditions only compare them, a hunt (trial.go) goes through their values in turn.
// A platform with more is a Language, for which a solver (solve.go) chooses values for the parts of parameters.
//
// What must stay true: a loss is only reported as certain if a trial showed it, and a suspect that is neither proved
// nor cleared is reported as "may". Nothing is dropped in silence.
package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
)

// A Searcher looks for the losses of one update under other parameter values. It is for one goroutine.
type Searcher struct {
	// before and after are the two versions under the defaults.
	before, after *eval.Stack
	updates       plan.Updates
	open          map[string]*parameter
	// language is nil unless the platform is one.
	language Language

	// harmed holds the worst harm that is known for each address, and found those among them that have a witness.
	harmed map[string]*plan.Verdict
	found  []*plan.Verdict
	// suspects has the suspect of each verdict that a solver settles, and cleared those that it has ruled out.
	suspects map[*plan.Verdict]*suspect
	cleared  map[*suspect]bool
	// work, steps and failedTrials count towards the limits.
	work, steps, failedTrials int
}

// New returns a Searcher for the update between two stacks.
func New(before, after *eval.Stack, updates plan.Updates) *Searcher {
	language, _ := after.Semantics.(Language)
	return &Searcher{
		before: before, after: after, updates: updates, language: language, harmed: map[string]*plan.Verdict{},
		suspects: map[*plan.Verdict]*suspect{}, cleared: map[*suspect]bool{},
	}
}

// Search implements plan.Search.
func (s *Searcher) Search(defaults []*plan.Verdict) []*plan.Verdict {
	if setsParameters(s.before) || setsParameters(s.after) || s.before.Stopped() || s.after.Stopped() {
		return nil
	}
	s.open = openParameters(s.before, s.after)
	if s.language != nil {
		s.dispelDoubts(defaults)
	}
	for _, v := range defaults {
		if v.Harmful() {
			for address := range v.OldAddresses() {
				s.harmed[address] = v
			}
		}
	}
	for _, masked := range s.maskings() {
		s.investigate(masked)
	}
	slices.SortStableFunc(s.found, func(a, b *plan.Verdict) int {
		return strings.Compare(a.Before.Address, b.Before.Address)
	})
	return s.found
}

// dispelDoubts clears what the plan of the defaults may lose only because something is not known, such as a
// parameter with no default, if no value of that loses it.
func (s *Searcher) dispelDoubts(defaults []*plan.Verdict) {
	oldReads := sync.OnceValue(func() reads { return s.readsOf(s.before) })
	cleared := moreslices.Filter(defaults, func(v *plan.Verdict) bool {
		if v.Action != plan.MayReplace {
			return false
		}
		suspect := s.suspectOf([]*plan.Verdict{v}, s.after, defaults, oldReads)
		return suspect != nil && s.refutes(suspect)
	})
	for _, v := range cleared {
		v.Clear()
	}
}

// setsParameters reports whether an environment gives values, which makes the deployment a stated one.
func setsParameters(s *eval.Stack) bool {
	return slices.ContainsFunc(s.EnvironmentFiles, func(file *model.EnvironmentFile) bool {
		return len(file.Parameters)+len(file.Defaults) > 0 || file.Broken
	})
}

// mostEditedDefaults bounds how many edited defaults are each tried alone.
const mostEditedDefaults = 8

// maskings lists the sets of parameters to leave unknown. An unknown is the same in both versions, so it
// hides an edit of the parameter's default; those are planned in force as well, together and one by one.
func (s *Searcher) maskings() [][]string {
	var unedited, edited []string
	for _, name := range slices.Sorted(maps.Keys(s.open)) {
		switch p := s.open[name]; {
		case p.defaultIsEdited():
			edited = append(edited, name)
		case p.hasDefault():
			unedited = append(unedited, name)
		}
	}
	maskings := [][]string{slices.Concat(unedited, edited)}
	if len(edited) > 0 {
		maskings = append(maskings, unedited)
	}
	if len(edited) > 1 && len(edited) <= mostEditedDefaults {
		for i := range edited {
			maskings = append(maskings, slices.Concat(unedited, edited[:i], edited[i+1:]))
		}
	}
	// With nothing masked, the plan is that of the defaults.
	return slices.DeleteFunc(maskings, func(masked []string) bool { return len(masked) == 0 })
}

// investigate finds the suspects of the plan with some parameters unknown, and settles each.
func (s *Searcher) investigate(masked []string) {
	after := s.evaluate(masked, nil)
	verdicts := s.plan(after, nil)
	suspects := s.suspectsAmong(verdicts, after)
	for i, suspect := range suspects {
		switch {
		case s.isSettled(suspect):
		case s.language != nil:
			s.solve(suspect, suspects)
		default:
			s.settle(suspect, suspects[i:])
		}
	}
	// Where an unknown decides what kind of resources there are, nothing could be seen of them.
	structural := structuralParameters(after)
	rest := slices.DeleteFunc(slices.Clone(masked), func(name string) bool { return structural[name] })
	if len(rest) > 0 && len(rest) < len(masked) {
		s.investigate(rest)
	}
}

// evaluate returns the new version, linked to the old, with some parameters unknown and others given.
func (s *Searcher) evaluate(masked []string, values map[string]string) *eval.Stack {
	variant := func(in eval.Input) eval.Input {
		in.Masked = slices.Concat(in.Masked, masked)
		if len(values) > 0 {
			in.Parameters = maps.Collect(maps.All(in.Parameters))
			maps.Copy(in.Parameters, values)
		}
		return in
	}
	// Both templates were read for the defaults, and their loaders keep them, so neither can fail.
	before, _ := eval.New(variant(s.before.Input))
	in := variant(s.after.Input)
	in.Previous = func() *eval.Stack { return before }
	after, _ := eval.New(in)
	return after
}

// plan returns the verdicts of a variant, and passes on what the result of the analysis must know of it.
func (s *Searcher) plan(after *eval.Stack, focus []model.Address) []*plan.Verdict {
	verdicts := plan.Verdicts(after, s.updates, focus, s.isKnown)
	before := after.Previous()
	s.work += before.Work() + after.Work()
	s.after.Limit = cmp.Or(s.after.Limit, after.Limit, before.Limit)
	for _, span := range slices.Concat(before.Secrets, after.Secrets) {
		// A value that is tried stands at its parameter's name, which is no secret.
		if s.open[strings.Trim(span.Text(), `"'`)] == nil {
			s.after.Secrets = append(s.after.Secrets, span)
		}
	}
	return verdicts
}

// record keeps a harm that holds under a witness, unless one as bad is known.
func (s *Searcher) record(v *plan.Verdict, witness *plan.Witness) {
	if s.isKnown(v) {
		return
	}
	milder := s.harmed[v.Before.Address]
	if milder != nil {
		s.found = slices.DeleteFunc(s.found, func(other *plan.Verdict) bool { return other == milder })
	}
	v.Witness = witness
	s.harmed[v.Before.Address] = v
	s.found = append(s.found, v)
}

// isKnown reports whether the resource is known to suffer as badly as in a verdict. Only a rebuild is milder than the rest.
func (s *Searcher) isKnown(v *plan.Verdict) bool {
	for address := range v.OldAddresses() {
		if known := s.harmed[address]; known == nil || known.Action == plan.Update && v.Action != plan.Update {
			return false
		}
	}
	return true
}
