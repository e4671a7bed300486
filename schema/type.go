// Package schema describes resource types as data, and defines the [Provider]
// through which the engine learns of them.
//
// A [Type] says which properties a resource takes, which attributes it offers,
// and what changing each property does. Types come from the built-in catalogues,
// [Heat] and [AWS], from a schema file read with [Decode], or from Go code:
//
//	volume := schema.Heat().Schema("OS::Cinder::Volume")
//	volume.EffectOf(schema.Path{"availability_zone"}) // schema.Replace
//
// A [Catalog] is the Provider for types whose tables say all there is to say.
// Implement Provider yourself for rules that need code; package schematest helps
// to test one.
//
// "Plain data" in this package is nil, bool, int64, float64, string, []any or
// map[string]any. Values that come from a template may also hold [Unknown].
package schema

// Kind is the type of a property or attribute.
type Kind uint8

// The kinds. Any accepts every value.
const (
	Any Kind = iota
	String
	Integer
	Number
	Boolean
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"any", "string", "integer", "number", "boolean", "list", "map"}[k]
}

// Type is a resource type: the shape of its properties, its attributes, and the
// effects of updating it. A Type is shared between goroutines, so neither it nor
// anything it points to may change once a Provider has returned it.
type Type struct {
	Name string
	// Description is empty in the built-in catalogues, which hold facts only.
	Description string
	// DocURL is the vendor's page for the type, if there is one.
	DocURL  string
	Support Support

	// Properties is a Map whose fields are the top-level properties.
	Properties *Property
	// Renames move retired property names to their successors, in order.
	Renames []Rename
	// Updates lists the properties that cannot simply be changed in place.
	Updates []UpdateRule

	Attributes map[string]*Attribute
	// OpenAttributes means that any attribute name may be read.
	OpenAttributes bool
	// IDProperty names the property that, when set, is the resource's id, which
	// then survives a replacement.
	IDProperty string

	// Implementation is shared by the names of one and the same type. Changing
	// between them replaces nothing. Empty means Name.
	Implementation string
	// Succeeds lists the implementations that this one takes over in place.
	Succeeds []string
	// Placeholder means that the type does nothing: edits have no effect, and
	// its attributes are null.
	Placeholder bool
	Stake       Stake
}

// Property describes one value at any depth: a top-level property, a field of a
// map or an item of a list. A schema may be recursive, so code that walks Fields
// and Element must be ready to meet a Property again.
type Property struct {
	Kind Kind
	// Also lists further kinds that are accepted as they are.
	Also        []Kind
	Description string
	// Default is plain data; nil means none.
	Default     any
	Constraints []Constraint
	Support     Support

	// Unordered means that a List is a set: order and repeats do not count.
	Unordered bool
	// Computed means that the provider chooses a value when none is given.
	Computed bool
	// ReadOnly means that the value can be read but not given.
	ReadOnly bool
	// Block means that the value is written as a nested block, not with "=".
	// Each item of a List is then one block.
	Block bool
	// Sensitive means that the value is a secret, and must not be printed.
	Sensitive bool
	// WriteOnly means that the value is sent but not kept, so it cannot be read
	// back, and a change to it alone is not noticed.
	WriteOnly bool

	// Fields are the keys of a Map. With nil Fields, any key is accepted.
	Fields map[string]*Property
	// Required lists the fields that must be given, sorted.
	Required []string
	// Open accepts keys beyond Fields.
	Open bool
	// Element describes each item of a List, or each value of a Map whose key
	// is not among Fields. Nil accepts anything.
	Element *Property
}

// Attribute is something that can be read from a resource.
type Attribute struct {
	Kind        Kind
	Description string
	Support     Support
	// Echo names the property whose value the attribute returns, if any.
	Echo string
}

// Status says how well a type, property or attribute is supported.
type Status uint8

// The statuses. All but Unimplemented may still be used.
const (
	Supported Status = iota
	Unsupported
	Deprecated
	Hidden
	Unimplemented
)

func (s Status) String() string {
	return [...]string{"supported", "unsupported", "deprecated", "hidden", "unimplemented"}[s]
}

// Support is the place of a name in the platform's history.
type Support struct {
	Status Status
	// Successor is the name to use instead, if there is one.
	Successor string
	// Since is the platform's major version that added the name, and Retired
	// the first in which it does nothing. Zero means not known, or never.
	Since, Retired int
}

// Rename moves a value from a retired property to its successor. Paths start at
// the top-level properties, with "*" for every item of a list.
type Rename struct {
	From []string
	// To is nil when the value is dropped.
	To []string
}

// UpdateRule gives the effect of a change at or below Path, in which "*" stands
// for every list item or map key.
type UpdateRule struct {
	Path   []string
	Effect Effect
}

// Stake says what is lost when a resource is destroyed. The zero value is an Ordinary loss.
type Stake struct {
	Weight Weight
	// Loses completes "... will be replaced, losing ...": "its data".
	Loses string
}

// Weight ranks stakes. The loss of a Stateless resource is only information.
type Weight int8

// The weights, from least to most missed.
const (
	Stateless Weight = iota - 1
	Ordinary
	Secret
	Address
	Server
	Data
)
