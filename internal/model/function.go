package model

import (
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Function is an intrinsic function, such as one that joins a list. The fields describe how a call is written,
// and serve the evaluator and the editor alike. Eval is only called for a call that has that form.
type Function struct {
	Doc string
	// Usage shows the argument: "[delimiter, list]".
	Usage string
	// Takes lists the kinds that the argument may be written as; none means any.
	Takes []syntax.Kind
	// Calls means that a call may stand for the argument, whatever Takes says.
	Calls bool
	// Min and Max bound the length of an argument that is written as a list. A Max of 0 is no bound.
	Min, Max int
	// Required and Optional are the keys of an argument that is written as a map.
	Required, Optional []string
	// Open accepts other keys too.
	Open bool
	// Names says what each item of the argument names; an argument that is no list is the first item.
	// The last kind repeats if Variadic is set.
	Names    []NameKind
	Variadic bool
	// References finds names that Names cannot describe. It may be nil.
	References func(arg *Expr) []Reference
	// Embeds means that the first item is a text with names in it, as in "${name}" and "${resource.attribute}".
	Embeds bool
	// Lazy functions evaluate their own argument. If they have Names, the first item is a condition.
	Lazy bool
	// Unparsed means that the engine only checks the form of the argument in a resource that is enabled.
	Unparsed bool
	// Removed, if set, says what to use now that the function is gone.
	Removed string
	Eval    func(c *Call) *value.Value
}

// Scope is the stack in which a call is evaluated. Look-ups report their own faults.
type Scope interface {
	Template() *Module
	// Eval evaluates an expression that the engine reaches with the given certainty.
	Eval(e *Expr, reach Reach) *value.Value
	// Reach says how surely the engine gets to the call.
	Reach() Reach
	Report(f Fault)

	// Attempt returns a scope in which an expression may fail without a finding, unless the fault is Early.
	// Failed is set to true if one does. Attempting reports whether a scope is such a one.
	Attempt(failed *bool) Scope
	Attempting() bool
	// Bind returns a scope in which Bound gives a value for a name, as for the item of a loop. Bound is nil otherwise.
	Bind(name string, v *value.Value) Scope
	Bound(name string) *value.Value

	Parameter(name *value.Value, at source.Span) *value.Value
	// Local returns the value of one of the module's Locals, or nil if there is none of that name.
	Local(name string, at source.Span) *value.Value
	// Decide evaluates an expression that is written as a condition. Nil is true.
	Decide(e *Expr) *value.Value
	// Condition returns a boolean for a boolean, or for the name of a condition.
	Condition(v *value.Value, reach Reach) *value.Value
	ResourceID(name *value.Value, at source.Span) *value.Value
	// Attribute reads the attribute at a path, or all attributes if the path is empty.
	Attribute(resource *value.Value, path []*value.Value, at source.Span) *value.Value
	// Facade returns a key of the resource that this stack is nested in.
	Facade(role Role) *value.Value
	// File returns the content of a file that is named relative to the template.
	File(name *value.Value, at source.Span) *value.Value
}

// Call is one evaluation of a function.
type Call struct {
	Scope
	Expr *Expr
	// Args is the evaluated argument, unless the function is Lazy. It holds nothing Failed.
	Args *value.Value
}

// Span is where the call is written.
func (c *Call) Span() source.Span { return c.Expr.Node.Span }

// Result marks a new value as computed by the call.
func (c *Call) Result(v *value.Value) *value.Value {
	v.Span = c.Span()
	v.Made = c.Args
	if v.Kind == value.List || v.Kind == value.Map {
		return v.Via(value.Hop{Span: c.Span()})
	}
	v.Secret = v.Secret || c.Args.HoldsSecret()
	return v
}

// Unknown returns the result of a call that its arguments do not decide.
func (c *Call) Unknown(kind schema.Kind) *value.Value {
	return c.Result(value.NewCall(kind, c.Expr.Name, c.Args))
}

// Fail reports a value that the function cannot work with.
func (c *Call) Fail(v *value.Value, format string, args ...any) *value.Value {
	return c.fail(Fault{Value: v}, format, args)
}

// Refuse reports a fault that the engine finds without evaluating the call.
func (c *Call) Refuse(v *value.Value, format string, args ...any) *value.Value {
	return c.fail(Fault{Value: v, Early: true}, format, args)
}

// Malformed reports a fault that the engine finds as it parses the call.
func (c *Call) Malformed(v *value.Value, format string, args ...any) *value.Value {
	return c.fail(Fault{Value: v, Early: true, Parsed: true}, format, args)
}

// Want reports an argument of the wrong type.
func (c *Call) Want(v *value.Value, what, expected string) *value.Value {
	return c.fail(Fault{Value: v, OfType: true}, "%s must be %s, not %s", []any{what, expected, v.Describe()})
}

func (c *Call) fail(f Fault, format string, args []any) *value.Value {
	f.Diagnostic = Errorf(RuleFunction, source.Span{}, format, args...)
	f.Message = c.Expr.Name + ": " + f.Message
	if f.Value == nil || !f.Value.Span.Valid() {
		f.Span = c.Span()
	}
	c.Report(f)
	return value.Of(value.Failed).At(c.Span())
}
