package plan

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// retypeCause compares the types that the two type names resolve to.
func (v *Verdict) retypeCause() (Cause, bool) {
	oldName, newName := v.Before.Resolution().Target, v.After.Resolution().Target
	from, to := implementation(v.Before), implementation(v.After)
	impact := v.planner.updates.Retype()
	switch {
	case from == "" || to == "":
		// A new name that leads nowhere is reported as such.
		if v.After.Type() == nil || v.Comparer().Compare(oldName, newName) == value.Same {
			return Cause{}, false
		}
		impact.Uncertain = v.Before.Type() == nil || !oldName.Known() || !newName.Known()
	case from == to || slices.Contains(v.After.Type().Succeeds, from):
		return Cause{}, false
	}
	return v.KeyCause("type", value.Difference{Before: oldName, After: newName}, impact), true
}

// anyTemplate is the implementation of every resource whose type is a template.
const anyTemplate = "template"

// implementation names what makes a resource work, or is "" if its type is not known.
func implementation(r *eval.Resource) string {
	resolution := r.Resolution()
	switch {
	case resolution.File != "" || resolution.Remote:
		return anyTemplate
	case resolution.Type != "":
		return cmp.Or(r.Type().Implementation, r.Type().Name)
	}
	return ""
}

// conditionCause gives the cause for a resource that may be in only one of the versions, as its condition is not decided.
func (v *Verdict) conditionCause() (Cause, bool) {
	was, is := v.Before.Exists(), v.After.Exists()
	switch {
	case v.Comparer().Compare(was, is) == value.Same:
		return Cause{}, false
	case is.Kind != value.Unknown && v.After.Definition.Condition == nil && v.Before.Instance != nil:
		return Cause{Reason: Reason{Message: "it is created unless it exists"}}, true
	case is.Kind != value.Unknown:
		return Cause{Reason: Reason{Message: "its condition is now true, so it is created unless it exists"}}, true
	}
	c := Cause{
		Reason:       Reason{Message: "its condition changes, and may now be false", Forces: true},
		Effect:       schema.MayReplace,
		Unrestricted: true,
	}
	if v.After.Instance != nil {
		c.Message = "it may no longer be among the instances"
	}
	c.Locate(v.planner.blameCondition(v.Before, v.After))
	return c, true
}

var policyRoles = []model.Role{
	model.RoleDeletionPolicy, model.RoleReplacePolicy, model.RoleUpdatePolicy, model.RoleCreationPolicy,
}

// definitionCauses are the differences in the metadata, the policies and the dependencies.
func (v *Verdict) definitionCauses() (causes []Cause) {
	if d, differs := v.MetadataDifference(); differs {
		causes = append(causes, v.KeyCause(string(model.RoleMetadata), d, schema.Impact{}))
	}
	for _, role := range policyRoles {
		before, after := v.Before.Key(role), v.After.Key(role)
		sameWord := before.Is(value.String) && after.Is(value.String) && strings.EqualFold(before.Str, after.Str)
		if !sameWord {
			causes = append(causes, v.InPlaceCauses(string(role), before, after)...)
		}
	}
	return append(causes, v.InPlaceCauses(string(model.RoleDependsOn), v.Before.DependsOn(), v.After.DependsOn())...)
}

// InPlaceCauses gives one harmless cause if the two versions of a key differ, and else none.
func (v *Verdict) InPlaceCauses(key string, before, after *value.Value) []Cause {
	differences := v.Comparer().Diff(before, after)
	if len(differences) == 0 {
		return nil
	}
	return []Cause{v.KeyCause(key, differences[0], schema.Impact{})}
}

// MetadataDifference returns the first place where the resource's metadata differs.
func (v *Verdict) MetadataDifference() (d value.Difference, differs bool) {
	before, after := v.Before.Key(model.RoleMetadata), v.After.Key(model.RoleMetadata)
	if before == nil && after == nil {
		return d, false
	}
	differences := v.planner.updates.MetadataComparer(v, v.Comparer()).Diff(before, after)
	if len(differences) == 0 {
		return d, false
	}
	return differences[0], true
}
