package terraform

import (
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/scenario"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file answers the search for losses under other values of the variables.

var _ scenario.Language = semantics{}

// Shape implements scenario.Language.
func (semantics) Shape(p *model.Parameter) *schema.Property {
	return config.VariableOf(p).Type.Property()
}

// Write implements scenario.Language.
func (semantics) Write(p *model.Parameter, v *value.Value) (string, bool) {
	return evaluate.ToCommandLine(p, v)
}

// Effective implements scenario.Language.
func (semantics) Effective(p *model.Parameter, given *value.Value) *value.Value {
	details := config.VariableOf(p)
	if given.Kind == value.Null && !details.Nullable {
		return p.Default
	}
	converted, _ := convert.To(details.Type, given)
	return converted
}

// Validations implements scenario.Language.
func (semantics) Validations(s *eval.Stack, p *model.Parameter) (tests []*value.Value) {
	for _, validation := range config.VariableOf(p).Validations {
		if validation.Test != nil {
			tests = append(tests, s.Scope().Attempt(new(bool)).Eval(validation.Test, model.Reached))
		}
	}
	return tests
}

// Reduce implements scenario.Language.
func (semantics) Reduce(s *eval.Stack, term *value.Value, given scenario.Given) *value.Value {
	return evaluate.Reduce(s, term, given)
}

// IsPlain implements scenario.Language.
func (semantics) IsPlain(call *value.Value) bool { return evaluate.IsPlain(call) }

// KeepsKeys implements scenario.Language.
func (semantics) KeepsKeys(before, after *value.Value, comparer *value.Comparer) bool {
	return evaluate.KeepsKeys(before, after, comparer)
}

// IsFault implements scenario.Language.
func (semantics) IsFault(v *value.Value) bool { return evaluate.IsFault(v) }

// MayReadFiles implements scenario.Language.
func (semantics) MayReadFiles(m *model.Module) bool { return evaluate.MayReadFiles(m) }
