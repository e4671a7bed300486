package evaluate

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// functionCall has the function as its Name, and the arguments as its Items.
var functionCall = &model.Function{Lazy: true}

// own has the functions that evaluate expressions themselves. It is set here, as they compile calls in turn.
var own map[string]*model.Function

func init() {
	functionCall.Eval = func(c *model.Call) *value.Value { return compact(call(c)) }
	own = map[string]*model.Function{
		"try": {
			Usage: "try(expression, ...)", Doc: "The first of the expressions that does not fail.",
			Min: 1, Max: -1, Lazy: true, Eval: try,
		},
		"can": {
			Usage: "can(expression)", Doc: "Whether the expression does not fail.",
			Min: 1, Max: 1, Lazy: true, Eval: can,
		},
		"templatefile": {
			Usage: "templatefile(path, values)", Doc: "A template file, filled in with the values of a map.",
			Min: 2, Max: 2, Eval: templateFile,
		},
		"templatestring": {
			Usage: "templatestring(template, values)", Doc: "A text that holds a template, filled in with the values of a map.",
			Min: 2, Max: 2, Eval: templateString,
		},
	}
}

// Function returns a built-in function, or nil.
func Function(name string) *model.Function {
	name = strings.TrimPrefix(name, "core::")
	if fn := own[name]; fn != nil {
		return fn
	}
	return functions.All()[name]
}

// FunctionNames lists the built-in functions that can still be called, sorted.
func FunctionNames() (names []string) {
	for _, table := range []map[string]*model.Function{own, functions.All()} {
		for name, fn := range table {
			if fn.Removed == "" {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func isProviderFunction(name string) bool { return strings.HasPrefix(name, "provider::") }

func takes(fn *model.Function, count int) bool {
	return count >= fn.Min && (fn.Max < 0 || count <= fn.Max)
}

func wrongCount(e *model.Expr, fn *model.Function, count int) model.Diagnostic {
	return model.Errorf(model.RuleFunction, e.Node.Items[0].Span,
		"%s cannot take %s; write %s", e.Name, value.Count(count, "argument"), fn.Usage)
}

// call evaluates a call of a function. Link reports one that does not exist, or is written with too few or too many
// arguments.
func call(c *model.Call) *value.Value {
	e := c.Expr
	fn := Function(e.Name)
	expanded := e.Node.Tag == hcl.ExpandedCall
	if fn != nil && fn.Lazy && !expanded && takes(fn, len(e.Items)) {
		return fn.Eval(c)
	}
	args := make([]*value.Value, len(e.Items))
	for i, item := range e.Items {
		args[i] = c.Eval(item, model.Reached)
	}
	switch {
	case slices.ContainsFunc(args, (*value.Value).HoldsFailed):
	case fn == nil && isProviderFunction(e.Name), fn != nil && fn.Lazy && expanded:
		return made(value.NewCall(schema.Any, e.Name, args...), c.Span(), args...)
	case fn == nil || fn.Removed != "":
	case expanded:
		return callExpanded(c, fn, args)
	case takes(fn, len(args)):
		return apply(c.Scope, e, fn, args)
	}
	return value.Of(value.Failed).At(c.Span())
}

// callExpanded takes the items of the last argument for further arguments.
func callExpanded(c *model.Call, fn *model.Function, args []*value.Value) *value.Value {
	fixed, last := args[:len(args)-1], args[len(args)-1]
	return eachBranch(c.Scope, last, func(scope model.Scope, last *value.Value) *value.Value {
		count := len(fixed) + len(last.Items)
		switch {
		case !last.MayBe(schema.List):
			return fail(scope, c.Span(), last, `what stands before "..." must be a list, not %s`, last.Describe())
		case last.Kind == value.Unknown:
			return made(value.NewCall(schema.Any, c.Expr.Name+"...", append(slices.Clip(fixed), last)...), c.Span(), args...)
		case !takes(fn, count):
			return failWith(scope, wrongCount(c.Expr, fn, count), last)
		}
		return apply(scope, c.Expr, fn, slices.Concat(fixed, last.Parts())).Via(value.Hop{Span: c.Span(), Because: last})
	})
}

// lookUpOr is lookup(m, key, otherwise) for an unknown map, as the same term that try(m[key], otherwise) gives.
func lookUpOr(m, key, otherwise, call *value.Value) *value.Value {
	item := unknownPart(m, key, elementOf(m), call.Span)
	return choose(canEvaluate(item), item, otherwise, call).Via(value.Hop{Span: call.Span, Because: call})
}

func apply(scope model.Scope, e *model.Expr, fn *model.Function, args []*value.Value) *value.Value {
	c := &model.Call{Scope: scope, Expr: e, Args: value.NewList(args...).At(e.Node.Span)}
	result := fn.Eval(c)
	if result.Kind == value.Failed {
		return failure(scope, e.Node.Span, c.Args)
	}
	if isCall(result, "lookup") && result.Term.Args[0].Kind == value.Unknown && result.Term.Args[1].Kind == value.String {
		return lookUpOr(result.Term.Args[0], result.Term.Args[1], result.Term.Args[2], result)
	}
	if result.IsTerm(value.Call) {
		noteRisk(scope, result)
	}
	for _, arg := range args {
		// A function needs a collection as a whole, but the coalescing ones may stop before they come to it.
		if !arg.Scalar() && !strings.HasPrefix(strings.TrimPrefix(e.Name, "core::"), "coalesce") {
			result = result.AwaitingLike(arg)
		}
	}
	return result
}
