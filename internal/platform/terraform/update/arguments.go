package update

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/provider"
	spelling "stack-lint/internal/spell"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file says which differences of the arguments count, and which attributes follow from them.

// Postpone leaves out the differences that make no change, and marks those that only the state could decide.
func (Updates) Postpone(v *plan.Verdict, differences []value.Difference) (kept []value.Difference) {
	for _, d := range slices.Concat(withoutMistakes(v, differences), awaitedDifferences(v, differences), countedRetypings(v)) {
		if counted, counts := count(v, d); counts {
			kept = append(kept, counted)
		}
	}
	return kept
}

// count returns a difference as the provider sees it, and whether it sees any.
func count(v *plan.Verdict, d value.Difference) (value.Difference, bool) {
	d, differs := settleIDs(v, d)
	p := propertyAt(v.After.Type(), d.Path)
	switch {
	case !differs:
		return d, false
	case d.Path[0] == "timeouts" && (p != nil || v.After.Opaque()):
		return d, false
	case p == nil:
		return d, true
	case p.WriteOnly:
		return d, false
	case len(d.Path) == 1 && (d.Before == nil || d.After == nil) && followsProvider(v.After, d.Path[0]):
		return placedDifference(v, d)
	case p.Computed && d.After.Missing():
		// The provider keeps what is there.
		return d, false
	case p.Computed && d.After.IsTerm(value.Choice) && onlyDrops(v, d.Before, d.After):
		return d, false
	case p.Computed && d.Before.Missing() && !isNeverChosen(d.Path[len(d.Path)-1], p):
		// The provider may have chosen this very value.
		d.Uncertain = v.Comparer().Pending(d.After) != value.Different
	case d.Before.Empty() && d.After.Empty() && blursUnset(v.After):
		return d, false
	}
	return d, !provider.Suppressed(schema.Change{Old: v.Before.PlanView(), New: v.After.PlanView()}, d.Path)
}

// isNeverChosen reports whether a computed argument only reads back what was asked for: what an object is made from,
// or a set of blocks that each add a part to it.
func isNeverChosen(name string, p *schema.Property) bool {
	isOrigin := name == "snapshot_id" || name == "snapshot_identifier" || name == "source_snapshot_id"
	return isOrigin || p.Block && p.Unordered
}

// onlyDrops reports whether each result of a conditional is the old value, or none.
func onlyDrops(v *plan.Verdict, before, after *value.Value) bool {
	if after.IsTerm(value.Choice) {
		return onlyDrops(v, before, after.Term.Args[1]) && onlyDrops(v, before, after.Term.Args[2])
	}
	return after.Missing() || v.Comparer().Compare(before, after) == value.Same
}

// blursUnset reports whether a resource's provider mostly takes an empty value for none, as the older plug-in kit does.
func blursUnset(r *eval.Resource) bool {
	release := provider.Release(r.Type())
	return release != nil && release.Facts(r.Type().Name).ZeroIsUnset
}

// propertyAt returns the schema of what is at a path, or nil.
func propertyAt(t *schema.Type, path []string) *schema.Property {
	p := t.Properties
	for i := 0; i < len(path) && p != nil; i++ {
		p = cmp.Or(p.Fields[path[i]], p.Element)
	}
	return p
}

// isUnknownArgument reports whether a path leads through a name that the type's schema does not have.
func isUnknownArgument(t *schema.Type, path []string) bool {
	p := t.Properties
	for i := 0; i < len(path) && p != nil; i++ {
		if p.Fields != nil && p.Fields[path[i]] == nil && !p.Open {
			return true
		}
		p = cmp.Or(p.Fields[path[i]], p.Element)
	}
	return false
}

// withoutMistakes leaves out each new argument that the provider surely lacks, and the removal of the one that it is a
// slip for. That has its error, and no such edit is ever applied.
func withoutMistakes(v *plan.Verdict, differences []value.Difference) []value.Difference {
	var mistaken [][]string
	for _, d := range differences {
		if d.Before != nil || v.After.Opaque() || v.LooksPastErrors() ||
			!isUnknownArgument(v.After.Type(), d.Path) || !evaluate.TypeOf(v.After).Lacks(d.Path...) {
			continue
		}
		mistaken = append(mistaken, d.Path)
		above := d.Path[:len(d.Path)-1]
		if block := propertyAt(v.After.Type(), above); block != nil {
			meant := append(slices.Clone(above), spelling.Nearest(d.Path[len(above)], maps.Keys(block.Fields)))
			if v.After.Written().Select(moreslices.Map(meant, stepOf)...).Missing() {
				mistaken = append(mistaken, meant)
			}
		}
	}
	if mistaken == nil {
		return differences
	}
	return moreslices.Filter(differences, func(d value.Difference) bool {
		return !slices.ContainsFunc(mistaken, func(path []string) bool { return edit.HasPrefix(d.Path, path) })
	})
}

// stepOf turns a step of a path into the key or the index that it stands for.
func stepOf(step string) *value.Value {
	if index, err := strconv.ParseInt(step, 10, 64); err == nil {
		return value.NewInt(index)
	}
	return value.NewString(step)
}

// amendSensitivity adds the update that only tells the state which arguments are sensitive. It fires triggers too.
func amendSensitivity(v *plan.Verdict) {
	if v.Action != plan.None || v.After.Opaque() || v.After.Definition.Unmanaged {
		return
	}
	for _, field := range v.After.Planned().Fields {
		d := value.Difference{Path: []string{field.Name}, Before: v.Before.Properties().Get(field.Name), After: field.Value}
		if !d.Before.Missing() && d.Before.Known() && d.After.Known() && d.Before.HoldsSecret() != d.After.HoldsSecret() {
			c := v.DifferenceCause(d, schema.Impact{Effect: schema.InPlace})
			c.Message = field.Name + " keeps its value, but the state records whether it is sensitive"
			v.Add(c)
		}
	}
}

// amendUnknownArguments deals with an argument that the provider may have in another release than the catalogue's.
func amendUnknownArguments(v *plan.Verdict) {
	if v.After.Opaque() || v.Action == plan.None {
		return
	}
	for _, d := range withoutMistakes(v, v.Differences()) {
		if isUnknownArgument(v.After.Type(), d.Path) {
			impact := schema.Impact{Effect: schema.MayReplace, Reason: "is not in our release of the provider"}
			v.Drop(func(c plan.Cause) bool {
				return !c.Forces && c.IsOfProperty() && c.Property == model.PropertyPath(d.Path)
			})
			v.Add(v.DifferenceCause(d, impact))
			const why = "an edited argument of %s is not in our release of the provider, so its effect is not known"
			leaveUnexamined(v, fmt.Sprintf(why, model.Quote(v.After.Address)))
			return
		}
	}
}

// explainPinned rewords the doubt about an argument that is set where the provider had chosen a value.
func explainPinned(v *plan.Verdict) {
	for i := range v.Causes {
		c := &v.Causes[i]
		if !c.IsOfProperty() || !c.Uncertain() || v.Before.Properties().Get(c.Property) != nil {
			continue
		}
		if p := v.After.Type().Properties.Fields[c.Property]; p != nil && p.Computed {
			c.Message = c.Property + " is now set, and the value that the provider chose may be another"
		}
	}
}

// warnOfRefusals warns of what plans as an update, but is refused during the apply, such as a smaller disk.
func warnOfRefusals(v *plan.Verdict) {
	if v.Action != plan.Update {
		return
	}
	for _, impact := range v.Impacts(Updates{}.Postpone(v, v.Differences())) {
		if edit.IsCaution(impact) {
			v.Caution(impact)
		}
	}
}

// Revises gives the edit by which an update in place makes an attribute unknown.
func (u Updates) Revises(v *plan.Verdict, attribute []*value.Value) *plan.Origin {
	t := v.After.Type()
	if v.Action == plan.None || t == nil || v.Before.Type() == nil || provider.Release(t) == nil {
		return nil
	}
	var found *plan.Origin
	for _, d := range u.Postpone(v, v.Differences()) {
		moves := slices.Contains(provider.Release(t).Moving(t.Name, d.Path[0]), attribute[0].Str)
		if moves && (found == nil || !found.Certain && !d.Uncertain) {
			origin := *cmp.Or(v.BlameProperty(d), &plan.Origin{Edit: v.PropertyKey(d.Path[0])})
			origin.Certain = !d.Uncertain
			found = &origin
		}
	}
	return found
}

// Stored gives the value that the state has for an argument that is no longer set, and the id of an import.
func (Updates) Stored(v *plan.Verdict, reference *value.Term) *value.Value {
	switch {
	case v.After.Definition.Unmanaged:
		return nil
	case v.Before == nil && reference.Op == value.ID:
		id, _ := importOf(v.After)
		return id
	case v.Before == nil || v.Before.Type() == nil || len(reference.Args) == 0:
		return nil
	case blockOf(v.After).Type == "terraform_data" && reference.Args[0].Str == "output":
		return v.Before.Properties().Get("input").Select(reference.Args[1:]...)
	case reference.Schema == nil || !reference.Schema.Computed:
		return nil
	}
	return v.Before.Properties().Select(reference.Args...)
}

// amendRetyped plans a resource that is moved to another type, which only its provider knows how to do.
func amendRetyped(v *plan.Verdict) {
	if !v.Compared {
		return
	}
	v.Drop(func(c plan.Cause) bool { return c.IsOfProperty() })
	from, to := blockOf(v.Before).Type, blockOf(v.After).Type
	if from == "null_resource" && to == "terraform_data" {
		d := value.Difference{Path: []string{"triggers_replace"}}
		d.Before = v.Before.Properties().Get("triggers")
		d.After = v.After.Planned().Get("triggers_replace")
		if sameness := v.Comparer().Compare(d.Before, d.After); sameness != value.Same {
			v.Add(v.DifferenceCause(d, schema.Impact{Effect: effectOf(sameness), Reason: "takes the place of triggers"}))
		}
		return
	}
	message := fmt.Sprintf("it is moved from type %s to %s, which is up to the provider", from, to)
	v.Force(schema.MayReplace, message, &plan.Origin{Edit: v.After.Span})
	leaveUnexamined(v, model.Quote(v.After.Address)+" is moved to another type, so its arguments are not compared")
}
