package model

import (
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// EnvironmentFile is a file of parameter values and aliases. It depends on nothing but the file, and those that
// it includes or inherits from.
type EnvironmentFile struct {
	Doc *syntax.Document
	// Parameters are for the top template; Defaults are for templates at any depth.
	Parameters, Defaults []value.Field
	// Strategies say how a parameter's values from several files are merged.
	Strategies   []value.Field
	Aliases      []Alias
	Restrictions []Restriction
	// Deployments are the stacks that the file describes, if it is a deployment tool's. See Choose, which sets Chosen.
	Deployments []*Deployment
	Chosen      *Deployment
	// PerResource is set if the file has a section of per-resource entries, even an empty one.
	PerResource bool
	// Broken is set if the file, or a section of it, could not be read.
	Broken   bool
	Findings []Diagnostic
}

// Alias maps a type name, or a pattern that ends in "*", to another type or to a template.
type Alias struct {
	// Resources is the path of resource names that the alias is limited to.
	Resources []string
	Name      string
	Key       source.Span
	// Target is empty for an entry that removes a mapping.
	Target     string
	TargetSpan source.Span
	// File is the absolute path of a target that is a local file.
	File string
}

// Restriction forbids an action on the resources that match a path of patterns.
type Restriction struct {
	Resources []string
	// Action is "update" or "replace".
	Action string
	Span   source.Span
}

// Environment is what the environment files, merged, say to one stack.
type Environment interface {
	// Parameters are the values for the top template.
	Parameters() []value.Field
	// Default is a parameter's value for templates at any depth, or nil.
	Default(name string) *value.Value
	// Resolve follows a resource's type name, written in the file at from, to what it stands for.
	Resolve(typeName *value.Value, resource, from string) Resolution
	// Aliases lists the aliases that are in force.
	Aliases() []Alias
	// Nested returns the environment of the stack that a resource holds.
	Nested(resource string, by Resolution) Environment
}

// Resolution is what a type name stands for: a type, a template, or neither.
type Resolution struct {
	// Target is the last name on the way, with a hop for each alias.
	Target *value.Value
	// Type is the name of a provider's type.
	Type string
	// Schema is that type, where the name alone does not tell it, as with a provider of several versions. It may be nil.
	Schema *schema.Type
	// Unseen marks a type of which nothing is known but its name, and whose name is no mistake.
	Unseen bool
	// File is the absolute path of a template.
	File string
	// Remote is set for a template that is not on this machine.
	Remote bool
	// Loop is set when the aliases lead back to themselves.
	Loop bool
	// Facade is the type that the template stands in for, and must be compatible with.
	Facade string
	// Alias is the entry that names the template, if one does.
	Alias *Alias
}
