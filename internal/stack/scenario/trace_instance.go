package scenario

import (
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file traces what only a Language has: the instances of a repeated definition, validations, and causes that lie
// outside a resource.

func repeatValue(r *eval.Resource) *value.Value {
	if r.Instance == nil {
		return nil
	}
	return r.Stack.RepeatValue(r.Definition)
}

// absence is true where a resource is lost that has no counterpart: it, or one that holds it, is among the instances
// no more.
func (t *tracer) absence(v *plan.Verdict) formula {
	r := v.Before
	for r.Stack.Owner != nil && t.after.Find(r.Stack.Owner) == nil {
		r = r.Stack.Owner
	}
	if siblings := v.SiblingsOf(r); len(siblings) > 0 {
		return anyOf(t.departure(r, siblings[0]), t.lossAmongRest(r, siblings[len(siblings)-1]))
	}
	return constant(perhaps)
}

// lossAmongRest is true where an instance that stays may be replaced, if it is now one of those whose keys are not
// known. The plan has not compared it with them.
func (t *tracer) lossAmongRest(before, rest *eval.Resource) formula {
	if !rest.IsRest() || rest.Type() == nil || before.Type() == nil {
		return nil
	}
	if rest.Template() != nil {
		return constant(perhaps) // anything inside may be edited
	}
	var ways []formula
	for _, d := range t.comparer.Diff(before.Properties(), rest.Planned()) {
		if len(d.Path) == 0 || rest.Type().EffectOf(d.Path) != schema.InPlace {
			ways = append(ways, t.difference(d.Before, d.After))
		}
	}
	return anyOf(ways...)
}

// departure is true where an instance may not be among those of the new version, of which now is any.
func (t *tracer) departure(before, now *eval.Resource) formula {
	was, is := repeatValue(before), repeatValue(now)
	if was == nil || is == nil {
		return constant(perhaps)
	}
	if t.language.KeepsKeys(was, is, t.comparer) {
		return constant(no)
	}
	for _, sibling := range now.Stack.Instances(now.Definition) {
		t.noteCondition(sibling.Exists(), map[*value.Term]bool{})
	}
	if isNumber(was) || isNumber(is) {
		t.noteCondition(value.NewCall(schema.Boolean, "less", was, is), map[*value.Term]bool{})
	}
	t.mention(now.Exists(), namesIn(was)...)
	t.mention(before.Exists(), namesIn(is)...)
	return func(w *world) truth {
		old, now := w.valueOf(keysIn(was), oldVersion), w.valueOf(keysIn(is), newVersion)
		switch {
		case old.Is(value.Failed) || now.Is(value.Failed):
			return no
		case old == nil || now == nil || old.Scalar() != now.Scalar():
			return perhaps
		case old.Kind == value.Int && before.IsRest():
			return truthOf(old.Int > now.Int)
		case old.Scalar() || old.HoldsSecret() || now.HoldsSecret():
			return perhaps
		}
		kept := namesIn(now)
		return truthOf(slices.ContainsFunc(namesIn(old), func(name *value.Value) bool {
			return !slices.ContainsFunc(kept, func(other *value.Value) bool { return other.Str == name.Str })
		}))
	}
}

// isNumber reports whether a value is a number, or a choice that has one among its results.
func isNumber(v *value.Value) bool {
	if v.IsTerm(value.Choice) && v.Shape() == schema.Any {
		return slices.ContainsFunc(v.Term.Args[1:], isNumber)
	}
	return v.Shape() == schema.Number || v.Shape() == schema.Integer
}

// keysIn returns the term for the keys that a definition is repeated over. A count stays as it is.
func keysIn(over *value.Value) *value.Value {
	if isNumber(over) || over.Shape() == schema.Boolean {
		return over
	}
	return value.NewCall(schema.List, "keys of instances", over)
}

// namesIn lists the keys of a map, or the texts in a list.
func namesIn(v *value.Value) []*value.Value {
	if v.HoldsSecret() {
		return nil
	}
	if v.Kind == value.Map {
		return keysOf(v)
	}
	return moreslices.Filter(v.Items, (*value.Value).Scalar)
}

// otherCauses is true where a resource may be lost for what is no difference of its own properties, as for a trigger
// or for the settings of its provider. Any other change of the plan may be that cause.
func (t *tracer) otherCauses(v *plan.Verdict) formula {
	isOther := func(c plan.Cause) bool {
		return c.Forces && !c.Inherited() && !c.IsOfProperty() && !c.Unrestricted && !c.Refusal
	}
	if !slices.ContainsFunc(v.Causes, isOther) && !t.isPlacedElsewhere(v) {
		return nil
	}
	t.unexplained = true
	for _, other := range t.verdicts {
		if other != v && other.Compared && other.Before.Template() == nil {
			t.difference(other.Before.Properties(), other.After.Properties())
		}
	}
	visit(t.after, func(r *eval.Resource) {
		if previous := r.Previous(); previous != nil && r.Definition.Unmanaged {
			t.difference(previous.Properties(), r.Properties())
		}
	})
	return constant(perhaps)
}

// isPlacedElsewhere reports whether a harm is put down to a property that neither version sets.
func (t *tracer) isPlacedElsewhere(v *plan.Verdict) bool {
	return slices.ContainsFunc(v.Causes, func(c plan.Cause) bool {
		name := topProperty(c)
		return c.Forces && name != "" && v.Before.Properties().Get(name) == nil && v.After.Properties().Get(name) == nil
	})
}

// topProperty is the first step of the path of a cause.
func topProperty(c plan.Cause) string {
	for i, r := range c.Property {
		if r == '.' || r == '[' {
			return c.Property[:i]
		}
	}
	return c.Property
}

// validity is true where the parameters that are given values meet the validations of both versions.
func (t *tracer) validity() formula {
	all := constant(yes)
	t.validating = true
	defer func() { t.validating = false }()
	names := slices.Clone(t.names)
	for _, name := range names {
		p, valid := t.parts[name], constant(yes)
		for _, test := range t.language.Validations(t.after.Previous(), p.parameter.before) {
			valid = both(valid, t.condition(test, oldVersion))
		}
		if p.parameter.after != nil {
			for _, test := range t.language.Validations(t.after, p.parameter.after) {
				valid = both(valid, t.condition(test, newVersion))
			}
		}
		t.validations[name] = valid
		all = both(all, func(w *world) truth {
			if w.atoms != nil || !w.assigned.isGiven(p) {
				return yes
			}
			return valid(w)
		})
	}
	return all
}
