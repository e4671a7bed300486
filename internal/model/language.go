package model

import (
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Dialect is a family of template languages, known by the key that gives the version.
type Dialect struct {
	VersionKey string
	// Versions lists the accepted values of that key, oldest first.
	Versions []string
	// Optional means that a template may leave the key out.
	Optional bool
	// Language returns the language of one of Versions.
	Language func(version string) *Language
}

// Declares reports whether a file gives a version of the dialect. It is quick, and needs no valid syntax.
func (d *Dialect) Declares(f *source.File) bool {
	f = syntax.Decode(f)
	if f.Contains(d.VersionKey) {
		for key := range syntax.Sniff(f.Text) {
			if key == d.VersionKey {
				return true
			}
		}
	}
	return false
}

// Role is the meaning of a key, whatever a language calls it.
type Role string

// The roles of sections, and of the keys of resources, parameters and outputs.
const (
	// RoleOther is accepted and not looked at.
	RoleOther       Role = ""
	RoleVersion     Role = "version"
	RoleDescription Role = "description"
	RoleParameters  Role = "parameters"
	RoleGroups      Role = "parameter_groups"
	RoleMappings    Role = "mappings"
	RoleConditions  Role = "conditions"
	RoleResources   Role = "resources"
	RoleOutputs     Role = "outputs"

	RoleType           Role = "type"
	RoleProperties     Role = "properties"
	RoleCondition      Role = "condition"
	RoleDependsOn      Role = "depends_on"
	RoleMetadata       Role = "metadata"
	RoleDeletionPolicy Role = "deletion_policy"
	RoleReplacePolicy  Role = "update_replace_policy"
	RoleUpdatePolicy   Role = "update_policy"
	RoleCreationPolicy Role = "creation_policy"
	RoleExternalID     Role = "external_id"

	RoleDefault     Role = "default"
	RoleHidden      Role = "hidden"
	RoleImmutable   Role = "immutable"
	RoleConstraints Role = "constraints"
	RoleValue       Role = "value"
	// RoleExpression is evaluated and checked, and has no further meaning.
	RoleExpression Role = "expression"
)

// Key is a key that a language defines.
type Key struct {
	Name string
	Role Role
	// Kinds are the kinds of node that it takes; none means any.
	Kinds []syntax.Kind
	// Calls means that a call may stand for the value.
	Calls bool
	// Values are the strings that it takes, if they are few.
	Values []string
	Doc    string
	// Since is the first version that has the key, if this language does not.
	Since string
}

// Keys are the keys of one kind of map.
type Keys struct {
	List []Key
	// Lax means that the engine ignores other keys, so that they only draw a warning.
	Lax bool
}

// Named returns the key with a name, or nil.
func (k Keys) Named(name string) *Key {
	return k.find(func(key Key) bool { return key.Name == name })
}

// For returns the key with a role, or nil.
func (k Keys) For(role Role) *Key {
	return k.find(func(key Key) bool { return key.Role == role })
}

func (k Keys) find(match func(Key) bool) *Key {
	if i := slices.IndexFunc(k.List, match); i >= 0 {
		return &k.List[i]
	}
	return nil
}

// A Language is one version of a template language, as tables. A platform fills them in, and the reader, the
// evaluator and the editor work from them. They find a key by its Role, so they need not know how it is spelt.
type Language struct {
	Dialect *Dialect
	Version string
	// Since is the platform's first release that reads this version, or 0 if all do.
	Since int

	Sections, ResourceKeys, ParameterKeys, OutputKeys Keys
	// ConstraintKeys are the keys of an item in a parameter's list of constraints, if it has one.
	ConstraintKeys Keys
	// GroupKeys are the keys of an item in the section with RoleGroups. Only editors use them.
	GroupKeys Keys

	Functions, ConditionFunctions map[string]*Function
	// Later gives, for each function that this version lacks, the first version that has it.
	Later map[string]Newer
	// Tags maps short forms such as "!Ref" to the names of functions.
	Tags map[string]string
	// Pseudo lists the parameters that every stack has.
	Pseudo         map[string]Pseudo
	ParameterTypes map[string]*ParameterType
	// OtherParameterType returns a type that is not in the table, or nil. It may itself be nil.
	OtherParameterType func(name string) *ParameterType

	Nouns Nouns

	// Constraints reads a parameter's constraints.
	Constraints func(p *Parameter, report func(Diagnostic)) []Constraint
	// Prepare may note a transform and return a rewritten root. It may be nil.
	Prepare func(t *Module, root *syntax.Node) *syntax.Node
	// Finish applies the language's own rules to a template that has been read. It may be nil.
	Finish func(t *Module)
}

// Newer is a function of a later version.
type Newer struct {
	Version  string
	Function *Function
}

// Pseudo is a parameter that needs no declaration.
type Pseudo struct {
	// Kind is the type of its value; Any stands for "no value", which removes the key that holds it.
	Kind schema.Kind
	// PerStack means that each nested stack has its own value.
	PerStack bool
	// Meaning names the value, so that it is equal in two languages.
	// It has a space in it, since it must not be the name of a parameter that a template declares.
	Meaning string
	Doc     string
}

// ParameterType is a type that a parameter may be declared with.
type ParameterType struct {
	// Kind is the type of the parameter's value.
	Kind schema.Kind
	// Property describes the parameter as a property of a nested template.
	Property schema.Property
	// Convert turns a known value into the type, or returns nil.
	Convert func(v *value.Value) *value.Value
	// Expected completes "must be ..." for a value that Convert refuses.
	Expected string
	// Pass is what a property goes through on its way to the parameter. It may be nil.
	Pass func(v *value.Value) (passed, faulty *value.Value)
	// NeedsText means that a pattern or a length refuses a value that is not written as a string.
	NeedsText bool
	// LateDefault means that a default that Convert refuses only counts if it is used, or has constraints to meet.
	LateDefault bool
	// Indirect means that the given value only says where to find the real one.
	Indirect bool
}
