package pulumi

import (
	"cmp"
	"maps"
	"slices"

	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// providerOf returns the provider that manages a resource of a package, or nil for the package's default one.
// It is a reference to a resource, unless it comes from an output.
func providerOf(r *eval.Resource, pkg string) *value.Value {
	if own := program.Option(r, "provider"); own != nil {
		return own
	}
	if name := program.ProjectOf(r.Stack.Template).DefaultProviders[pkg]; name != "" {
		return program.ReferenceTo(r.Stack.Resources.Get(name), r.Span)
	}
	for _, holder := range program.Ancestry(r) {
		offered := []*value.Value{program.Option(holder, "provider")}
		if list := program.Option(holder, "providers"); list != nil {
			offered = append(offered, list.Items...)
		}
		for _, candidate := range offered {
			provider := program.Referent(r.Stack, candidate)
			if provider != nil && packages.PackageOf(provider.TypeName.Str) == pkg {
				return candidate
			}
		}
	}
	return nil
}

// settingsOf returns the settings of the provider that manages a resource: a map, or else Unknown or Failed.
// A provider that the program declares gets nothing from the stack's file.
func settingsOf(r *eval.Resource, pkg string) *value.Value {
	named := providerOf(r, pkg)
	if provider := program.Referent(r.Stack, named); provider != nil {
		return provider.Planned()
	}
	return cmp.Or(named, program.StackOf(r.Stack).Settings(pkg))
}

// amendProvider replaces a resource whose provider differs in a setting that replaces, such as the region.
// Which provider resource that is does not matter.
func amendProvider(v *plan.Verdict) {
	t := v.After.Type()
	if packages.IsProvider(t.Name) {
		return
	}
	pkg := packages.PackageOf(t.Name)
	before := settingsOf(v.Before, pkg)
	after := settingsOf(v.After, pkg)
	if v.Comparer().Compare(before, after) == value.Same {
		return
	}
	if !before.Is(value.Map) || !after.Is(value.Map) {
		d := value.Difference{Before: before, After: after, Uncertain: true}
		v.Add(v.KeyCause("provider", d,
			schema.Impact{Effect: schema.MayReplace, Reason: "may be set up for another place"}))
		return
	}
	provider, _ := program.StackOf(v.After.Stack).Type(v.After.Stack.Types, packages.ProviderPrefix+pkg)
	names := map[string]bool{}
	for _, name := range slices.Concat(before.Names(), after.Names()) {
		names[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		d := value.Difference{Path: []string{name}, Before: setting(provider, before, name),
			After: setting(provider, after, name)}
		sameness := v.Comparer().Compare(d.Before, d.After)
		effect := provider.EffectOf(d.Path)
		if sameness == value.Same || !dependsOnSetting(v.After, name, effect) {
			continue
		}
		// What no file sets may come from the machine, as AWS_REGION does.
		d.Uncertain = sameness == value.Maybe
		impact := schema.Impact{Effect: effect, Uncertain: d.Before == nil ||
			d.After == nil, Reason: "decides where it is"}
		c := v.KeyCause("provider", d, impact)
		if edit := v.Edited(program.DefinitionOf(v.After.Definition).OptionSpan("provider")); edit != nil {
			c.Locate(edit)
		}
		v.Add(c)
	}
}

// setting returns one of a provider's settings or its default, or nil. A scalar is text, as in a stack's file.
func setting(provider *schema.Type, settings *value.Value, name string) *value.Value {
	v := settings.Get(name)
	if p := provider.Properties.Fields[name]; v.Missing() && p != nil && p.Default != nil {
		v = value.FromPlain(p.Default, settings.Span)
	}
	switch {
	case v.Missing():
		return nil
	case v.Scalar() && v.Kind != value.String:
		return program.Scalar(v, schema.String).From(v)
	}
	return v
}

// dependsOnSetting reports whether a setting with some effect on its provider says where a resource is.
func dependsOnSetting(r *eval.Resource, name string, effect schema.Effect) bool {
	inputs := r.Type().Properties.Fields
	isLocation := name == "region" || name == "zone" || name == "project"
	switch {
	case effect < schema.MayReplace:
		return false
	case isLocation && packages.SourceOf(r.Type()) != packages.Own && r.Properties().Field(name) != nil:
		return false
	case effect >= schema.Replace:
		return true
	case isLocation && inputs != nil && packages.IsBridged(r.Type()):
		// It is then only the default of the resource's own property.
		return inputs[name] != nil && r.Properties().Field(name) == nil
	}
	return !value.Sensitive(name)
}
