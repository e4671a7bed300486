// Package config holds what a Terraform module declares beyond the core's model. The reader puts these types into the
// Details of a model.Module and of its declarations, and evaluation, planning and the editor read them.
//
// Every block that has a schema is a model.Resource, under the name by which Terraform refers to it:
//
//	aws_instance.web    data.aws_ami.base    ephemeral.random_password.db    module.db    provider.aws.west
//
// All but resources and module calls are Unmanaged. Nothing here changes once the reader has returned it.
package config

import (
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// Module is the Details of a model.Module.
type Module struct {
	// Dir is the module's folder.
	Dir string
	// Requirements are the entries of required_providers, by their local names.
	Requirements map[string]*Requirement
	// Locked gives the version of each provider in the folder's lock file, by its Requirement.Source.
	Locked map[string]string
	// Installed gives the folder in which "init" has left each remote module, by the names of the calls that lead to
	// it from this module: "db" or "db.subnets".
	Installed map[string]string
	// Backend is where the module says how its state is kept, if it does.
	Backend source.Span
	// BackendType is that block's type and labels, as in "backend s3", and BackendBody its body, or nil.
	BackendType string
	BackendBody *syntax.Node

	Imports  []Import
	Removals []Removal
	// Checks are the assertions of check blocks, which only ever warn.
	Checks []Condition
}

// Requirement is a provider that a module asks for.
type Requirement struct {
	Name string
	// Source is "namespace/type" in lower case, with a host before it only if that is none of the public registries.
	Source string
	// Constraint is the version constraint as it is written, or "".
	Constraint string
	// Aliases are the configurations that the module's callers must pass.
	Aliases []string
	Span    source.Span
}

// Import is an import block.
type Import struct {
	// To is the address as it is written. Its keys may be expressions.
	To *syntax.Node
	// ID and ForEach may be nil.
	ID, ForEach *model.Expr
	Span        source.Span
}

// Removal is a removed block.
type Removal struct {
	From model.Address
	// Destroy is nil if the block does not say, on which Terraform and OpenTofu differ.
	Destroy        *bool
	Span, FromSpan source.Span
}

// Condition is a validation, a precondition, a postcondition or an assertion.
type Condition struct {
	// Test and Message are nil if they are not written.
	Test, Message *model.Expr
	Span          source.Span
}

// Mode is the kind of block that a model.Resource stands for.
type Mode uint8

// The modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
	Call
	Provider
)

// Block is the Details of a model.Resource, whose Type is this Type or, in a Call, the source.
type Block struct {
	Mode Mode
	// Type and Name are the labels. A Call has only a Name. A Provider has its local name as Type, and its alias as Name.
	Type, Name string
	// Provider is the configuration that a resource uses, whether it is written or follows from the type.
	Provider ProviderName
	// JSON means that a nested block cannot be told from an argument by how it is written.
	JSON bool

	// Source and Version are those of a Call, and Version may be nil. Passed lists its providers argument.
	Source, Version *model.Expr
	Passed          []PassedProvider

	Preconditions, Postconditions []Condition
	// ReplaceTriggeredBy holds the references as they are written.
	ReplaceTriggeredBy  []*syntax.Node
	CreateBeforeDestroy bool
	// ProtectIf is a prevent_destroy that refers to something, as OpenTofu allows, or nil.
	ProtectIf *model.Expr
	// SkipsDestroy stands for destroy = false, with which OpenTofu forgets an object that it would destroy.
	SkipsDestroy bool
	// Provisioners holds the arguments of the provisioner and connection blocks, which may read "self".
	Provisioners []*model.Expr
}

// ProviderName is a provider configuration as a module calls it.
type ProviderName struct {
	Name, Alias string
	// Key chooses among the instances of a provider block that has for_each. It may be nil.
	Key *model.Expr
	// Span is not valid if the name follows from a resource's type.
	Span source.Span
}

// String returns the name of the model.Resource that a provider block of that name is.
func (p ProviderName) String() string {
	if p.Alias == "" {
		return "provider." + p.Name
	}
	return "provider." + p.Name + "." + p.Alias
}

// PassedProvider is a configuration that a module call hands down.
type PassedProvider struct{ Inner, Outer ProviderName }

// Variable is the Details of a model.Parameter, whose Hidden is set if it is sensitive or ephemeral.
type Variable struct {
	Type *convert.Type
	// Typed means that the type is written.
	Typed                bool
	Nullable             bool
	Sensitive, Ephemeral bool
	Validations          []Condition
}

// Output is the Details of a model.Output.
type Output struct {
	Sensitive, Ephemeral bool
	Preconditions        []Condition
	DependsOn            []model.Reference
}

// ModuleOf returns the details of a module.
func ModuleOf(m *model.Module) *Module { return m.Details.(*Module) }

// BlockOf returns the details of a resource's definition.
func BlockOf(r *model.Resource) *Block { return r.Details.(*Block) }

// VariableOf returns the details of a parameter.
func VariableOf(p *model.Parameter) *Variable { return p.Details.(*Variable) }

// OutputOf returns the details of an output.
func OutputOf(o *model.Output) *Output { return o.Details.(*Output) }
