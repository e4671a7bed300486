package evaluate

import (
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// isTrying reports whether a fault would make try or can take another way.
func isTrying(scope model.Scope) bool { return scope.Bound(functions.TryMark) != nil }

// fail reports an expression that cannot work with its values, and returns what stands for its result.
func fail(scope model.Scope, at source.Span, culprit *value.Value, format string, args ...any) *value.Value {
	return failWith(scope, model.Errorf(model.RuleExpression, at, format, args...), culprit)
}

func failWith(scope model.Scope, d model.Diagnostic, culprit *value.Value) *value.Value {
	if !scope.Attempting() && culprit.Travelled() && culprit.Span != d.Span && culprit.Known() {
		d = d.Note(culprit.Span, "the value is written here")
	}
	scope.Report(model.Fault{Diagnostic: d, Value: culprit})
	return failure(scope, d.Span, culprit)
}

// failure is the result of a faulty expression. Unless the fault is surely an error, it is an Unknown that is made of
// the values at hand, so that an edit of them still shows.
func failure(scope model.Scope, at source.Span, culprit *value.Value) *value.Value {
	isError := !scope.Attempting() && scope.Reach() == model.Reached && len(Placeholders(stackOf(scope))) == 0
	if isError || isTrying(scope) {
		return value.Of(value.Failed).At(at)
	}
	written := value.NewString(at.Text()).Hidden()
	return value.NewCall(schema.Any, "fault", written, culprit).At(at)
}

// IsFault reports whether an unknown stands for an expression that cannot be evaluated.
func IsFault(v *value.Value) bool { return isCall(v, "fault") }

func stackOf(scope model.Scope) *eval.Stack { return eval.FrameOf(scope).Stack() }

// quietly evaluates an expression that Terraform may not get to, and so does not hold against the module.
// Its names are checked all the same.
func quietly(scope model.Scope, e *model.Expr, reach model.Reach) (v *value.Value, failed bool) {
	if e.Const != nil {
		return e.Const, false
	}
	v = scope.Attempt(&failed).Eval(e, reach)
	return v, failed
}

// made marks a new value as computed at a place from some others.
func made(v *value.Value, at source.Span, from ...*value.Value) *value.Value {
	v.Span = at
	v.Made = value.NewList(from...)
	if v.Kind != value.List && v.Kind != value.Map {
		v.Secret = v.Secret || v.Made.HoldsSecret()
	}
	return v
}

// operand evaluates an expression and converts it to a scalar kind. It reports a null, or a value of another kind.
func operand(scope model.Scope, e *model.Expr, kind schema.Kind, what string) *value.Value {
	return scalar(scope, scope.Eval(e, model.Reached), kind, e.Node.Span, what)
}

// scalar converts a value that is written at a place to a scalar kind, as operand does.
func scalar(scope model.Scope, v *value.Value, kind schema.Kind, at source.Span, what string) *value.Value {
	if v.Shape() == kind && !v.IsTerm(value.Choice) {
		return v
	}
	return eachBranch(scope, v, func(scope model.Scope, v *value.Value) *value.Value {
		if converted := convert.Scalar(v, kind); converted != nil && !v.Missing() {
			return converted
		}
		return fail(scope, at, v, "%s must be %s, not %s", what, value.Noun(kind), v.Describe())
	})
}
