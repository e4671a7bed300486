package plan

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Witness says under which values of the open parameters a verdict holds, if not under their defaults.
type Witness struct {
	// Values bring the loss about. They are the same in both versions.
	Values []Assumption
	// Undecided is set instead if the search for such values was given up. It names the parameters that have a say.
	Undecided []Assumption
}

// An Assumption is a value for one parameter.
type Assumption struct {
	Parameter *model.Parameter
	// Text is the value as --parameter takes it.
	Text string
	// MadeUp marks a value that stands for all but those in Unlike.
	MadeUp bool
	Unlike []*value.Value
	// Clauses say what matters of the value, if that is not all of it: "groups[*].size is 2".
	Clauses []string
	// Hidden marks a value that may hold a secret, though the parameter is not declared as one.
	Hidden bool
}

// Search finds the losses that other parameter values bring about, given the verdicts under the defaults.
// Each verdict that it returns has a Witness.
type Search func(defaults []*Verdict) []*Verdict

// Verdicts plans a stack without wording anything, and returns the verdicts that are not None. With a focus it
// looks only at those resources, at what holds them and at what they hold, in every member of a group.
//
// Where members share a plan, and each of its harms is known already for all its OldAddresses, only two are listed.
func Verdicts(after *eval.Stack, updates Updates, focus []model.Address, known func(*Verdict) bool) []*Verdict {
	return untilSound(after, updates, nil, func(p *planner) {
		p.focus = newFocus(p.withDestinations(focus))
		p.decideAll()
		for _, v := range p.listed {
			if v.series != nil && v.Harmful() && !known(v) {
				p.separate(v.series)
			}
		}
	}).listed
}

// A focus is a tree of the steps that lead to some resources. Nil takes in everything.
type focus map[model.Step]focus

// withDestinations adds the addresses to which the old resources at some addresses are moved.
func (p *planner) withDestinations(addresses []model.Address) []model.Address {
	if addresses == nil || !p.after.Relocates() {
		return addresses
	}
	addresses = slices.Clone(addresses)
	old := newFocus(addresses)
	for _, moved := range p.after.Relocated() {
		if old.takesIn(moved.Path) {
			addresses = append(addresses, p.after.Destination(moved))
		}
	}
	return addresses
}

func newFocus(addresses []model.Address) focus {
	if addresses == nil {
		return nil
	}
	root := focus{}
	for _, address := range addresses {
		root.add(address)
	}
	return root
}

// anyKey is the step that stands for all the members of a group, or all the instances of a definition.
func anyKey(step model.Step) model.Step { return model.Step{Name: step.Name} }

func (f focus) add(address model.Address) {
	step := anyKey(address[0])
	inner, known := f[step]
	switch {
	case len(address) == 1:
		f[step] = nil
	case !known:
		f[step] = focus{}
		f.add(address)
	case inner != nil:
		inner.add(address[1:])
	}
}

func (f focus) takesIn(address model.Address) bool {
	for _, step := range address {
		if f == nil {
			return true
		}
		step = anyKey(step)
		inner, known := f[step]
		if !known {
			return false
		}
		f = inner
	}
	return true
}

// Harmful reports whether the verdict gives a finding: the resource is lost, wiped or refused, or may be.
// It is false for a resource that only the new version has, even one that cannot be created.
func (v *Verdict) Harmful() bool {
	return slices.ContainsFunc(v.Causes, func(c Cause) bool { return ruleFor(v, &c) != "" })
}

// IsOnlyOwner reports whether the resource only holds others, and is no part of a plan itself.
func (v *Verdict) IsOnlyOwner() bool { return v.isQuietOwner() }

// Clear takes back a doubt that no values of the parameters bear out.
func (v *Verdict) Clear() {
	v.mayBeDeleted = false
	v.Drop(func(c Cause) bool { return c.Effect == schema.MayReplace })
}

// RenamedTo returns the created resource that a deleted one looks like, or nil.
func (v *Verdict) RenamedTo() *eval.Resource {
	if v.renamedTo == nil {
		return nil
	}
	return v.renamedTo.After
}

// Upstream returns the verdict of the resource that a value of the new version is the id or an attribute of,
// if that resource is replaced or may be.
func (v *Verdict) Upstream(reference *value.Value) *Verdict { return v.planner.upstream(reference) }

// hiddenValue stands for a secret in a witness.
const hiddenValue = "***"

// isSecret reports whether the value must not be shown. One that was made up owes nothing to the real one.
func (a Assumption) isSecret() bool {
	return a.Hidden || a.Parameter.Secret() && !a.MadeUp && !slices.Contains([]string{"", "true", "false"}, a.Text)
}

// values returns the witness as data. It is nil for a nil witness.
func (w *Witness) values() map[string]string {
	if w == nil {
		return nil
	}
	values := map[string]string{}
	for _, a := range w.Values {
		values[a.Parameter.Name] = a.Text
		if a.isSecret() {
			values[a.Parameter.Name] = hiddenValue
		}
	}
	return values
}

func (w *Witness) undecided() bool { return w != nil && len(w.Undecided) > 0 }

// clause follows an outcome: ` where Env is "prod"`. It is "" for a nil witness.
func (w *Witness) clause() string {
	const mostNamed = 6
	switch {
	case w == nil:
		return ""
	case w.undecided():
		names := moreslices.Map(w.Undecided, func(a Assumption) string { return a.Parameter.Name })
		if len(names) > mostNamed {
			names = append(names[:mostNamed], "others")
		}
		return " under some values of " + model.Join(names, "and")
	}
	return " where " + model.Join(slices.Concat(moreslices.Map(w.Values, Assumption.clauses)...), "and")
}

func (a Assumption) clauses() []string {
	if a.Clauses != nil && !a.Parameter.Secret() {
		return a.Clauses
	}
	return []string{a.words()}
}

func (a Assumption) words() string {
	const mostUnlike = 3
	name := a.Parameter.Name
	switch {
	case a.Parameter.Secret() || a.MadeUp && (len(a.Unlike) == 0 || len(a.Unlike) > mostUnlike):
		return name + " has another value"
	case a.MadeUp:
		return name + " is not " + model.Join(moreslices.Map(a.Unlike, (*value.Value).Brief), "or")
	}
	return name + " is " + a.Parameter.Type.Convert(value.NewString(a.Text)).Brief()
}

// notes point at the declarations of the parameters, which is where a reader learns that nothing sets them.
func (w *Witness) notes() (notes []model.Related) {
	const mostNoted = 4
	if w == nil {
		return nil
	}
	all := slices.Concat(w.Values, w.Undecided)
	for _, a := range all[:min(len(all), mostNoted)] {
		p := a.Parameter
		if p.Default == nil || p.Secret() {
			notes = append(notes, note(p.Key, "nothing sets %s", p.Name))
		} else {
			notes = append(notes, note(p.Key, "nothing sets %s; its default is %s", p.Name, p.Default.Brief()))
		}
	}
	return notes
}
