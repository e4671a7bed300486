package update

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file deals with an argument that takes any type as it comes. There the type is part of the value, so it is a
// change to move ["a"] into a variable of type list(string).

// countedRetypings are the retypings that count as any other difference does.
func countedRetypings(v *plan.Verdict) []value.Difference {
	return slices.DeleteFunc(retypings(v), staysNull)
}

// staysNull reports whether a retyped argument is null as a whole. That is an update, whatever the provider asks for.
func staysNull(d value.Difference) bool { return len(d.Path) == 1 && d.After.Missing() }

// retypings finds the places where such an argument keeps its value, but not its type.
func retypings(v *plan.Verdict) (found []value.Difference) {
	if v.Before.Type() == nil || v.After.Type() == nil || v.After.Opaque() {
		return nil
	}
	for _, name := range argumentsOfAnyType(v) {
		for _, d := range convert.TypeDifferences(asWritten(v.Before, name), asWritten(v.After, name)) {
			d.Path = slices.Insert(d.Path, 0, name)
			// Another provider may well convert the value, as that of Kubernetes does to the types of its API.
			counts := blockOf(v.After).Type == "terraform_data" || d.Before.Unordered != d.After.Unordered
			if counts && !v.After.Ignores(d.Path) && keepsValue(v, d) {
				found = append(found, d)
			}
		}
	}
	return found
}

// keepsValue reports whether nothing but its type shows a difference, so that the usual comparison has missed it.
func keepsValue(v *plan.Verdict, d value.Difference) bool {
	sameness := v.Comparer().Compare(d.Before, d.After)
	return sameness == value.Same || sameness == value.Maybe && !d.Uncertain
}

// argumentsOfAnyType returns the sorted names of those that either version sets, if only to null.
func argumentsOfAnyType(v *plan.Verdict) (names []string) {
	for _, r := range []*eval.Resource{v.Before, v.After} {
		if r.Written() == nil {
			continue
		}
		for _, field := range r.Written().Fields {
			if p := v.After.Type().Properties.Fields[field.Name]; p != nil && p.Kind == schema.Any {
				names = append(names, field.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func asWritten(r *eval.Resource, name string) *value.Value {
	return cmp.Or(r.Written().Get(name), value.Of(value.Null))
}

// amendRetypings adds the updates for nulls, and rewords the causes that would say that a value changes to itself.
func amendRetypings(v *plan.Verdict) {
	for _, d := range retypings(v) {
		if staysNull(d) {
			v.Add(v.DifferenceCause(d, schema.Impact{Effect: schema.InPlace}))
		}
		for i := range v.Causes {
			if c := &v.Causes[i]; c.IsOfProperty() && c.Property == model.PropertyPath(d.Path) {
				c.Message = c.Property + " changes its type, from " + convert.TypeName(d.Before) + " to " + convert.TypeName(d.After)
				if p := retypedVariable(v, d.After); p != nil && c.Forces {
					c.Locate(&plan.Origin{Edit: p.Key})
				}
			}
		}
	}
}

// retypedVariable returns the variable of the resource's module that a value was read from, if its type was edited.
func retypedVariable(v *plan.Verdict, read *value.Value) *model.Parameter {
	for _, hop := range read.Hops() {
		if hop.Kind == value.ReadParameter {
			before, after := v.Before.Stack.Template.Parameters.Get(hop.Name), v.After.Stack.Template.Parameters.Get(hop.Name)
			if before != nil && after != nil && before.TypeName != after.TypeName {
				return after
			}
		}
	}
	return nil
}
