package eval

import (
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/spell"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// eval returns the value of an expression, and charges it to the budget. It never returns nil.
func (f *frame) eval(e *model.Expr) *value.Value {
	if e.Const != nil {
		return e.Const
	}
	if !f.stack.Spend(0, e.Node.Span) {
		return value.Of(value.Failed)
	}
	var v *value.Value
	switch {
	case e.Function != nil:
		v = f.call(e)
	case e.Node.Kind == syntax.List:
		v = f.list(e)
	default:
		v = f.mapping(e)
	}
	if v.Weight() > limits.ValueSize {
		f.stack.overLimit(e.Node.Span, "this value grows past %d MiB, so it is not checked", limits.ValueSize>>20)
		return value.Of(value.Failed)
	}
	f.stack.Spend(v.Cost(), e.Node.Span)
	if index := f.index(); index != nil {
		index.Watch(v)
	}
	return v
}

// list evaluates the items of a list. Those that are Absent are left out, and kept in Dropped to explain why.
func (f *frame) list(e *model.Expr) *value.Value {
	items := make([]*value.Value, 0, len(e.Items))
	var dropped []*value.Value
	for _, item := range e.Items {
		if v := f.eval(item); v.Kind != value.Absent {
			items = append(items, v)
		} else {
			dropped = append(dropped, v)
		}
	}
	v := value.NewList(items...).At(e.Node.Span)
	if len(dropped) > 0 {
		v.Dropped = value.NewList(dropped...)
	}
	return v
}

func (f *frame) mapping(e *model.Expr) *value.Value {
	fields := make([]value.Field, 0, len(e.Items))
	var dropped []value.Field
	for i, item := range e.Items {
		pair := &e.Node.Pairs[i]
		field := value.Field{Name: pair.Name, Key: pair.Key, Value: f.eval(item)}
		if field.Value.Kind != value.Absent {
			fields = append(fields, field)
		} else {
			dropped = append(dropped, field)
		}
	}
	v := value.NewMap(fields...).At(e.Node.Span)
	if len(dropped) > 0 {
		v.Dropped = value.NewMap(dropped...)
	}
	return v
}

func (f *frame) call(e *model.Expr) *value.Value {
	if fault, ok := formFault(e); ok {
		f.Report(fault)
		return value.Of(value.Failed).At(e.Node.Span)
	}
	c := model.Call{Scope: f, Expr: e}
	if !e.Function.Lazy {
		reads := f.stack.referenceReads
		c.Args = f.eval(e.Arg)
		if c.Args.HoldsFailed() {
			return value.Of(value.Failed).At(e.Node.Span)
		}
		if f.stack.referenceReads > reads && f.resource != nil {
			f.resource.computesOnReferences = true
		}
	}
	return e.Function.Eval(&c)
}

// formFault checks how a call is written, by the function's table.
func formFault(e *model.Expr) (model.Fault, bool) {
	if e.Arg == nil {
		return model.Fault{}, false
	}
	fn, at := e.Function, e.Node.Span
	if len(e.Node.Pairs) == 1 && e.Node.Tag == "" {
		at = e.Node.Pairs[0].Key
	}
	if fn.Removed != "" {
		d := model.Errorf(model.RuleFunctionPlace, at,
			"%s was removed from this version of the language; %s", e.Name, fn.Removed)
		return model.Fault{Diagnostic: d, Early: true}, true
	}
	var problem string
	switch {
	case e.Arg.Const.Is(value.Failed):
		// The argument has been reported already.
	case !e.Arg.IsCall():
		problem = read.FormFault(fn, e.Arg.Node)
	case !fn.Calls && len(fn.Takes) > 0:
		problem = "takes " + read.Nouns(fn.Takes) + " that is written out, not a call"
	}
	if problem == "" {
		return model.Fault{}, false
	}
	d := model.Errorf(model.RuleFunction, at, "%s %s; write %s: %s", e.Name, problem, e.Name, fn.Usage)
	keys := slices.Concat(fn.Required, fn.Optional)
	for _, pair := range e.Arg.Node.Pairs {
		unknownKey := !e.Arg.IsCall() && !slices.Contains(keys, pair.Name)
		if unknownKey && spell.Nearest(pair.Name, slices.Values(keys)) != "" {
			d = model.Errorf(model.RuleFunction, pair.Key, "%s has no key %s", e.Name, model.Quote(pair.Name))
			d = d.Suggest(pair.Name, slices.Values(keys))
			break
		}
	}
	return model.Fault{Diagnostic: d, Early: true, Parsed: !fn.Unparsed}, true
}
