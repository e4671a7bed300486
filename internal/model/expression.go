package model

import (
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// NameKind says what a name refers to.
type NameKind uint8

// The kinds of name.
const (
	NoName NameKind = iota
	ParameterName
	ResourceName
	// ParameterOrResourceName is resolved to one of the two in a Reference.
	ParameterOrResourceName
	AttributeName
	ConditionName
	MappingName
	FileName
	TypeName
	LocalName
)

// Reference is a name that is spelt out in a template.
type Reference struct {
	Kind NameKind
	Name string
	// Span covers the name alone, without quotes or a tag.
	Span source.Span
	// Resource is the resource that an attribute is read from, or whose type this is.
	Resource string
	// Listing marks a mention that does not use what it names.
	Listing bool
}

// An Expr is a syntax node with its calls recognised. It is a constant (Const), a call (Function), or a list or map
// with a call somewhere inside (Items). It belongs to a Module, and so is shared by every stack made from that.
type Expr struct {
	Node *syntax.Node
	// Const is the value of an expression that has no call in it.
	Const *value.Value
	// Items are a list's items, or the values of a map's Node.Pairs. They are nil in a Const.
	Items []*Expr

	// Function is set in a call, with the name as it is written and the argument. A Lazy one may have its operands in
	// Items instead, and no Arg; it then checks its own form.
	Function *Function
	Name     string
	Arg      *Expr
}

// IsCall reports whether the expression is a call.
func (e *Expr) IsCall() bool { return e != nil && e.Function != nil }

// Is reports whether the expression is written as data of the given kind.
func (e *Expr) Is(kind syntax.Kind) bool { return e != nil && e.Function == nil && e.Node.Kind == kind }

// Index returns an item of a list.
func (e *Expr) Index(i int) *Expr {
	if e.Const != nil {
		return &Expr{Node: e.Node.Items[i], Const: e.Const.Items[i]}
	}
	return e.Items[i]
}
