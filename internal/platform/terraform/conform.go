package terraform

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Coercion implements eval.Semantics.
func (semantics) Coercion(*eval.Stack) conform.Coercion {
	return conform.Coercion{
		Scalar: convert.Scalar, Set: convert.Set, Reshape: reshape,
		FillsDefaults: true, NullIsUnset: true, Noun: "argument", Nouns: "arguments",
	}
}

// reshape gives blocks the form that their schema has. They are evaluated as a list, however many there may be; in
// JSON one may also be written alone. No blocks at all are the same as none written.
func reshape(p *schema.Property, v *value.Value) *value.Value {
	isBlockList := p.Kind == schema.List && p.Element != nil && p.Element.Fields != nil
	switch {
	case v.Kind == value.List && p.Block && len(v.Items) == 0:
		return value.Of(value.Null).From(v)
	case v.Kind == value.List && p.Block && p.Kind == schema.Map && len(v.Items) == 1:
		only := v.Index(0).Copy()
		only.Untaken = v.Untaken
		return only
	case v.Kind == value.Unknown && p.Block:
		return v.Typed(p.Kind)
	case v.Kind == value.Map && isBlockList:
		return value.NewList(v).At(v.Span)
	}
	return v
}

// Conform implements eval.Conformer. The arguments of a module call are converted by the variables that they go to.
func (s semantics) Conform(r *eval.Resource, written *value.Value) *value.Value {
	if written == nil {
		written = value.NewMap()
	}
	if config.BlockOf(r.Definition).Mode == config.Call || r.Opaque() {
		return hideSensitiveInputs(r, written)
	}
	t := evaluate.TypeOf(r)
	rules := s.Coercion(r.Stack)
	// Unless a fault is surely an error, the value must still be compared.
	rules.KeepsFaulty = !t.Exact || r.Reach() != model.Reached || len(evaluate.Placeholders(r.Stack)) > 0
	checker := conform.Checker{
		Rules: rules, Type: r.Type(), Report: r.Report,
		Used: func(use conform.Use) {
			r.Stack.Uses = append(r.Stack.Uses, eval.Use{Use: use, Noun: "argument", Resource: r})
		},
	}
	properties := checker.Properties(written, r.Span)
	keepSensitive(r.Stack, r.Type().Properties, written)
	return properties
}

// keepSensitive notes where the values of the arguments are written that a schema marks as sensitive.
func keepSensitive(s *eval.Stack, p *schema.Property, v *value.Value) {
	switch {
	case p == nil:
	case p.Sensitive:
		s.KeepSecret(v)
	case v.IsTerm(value.Choice):
		keepSensitive(s, p, v.Term.Args[1])
		keepSensitive(s, p, v.Term.Args[2])
	case v.Kind == value.List && p.Kind == schema.Map:
		for _, item := range v.Items {
			keepSensitive(s, p, item)
		}
	case v.Kind == value.List:
		for _, item := range v.Items {
			keepSensitive(s, p.Element, item)
		}
	case p.Fields != nil:
		for _, field := range v.Fields {
			keepSensitive(s, p.Fields[field.Name], field.Value)
		}
	case p.Kind == schema.List && v.Kind == value.Map:
		keepSensitive(s, p.Element, v)
	}
}

// hideSensitiveInputs marks what a call passes to a sensitive variable, before any message can quote it.
func hideSensitiveInputs(r *eval.Resource, written *value.Value) *value.Value {
	if r.Template() == nil || written.Kind != value.Map {
		return written
	}
	fields := slices.Clone(written.Fields)
	for i, field := range fields {
		if p := r.Template().Parameters.Get(field.Name); p != nil && p.Hidden {
			r.Stack.KeepSecret(field.Value)
			fields[i].Value = field.Value.Hidden()
		}
	}
	return value.NewMap(fields...).From(written)
}
