package pulumi

import (
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/spell"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// updates implements plan.Updates: what the engine does on top of what a provider decides.
type updates struct{ plan.Defaults }

// Wording speaks of programs.
func (u updates) Wording() *plan.Wording {
	wording := *u.Defaults.Wording()
	wording.Gone = "it is no longer in the program"
	wording.Fails = ", so the update will fail"
	wording.Hops = program.Language().Nouns.HopWords()
	return &wording
}

// Comparer takes any text for what may be a resource's id, which is often just its name.
func (updates) Comparer() value.Comparer { return value.Comparer{IDsMayBeNames: true} }

// Postpone leaves out the differences that a bridged provider does not count, and settles those that it can.
func (updates) Postpone(v *plan.Verdict, differences []value.Difference) []value.Difference {
	for i, d := range differences {
		differences[i].Uncertain = d.Uncertain && !followsNewInput(v, d)
		differences[i].Path = program.OutsideAssets(d.Path)
		differences[i].SecretDepth = max(0, d.SecretDepth-len(d.Path)+len(differences[i].Path))
	}
	all := slices.Clone(differences)
	return slices.DeleteFunc(differences, func(d value.Difference) bool {
		return packages.Equivalent(v.After.Type(), d.Path, d.Before.Plain(), d.After.Plain()) || isMisspelt(v, d, all)
	})
}

// isMisspelt reports whether a property only seems to be removed, as its value now stands under a like name that the
// type is not known to have. Pulumi would refuse a slip, so the loss is not certain; the other name makes it possible.
func isMisspelt(v *plan.Verdict, removed value.Difference, all []value.Difference) bool {
	last := len(removed.Path) - 1
	if last < 0 || !removed.After.Missing() || !packages.Examines(v.After.Type(), removed.Path) ||
		packages.SourceOf(v.After.Type()) != packages.Derived {
		return false
	}
	return slices.ContainsFunc(all, func(added value.Difference) bool {
		isBeside := len(added.Path) == len(removed.Path) && slices.Equal(added.Path[:last], removed.Path[:last])
		return isBeside && added.Before.Missing() && !packages.Examines(v.After.Type(), added.Path) &&
			spell.Nearest(added.Path[last], slices.Values(removed.Path[last:])) != "" &&
			v.Comparer().Compare(removed.Before, added.After) == value.Same
	})
}

// followsNewInput reports whether a value was an output that the provider chose, such as an automatic name, and is now
// the input of that name which surely replaces its resource. The two then differ.
func followsNewInput(v *plan.Verdict, d value.Difference) bool {
	if !d.Before.IsTerm(value.Attribute) || d.After == nil {
		return false
	}
	source := v.Top().Find(v.Before.Stack.At(d.Before.Term.Name))
	name := d.Before.Term.Args[0].Str
	isRead := func(hop value.Hop) bool { return hop.Kind == value.ReadAttribute && hop.Name == source.Name+"."+name }
	return source != nil && slices.ContainsFunc(d.After.Hops(), isRead) &&
		slices.ContainsFunc(v.Of(source).Causes,
			func(c plan.Cause) bool { return c.Property == name && c.Effect >= schema.Replace })
}

// Amend applies the options, which are read from the new version. Only protection and retention need the old one.
func (updates) Amend(v *plan.Verdict) {
	if v.Before.Type() == nil || v.After.Type() == nil {
		return
	}
	// A resource with another URN is not replaced, but deleted, so what the new one says does not count.
	isAnother := amendIdentity(v)
	if !isAnother {
		amendProvider(v)
		amendReplaceOn(v)
		amendChanged(v, "replacementTrigger", schema.Replace, "replaces it when it changes")
		amendChanged(v, "import", schema.MayReplace, "names the resource that takes its place")
		amendCompanions(v)
		amendDeleteFirst(v)
	}
	if v.Action < plan.MayReplace {
		return
	}
	_, wasProtected := inheritedFlag(v.Before, "protect")
	at, isProtected := inheritedFlag(v.After, "protect")
	if _, isRetained := inheritedFlag(v.Before, "retainOnDelete"); isRetained {
		v.Retain("retainOnDelete")
	}
	if wasProtected && (isProtected || isAnother) {
		v.Protect("protect", at)
	}
}

// AmendRemoval goes by the old version's options, which are what the state has.
func (updates) AmendRemoval(v *plan.Verdict) {
	if v.Action == plan.Delete && mayTakeOver(v.Top()) {
		v.Explain("it is no longer in the program, unless an alias that is not known names it",
			&plan.Origin{Edit: v.Leading().Edit}, false)
	}
	if now := v.Top().Resources.Get(v.Before.Name); now != nil && isReadBack(v.Before, now) {
		v.Explain(`it is now only read, so it is deleted unless "get" has its id`, &plan.Origin{Edit: now.Span}, false)
	}
	if _, isProtected := inheritedFlag(v.Before, "protect"); isProtected {
		v.Protect("protect", source.Span{})
	} else if _, isRetained := inheritedFlag(v.Before, "retainOnDelete"); isRetained {
		v.Retain("retainOnDelete")
	}
}

// isReadBack reports whether a resource gives way to a look-up under its own URN, which is how one is let go of.
func isReadBack(before, after *eval.Resource) bool {
	return after.Definition.Unmanaged && program.URNOf(before) == program.URNOf(after)
}

// inheritedFlag reports whether an option is true for a resource, by itself or by its nearest parent that has it.
func inheritedFlag(r *eval.Resource, name string) (at source.Span, isSet bool) {
	for _, holder := range program.Ancestry(r) {
		if v := program.Option(holder, name); !v.Missing() {
			return program.DefinitionOf(holder.Definition).OptionSpan(name), v.Bool
		}
	}
	return at, false
}

// amendReplaceOn turns a change into a replacement if replaceOnChanges lists it.
func amendReplaceOn(v *plan.Verdict) {
	paths := program.DefinitionOf(v.After.Definition).ReplaceOn
	if len(paths) == 0 || v.Action == plan.None {
		return
	}
	for _, d := range (updates{}).Postpone(v, v.Differences()) {
		isListed := slices.ContainsFunc(paths, func(listed model.WrittenPath) bool { return changesAt(d, listed.Path) })
		property := model.PropertyPath(d.Path)
		isExplained := slices.ContainsFunc(v.Causes,
			func(c plan.Cause) bool { return c.Property == property && c.Effect == schema.Replace })
		if isListed && !isExplained {
			v.Drop(func(c plan.Cause) bool { return c.Property == property })
			v.Add(v.DifferenceCause(d, schema.Impact{Effect: schema.Replace, Reason: "is listed in replaceOnChanges"}))
		}
	}
}

// changesAt reports whether a difference changes what is at a path, in which "*" stands for every key or item.
func changesAt(d value.Difference, path []string) bool {
	for i := range min(len(path), len(d.Path)) {
		if path[i] != "*" && path[i] != d.Path[i] {
			return false
		}
	}
	if len(path) <= len(d.Path) {
		return true
	}
	// A whole map or list comes or goes.
	rest := path[len(d.Path):]
	if star := slices.Index(rest, "*"); star >= 0 {
		rest = rest[:star]
	}
	return d.Before.Lookup(rest...) != nil || d.After.Lookup(rest...) != nil
}

// amendChanged gives the change of an option an effect. One that is only added or removed has none.
func amendChanged(v *plan.Verdict, name string, effect schema.Effect, reason string) {
	before := program.Option(v.Before, name)
	after := program.Option(v.After, name)
	if before.Missing() || after.Missing() {
		return
	}
	differences := v.Comparer().Diff(before, after)
	certain := max(0, slices.IndexFunc(differences, func(d value.Difference) bool { return !d.Uncertain }))
	if len(differences) > 0 {
		v.Add(v.KeyCause(name, differences[certain], schema.Impact{Effect: effect, Reason: reason}))
	}
}

// lossOf returns how surely another resource of the new version is replaced, with its verdict. It is InPlace if not.
func lossOf(v *plan.Verdict, other *eval.Resource) (*plan.Verdict, schema.Effect) {
	if other == nil || other == v.After || other.Definition.Unmanaged {
		return nil, schema.InPlace
	}
	switch verdict := v.Of(other); {
	case verdict.Attempted() == plan.Replace:
		return verdict, schema.Replace
	case verdict.Action == plan.MayReplace:
		return verdict, schema.MayReplace
	}
	return nil, schema.InPlace
}

// amendCompanions replaces a resource along with those that replaceWith and deletedWith name.
func amendCompanions(v *plan.Verdict) {
	for _, name := range []string{"replaceWith", "deletedWith"} {
		written := program.Option(v.After, name)
		if written == nil {
			continue
		}
		for _, named := range append(written.Parts(), written) {
			other, effect := lossOf(v, program.Referent(v.After.Stack, named))
			if effect != schema.InPlace {
				message := fmt.Sprintf("%s names %s, %s", name, model.Quote(other.After.Address), other.Fate())
				v.Force(effect, message, other.PassedOn(named.Span))
			}
		}
	}
}

// Revises finds the edit that moves an output of a bridged resource, such as a version's number.
func (updates) Revises(v *plan.Verdict, attribute []*value.Value) *plan.Origin {
	if v.Action == plan.None || v.After.Type() == nil {
		return nil
	}
	var changed []string
	for _, d := range v.Differences() {
		changed = append(changed, d.Path[0])
	}
	if len(changed) == 0 || !slices.Contains(packages.Moving(v.After.Type(), changed), attribute[0].Str) {
		return nil
	}
	return v.BlameProperties(changed...)
}

// whyUnseen says why what an edit does to a resource is not known, or returns "".
func whyUnseen(before, after *eval.Resource) string {
	t := after.Type()
	if t == nil || before.Type() == nil {
		return ""
	}
	pkg := packages.PackageOf(t.Name)
	advice := fmt.Sprintf(`; save the output of "pulumi package get-schema %s" in .stack-lint/schemas`, pkg)
	name := model.Quote(after.Address)
	if packages.SourceOf(t) == packages.None {
		return fmt.Sprintf("%s has the type %s, which has no schema here, so what the edit does to it is not known%s",
			name, t.Name, advice)
	}
	differences := new(value.Comparer).Diff(before.Properties(), after.Planned())
	if !slices.ContainsFunc(differences, func(d value.Difference) bool { return !packages.Examines(t, d.Path) }) {
		return ""
	}
	if packages.SourceOf(t) == packages.Own {
		advice = ""
	}
	return fmt.Sprintf("nothing here says what a change of the edited properties does to %s%s", name, advice)
}
