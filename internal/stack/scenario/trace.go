package scenario

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A tracer follows the unknowns that decide one suspect. It builds the formula, and gathers the evidence on the way.
type tracer struct {
	*evidence
	open map[string]*parameter
	// language is nil unless the platform is one. With it come all the verdicts of the plan, and the old version's reads.
	language Language
	verdicts []*plan.Verdict
	oldReads func() reads
	// causes are the other verdicts whose losses lead to the suspect's, and isCleared tells of one that cannot happen.
	causes    []*plan.Verdict
	isCleared func(*plan.Verdict) bool
	// validating is set while the validations of parameters are followed.
	validating bool
	// after is the new version, and suspect any of its plan's verdicts.
	after    *eval.Stack
	suspect  *plan.Verdict
	comparer *value.Comparer
	// losses holds the formulas of the resources met so far. One that is still being built is nil, which ends a cycle.
	losses map[*plan.Verdict]formula
	// revising holds the resources whose updates are being followed, which ends a cycle too.
	revising map[*eval.Resource]bool
	// steps counts the pairs of values that have been compared part by part.
	steps int
}

func (s *Searcher) newTracer(after *eval.Stack, suspect *plan.Verdict) *tracer {
	return &tracer{
		evidence: &evidence{clues: map[string]*clues{}, parts: map[string]*part{}, validations: map[string]formula{}},
		open:     s.open, language: s.language, after: after, suspect: suspect, comparer: suspect.Comparer(),
		losses:    map[*plan.Verdict]formula{},
		isCleared: func(v *plan.Verdict) bool { return s.cleared[s.suspects[v]] },
		revising:  map[*eval.Resource]bool{},
	}
}

// loss returns the formula for the loss of a resource: it existed, and the edit removes it or changes what cannot change.
func (t *tracer) loss(v *plan.Verdict) formula {
	if f, known := t.losses[v]; known {
		return f
	}
	t.losses[v] = nil
	existed := t.existence(v.Before, oldVersion)
	harmed := constant(perhaps)
	switch {
	case v.After != nil:
		harmed = anyOf(t.removal(v), t.ownerLoss(v), t.replacement(v))
	case t.language != nil:
		harmed = t.absence(v)
	default:
		t.noteRemoval(v.Before)
	}
	if t.language == nil {
		t.losses[v] = remembered(both(existed, harmed))
	} else {
		// The harm is asked about first. If there is none, it does not matter under which values the resource exists.
		possible := func(*world) truth { return truthOf(!t.isCleared(v)) }
		t.losses[v] = remembered(both(possible, both(harmed, existed)))
		t.causes = append(t.causes, v)
	}
	return t.losses[v]
}

// existence is true where a resource exists, with all that holds it.
func (t *tracer) existence(r *eval.Resource, in version) formula {
	exists := t.condition(r.Exists(), in)
	if template := r.Stack.Template; template != nil {
		for _, loop := range template.Loops {
			if slices.Contains(loop.Resources, r.Name) {
				t.mention(loop.Collection)
			}
		}
	}
	owner := r.Stack.Owner
	if owner == nil {
		return exists
	}
	if r.Member != nil && !r.Stack.Complete {
		exists = t.hasMembers(owner, in)
	}
	return both(t.existence(owner, in), exists)
}

// hasMembers is true where a group of unknown size is not empty.
func (t *tracer) hasMembers(group *eval.Resource, in version) formula {
	for _, name := range group.Composite().Sizing {
		size := group.Properties().Lookup(name)
		if size == nil || size.Known() {
			continue
		}
		if kind := size.Shape(); kind != schema.Integer && kind != schema.Number {
			break
		}
		t.mention(size, value.NewInt(1))
		return func(w *world) truth { return yes - equal(w.valueOf(size, in), value.NewInt(0)) }
	}
	t.mentionSize(group)
	return constant(perhaps)
}

// mentionSize notes the parameters that decide which members a group has, with the sizes around some others.
func (t *tracer) mentionSize(group *eval.Resource, others ...*eval.Resource) {
	for _, name := range group.Composite().Sizing {
		sizes := []*value.Value{value.NewInt(1), value.NewInt(0)}
		for _, other := range others {
			if size := other.Properties().Lookup(name); size.Is(value.Int) {
				sizes = append(sizes, value.NewInt(size.Int+1), value.NewInt(max(size.Int-1, 0)))
			}
		}
		size := group.Properties().Lookup(name)
		if size != nil && size.Shape() != schema.List && size.Shape() != schema.Map {
			t.mention(size, sizes...)
		} else {
			t.mention(size)
		}
	}
}

// noteRemoval notes what decides that a resource is not in the new version, where that is not simply its absence.
func (t *tracer) noteRemoval(r *eval.Resource) {
	if r.Member == nil {
		return
	}
	group := r.Stack.Owner
	if now := t.after.Find(group); now != nil && now.Composite() != nil {
		t.mentionSize(group, now)
		t.mentionSize(now, group)
	}
}

// removal is true where a resource of both versions has a condition that the edit makes false.
func (t *tracer) removal(v *plan.Verdict) formula {
	if t.comparer.Compare(v.Before.Exists(), v.After.Exists()) == value.Same {
		return nil
	}
	if v.Before.IsRest() {
		return t.departure(v.Before, v.After)
	}
	t.noteCondition(v.After.Exists(), map[*value.Term]bool{})
	return contrary(v.After.Exists(), newVersion)
}

// ownerLoss is true where a resource goes with the one that holds it.
func (t *tracer) ownerLoss(v *plan.Verdict) formula {
	if owner := v.Owner(); owner != nil && owner.Before != nil && owner.Harmful() {
		return t.loss(owner)
	}
	return nil
}

// replacement is true where a part of the definition differs that may not simply be updated.
func (t *tracer) replacement(v *plan.Verdict) formula {
	before, after := v.Before, v.After
	ways := []formula{t.difference(before.Key(model.RoleExternalID), after.Key(model.RoleExternalID))}
	if !v.Compared || before.Type() != after.Type() && (before.Template() == nil || after.Template() == nil) {
		ways = append(ways, t.difference(before.Resolution().Target, after.Resolution().Target))
	}
	if t.language != nil {
		ways = append(ways, t.otherCauses(v))
	}
	if before.Type() == nil || after.Type() == nil {
		return anyOf(ways...)
	}

	differences := v.Differences()
	impacts := t.impacts(v, differences)
	// An update may be refused whatever it changes, and what changes may lie inside.
	refused := slices.ContainsFunc(v.Causes, func(c plan.Cause) bool {
		return !c.Inherited() && (c.Refusal || c.Effect == schema.Forbidden)
	})
	if refused {
		ways = append(ways, constant(perhaps))
	}
	// The platform may find harm in a difference that the provider takes for harmless.
	amended := len(impacts) == 0 &&
		slices.ContainsFunc(v.Causes, func(c plan.Cause) bool { return c.Forces && c.Property != "" })
	followed := map[string]bool{}
	for _, d := range differences {
		name := d.Path[0]
		decidesMembers := after.Composite() != nil && slices.Contains(after.Composite().Sizing, name)
		if decidesMembers && before.Composite() != nil {
			t.mentionSize(before, after)
			t.mentionSize(after, before)
		}
		forces := slices.ContainsFunc(impacts, func(impact schema.Impact) bool {
			// An impact on a property that does not differ is brought about by those that do.
			return len(impact.Path) == 0 || impact.Path[0] == name || !differsAt(differences, impact.Path[0])
		})
		forces = forces || t.language != nil &&
			slices.ContainsFunc(v.Causes, func(c plan.Cause) bool { return c.Forces && topProperty(c) == name })
		if !followed[name] && (forces || amended || decidesMembers || refused) {
			followed[name] = true
			ways = append(ways, t.difference(before.Properties().Lookup(name), after.Properties().Lookup(name)))
		}
		if followed[name] {
			t.noteProperty(propertyAt(after.Type(), d.Path), d.Before, d.After)
		}
	}
	if slices.ContainsFunc(impacts, func(impact schema.Impact) bool { return len(impact.Path) == 0 }) {
		ways = append(ways, t.difference(before.Key(model.RoleMetadata), after.Key(model.RoleMetadata)))
	}
	return anyOf(ways...)
}

func differsAt(differences []value.Difference, property string) bool {
	return slices.ContainsFunc(differences, func(d value.Difference) bool { return d.Path[0] == property })
}

// impacts returns the harmful impacts of some differences. If the provider is unsure of one,
// the unknowns that it asked about are noted, each with the values that its property takes.
func (t *tracer) impacts(v *plan.Verdict, differences []value.Difference) []schema.Impact {
	type question struct {
		answer  *value.Value
		allowed []*value.Value
	}
	var asked []question
	for _, run := range []*eval.Run{v.Before.Stack.Run, v.After.Stack.Run} {
		run.OnUnknownAsked = func(r *eval.Resource, path []string, answer *value.Value) {
			asked = append(asked, question{answer, someAllowed(propertyAt(r.Type(), path))})
		}
		defer func() { run.OnUnknownAsked = nil }()
	}
	isHarmless := func(impact schema.Impact) bool { return impact.Effect == schema.InPlace }
	isUnsure := func(impact schema.Impact) bool { return impact.Uncertain || impact.Effect == schema.MayReplace }
	impacts := slices.DeleteFunc(v.Impacts(differences), isHarmless)
	if slices.ContainsFunc(impacts, isUnsure) {
		for _, q := range asked {
			t.mention(q.answer, q.allowed...)
		}
	}
	return impacts
}

// noteProperty notes what a property takes for each parameter that is its value. Anything else would be refused.
func (t *tracer) noteProperty(property *schema.Property, values ...*value.Value) {
	for _, v := range values {
		if property != nil && (v.IsTerm(value.Parameter) || t.language != nil && partName(v, t.open) != "") {
			t.mention(v, someAllowed(property)...)
			t.eachParameter(v, func(c *clues) { c.constraints = append(c.constraints, property.Constraints...) })
		}
	}
}

// propertyAt returns the schema of the property at a path, or nil.
func propertyAt(typ *schema.Type, path []string) *schema.Property {
	property := typ.Properties
	for i := 0; i < len(path) && property != nil; i++ {
		property = cmp.Or(property.Fields[path[i]], property.Element)
	}
	return property
}

// someAllowed returns the values that a property takes, or the first of them if they are many.
func someAllowed(property *schema.Property) []*value.Value {
	if property == nil {
		return nil
	}
	if property.Kind == schema.Boolean {
		return []*value.Value{value.NewBool(true), value.NewBool(false)}
	}
	for _, c := range property.Constraints {
		if len(c.Allowed) > 0 {
			return value.FromPlain(c.Allowed[:min(len(c.Allowed), mostAllowed)], source.Span{}).Items
		}
	}
	return nil
}

// mostAllowed is more than any policy has. A longer list is a catalogue of sizes or versions, which act alike.
const mostAllowed = 16
