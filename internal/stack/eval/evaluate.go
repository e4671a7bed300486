package eval

import (
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// Evaluate returns the value of an expression of the stack's template that belongs to no resource, such as one of an
// output's Extra. Unlike all else, it is not remembered.
func (s *Stack) Evaluate(e *model.Expr) *value.Value {
	f := s.frame()
	f.inOutput = true
	return f.Eval(e, model.Reached)
}

// Alone evaluates an expression of a file that reads no name, and so needs no stack. Every fault stands as it is.
func Alone(e *model.Expr, file *source.File) (*value.Value, []model.Diagnostic) {
	module := &model.Module{Doc: &syntax.Document{File: file}}
	s := &Stack{Run: &Run{Input: Input{Semantics: ungraded{}}}, Template: module}
	return s.frame().eval(e), s.Findings
}

// ungraded is the Semantics of Alone, which asks for nothing else.
type ungraded struct{ Semantics }

func (ungraded) Grade(fault model.Fault, _ Site) (model.Diagnostic, bool) {
	return fault.Diagnostic, true
}
