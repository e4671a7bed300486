package terraform

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/rules"
	"stack-lint/internal/value"
)

// schemaRules are those whose findings rest on a provider's schema.
var schemaRules = []string{
	model.RuleUnknownProperty, model.RuleMissingProperty, model.RulePropertyType, model.RulePropertyValue,
	model.RuleResourceRule, model.RuleDeprecated,
}

// Grade implements eval.Semantics.
func (semantics) Grade(fault model.Fault, at eval.Site) (model.Diagnostic, bool) {
	d := fault.Diagnostic
	switch {
	case d.Rule == model.RuleYAMLTrap:
		return d, false
	case d.Rule == model.RuleCycle && !fault.Early:
		// Cycles go by what is written, so the reader has found them.
		return d, false
	case fault.Early || d.Rule == model.RuleUnknownProperty || d.Rule == model.RuleDeprecated:
	case at.Reach == model.Dormant && !isWrittenWrongly(fault):
		return d, false
	case at.Reach == model.Perhaps && !isWrittenWrongly(fault) && dependsOnInputs(fault):
		// The condition may be there to keep these very values out. Review needs to know of the fault all the same.
		return d.As(model.Warning), len(at.Stack.Masked) > 0 && fault.Reach == model.Reached
	}
	r := at.Resource
	if r == nil || !slices.Contains(schemaRules, d.Rule) || config.BlockOf(r.Definition).Mode == config.Call {
		return d, true
	}
	return gradeByRelease(d, config.BlockOf(r.Definition), evaluate.TypeOf(r))
}

// isWrittenWrongly reports whether a fault is in the block as it stands, whatever values reach it.
func isWrittenWrongly(fault model.Fault) bool {
	v := fault.Value
	switch fault.Rule {
	case model.RuleMissingProperty:
		return v == nil || !slices.ContainsFunc(fault.Names, func(name string) bool { return v.Dropped.Field(name) != nil })
	case model.RulePropertyType:
		return v != nil && (!v.Travelled() || fault.OfDeclaredType()) && fault.Reach == model.Reached
	case model.RulePropertyValue:
		return v.Scalar() && !v.Travelled() && fault.Reach == model.Reached
	}
	return false
}

// dependsOnInputs reports whether a fault may come of a variable's value, or of a branch that is not known to be taken.
func dependsOnInputs(fault model.Fault) bool {
	v := fault.Value
	return fault.Reach != model.Reached || v == nil || fault.Rule != model.RuleExpression && fault.Rule != model.RuleFunction ||
		v.HasHop(value.ReadParameter) || v.HasHop(value.ReadAttribute) || v.HasHop(value.Branch) || !v.Known()
}

// gradeByRelease makes a finding milder if the module may run another release of the provider than ours.
func gradeByRelease(d model.Diagnostic, block *config.Block, t evaluate.Type) (model.Diagnostic, bool) {
	path := strings.FieldsFunc(d.Property, func(c rune) bool { return strings.ContainsRune(".[]", c) })
	switch {
	case d.Rule == model.RuleDeprecated:
		return d, t.Fits
	case !t.Fits || d.Rule == model.RuleUnknownProperty && !t.Lacks(path...):
		return t.Doubt(d)
	case d.Rule == model.RuleMissingProperty && block.Mode == config.Provider && len(path) == 0:
		// A provider takes its settings from the environment too.
		return d, false
	}
	return d, true
}

// Review implements rules.Reviewer. A fault that comes of an empty default proves little, as callers and pipelines
// give such a variable a value. So the module is checked once more with those variables unknown, and a fault that is
// then gone is left out of a reusable module, and is a warning in one that is deployed itself.
func (semantics) Review(top *eval.Stack, findings []model.Diagnostic) []model.Diagnostic {
	isLoud := func(d model.Diagnostic) bool { return d.Severity != model.Info && d.Rule != model.RuleInputLimit }
	if top.Template.Language == nil || !slices.ContainsFunc(findings, isLoud) || len(evaluate.Placeholders(top)) == 0 {
		return findings
	}
	in := top.Input
	in.Masked = slices.Concat(in.Masked, evaluate.Placeholders(top))
	open, _ := eval.New(in) // the module has been read before
	others, _ := rules.Check(open, rules.Release{})
	type place struct {
		rule string
		at   source.Span
	}
	stays := map[place]bool{}
	for _, d := range others {
		stays[place{d.Rule, d.Span}] = true
	}
	kept := findings[:0]
	for _, d := range findings {
		switch {
		case !isLoud(d) || stays[place{d.Rule, d.Span}]:
		case evaluate.IsDeployed(top.Template):
			d.Severity = model.Warning
			d.Aside = "unless the variables whose defaults are empty are given values"
		default:
			continue
		}
		kept = append(kept, d)
	}
	return kept
}
