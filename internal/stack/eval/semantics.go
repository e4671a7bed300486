package eval

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Semantics is how a platform's engine evaluates a stack, where engines differ. The evaluator asks it the
// real question at each such point, and has no other knowledge of the platform. Embed Defaults for the usual answers.
type Semantics interface {
	// Merge combines environment files, later ones winning, for a top template.
	Merge(
		files []*model.EnvironmentFile, top *model.Module, types schema.Provider, report func(model.Diagnostic),
	) model.Environment
	// Environment is Merge for a stack that is evaluated, whose other files may have a say in it.
	Environment(run *Run, top *model.Module, report func(model.Diagnostic)) model.Environment
	// Grade returns the finding for a fault: milder if the engine may never meet it, and none if it is no mistake there.
	Grade(fault model.Fault, at Site) (d model.Diagnostic, report bool)
	// Coercion says how the values of a stack's properties are converted to their types.
	Coercion(s *Stack) conform.Coercion
	// Refine returns the type as it applies to one resource, whose Type and Written properties are known.
	Refine(r *Resource) *schema.Type
	// Echo returns what the properties say of the attribute at a path, and the part of the path that is still to be
	// followed from there. The value is nil if only the cloud knows it, or if the schema's Echo is all there is to say.
	Echo(r *Resource, path []*value.Value) (v *value.Value, rest []*value.Value)
	// Check runs the platform's own checks on a resource that has been evaluated and has a type.
	Check(r *Resource)

	// Composite describes a type that holds other resources, or returns nil.
	Composite(typeName string) *model.Composite
	// Nesting says what a template offers when it is used as a type.
	Nesting() model.Nesting
	// MissingType says what it may mean that a name leads to no type.
	MissingType(name string) MissingType
	// FileContent returns what a function that reads a file gives.
	FileContent(f *source.File) *value.Value
	// Spell writes an address as users know it. Different addresses must be spelt differently.
	Spell(address model.Address) string
	// Limits are the engine's own bounds on a stack.
	Limits() model.Limits
}

// A Resolver is a Semantics in which a resource's type depends on more than its name and the environment.
type Resolver interface {
	// Resolve takes the place of Environment.Resolve, and reports its own faults. It must not ask for the Type.
	// A Resolution that leads nowhere gives the resource no type.
	Resolve(r *Resource) model.Resolution
}

// A Binder is a Semantics with its own rules for giving a parameter its value.
type Binder interface {
	// Bind returns the effective value. Given is what the top stack is given: nil for nothing, and an Unknown for a
	// masked parameter. In a nested stack it is nil, and the Binder asks the Owner.
	Bind(s *Stack, p *model.Parameter, given *value.Value) *value.Value
}

// A Conformer is a Semantics that checks and converts properties by rules that differ from one resource to the next.
type Conformer interface {
	// Conform returns the effective properties of a resource that has a Type. Written may be nil.
	Conform(r *Resource, written *value.Value) *value.Value
}

// A StackChecker is a Semantics with checks that belong to no resource.
type StackChecker interface {
	// CheckStack is called for each stack that has a module, once all else in it has been evaluated.
	CheckStack(s *Stack)
}

// A Site is where the evaluator met a fault.
type Site struct {
	Stack *Stack
	// Resource is the one whose definition was being evaluated, or nil.
	Resource *Resource
	// Reach says how surely the engine gets there.
	Reach                 model.Reach
	InOutput, InCondition bool
	// Ignored is set in properties that the engine parses, but never evaluates.
	Ignored bool
	// Rehearsal is set during Resource.Rehearse.
	Rehearsal bool
}

// MissingType is what may lie behind a type name that is not known.
type MissingType uint8

// The explanations, other than a slip of the pen.
const (
	// NoSuchType means that the name is certainly wrong.
	NoSuchType MissingType = iota
	// MayBeNewer means that the cloud may have the type although the catalogue does not.
	MayBeNewer
	// MayBeAlias means that an environment that was not given may define the name.
	MayBeAlias
)

// Defaults has the methods of Semantics for which there is a usual answer.
type Defaults struct{}

// Environment merges the environment files, and reads no others.
func (Defaults) Environment(run *Run, top *model.Module, report func(model.Diagnostic)) model.Environment {
	return run.Semantics.Merge(run.EnvironmentFiles, top, run.Types, report)
}

// Echo adds nothing to the schema.
func (Defaults) Echo(*Resource, []*value.Value) (*value.Value, []*value.Value) { return nil, nil }

// Refine leaves the type as it is.
func (Defaults) Refine(r *Resource) *schema.Type { return r.Type() }

// Check applies the rules of the resource's type.
func (Defaults) Check(r *Resource) { r.ApplyTypeRules() }

// FileContent gives the file's bytes as a string.
func (Defaults) FileContent(f *source.File) *value.Value { return value.NewString(f.Text) }

// Spell joins the steps with slashes.
func (Defaults) Spell(address model.Address) string {
	if len(address) == 1 {
		return address[0].Name
	}
	names := make([]string, len(address))
	for i, step := range address {
		names[i] = step.Name + step.Key
	}
	return strings.Join(names, "/")
}
