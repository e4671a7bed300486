package pulumi

import (
	"fmt"
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// deleteFirst is the option by which a resource is deleted before its replacement is made. It is also the Property of
// the cause that this gives its users, which are then deleted first themselves.
const deleteFirst = "deleteBeforeReplace"

// amendDeleteFirst replaces a resource that reads any output of one that is deleted first, in a property that replaces.
// The engine does so whether or not that output changes.
func amendDeleteFirst(v *plan.Verdict) {
	for _, need := range v.After.Needs {
		t := need.On.Type()
		if t == nil || !program.ProjectOf(v.After.Stack.Template).DeletesFirst && !packages.IsBridged(t) {
			continue
		}
		other, effect := lossOf(v, need.On)
		if effect == schema.InPlace {
			continue
		}
		path, forces := worstUse(v.After.Type(), v.After.Written(), nil, need.On)
		effect = min(effect, forces, deletedFirst(other))
		verb := "is"
		if effect == schema.MayReplace {
			verb = "may be"
		}
		if effect < schema.MayReplace || effect == schema.MayReplace && v.Action >= plan.MayReplace {
			continue
		}
		message := fmt.Sprintf("%s reads %s, which %s deleted before it is replaced", path[0],
			model.Quote(need.On.Address), verb)
		v.Force(effect, message, other.PassedOn(need.Span)).Property = deleteFirst
		if effect == schema.Replace {
			return
		}
	}
}

// deletedFirst says how surely the replacement of a resource starts with its deletion: Replace, MayReplace or InPlace.
// A bridged provider asks for that itself if it is given a name, since the old and the new one could not both have it.
func deletedFirst(v *plan.Verdict) (certainty schema.Effect) {
	if option := program.Option(v.After, deleteFirst); option != nil && option.Bool {
		return schema.Replace
	}
	isGiven := func(name string) bool { return !v.After.Written().Get(name).Missing() }
	if slices.ContainsFunc(packages.AutomaticNames(v.After.Type()), isGiven) {
		certainty = schema.MayReplace
	}
	for _, c := range v.Causes {
		if c.Property == deleteFirst {
			certainty = max(certainty, min(c.Effect, schema.Replace))
		}
	}
	return certainty
}

// worstUse returns the place, at or below a path of a type's properties, at which a value reads a resource and a change
// has the worst effect.
func worstUse(t *schema.Type, v *value.Value, path []string, read *eval.Resource) (worst []string, effect schema.Effect) {
	if !v.Is(value.List) && !v.Is(value.Map) {
		if len(path) > 0 && reads(v, read) {
			return path, t.EffectOf(path)
		}
		return nil, schema.InPlace
	}
	parts := v.Entries()
	for i, item := range v.Parts() {
		parts = append(parts, value.Field{Name: strconv.Itoa(i), Value: item})
	}
	for _, part := range parts {
		if at, found := worstUse(t, part.Value, append(slices.Clip(path), part.Name), read); found > effect {
			worst = at
			effect = found
		}
	}
	return worst, effect
}

// reads reports whether a value is, or is made of, an output of a resource.
func reads(v *value.Value, r *eval.Resource) (found bool) {
	isRead := func(hop value.Hop) bool { return hop.Kind == value.ReadAttribute && program.IsOutputOf(hop, r) }
	v.Sources(func(part *value.Value) bool {
		isOutput := (part.IsTerm(value.ID) || part.IsTerm(value.Attribute)) && part.Term.Name == r.Address
		found = isOutput || slices.ContainsFunc(part.Hops(), isRead)
		return !found
	})
	return found
}
