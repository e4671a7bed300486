package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/scenario"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Reduce works out what a term of a stack comes to once its variables have values. The result is nil if that is not
// known, and Failed if the term cannot be evaluated.
//
// The search for other values asks this thousands of times, to choose the few that are worth a plan. So it may always
// give up, but what it does say must be what a plan would find.
func Reduce(s *eval.Stack, term *value.Value, given scenario.Given) *value.Value {
	return (&reducer{stack: s, given: given}).reduce(term)
}

// IsPlain reports whether a call only compares, counts or picks its arguments.
func IsPlain(call *value.Value) bool { return plainCalls[call.Term.Name] || isGenericKey(call) }

var plainCalls = map[string]bool{
	"not": true, "and": true, "or": true, "equals": true, "less": true, "contains": true, "can": true,
	"select": true, "lookup": true, "length": true, "has items": true, "has key": true, "keys": true,
	uniformCollection: true, "keys of loop": true, "one of": true, retyped: true, "alltrue": true, "anytrue": true,
	"toset": true, "tolist": true, "tomap": true, "max": true, "min": true, "concat": true, "merge": true,
}

type reducer struct {
	stack *eval.Stack
	given scenario.Given
	// loops has the key of each loop that is being gone through, outermost first.
	loops []*value.Value
}

var cannotEvaluate = value.Of(value.Failed)

func (r *reducer) reduce(v *value.Value) *value.Value {
	switch {
	case v.Known():
		return v
	case v.Kind == value.Failed || !r.given.Step():
		return nil
	case v.Kind != value.Unknown:
		return r.collection(v)
	}
	result := r.term(v)
	switch {
	case result == nil:
	case result.Scalar() && v.As != schema.Any:
		// It may have been converted on its way, which leaves no term.
		return convert.Scalar(result, v.As)
	case result.Kind == value.List && v.Unordered && !result.Unordered:
		return convert.Set(result.Items)
	}
	return result
}

// all reduces some values. If any is not known or fails, it returns nil and what the whole then comes to.
func (r *reducer) all(values []*value.Value) (results []*value.Value, otherwise *value.Value) {
	results = make([]*value.Value, len(values))
	for i, v := range values {
		results[i] = r.reduce(v)
		if results[i].Is(value.Failed) {
			return nil, cannotEvaluate
		}
	}
	if slices.Contains(results, nil) {
		return nil, nil
	}
	return results, nil
}

func (r *reducer) collection(v *value.Value) *value.Value {
	parts := v.Items
	for _, field := range v.Fields {
		parts = append(parts, field.Value)
	}
	results, otherwise := r.all(parts)
	switch {
	case results == nil:
		return otherwise
	case v.Unordered:
		return convert.Set(results)
	case v.Kind == value.List:
		return value.NewList(results...).From(v)
	}
	fields := slices.Clone(v.Fields)
	for i := range fields {
		fields[i].Value = results[i]
	}
	return value.NewMap(fields...).From(v)
}

func (r *reducer) term(v *value.Value) *value.Value {
	args := v.Term.Args
	switch {
	case isVariablePart(v):
		return r.variablePart(v, true)
	case v.Term.Op == value.Choice:
		return r.branch(v, r.reduce)
	case v.Term.Op == value.Concatenation:
		return r.text(args)
	case v.Term.Op != value.Call || v.Term.Fresh != value.Same:
		return nil
	case isGenericKey(v):
		return r.key()
	}
	switch v.Term.Name {
	case "and", "or":
		return r.junction(args, v.Term.Name == "or")
	case "can":
		if result := r.outline(args[0]); result != nil {
			return value.NewBool(result.Kind != value.Failed)
		}
		return nil
	case "equals":
		if args[1].Kind == value.Null {
			return then(r.outline(args[0]), func(v *value.Value) *value.Value { return value.NewBool(v.Missing()) })
		}
	case "length":
		return r.size(args[0])
	case "has items":
		return then(r.size(args[0]), func(size *value.Value) *value.Value { return value.NewBool(size.Int > 0) })
	case "keys of instances":
		return r.instanceKeys(args[0])
	case "has key":
		return then(r.instanceKeys(args[0]), func(keys *value.Value) *value.Value {
			return value.NewBool(slices.ContainsFunc(keys.Items, func(key *value.Value) bool { return key.Str == args[1].Str }))
		})
	case uniformCollection:
		return r.uniform(v)
	case "select":
		return r.selection(args[0], args[1], r.reduce)
	}
	results, otherwise := r.all(args)
	if results == nil {
		return otherwise
	}
	return r.apply(v.Term.Name, results)
}

// then goes on from a result, unless that is not known or has failed.
func then(v *value.Value, next func(*value.Value) *value.Value) *value.Value {
	if v == nil || v.Kind == value.Failed {
		return v
	}
	return next(v)
}

func (r *reducer) branch(choice *value.Value, reduce func(*value.Value) *value.Value) *value.Value {
	return then(r.reduce(choice.Term.Args[0]), func(condition *value.Value) *value.Value {
		switch {
		case condition.Kind != value.Bool:
			return cannotEvaluate
		case condition.Bool:
			return reduce(choice.Term.Args[1])
		}
		return reduce(choice.Term.Args[2])
	})
}

func (r *reducer) junction(operands []*value.Value, decisive bool) *value.Value {
	result := value.NewBool(!decisive)
	for _, operand := range operands {
		switch v := r.reduce(operand); {
		case v.Is(value.Failed) && result != nil:
			result = cannotEvaluate
		case !v.Is(value.Bool):
			result = nil
		case v.Bool == decisive:
			return v
		}
	}
	return result
}

func (r *reducer) text(pieces []*value.Value) *value.Value {
	results, otherwise := r.all(pieces)
	if results == nil {
		return otherwise
	}
	for i, piece := range results {
		if !piece.Scalar() {
			return cannotEvaluate
		}
		results[i] = convert.Scalar(piece, schema.String)
	}
	return value.Concat(results)
}

// isVariablePart reports whether a term is a variable, or is taken out of one.
func isVariablePart(v *value.Value) bool {
	return v.IsTerm(value.Parameter) || isCall(v, "select") && isVariablePart(v.Term.Args[0])
}

func (r *reducer) variablePart(v *value.Value, deep bool) *value.Value {
	if !r.given.Has(v, deep) {
		return nil
	}
	var read func(v *value.Value) *value.Value
	read = func(v *value.Value) *value.Value {
		if v.IsTerm(value.Parameter) {
			return r.given.Parameter(v.Term.Name)
		}
		return r.selection(v.Term.Args[0], v.Term.Args[1], read)
	}
	return read(v)
}

// outline is reduce for a value of which only the keys matter, and whether it is null.
func (r *reducer) outline(v *value.Value) *value.Value {
	switch {
	case isVariablePart(v):
		return r.variablePart(v, false)
	case v.IsTerm(value.Choice):
		return r.branch(v, r.outline)
	case isCall(v, retyped) && v.Term.Args[1].Kind == value.Map:
		return r.outline(v.Term.Args[0])
	}
	return r.reduce(v)
}

func (r *reducer) selection(whole, key *value.Value, reduce func(*value.Value) *value.Value) *value.Value {
	return then(reduce(whole), func(whole *value.Value) *value.Value {
		if whole.Kind != value.List && whole.Kind != value.Map {
			return cannotEvaluate
		}
		if isGenericKey(key) {
			return onlyItem(whole)
		}
		return then(r.reduce(key), func(key *value.Value) *value.Value {
			if !key.Scalar() {
				return cannotEvaluate
			}
			found := whole.Lookup(convert.Text(key))
			if found == nil && len(whole.Items) > 0 {
				return nil // element() has the same term, and wraps around
			}
			return orFailed(found)
		})
	})
}

// onlyItem is the item for any key of a loop, if the collection has no two that differ.
func onlyItem(collection *value.Value) *value.Value {
	entries := entriesOf(collection)
	differs := func(e entry) bool { return value.Equal(e.item, entries[0].item) != value.Same }
	if len(entries) == 0 || slices.ContainsFunc(entries, differs) {
		return nil
	}
	return entries[0].item
}

// apply works out an operator or a function for known arguments.
func (r *reducer) apply(name string, args []*value.Value) *value.Value {
	var result *value.Value
	switch name {
	case "not":
		if args[0].Kind != value.Bool {
			return cannotEvaluate
		}
		return not(args[0])
	case "equals":
		result = equal(args[0], args[1])
	case "less":
		result = less(args[0], args[1])
	case "+", "-", "*", "/", "%":
		result = calculate(name, args[0], args[1])
	case "contains":
		result = r.callFunction(name, []*value.Value{args[0].Items[1], args[0].Items[0]})
	default:
		result = r.callFunction(name, args)
	}
	if result == nil || result.Kind != value.Failed && !result.Known() {
		return nil
	}
	return result
}

func (r *reducer) callFunction(name string, args []*value.Value) *value.Value {
	fn := functions.All()[name]
	// These leave terms with other arguments than they were called with.
	if fn == nil || !takes(fn, len(args)) || name == "flatten" && args[0].Kind != value.List {
		return nil
	}
	e := &model.Expr{Name: name, Node: &syntax.Node{Span: r.stack.Template.Doc.File.Line(1)}}
	return fn.Eval(&model.Call{Scope: r.stack.Scope().Attempt(new(bool)), Expr: e, Args: value.NewList(args...)})
}
