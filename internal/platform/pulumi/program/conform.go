package program

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Coercion is how Pulumi reads the values of properties.
func Coercion() conform.Coercion {
	return conform.Coercion{Scalar: Scalar, Refuse: refuse, Set: asSet, FillsDefaults: true, NullIsUnset: true}
}

// Conform checks a resource's properties or a function's arguments, and returns the effective ones. Messages call the
// type by the given name, and what is missing is reported at the given place. Used may be nil.
func Conform(
	t *schema.Type, name string, written *value.Value, at source.Span, report func(model.Fault), used func(conform.Use),
) *value.Value {
	checker := conform.Checker{Rules: Coercion(), Type: &schema.Type{Name: name, Properties: t.Properties}, Used: used}
	if used == nil {
		checker.Used = func(conform.Use) {}
	}
	checker.Report = report
	if packages.SourceOf(t) == packages.Derived {
		checker.Rules.KeepsFaulty = true
		checker.Report = func(fault model.Fault) {
			if d, stands := Doubt(t, fault.Diagnostic); stands {
				fault.Diagnostic = d
				report(fault)
			}
		}
	}
	return checker.Properties(written, at)
}

// refuse applies the two rules that kinds cannot say: a text is no number even if it is not known, and an asset must be
// made by a function.
func refuse(p *schema.Property, v *value.Value, subject func() string) (d model.Diagnostic, refused bool) {
	wantsAsset := len(p.Constraints) == 1 && p.Constraints[0].Format == packages.AssetFormat
	wantsNoText := p.Kind == schema.Integer || p.Kind == schema.Number || p.Kind == schema.Boolean
	switch {
	case wantsAsset && v.Shape() != schema.Any && !isAsset(v):
		return model.Errorf(model.RulePropertyType, placeOfUse(v),
			"%s must be an asset or an archive, as fn::fileAsset and fn::fileArchive give, not %s", subject(), v.Describe()), true
	case wantsNoText && v.Kind == value.Unknown && v.As == schema.String && !slices.Contains(p.Also, schema.String):
		return model.Errorf(model.RulePropertyType, placeOfUse(v),
			"%s must be %s, not %s", subject(), value.Noun(p.Kind), v.Describe()), true
	}
	return d, false
}

// placeOfUse is where a value is last named, or else written.
func placeOfUse(v *value.Value) source.Span {
	if hops := v.LastHops(1); len(hops) > 0 && hops[0].Span.Valid() {
		return hops[0].Span
	}
	return v.Span
}

// asSet makes a list whose order means nothing, as a bridged provider takes its sets.
func asSet(items []*value.Value) *value.Value {
	set := value.NewList(items...)
	set.Unordered = true
	return set
}
