package plan

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/schema"
)

// A step is one thing to do in a resource's definition, towards sparing it or another.
type step struct {
	remedy string
	in     *Verdict
	// standsAlone means that it need not be said where the step belongs.
	standsAlone bool
}

// waysOut finds the steps that spare a resource from all that would harm it, whichever edit is the cause. Half a way
// out is worse than none: whoever takes it loses the resource all the same. Nil means that there is no way.
type waysOut map[*Verdict][]step

// mostSteps is the longest way out that is still advice.
const mostSteps = 4

func (w waysOut) of(v *Verdict) []step {
	if steps, known := w[v]; known {
		return steps
	}
	// It is on record before it is settled, which ends a cycle of references.
	w[v] = nil
	var steps []step
	for _, c := range v.harmfulCauses() {
		more := w.around(v, c)
		steps = withSteps(steps, more)
		if more == nil || len(steps) > mostSteps {
			return nil
		}
	}
	w[v] = steps
	return steps
}

// around returns the steps that do away with one cause. It is better to spare the resource that passes a change on.
func (w waysOut) around(v *Verdict, c *Cause) []step {
	if c.owner != nil {
		return w.of(c.owner)
	}
	if c.upstream != nil && w.of(c.upstream) != nil {
		return w.of(c.upstream)
	}
	if c.Remedy != "" {
		return []step{{c.Remedy, v, c.RemedyStandsAlone}}
	}
	return nil
}

// harmfulCauses are those that a way out must deal with. Nothing else happens to a resource whose update is refused.
func (v *Verdict) harmfulCauses() (causes []*Cause) {
	for i := range v.Causes {
		c := &v.Causes[i]
		if c.Effect == schema.Forbidden || c.Effect != schema.InPlace && v.Action != Forbidden {
			causes = append(causes, c)
		}
	}
	return causes
}

// withSteps adds the steps that are new. The members of a group have one definition.
func withSteps(steps, more []step) []step {
	for _, next := range more {
		same := func(s step) bool {
			return s.remedy == next.remedy && (s.standsAlone || s.in.anyMember() == next.in.anyMember())
		}
		if !slices.ContainsFunc(steps, same) {
			steps = append(steps, next)
		}
	}
	return steps
}

// advice ends the message of a finding. It is the way out for all that is at stake, or else for one resource, which it
// names along with what harms the others. If the worst harm has a remedy that is not enough, it says why not.
func advice(kinds [][]harm) string {
	ways := waysOut{}
	var all []step
	var spared, unspared []harm
	for i, kind := range kinds {
		h := kind[0]
		steps := ways.of(h.Verdict)
		switch {
		case i > 0 && h.stake.Weight == schema.Stateless:
		case steps == nil:
			unspared = append(unspared, h)
		default:
			spared = append(spared, h)
			all = withSteps(all, steps)
		}
	}
	lead := kinds[0][0]
	switch {
	case len(spared) == 0:
		return lead.otherCause()
	case len(unspared) == 0 && len(all) <= mostSteps:
		return "; to avoid this, " + wordSteps(all, lead.Verdict)
	}
	first := spared[0].Verdict
	text := fmt.Sprintf("; to spare %s, %s", model.Quote(first.resource().Address), wordSteps(ways.of(first), first))
	if len(unspared) == 0 {
		return text
	}
	other := unspared[0]
	text += "; that does not spare " + model.Quote(other.resource().Address)
	if other.Verdict != lead.Verdict {
		text += ": " + other.cause.Message
	}
	return text
}

// otherCause names a cause that would still do harm if the remedy for this one were applied.
func (h harm) otherCause() string {
	if h.cause.Remedy == "" {
		return ""
	}
	for _, c := range h.harmfulCauses() {
		if c.Remedy == "" {
			return "; also, " + c.Message
		}
	}
	return ""
}

// wordSteps joins the steps of a way out. It says where each belongs, unless all are for the resource at hand.
func wordSteps(steps []step, atHand *Verdict) string {
	elsewhere := slices.ContainsFunc(steps, func(s step) bool { return !s.standsAlone && s.in.anyMember() != atHand.anyMember() })
	var remedies []string
	places := map[string][]string{}
	for _, s := range steps {
		if !slices.Contains(remedies, s.remedy) {
			remedies = append(remedies, s.remedy)
		}
		if !s.standsAlone {
			places[s.remedy] = append(places[s.remedy], model.Quote(s.in.resource().Address))
		}
	}
	for i, remedy := range remedies {
		if elsewhere && places[remedy] != nil {
			remedies[i] += " (in " + model.Join(places[remedy], "and") + ")"
		}
	}
	return strings.Join(remedies, ", and ")
}
