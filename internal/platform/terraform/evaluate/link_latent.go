package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// Terraform meets some faults only if evaluation gets to them: a wrong call, and any wrong name in the content of a
// dynamic block. Modules in wide use have such faults, and plan well. So where evaluation may pass one by, Link gives a
// warning, and changes the expression to give the error when it is reached. Of the two, the report keeps the worse.

// latent turns the error of a fault that evaluation may never get to into a warning.
func latent(d model.Diagnostic, aside string) model.Diagnostic {
	d.Severity = model.Warning
	d.Aside = aside
	return d
}

// walk links an expression, which may be nil, and all that is inside it.
func (l *linker) walk(e *model.Expr, mayBeSkipped bool) {
	if e == nil {
		return
	}
	if e.Function == dynamicBlock {
		l.dynamicBlock(e, mayBeSkipped)
		return
	}
	earlier := l.faultsInContent()
	l.visit(e)
	isWrongName := l.faultsInContent() > earlier
	for i, item := range e.Items {
		l.walk(item, mayBeSkipped || maySkip(e, i))
	}
	if isWrongName || e.Function == traverse && e.Items[0].Function == wrongName {
		e.Function = wrongName
	}
	d, faulty := callFault(e)
	switch {
	case faulty && mayBeSkipped:
		l.add(latent(d, "this fails whenever it is evaluated"))
		e.Function = failingCall(d)
	case faulty:
		l.add(d)
	}
}

func (l *linker) faultsInContent() int {
	if l.inContent == nil {
		return 0
	}
	return len(*l.inContent)
}

// wrongName stands for a faulty reference in a dynamic block. A Failed value would hide the edits of the rest of the
// block, with no error to make up for it.
var wrongName = lazy(func(c *model.Call) *value.Value { return failure(c.Scope, c.Span(), value.NewList()) })

// maySkip reports whether an expression can succeed though one of its Items cannot be evaluated.
func maySkip(e *model.Expr, item int) bool {
	switch e.Function {
	case functionCall:
		fn := Function(e.Name)
		return fn != nil && fn.Lazy
	case forLoop, operations[hcl.If]:
		return item > 0
	}
	return e.Function == operations["&&"] || e.Function == operations["||"]
}

// failingCall stands for a call that is written wrongly.
func failingCall(d model.Diagnostic) *model.Function {
	return lazy(func(c *model.Call) *value.Value {
		args := make([]*value.Value, len(c.Expr.Items))
		for i, item := range c.Expr.Items {
			args[i] = c.Eval(item, model.Reached)
		}
		return failWith(c.Scope, d, value.NewList(args...))
	})
}

// dynamicBlock links what a dynamic block goes through, and its content.
func (l *linker) dynamicBlock(e *model.Expr, mayBeSkipped bool) {
	over := e.Items[0]
	l.walk(over, mayBeSkipped)

	var faults []model.Diagnostic
	outer := l.inContent
	l.inContent = &faults
	l.walk(e.Items[1], true)
	l.inContent = outer
	if faults == nil {
		return
	}
	failWithEntries := lazy(func(c *model.Call) *value.Value {
		collection := c.Eval(over, model.Reached)
		mayHaveNone := func(v *value.Value) bool { return !v.Is(value.List) && !v.Is(value.Map) || v.Empty() }
		if !slices.ContainsFunc(branches(collection), mayHaveNone) {
			for _, d := range faults {
				c.Report(model.Fault{Diagnostic: d})
			}
		}
		return collection
	})
	e.Items[0] = &model.Expr{Node: over.Node, Function: failWithEntries, Items: []*model.Expr{over}}
}
