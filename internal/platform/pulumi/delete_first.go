package pulumi

import (
	"fmt"
	"slices"
	"strconv"

	"stack-lint/internal/model"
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
	if !program.ProjectOf(v.After.Stack.Template).DeletesFirst {
		return
	}
	for _, need := range v.After.Needs {
		other, effect := lossOf(v, need.On)
		if effect == schema.InPlace || !isDeletedFirst(other) {
			continue
		}
		path, forces := worstUse(v.After.Type(), v.After.Written(), nil, need.On)
		effect = min(effect, forces)
		if effect < schema.MayReplace {
			continue
		}
		message := fmt.Sprintf("%s reads %s, which is deleted before it is replaced", path[0], model.Quote(need.On.Address))
		v.Force(effect, message, other.PassedOn(need.Span)).Property = deleteFirst
		if effect == schema.Replace {
			return
		}
	}
}

func isDeletedFirst(v *plan.Verdict) bool {
	option := program.Option(v.After, deleteFirst)
	return option != nil && option.Bool || slices.ContainsFunc(v.Causes, func(c plan.Cause) bool { return c.Property == deleteFirst })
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
