package eval

import (
	"errors"
	"io/fs"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A frame is the context in which an expression is evaluated: the stack, the resource or output that it is part of,
// and how surely the engine gets there. That context decides how a fault is graded. Functions see a frame as their
// model.Scope. Entering a branch makes a copy, so the outer frame is never changed by it.
type frame struct {
	stack *Stack
	// resource is the one whose definition is being evaluated, if any.
	resource              *Resource
	inOutput, inCondition bool
	// ignored is set in properties that the engine parses, but never evaluates.
	ignored bool
	// standIn is set during a rehearsal.
	standIn StandIn
	// reach counts every condition on the way here; branch leaves out the resource's own.
	reach, branch model.Reach
	// bound lists the names that loops and the resource's instance give, innermost first.
	bound *binding
	// failed is set within an attempt, and takes note of its faults.
	failed *bool
	// needs takes the dependencies of an expression that belongs to no one resource. It may be nil.
	needs *[]Need
}

// A Frame is the model.Scope of every call, for a platform whose functions work on the resources themselves.
type Frame interface {
	model.Scope
	Stack() *Stack
	// Resource is the one whose definition is being evaluated, or nil.
	Resource() *Resource
	// Need records that the expression reads a resource of the same stack.
	Need(on *Resource, at source.Span)
}

// FrameOf returns the scope of a call as a Frame.
func FrameOf(scope model.Scope) Frame { return scope.(*frame) }

func (f *frame) Stack() *Stack       { return f.stack }
func (f *frame) Resource() *Resource { return f.resource }

func (f *frame) Need(on *Resource, at source.Span) {
	f.addNeeds(Need{On: on, Span: at, Reach: max(f.reach, on.Reach())})
}

func (f *frame) addNeeds(needs ...Need) {
	const needCost = 32
	if len(needs) == 0 || !f.stack.Spend(len(needs)*needCost, needs[0].Span) {
		return
	}
	switch {
	case f.needs != nil:
		*f.needs = append(*f.needs, needs...)
	case f.resource != nil:
		f.resource.Needs = append(f.resource.Needs, needs...)
	}
}

// Scope returns the frame for an expression of the stack's module that belongs to no resource.
func (s *Stack) Scope() Frame { return s.frame() }

// Scope returns the frame for an expression of the resource's definition.
func (r *Resource) Scope() Frame { return r.frame() }

func (s *Stack) frame() *frame { return &frame{stack: s, reach: s.Reach, branch: s.Reach} }

// within returns the frame for a branch that the engine gets to with the given certainty.
func (f *frame) within(reach model.Reach) *frame {
	if reach <= f.branch {
		return f
	}
	inner := *f
	inner.reach = max(f.reach, reach)
	inner.branch = reach
	return &inner
}

// Template implements model.Scope.
func (f *frame) Template() *model.Module { return f.stack.Template }

// Reach implements model.Scope.
func (f *frame) Reach() model.Reach { return f.reach }

// Eval implements model.Scope.
func (f *frame) Eval(e *model.Expr, reach model.Reach) *value.Value { return f.within(reach).eval(e) }

// Facade implements model.Scope.
func (f *frame) Facade(role model.Role) *value.Value {
	if owner := f.stack.Owner; owner != nil {
		if v := owner.Key(role); v != nil {
			return v
		}
		return value.Of(value.Null)
	}
	return value.NewUnknown(schema.Any, value.Term{Op: value.Parameter, Name: string(role) + " of the parent"})
}

// File implements model.Scope.
func (f *frame) File(name *value.Value, at source.Span) *value.Value {
	unknown := func() *value.Value { return value.NewCall(schema.String, "file", name).At(at) }
	path, local := model.LocalPath(name.Str, at.File.Path)
	if !local {
		return unknown()
	}
	file, err := f.stack.Files.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.stack.Files.Generated(path):
		return unknown()
	case err != nil:
		d := load.Unreadable(name.Str, name.Span, err)
		f.Report(model.Fault{Diagnostic: d})
		if d.Severity != model.Error {
			return unknown()
		}
		return value.Of(value.Failed)
	}
	content := f.stack.Semantics.FileContent(file)
	return content.At(file.Span(0, len(file.Text))).Via(value.Hop{Kind: value.ReadFile, Span: at, Name: name.Str})
}
