package pulumi

import (
	"cmp"
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Relocate implements eval.Pairer: a resource is known by its URN, or by an alias of that.
func (semantics) Relocate(before, after *eval.Stack) map[*eval.Resource]*eval.Relocation {
	spell := func(urn program.URN) string { return urn.Types + "::" + urn.Name }
	return eval.PairByIdentity(before, after, func(r *eval.Resource) (identity string, former []string) {
		if r.Type() == nil {
			return "", nil
		}
		aliases, _ := program.Aliases(r)
		for _, alias := range aliases {
			if alias.Project == "" || alias.Project == projectName(before) {
				former = append(former, spell(alias.URN))
			}
		}
		return spell(program.URNOf(r)), former
	})
}

func projectName(s *eval.Stack) string {
	if name := program.ProjectOf(s.Template).Name; name != nil {
		return name.Str
	}
	return ""
}

// amendIdentity replaces a resource that keeps its key, but gets a URN by which the engine does not know it.
// It reports whether it surely does.
func amendIdentity(v *plan.Verdict) (isAnother bool) {
	was := program.URNOf(v.Before)
	aliases, complete := program.Aliases(v.After)
	oldProject := projectName(v.Before.Stack)
	newProject := program.ProjectOf(v.After.Stack.Template).Name
	namesProject := slices.ContainsFunc(aliases, func(alias program.Alias) bool { return alias.Project == oldProject })
	if newProject != nil && oldProject != "" && oldProject != newProject.Str && !namesProject {
		c := v.Force(schema.MayReplace,
			"the project's name changes, and every URN with it", &plan.Origin{Edit: newProject.Span})
		c.Remedy = `move each stack with "pulumi stack rename"`
	}
	isOld := func(alias program.Alias) bool { return alias.URN == was }
	if was == program.URNOf(v.After) || slices.ContainsFunc(aliases, isOld) || isFaulty(v.Before) || isFaulty(v.After) {
		return false
	}
	oldType := v.Before.Type()
	newType := v.After.Type()
	// A package that renames a type gives it an alias, which only its own schema shows.
	mayHaveAlias := oldType.Name != newType.Name && packages.SourceOf(newType) != packages.Own &&
		(packages.SameOrigin(oldType, newType) || packages.SourceOf(newType) == packages.None &&
			packages.PackageOf(oldType.Name) == packages.PackageOf(newType.Name))
	effect := schema.Replace
	if !complete || mayHaveAlias {
		effect = schema.MayReplace
	} else {
		v.Drop(func(plan.Cause) bool { return true })
	}
	message, origin := identityChange(v)
	c := v.Force(effect, message, origin)
	if alias := aliasFor(v.Before, v.After); alias != nil && (oldType.Name == newType.Name || mayHaveAlias) {
		c.Remedy = aliasRemedy(alias)
		c.Fixes = addAlias(v.After, alias)
	}
	return effect == schema.Replace
}

// isFaulty reports whether an error keeps a resource's URN from being known.
func isFaulty(r *eval.Resource) bool {
	return slices.ContainsFunc(program.Ancestry(r), func(r *eval.Resource) bool {
		return r.Type() == nil || program.Option(r, "parent").Is(value.Failed)
	})
}

// identityChange says which part of a resource's URN changes, and finds the edit.
func identityChange(v *plan.Verdict) (message string, origin *plan.Origin) {
	oldName := program.DefinitionOf(v.Before.Definition).Name
	newName := program.DefinitionOf(v.After.Definition).Name
	here := &plan.Origin{Edit: v.After.Span}
	if oldName.Str != newName.Str {
		message = fmt.Sprintf("its name changes from %s to %s, and its URN with it", model.Quote(oldName.Str),
			model.Quote(newName.Str))
		return message, cmp.Or(v.Blame(oldName, newName), here)
	}
	before := program.Ancestry(v.Before)
	after := program.Ancestry(v.After)
	if before[0].Type().Name != after[0].Type().Name {
		message = fmt.Sprintf("its type changes from %s to %s", v.Before.TypeName.Str, v.After.TypeName.Str)
		return message, &plan.Origin{Edit: v.After.TypeName.Span}
	}
	message = "the types of its parents change, and its URN with them"
	for i := range min(len(before), len(after)) {
		origin = v.Edited(after[i].TypeName.Span)
		if oldParent := program.Option(before[i], "parent"); origin == nil || before[i].Type() == after[i].Type() {
			origin = nil
			if newParent := program.Option(after[i], "parent"); v.Comparer().Compare(oldParent, newParent) != value.Same {
				origin = v.Blame(oldParent, newParent)
			}
		}
		if origin != nil {
			break
		}
	}
	return message, cmp.Or(origin, here)
}

// mayTakeOver reports whether a new resource has an alias that is not known, and so may be an old one that seems gone.
func mayTakeOver(top *eval.Stack) bool {
	return slices.ContainsFunc(program.ProjectOf(top.Template).ComputedAliases, func(name string) bool {
		r := top.Resources.Get(name)
		_, complete := program.Aliases(r)
		return !complete && r.Previous() == nil
	})
}
