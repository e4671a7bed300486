package model

import (
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Declaration is a named entry of a section.
type Declaration struct {
	Name string
	// Key is where the name is written, and Node is what follows it.
	Key         source.Span
	Node        *syntax.Node
	Description string
	// Details is what only the platform knows of the declaration. The core never looks into it.
	Details any
}

// Parameter is an input of a template.
type Parameter struct {
	Declaration
	// Type is nil if the declaration is faulty.
	Type     *ParameterType
	TypeName string
	// Default is converted to the type. It is nil if there is none.
	Default *value.Value
	// DefaultFindings are the faults of the default, which do not count where an environment takes its place.
	DefaultFindings []Diagnostic
	Constraints     []Constraint
	Hidden          bool
	Immutable       bool
}

// Secret reports whether the parameter's value must not be shown, by its declaration or by its name. It needs a Type.
func (p *Parameter) Secret() bool {
	return p.Hidden || value.Sensitive(p.Name) && p.Type.Kind != schema.Boolean
}

// Constraint is a limit on a parameter.
type Constraint struct {
	schema.Constraint
	Span source.Span
	// Description is the author's own wording of it.
	Description string
}

// Condition is a named boolean.
type Condition struct {
	Declaration
	Value *Expr
}

// Local is a named value of a module. It is evaluated on first use.
type Local struct {
	Declaration
	Value *Expr
}

// Resource is the definition of a resource. Keys that are not written are nil.
type Resource struct {
	Declaration
	// Type is a string, or Failed.
	Type       *value.Value
	Properties *Expr
	Condition  *Expr
	DependsOn  []Reference
	// Keys holds the other keys by their role: RoleMetadata and so on.
	Keys map[Role]*Expr
	// Repeat is nil if the definition makes exactly one resource.
	Repeat *Repeat
	// Lifecycle is nil if nothing is written that steers an update.
	Lifecycle *Lifecycle
	// Unmanaged marks what is declared like a resource but never created, such as a look-up or a provider's settings.
	// It is evaluated and checked, and is no change of any plan.
	Unmanaged bool
	// Generated is set if a transform made the resource out of another.
	Generated *Generation
	// WrittenType is set in a template that a transform expands: the type of this resource as it is written, or of the
	// one that it is generated for.
	WrittenType string
}

// Output is a result of a template.
type Output struct {
	Declaration
	// Value is nil if the declaration is faulty.
	Value     *Expr
	Condition *Expr
	// Extra holds its other expressions, which are only checked.
	Extra []*Expr
}
