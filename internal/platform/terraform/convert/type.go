// Package convert holds Terraform's type constraints, and converts values to them.
//
// A value need not be known to be converted: an Unknown keeps its identity, and a list or map keeps its unknown parts.
// What is converted keeps its origins and its secrecy.
package convert

import (
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A Type is a type constraint, such as list(object({ name = optional(string, "a") })).
type Type struct {
	// Kind is Any, String, Number, Boolean, List (for a set or a tuple too) or Map (for an object too).
	Kind schema.Kind
	Set  bool
	// Element is set for a list, a set or a map. Items are a tuple's, and Fields an object's; neither is then nil.
	Element *Type
	Items   []*Type
	Fields  map[string]*Type
	// Optional marks a field of an object that may be left out. Default takes its place then, and may be nil.
	Optional bool
	Default  *value.Value
}
