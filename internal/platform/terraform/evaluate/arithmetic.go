package evaluate

import (
	"math/big"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func negate(c *model.Call) *value.Value {
	v := operand(c.Scope, c.Expr.Items[0], schema.Number, `the operand of "-"`)
	return computed(binary(value.NewInt(0), v, func(a, b *value.Value) *value.Value { return calculate("-", a, b) }), c, v)
}

func arithmetic(c *model.Call) *value.Value {
	a, b := numbers(c)
	return computed(binary(a, b, func(a, b *value.Value) *value.Value { return calculate(c.Expr.Name, a, b) }), c, a, b)
}

// calculate works in fractions, as Terraform's numbers are exact enough for 0.1 + 0.2 to be 0.3.
func calculate(operator string, a, b *value.Value) *value.Value {
	x, y := fraction(a), fraction(b)
	if x == nil || y == nil || y.Sign() == 0 && (operator == "/" || operator == "%") {
		return value.NewCall(schema.Number, operator, a, b)
	}
	switch operator {
	case "+":
		x.Add(x, y)
	case "-":
		x.Sub(x, y)
	case "*":
		x.Mul(x, y)
	case "/":
		x.Quo(x, y)
	default:
		quotient := new(big.Rat).Quo(x, y)
		quotient.SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
		x.Sub(x, quotient.Mul(quotient, y))
	}
	if x.IsInt() && x.Num().IsInt64() {
		return value.NewInt(x.Num().Int64())
	}
	nearest, _ := x.Float64()
	return value.NewFloat(nearest)
}

// fraction returns nil for what is not a known and finite number.
func fraction(v *value.Value) *big.Rat {
	switch v.Kind {
	case value.Int:
		return new(big.Rat).SetInt64(v.Int)
	case value.Float:
		exact, _ := new(big.Rat).SetString(convert.Text(v))
		return exact
	}
	return nil
}
