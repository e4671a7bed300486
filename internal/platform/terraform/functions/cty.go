package functions

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"
	ctyfunction "github.com/zclconf/go-cty/cty/function"

	"stack-lint/internal/limits"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// toCty converts a wholly known value for the library that Terraform's own functions are written with.
func toCty(v *value.Value) cty.Value {
	switch v.Kind {
	case value.Bool:
		return cty.BoolVal(v.Bool)
	case value.Int:
		return cty.NumberIntVal(v.Int)
	case value.Float:
		// By way of its text, so that 0.1 is the number that was written and not the float nearest to it.
		if number, err := cty.ParseNumberVal(convert.Text(v)); err == nil {
			return number
		}
	case value.String:
		return cty.StringVal(v.Str)
	case value.List:
		return cty.TupleVal(moreslices.Map(v.Items, toCty))
	case value.Map:
		attributes := make(map[string]cty.Value, len(v.Fields))
		for _, field := range v.Fields {
			attributes[field.Name] = toCty(field.Value)
		}
		return cty.ObjectVal(attributes)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// library calls one of the library's functions with the arguments, which are wholly known. It returns nil for a fault.
func (c *call) library(f ctyfunction.Function) *value.Value {
	result, err := f.Call(moreslices.Map(c.args, toCty))
	if err != nil {
		return nil
	}
	return c.fromCty(result)
}

// fromCty returns a value of the library's as the result. Its parts may be shared, as YAML's aliases are, so it can be
// far larger than the text that it was read from.
func (c *call) fromCty(result cty.Value) *value.Value {
	room := mostItems
	var walk func(v cty.Value, depth int) *value.Value
	walk = func(v cty.Value, depth int) *value.Value {
		room--
		if depth > limits.Depth {
			room = -1
		}
		switch t := v.Type(); {
		case room < 0 || v.IsNull():
			return c.Result(value.Of(value.Null))
		case t == cty.Bool:
			return c.boolean(v.True())
		case t == cty.Number:
			return c.bigNumber(v.AsBigFloat())
		case t == cty.String:
			return c.text(v.AsString())
		}
		var items []*value.Value
		var fields []value.Field
		isMap := v.Type().IsObjectType() || v.Type().IsMapType()
		for it := v.ElementIterator(); room >= 0 && it.Next(); {
			key, part := it.Element()
			if isMap {
				fields = append(fields, value.Field{Name: key.AsString(), Key: c.Span(), Value: walk(part, depth+1)})
			} else {
				items = append(items, walk(part, depth+1))
			}
		}
		if isMap {
			return c.made(value.NewMap(fields...))
		}
		return c.made(value.NewList(items...))
	}
	converted := walk(result, 0)
	if room < 0 {
		return c.tooLarge()
	}
	return converted
}

// bigNumber returns a number as the result. A whole one that is too long for us to hold becomes an unknown that stands
// for it, because rounding could make two different numbers look the same.
func (c *call) bigNumber(n *big.Float) *value.Value {
	if whole, accuracy := n.Int64(); accuracy == big.Exact && n.IsInt() {
		return c.made(value.NewInt(whole))
	}
	f, accuracy := n.Float64()
	if n.IsInt() && accuracy != big.Exact {
		exactly := value.NewString(new(big.Float).SetPrec(512).Set(n).Text('p', 0))
		return c.made(value.NewEncoding("number", exactly).Typed(schema.Number))
	}
	return c.made(convert.Number(f))
}
