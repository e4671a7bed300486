package eval

import (
	"stack-lint/internal/model"
	"stack-lint/internal/value"
)

// A binding is a name that is only known within an expression.
type binding struct {
	name  string
	value *value.Value
	outer *binding
}

// Bind implements model.Scope.
func (f *frame) Bind(name string, v *value.Value) model.Scope {
	inner := &struct {
		frame
		binding
	}{*f, binding{name, v, f.bound}}
	inner.bound = &inner.binding
	return &inner.frame
}

// Bound implements model.Scope.
func (f *frame) Bound(name string) *value.Value {
	for b := f.bound; b != nil; b = b.outer {
		if b.name == name {
			return b.value
		}
	}
	if f.resource != nil && f.resource.Instance != nil {
		for _, field := range f.resource.Instance.Bound {
			if field.Name == name {
				return field.Value
			}
		}
	}
	return nil
}

// Attempt implements model.Scope.
func (f *frame) Attempt(failed *bool) model.Scope {
	inner := *f
	inner.failed = failed
	return &inner
}

// Attempting implements model.Scope.
func (f *frame) Attempting() bool { return f.failed != nil }
