package eval

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
)

// A shared is the result of an expression that several others read, with the resources that they thereby depend on.
type shared struct {
	// value is nil while it is being evaluated.
	value *value.Value
	needs []Need
}

// evaluate fills in the result of an expression of a stack.
func (result *shared) evaluate(s *Stack, e *model.Expr) {
	f := s.frame()
	f.needs = &result.needs
	v := f.eval(e)
	seen := make(map[*Resource]bool, len(result.needs))
	result.needs = slices.DeleteFunc(result.needs, func(need Need) bool {
		repeated := seen[need.On]
		seen[need.On] = true
		return repeated
	})
	result.value = v
}

// Local returns the value of one of the module's locals, or nil if there is none of that name.
func (s *Stack) Local(name string) *value.Value {
	declared := s.Template.Locals.Get(name)
	if declared == nil {
		return nil
	}
	return s.local(declared).valueOrCircular()
}

func (s *Stack) local(declared *model.Local) *shared {
	result := s.locals[declared]
	if result != nil {
		return result
	}
	if s.locals == nil {
		s.locals = make(map[*model.Local]*shared, len(s.Template.Locals.All))
	}
	result = &shared{}
	s.locals[declared] = result
	if s.enter(declared.Key) {
		result.evaluate(s, declared.Value)
		s.leave()
	}
	return result
}

func (result *shared) valueOrCircular() *value.Value {
	if result.value == nil {
		return circular
	}
	return result.value
}

// Local implements model.Scope. A local that depends on itself is Circular.
func (f *frame) Local(name string, at source.Span) *value.Value {
	declared := f.stack.Template.Locals.Get(name)
	if declared == nil {
		return nil
	}
	result := f.stack.local(declared)
	if result.value == nil {
		return circular
	}
	f.addNeeds(result.needs...)
	return result.value.Via(value.Hop{Kind: value.Through, Span: at, Name: name})
}

// Circular reports whether a value was asked for while it was being computed. It is Failed, and has no finding yet.
func Circular(v *value.Value) bool { return v == circular }
