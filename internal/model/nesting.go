package model

import (
	"stack-lint/internal/source"
	"stack-lint/internal/value"
)

// Nesting is what a template that is used as a type offers beyond its outputs.
type Nesting struct {
	// ByProperty means that no template can be a type: only a Composite's property names one.
	ByProperty bool
	// IDOutput is the output that, if declared, is the resource's id.
	IDOutput string
	// InnerPrefix starts an attribute name that reaches a resource inside.
	InnerPrefix string
	// Attributes are those that every resource has.
	Attributes []string
}

// Composite is a type whose resources hold a stack: of members, or of a template.
type Composite struct {
	// Members lists the resources that a group holds. If it is not known which
	// there are, it gives a sample of them and complete is false.
	Members func(g Group) (members []Member, complete bool)
	// Sizing names the properties that decide which members there are.
	Sizing []string
	// Attribute reads an attribute of a group, or returns nil to leave it unknown.
	Attribute func(g Group, name string, path []*value.Value) *value.Value

	// TemplateProperty names the template's file, and ParametersProperty holds its parameters.
	TemplateProperty, ParametersProperty string
	// TextProperty takes the place of TemplateProperty in a type that is given the text of its template. The stack
	// can be seen only if that is the content of a file.
	TextProperty string
	// OutputsAttribute is the attribute that holds the outputs of such a template, as a map.
	OutputsAttribute string
	// OutputPrefix starts an attribute name that reads an output of that template.
	OutputPrefix string

	// MemberType and MemberProperties are the paths, from the properties, at which the
	// members' definition is written. "*" stands for each item of a list.
	MemberType, MemberProperties []string
	// Collectors are the attributes that are followed by the name of an attribute of the members.
	Collectors []string
	// Forwards means that an attribute of the members may be read from the group itself.
	Forwards bool
}

// Group is a resource of a Composite type.
type Group interface {
	// Properties are the effective properties.
	Properties() *value.Value
	// Previous is the same group in the old version, or nil.
	Previous() Group
	// Names lists the members that exist, as Members gave them.
	Names() (names []string, complete bool)
	// Read returns a member's attribute at a path, or its id if the path is empty.
	// It is nil if there is no such member.
	Read(member string, path []*value.Value) *value.Value
	Report(f Fault)
}

// Member is a resource that a group holds.
type Member struct {
	Name string
	// Secret marks a Name that is a key of a secret map. The member's address then has a number in its place.
	Secret bool
	// Sample marks a member of an empty group, which is only there to be checked.
	Sample bool
	Type   *value.Value
	// Properties is only called if the member is looked at. It may return nil.
	Properties func() *value.Value
	// WithIndex gives the Properties for any index, which may be unknown. It is set if all the members are one
	// definition, named by their numbers in ascending order. They can then share their evaluation and their plan.
	WithIndex func(index *value.Value) *value.Value
	Metadata  *value.Value
	// Span is where the member is defined.
	Span source.Span
	// Alike marks a member that differs from an earlier one only in its index, and needs no checks of its own.
	Alike bool
	// Rest marks a member whose index is not known. It stands for all but the first, in a group of unknown size.
	Rest bool
}
