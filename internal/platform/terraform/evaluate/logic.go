package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// not returns the opposite of a boolean. Two negations of an unknown cancel out.
func not(v *value.Value) *value.Value {
	switch {
	case v.Kind == value.Bool:
		return value.NewBool(!v.Bool)
	case v.Kind == value.Failed:
		return v
	case isCall(v, "not"):
		return v.Term.Args[0]
	}
	return value.NewCall(schema.Boolean, "not", v)
}

func allOf(operands ...*value.Value) *value.Value { return combine("and", false, operands) }
func anyOf(operands ...*value.Value) *value.Value { return combine("or", true, operands) }

// combine joins booleans, of which one with the decisive value settles the result. The term is flat and has no repeats,
// so that it does not depend on the brackets.
func combine(name string, decisive bool, operands []*value.Value) *value.Value {
	var unknown []*value.Value
	for _, v := range operands {
		parts := []*value.Value{v}
		switch {
		case v.Kind == value.Failed || v.Kind == value.Bool && v.Bool == decisive:
			return v
		case v.Kind == value.Bool:
			continue
		case isCall(v, name):
			parts = v.Term.Args
		}
		for _, part := range parts {
			if !slices.ContainsFunc(unknown, func(other *value.Value) bool { return value.Equal(other, part) == value.Same }) {
				unknown = append(unknown, part)
			}
		}
	}
	switch len(unknown) {
	case 0:
		return value.NewBool(!decisive)
	case 1:
		return unknown[0]
	}
	return value.NewCall(schema.Boolean, name, unknown...)
}

func logicalNot(c *model.Call) *value.Value {
	v := operand(c.Scope, c.Expr.Items[0], schema.Boolean, `the operand of "!"`)
	return computed(not(v), c, v).AwaitingLike(v)
}

// computed marks a value, which may be shared, as the result of an operator.
func computed(v *value.Value, c *model.Call, operands ...*value.Value) *value.Value {
	if v.Kind == value.Unknown {
		v = value.NewUnknown(v.As, *v.Term)
	} else {
		v = &value.Value{Kind: v.Kind, Bool: v.Bool, Int: v.Int, Float: v.Float}
	}
	return made(v, c.Span(), operands...)
}

// junction is && or ||. Either side may fail where the other one settles the result.
func junction(c *model.Call) *value.Value {
	const what = `each side of "&&" and "||"`
	decisive := c.Expr.Name == "||"
	first := c.Expr.Items[0]
	written := c.Expr.Items[1]
	left, leftFailed := quietly(c.Scope, first, model.Reached)
	if leftFailed || left.Missing() {
		right, failed := quietly(c.Scope, written, model.Reached)
		if !failed && right.Kind == value.Bool && right.Bool == decisive {
			return computed(right, c, right)
		}
	}
	switch {
	case leftFailed && c.Attempting():
		// Evaluating it again would double the work at each link of a chain.
		c.Report(model.Fault{})
	case leftFailed:
		left = c.Eval(first, model.Reached)
	}
	left = scalar(c.Scope, left, schema.Boolean, first.Node.Span, what)
	var right *value.Value
	switch {
	case left.Kind == value.Failed || left.Kind == value.Bool && left.Bool == decisive:
		if right, _ := quietly(c.Scope, written, model.Dormant); right.Kind == value.Bool && right.Bool == decisive {
			return computed(left, c, left, right) // either settles it, so the plan need not know both
		}
		return computed(left, c, left).AwaitingLike(left)
	case left.Kind == value.Bool:
		right = operand(c.Scope, written, schema.Boolean, what)
	default:
		var failed bool
		right, _ = quietly(c.Scope, written, model.Perhaps)
		right = scalar(c.Attempt(&failed), right, schema.Boolean, written.Node.Span, what)
		if right.HoldsFailed() {
			right = value.NewCall(schema.Boolean, "fault", value.NewString(written.Node.Span.Text()).Hidden())
		}
	}
	join := allOf
	if decisive {
		join = anyOf
	}
	result := computed(join(left, right), c, left, right).AwaitingLike(right)
	if right.Kind == value.Bool && right.Bool == decisive {
		return result
	}
	return result.AwaitingLike(left)
}

// conditional is `condition ? yes : no`. With an unknown condition it gives a choice between the two.
func conditional(c *model.Call) *value.Value {
	written, taken, other := c.Expr.Items[0], c.Expr.Items[1], c.Expr.Items[2]
	condition := operand(c.Scope, written, schema.Boolean, "a condition")
	if condition.Opaque() {
		var yes, no outcome
		yes.value, yes.failed = quietly(c.Scope, taken, model.Perhaps)
		no.value, no.failed = quietly(c.Scope, other, model.Perhaps)
		if condition.Kind == value.Failed {
			return condition
		}
		yes.value, no.value = unify(c, yes.value, no.value)
		v := survivors(c.Scope, condition, yes, no, value.Of(value.Null).At(c.Span()))
		// Where both results are one number or null, the plan can tell that too.
		if v.Kind != value.Unknown && v.Kind != value.Null && v.Kind != value.Int && v.Kind != value.Float {
			v = v.Awaiting(condition)
		}
		return v
	}
	if !condition.Bool {
		taken, other = other, taken
	}
	v := c.Eval(taken, model.Reached)
	if untaken, failed := quietly(c.Scope, other, model.Dormant); !failed {
		v, _ = unify(c, v, untaken)
	}
	if v.Kind == value.List && !v.Unordered && other.Name == "toset" && other.Node.Tag == hcl.Call {
		// The other result is a set whatever its items are, and gives the type.
		v = convert.Set(v.Parts()).Rebuilt(v)
	}
	return v.Via(value.Hop{Kind: value.Branch, Span: written.Node.Span, Because: condition}).AwaitingLike(condition)
}

// unify converts the results of a conditional to one type, and reports two that certainly have none.
func unify(c *model.Call, a, b *value.Value) (*value.Value, *value.Value) {
	if a.HoldsFailed() || b.HoldsFailed() {
		return a, b
	}
	a, b, ok := convert.Unify(a, b)
	isCollection := func(v *value.Value) bool { return v.Kind == value.List || v.Kind == value.Map }
	if !ok && (a.Scalar() && isCollection(b) || isCollection(a) && b.Scalar()) {
		c.Report(model.Fault{Diagnostic: model.Errorf(model.RuleExpression, c.Span(),
			"both results of a condition must have one type, but one is %s and the other %s",
			value.Noun(a.Shape()), value.Noun(b.Shape()))})
	}
	return a, b
}
