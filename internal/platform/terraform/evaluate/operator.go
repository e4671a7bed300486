package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// binary applies an operator to each pair of results that two values may have.
func binary(a, b *value.Value, apply func(a, b *value.Value) *value.Value) *value.Value {
	if a.HoldsFailed() || b.HoldsFailed() {
		return value.Of(value.Failed)
	}
	if a.IsTerm(value.Choice) && b.IsTerm(value.Choice) && len(branches(a))*len(branches(b)) > mostBranches {
		return apply(a, b)
	}
	return mapBranches(a, func(a *value.Value) *value.Value {
		return mapBranches(b, func(b *value.Value) *value.Value { return apply(a, b) })
	})
}

func numbers(c *model.Call) (a, b *value.Value) {
	what := `each side of "` + c.Expr.Name + `"`
	return operand(c.Scope, c.Expr.Items[0], schema.Number, what), operand(c.Scope, c.Expr.Items[1], schema.Number, what)
}

func equality(c *model.Call) *value.Value {
	a := c.Eval(c.Expr.Items[0], model.Reached)
	b := c.Eval(c.Expr.Items[1], model.Reached)
	result := binary(a, b, equal)
	if isNeverLiteral(a, c.Expr.Items[1]) || isNeverLiteral(b, c.Expr.Items[0]) {
		result = value.NewBool(false)
	}
	if c.Expr.Name == "!=" {
		result = not(result)
	}
	result = computed(result, c, a, b).AwaitingLike(a, b)
	for _, pair := range [][2]*value.Value{{a, b}, {b, a}} {
		if result.Kind == value.Bool && planCannotCompare(c.Scope, pair[0], pair[1]) {
			result = result.Awaiting(pair[0])
		}
	}
	return result
}

// planCannotCompare reports whether the plan must know an unknown to compare it with another value. We take an id to be
// neither empty nor null, but the plan knows only that a text with placeholders and a built-in type's id are not null.
func planCannotCompare(scope model.Scope, v, other *value.Value) bool {
	if v.IsTerm(value.ID) && other.Missing() {
		r := stackOf(scope).Root().At(v.Term.Name)
		return r != nil && config.BlockOf(r.Definition).Type != "terraform_data"
	}
	return v.Kind == value.Unknown && !other.Missing()
}

// isNeverLiteral reports whether a variable of a list or map type is compared with [] or {}. Those are a tuple and an
// object, so even an empty list differs from them.
func isNeverLiteral(v *value.Value, other *model.Expr) bool {
	isEmpty := (other.Const.Is(value.List) || other.Const.Is(value.Map)) && other.Const.Empty()
	return isEmpty && v.Declared && v.Shape() == other.Const.Shape()
}

// equal is ==, which converts nothing.
func equal(a, b *value.Value) *value.Value {
	// The unknown goes first, so that writing the two the other way round is no change.
	if a.Known() {
		a, b = b, a
	}
	if isCall(a, retyped) && b.Kind == value.Null && a.Term.Args[1].Kind == value.Map {
		a = a.Term.Args[0]
	}
	sameness := value.Equal(a, b)
	switch {
	case a.Kind == value.Unknown && b.Kind == value.Null && !isNeverNull(a):
		sameness = value.Maybe
	case a.Kind == value.Unknown && b.Kind == value.Null:
		sameness = value.Different
	case a.IsTerm(value.ID) && b.Kind == value.String && b.Str != "":
		// An id is often the name that the resource was given.
		sameness = value.Maybe
	case a.Scalar() && b.Scalar() && (a.Kind == value.Bool) != (b.Kind == value.Bool):
		sameness = value.Different
	case sameness != value.Different && !a.Missing() && differInType(a, b):
		sameness = value.Different
	}
	if sameness == value.Maybe {
		return value.NewCall(schema.Boolean, "equals", a, b)
	}
	return value.NewBool(sameness == value.Same)
}

// differInType reports whether one value has, say, a list where the other has a tuple. They are then never equal.
func differInType(a, b *value.Value) bool {
	counts := func(d value.Difference) bool { return !d.Uncertain && !d.After.Missing() }
	return slices.ContainsFunc(convert.TypeDifferences(a, b), counts)
}

func isNeverNull(v *value.Value) bool {
	return v.Present() || v.IsTerm(value.Concatenation) || isCall(v, uniformCollection)
}

// ordering is <, <=, > or >=. All are put in terms of "less", so that turning a comparison round is no change.
func ordering(c *model.Call) *value.Value {
	a, b := numbers(c)
	var result *value.Value
	switch c.Expr.Name {
	case "<":
		result = less(a, b)
	case ">":
		result = less(b, a)
	case "<=":
		result = not(less(b, a))
	default:
		result = not(less(a, b))
	}
	return computed(result, c, a, b).AwaitingLike(a, b)
}

func less(a, b *value.Value) *value.Value {
	return binary(a, b, func(a, b *value.Value) *value.Value {
		x, aIsKnown := a.Number()
		y, bIsKnown := b.Number()
		if !aIsKnown || !bIsKnown {
			return value.NewCall(schema.Boolean, "less", a, b)
		}
		return value.NewBool(x < y)
	})
}
