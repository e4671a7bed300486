package scenario

import (
	"slices"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
)

// An assignment is a choice of values for some parts. It puts the parameters together from them, and notes which part
// a formula would like to know next, so that the search never branches on one that has no say.
type assignment struct {
	language Language
	open     map[string]*parameter
	parts    map[string]*part
	// after is the new version with the parameters unknown, whose terms are worked out.
	after *eval.Stack
	// chosen maps a part to nil if it stays as it is: the default, or whatever the part around it gives.
	chosen map[*part]*option
	// complete means that all the parts that are not in chosen stay as they are.
	complete bool
	// wanted is the first part that was asked for and is not chosen.
	wanted *part
	// effective keeps the values of the parameters until one of their parts changes.
	effective map[string]*[2]*value.Value
}

func (a *assignment) set(p *part, o *option) {
	a.chosen[p] = o
	delete(a.effective, p.root().name)
}

func (a *assignment) unset(p *part) {
	delete(a.chosen, p)
	delete(a.effective, p.root().name)
}

// isOpen reports whether a value is still to be chosen for a part. Those around it must have theirs.
func (a *assignment) isOpen(p *part) bool {
	_, isChosen := a.chosen[p]
	return !isChosen && !a.complete && !p.isNew && (p.parent == nil || a.hasPlace(p))
}

// hasPlace reports whether the part around one is a list or a map with room for it.
func (a *assignment) hasPlace(p *part) bool {
	outer := a.start(p.parent)
	if p.key.Is(value.String) {
		return outer.Is(value.Map)
	}
	return within(outer, p) != nil
}

// start is a part's value before those within it are put in. For each item it is the first. It may be nil.
func (a *assignment) start(p *part) *value.Value {
	switch {
	case a.chosen[p] != nil:
		return a.chosen[p].value
	case p.parent == nil:
		return p.parameter.before.Default
	}
	return within(a.start(p.parent), p)
}

func within(outer *value.Value, p *part) *value.Value {
	switch {
	case !outer.Is(value.List) && !outer.Is(value.Map):
		return nil
	case p.key != nil:
		return outer.Lookup(p.key.JSONText())
	case outer.Empty():
		return nil
	}
	return partsOf(outer)[0]
}

// firstOpen returns the outermost open part on the way to one, or else within it.
func (a *assignment) firstOpen(p *part, deep bool) *part {
	if p.parent != nil {
		if outer := a.firstOpenAround(p.parent); outer != nil {
			return outer
		}
	}
	return a.firstOpenWithin(p, deep)
}

func (a *assignment) firstOpenAround(p *part) *part {
	if p.parent != nil {
		if outer := a.firstOpenAround(p.parent); outer != nil {
			return outer
		}
	}
	if a.isOpen(p) {
		return p
	}
	return nil
}

func (a *assignment) firstOpenWithin(p *part, deep bool) *part {
	if a.isOpen(p) {
		return p
	}
	for _, child := range p.children {
		addsKey := child.key.Is(value.String) && p.shape.Fields == nil
		if !deep && !addsKey {
			continue
		}
		if inner := a.firstOpenWithin(child, deep); inner != nil {
			return inner
		}
	}
	return nil
}

// isGiven reports whether a value is chosen for a part, or for one within it.
func (a *assignment) isGiven(p *part) bool {
	return a.chosen[p] != nil || slices.ContainsFunc(p.children, a.isGiven)
}

// assemble returns the value of a part, which is otherwise as the part around it has it.
func (a *assignment) assemble(p *part, otherwise *value.Value) *value.Value {
	v := otherwise
	if a.chosen[p] != nil {
		v = a.chosen[p].value
	}
	for _, child := range p.children {
		if a.isGiven(child) && v != nil {
			v = a.put(v, child)
		}
	}
	return v
}

// put returns a list or a map with a part put in.
func (a *assignment) put(outer *value.Value, p *part) *value.Value {
	switch outer.Kind {
	case value.List:
		items := slices.Clone(outer.Items)
		for i, item := range items {
			if p.isEachItem() || p.key.Kind == value.Int && p.key.Int == int64(i) {
				items[i] = a.assemble(p, item)
			}
		}
		return value.NewList(items...)
	case value.Map:
		fields := slices.Clone(outer.Fields)
		if p.key.Is(value.String) && outer.Field(p.key.Str) == nil && a.chosen[p] != nil {
			fields = append(fields, value.Field{Name: p.key.Str})
		}
		for i, field := range fields {
			if p.isEachItem() || p.key.Str == field.Name {
				fields[i].Value = a.assemble(p, field.Value)
			}
		}
		return value.NewMap(fields...)
	}
	return outer
}

// given is the value that a parameter is given, or nil.
func (a *assignment) given(name string) *value.Value {
	if p := a.parts[name]; p != nil && a.isGiven(p) {
		return a.assemble(p, p.parameter.before.Default)
	}
	return nil
}

// parameter is the value that a parameter has in one version, or nil.
func (a *assignment) parameter(name string, in version) *value.Value {
	p := a.open[name]
	if p == nil {
		return nil
	}
	if a.effective[name] == nil {
		values := [2]*value.Value{p.before.Default, p.declaration().Default}
		if given := a.given(name); given != nil {
			values[0] = a.language.Effective(p.before, given)
			values[1] = a.language.Effective(p.declaration(), given)
		}
		a.effective[name] = &values
	}
	if in == oldVersion {
		return a.effective[name][0]
	}
	return a.effective[name][1]
}

// assumption tells what is given to a parameter. It is not ok if no command line could give it.
func (a *assignment) assumption(p *part) (assumed plan.Assumption, ok bool) {
	given := a.given(p.name)
	assumed.Parameter = p.parameter.declaration()
	assumed.Text, ok = a.language.Write(p.parameter.before, given)
	assumed.MadeUp = a.chosen[p] != nil && (a.chosen[p].words != "" || given.Missing())
	// What is put into a default may stand beside a password.
	assumed.Hidden = a.chosen[p] == nil && holdsSensitive(given)
	assumed.Clauses = a.clauses(p)
	return assumed, ok
}

// clauses word the innermost choices. Those around them only make room.
func (a *assignment) clauses(p *part) (clauses []string) {
	for _, child := range p.children {
		clauses = append(clauses, a.clauses(child)...)
	}
	switch o := a.chosen[p]; {
	case o == nil:
	case o.words == "":
		clauses = append(clauses, p.name+" is "+o.value.Brief())
	case clauses == nil || strings.HasPrefix(o.words, "has"):
		clauses = append(clauses, p.name+" "+o.words)
	}
	return clauses
}

func holdsSensitive(v *value.Value) bool {
	isSensitive := func(field value.Field) bool { return value.Sensitive(field.Name) && !field.Value.Empty() }
	return v.HoldsSecret() || slices.ContainsFunc(v.Fields, isSensitive) || slices.ContainsFunc(partsOf(v), holdsSensitive)
}

// A reading is a world as the terms of one version see it. It implements Given.
type reading struct {
	*world
	in version
}

func (r reading) Step() bool {
	r.steps++
	return r.steps <= limits.SearchSteps
}

func (r reading) Has(term *value.Value, deep bool) bool {
	a := r.assigned
	p := a.parts[partName(term, a.open)]
	if p == nil {
		return false
	}
	open := a.firstOpen(p, deep)
	if a.wanted == nil {
		a.wanted = open
	}
	return open == nil
}

func (r reading) Parameter(name string) *value.Value { return r.assigned.parameter(name, r.in) }

// reduce is valueOf for a Language. No value is null.
func (w *world) reduce(v *value.Value, in version) *value.Value {
	if v == nil {
		return value.Of(value.Null)
	}
	return w.assigned.language.Reduce(w.assigned.after, v, reading{w, in})
}

// declarations lists those of some parameters.
func declarations(names []string, open map[string]*parameter) (assumptions []plan.Assumption) {
	for _, name := range names {
		assumptions = append(assumptions, plan.Assumption{Parameter: open[name].declaration()})
	}
	return assumptions
}
