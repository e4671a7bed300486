package scenario

import (
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Language is an eval.Semantics whose parameters may be nested lists, maps and objects, and whose conditions may call
// any function. The search then chooses values for the parts of a parameter that a template reads (see part), and asks
// the Language what a term comes to.
type Language interface {
	// Shape describes the values that a parameter takes.
	Shape(p *model.Parameter) *schema.Property
	// Write returns the text that gives a value to a parameter on the command line, or false if there is none.
	Write(p *model.Parameter, v *value.Value) (text string, ok bool)
	// Effective returns what a given value becomes, or nil if the parameter's type refuses it.
	Effective(p *model.Parameter, given *value.Value) *value.Value
	// Validations returns the conditions that a parameter of a stack must meet.
	Validations(s *eval.Stack, p *model.Parameter) []*value.Value

	// Reduce works out a term of a stack. The result is nil if it is not known, and Failed if it cannot be evaluated.
	Reduce(s *eval.Stack, term *value.Value, given Given) *value.Value
	// IsPlain reports whether a call only compares, counts or picks its arguments, so that the literals around it and
	// a few sizes lead to all its outcomes.
	IsPlain(call *value.Value) bool
	// KeepsKeys reports whether a new value to repeat over has all the keys of an old one, whatever the parameters are.
	KeepsKeys(before, after *value.Value, comparer *value.Comparer) bool
	// IsFault reports whether an unknown stands for an expression that cannot be evaluated.
	IsFault(v *value.Value) bool
	// MayReadFiles reports whether a module has calls that read files.
	MayReadFiles(m *model.Module) bool
}

// Given is what a Language may ask the search while it works out a term.
type Given interface {
	// Step counts work, and reports whether it may go on.
	Step() bool
	// Has reports whether the value is chosen for a parameter, or a chain of "select" calls from one. Without deep,
	// only its keys matter, and whether it is null.
	Has(term *value.Value, deep bool) bool
	// Parameter returns a parameter's value, or nil.
	Parameter(name string) *value.Value
}
