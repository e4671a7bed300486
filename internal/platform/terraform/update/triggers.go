package update

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// amendTriggers applies replace_triggered_by, which fires on an update or a replacement, but not on a creation.
func amendTriggers(v *plan.Verdict) {
	for _, trigger := range blockOf(v.After).ReplaceTriggeredBy {
		steps := stepsOf(trigger, func(key *syntax.Node) *value.Value { return attempt(v.After, evaluate.Expression(key)) })
		if len(steps) < 2 {
			continue
		}
		targets := plan.InstancesOf(v.After.Stack, steps[0].Str+"."+steps[1].Str)
		path := steps[2:]
		// With a key that is not known, any of the instances may be meant.
		limit := value.Different
		if len(path) > 0 && len(targets) > 0 && targets[0].Path.Last().Key != "" {
			targets, limit = withKey(targets, path[0])
			path = path[1:]
		}
		fire(v, targets, path, limit, trigger.Span)
	}
}

// stepsOf takes a reference apart into its names and keys. It returns nil for any other expression.
func stepsOf(n *syntax.Node, evaluateKey func(*syntax.Node) *value.Value) []*value.Value {
	if n.Tag == hcl.Name {
		return []*value.Value{value.NewString(n.Text)}
	}
	if n.Tag != hcl.Attribute && n.Tag != hcl.Index {
		return nil
	}
	steps := stepsOf(n.Items[0], evaluateKey)
	switch {
	case steps == nil:
		return nil
	case n.Tag == hcl.Attribute:
		return append(steps, value.NewString(n.Items[1].Text))
	}
	return append(steps, evaluateKey(n.Items[1]))
}

// withKey picks the instance of a key, or all that may have it, and says how certain the choice is.
func withKey(instances []*eval.Resource, key *value.Value) ([]*eval.Resource, value.Sameness) {
	if !key.Scalar() {
		return instances, value.Maybe
	}
	at := slices.IndexFunc(instances, func(r *eval.Resource) bool { return r.Instance.Key == evaluate.InstanceKey(key) })
	if at >= 0 {
		return instances[at : at+1], value.Different
	}
	return slices.DeleteFunc(slices.Clone(instances), func(r *eval.Resource) bool { return !r.Instance.Rest }), value.Maybe
}

// fire adds a cause for the target that most surely changes, as a whole or at a path.
func fire(v *plan.Verdict, targets []*eval.Resource, path []*value.Value, limit value.Sameness, at source.Span) {
	var cause *plan.Verdict
	worst := value.Same
	for _, target := range targets {
		other := v.Of(target)
		if other == nil || other == v || other.Before == nil {
			continue
		}
		sameness := min(changes(other), limit)
		if sameness != value.Same && len(path) > 0 {
			sameness = min(sameness, v.Comparer().Compare(attributeOf(other.Before, path, at), attributeOf(target, path, at)))
			if staysUnset(other, path[0].Str) {
				sameness = min(sameness, value.Maybe)
			}
		}
		if sameness > worst {
			cause = other
			worst = sameness
		}
	}
	if cause != nil {
		message := "replace_triggered_by names " + model.Quote(cause.After.Address) + ", " + fateOf(cause)
		v.Force(effectOf(worst), message, originOf(cause, at))
	}
}

// staysUnset reports whether neither version sets an argument that the provider does not compute. A replacement then
// plans it as null, which is a change only if the state has something else.
func staysUnset(v *plan.Verdict, name string) bool {
	if v.After.Type() == nil || !v.Before.Properties().Get(name).Missing() || !v.After.Planned().Get(name).Missing() {
		return false
	}
	p := propertyAt(v.After.Type(), []string{name})
	return p != nil && !p.Computed && !p.ReadOnly
}

func attributeOf(r *eval.Resource, path []*value.Value, at source.Span) *value.Value {
	return evaluate.Object(r.Scope().Attempt(new(bool)), r, at).Select(path...)
}

// changes says whether the plan has a change for a resource of the new version: Different if it surely has.
func changes(v *plan.Verdict) (result value.Sameness) {
	result = v.Renewal()
	for i := range v.Causes {
		switch c := &v.Causes[i]; {
		case c.Property == "":
		case c.Uncertain():
			result = max(result, value.Maybe)
		default:
			return value.Different
		}
	}
	return result
}

// fateOf completes `"name", ...` for a resource that changes.
func fateOf(v *plan.Verdict) string {
	switch {
	case v.Renewal() != value.Same:
		return v.Fate()
	case changes(v) == value.Maybe:
		return "which may be updated"
	}
	return "which is updated"
}

// originOf finds the edit that changes a resource, for another that names it at a place.
func originOf(v *plan.Verdict, at source.Span) *plan.Origin {
	var origin *plan.Origin
	switch {
	case v.Before == nil:
		origin = &plan.Origin{Edit: v.After.Span}
	case v.Renewal() != value.Same:
		return v.PassedOn(at)
	default:
		origin = v.BlameAny()
	}
	return origin.Note(at, "this refers to %s, %s", model.Quote(v.After.Address), fateOf(v))
}
