package conform

import (
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// nullValue is what a written null stands for: the default, or else the empty value of the property's kind.
func nullValue(p *schema.Property) *value.Value {
	if p.Default != nil {
		return value.FromPlain(p.Default, source.Span{})
	}
	return value.Of([...]value.Kind{
		schema.String: value.String, schema.Integer: value.Int, schema.Number: value.Int,
		schema.Boolean: value.Bool, schema.List: value.List, schema.Map: value.Map,
	}[p.Kind])
}

// defaultOf returns the effective value of a property that is not written, or nil if the engine fills in none.
func (c *Checker) defaultOf(p *schema.Property) *value.Value {
	if p.Default == nil || !c.Rules.FillsDefaults {
		return nil
	}
	v := value.FromPlain(p.Default, source.Span{})
	if v.Kind == value.List || v.Kind == value.Map {
		silent := Checker{Rules: c.Rules, Type: c.Type, Report: func(model.Fault) {}, Used: func(Use) {}}
		v = silent.check(p, v, source.Span{}).Copy()
	} else if converted := c.convert(p, v); converted != nil {
		v = converted
	}
	v.Default = true
	return v
}

func isCollection(kind schema.Kind) bool { return kind == schema.List || kind == schema.Map }

// convert returns v as one of the kinds that a property takes, or nil.
func (c *Checker) convert(p *schema.Property, v *value.Value) *value.Value {
	shape := v.Shape()
	if p.Kind == schema.Any || shape == p.Kind || slices.Contains(p.Also, shape) {
		return v
	}
	if v.Kind == value.Unknown && shape == schema.Any {
		return v
	}
	kinds := []schema.Kind{p.Kind}
	if !c.Template || v.Kind == value.Unknown {
		kinds = append(kinds, p.Also...)
	}
	for _, kind := range kinds {
		// Only scalars convert to each other.
		if isCollection(kind) || isCollection(shape) || v.Kind == value.Null {
			continue
		}
		if v.Kind == value.Unknown {
			return v.Typed(kind)
		}
		converted := c.Rules.Scalar(v, kind)
		if converted == v {
			return v
		}
		if converted != nil {
			return converted.From(v)
		}
	}
	return nil
}

// mismatch reports a value of the wrong kind, and returns what takes its place.
func (c *Checker) mismatch(p *schema.Property, v *value.Value, key source.Span) *value.Value {
	fault := model.Fault{Value: v, OfType: isCollection(p.Kind) || isCollection(v.Shape())}
	fault.Rule = model.RulePropertyType
	fault.Message = fmt.Sprintf("%s must be %s, not %s", c.subject(), value.Noun(p.Kind), v.Describe())
	switch {
	case v.Kind == value.Null && len(v.Hops()) == 0:
		fault.Span = key
	case p.Kind == schema.String && v.Scalar() && !v.Declared:
		fault.Message += "; put it in quotes"
	case p.Kind == schema.Boolean && v.Scalar():
		fault.Message += "; write true or false"
	case p.Kind == schema.List && !isCollection(v.Shape()):
		fault.Message += "; put it in brackets"
	}
	c.report(fault)
	if v.Kind == value.Unknown || c.reach != model.Reached || c.Rules.KeepsFaulty {
		return v
	}
	return value.Of(value.Failed).From(v)
}
