package conform

import (
	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Coercion is how a platform reads the values of properties.
type Coercion struct {
	// Scalar converts a known boolean, number or string to another of those kinds, or returns nil.
	Scalar func(v *value.Value, kind schema.Kind) *value.Value
	// Deferred returns an Unknown for a string that only says where to find the value, and else nil. It may be nil.
	Deferred func(v *value.Value) *value.Value
	// Refuse finds fault with a value that the schema alone would accept. Subject names the property. It may be nil.
	Refuse func(p *schema.Property, v *value.Value, subject func() string) (d model.Diagnostic, refused bool)
	// FillsDefaults means that an absent property takes its default, and null the default or an empty value.
	FillsDefaults bool
	// NullIsUnset means that a null field is as if it were not written, and that any other null fits every type.
	NullIsUnset bool
	// Reshape returns a value in the form that its property takes, where the language has another way to write it.
	// It may be nil.
	Reshape func(p *schema.Property, v *value.Value) *value.Value
	// Set returns the set of some items, for a property that is Unordered. It may be nil.
	Set func(items []*value.Value) *value.Value
	// KeepsFaulty means that the schema may not be the one that the engine uses. What it refuses is reported, but
	// stays in the effective value, so that an edit of it is still seen.
	KeepsFaulty bool
	// Noun and Nouns are what the language calls a property at any depth, if not "property" and "key".
	Noun, Nouns string
}
