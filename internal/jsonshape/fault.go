package jsonshape

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Keyword is a keyword of JSON Schema that a value can break.
type Keyword int

// The keywords, each named after its field of Schema.
const (
	Type Keyword = iota
	Enum
	Minimum
	MinLength
	MinItems
	Required
	AdditionalProperties
)

// A Fault says that the Value at a Path of keys and indexes breaks a Keyword of a Schema.
type Fault struct {
	Path    []string
	Value   any
	Schema  *Schema
	Keyword Keyword
}

// Message words the fault in the terms of JSON.
func (f Fault) Message() string {
	switch s := f.Schema; f.Keyword {
	case Type:
		return fmt.Sprintf("expected %s, but got %s", strings.Join(s.Type, " or "), TypeOf(f.Value))
	case Enum:
		return MustBeOneOf(s.Enum)
	case Minimum:
		return fmt.Sprintf("must be >= %v but found %v", *s.Minimum, f.Value)
	case MinLength:
		return fmt.Sprintf("length must be >= %d, but got %d", s.MinLength, utf8.RuneCountInString(f.Value.(string)))
	case MinItems:
		return fmt.Sprintf("minimum %d items required, but found %d items", s.MinItems, len(f.Value.([]any)))
	case Required:
		return "missing properties: " + f.Keys()
	}
	return "additionalProperties " + f.Keys() + " not allowed"
}

// Keys lists, in quotes, the keys that break Required or AdditionalProperties.
func (f Fault) Keys() string {
	object := f.Value.(map[string]any)
	names := f.Schema.missing(object)
	if f.Keyword == AdditionalProperties {
		names = f.Schema.undeclared(object)
	}
	return "'" + strings.Join(names, "', '") + "'"
}

// MustBeOneOf words the demand for one of some scalars.
func MustBeOneOf(allowed []any) string {
	words := make([]string, len(allowed))
	for i, value := range allowed {
		words[i] = fmt.Sprintf("%#v", value)
	}
	if len(words) == 1 {
		return "value must be " + words[0]
	}
	return "value must be one of " + strings.Join(words, ", ")
}
