// Package jsonshape checks a value against one of the JSON Schemas that this project writes: that of the
// configuration file, and that of schema files.
//
//	faults := jsonshape.MustParse(`{"items": {"type": "string"}}`).Check([]any{"a", true})
//	// faults[0].Path is ["1"], and its Message is "expected string, but got boolean".
//
// It knows only the keywords of draft 7 that those schemas use, and MustParse refuses any other. The general libraries
// compile every draft's own schema when a program starts, which takes as long as the check of a template.
// A test compares this package with one of them.
package jsonshape

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Schema is a JSON Schema, or one of the schemas inside it.
type Schema struct {
	Draft       string `json:"$schema"`
	Title       string
	Description string
	// Ref is "#/definitions/" and a name. As draft 7 has it, the keywords beside it count for nothing.
	Ref         string `json:"$ref"`
	Definitions map[string]*Schema

	Type                 Types
	Enum                 []any
	Minimum              *float64
	MinLength            int
	MinItems             int
	Items                *Schema
	Required             []string
	Properties           map[string]*Schema
	AdditionalProperties *Schema
	AllOf                []*Schema
	If, Then, Else       *Schema

	// refusesAll is set for the schema false.
	refusesAll bool
}

// Types lists the names of the JSON types that a schema allows. It allows all if there are none.
type Types []string

// MustParse reads a schema, and panics if it is not valid or has a keyword that this package lacks.
func MustParse(text string) *Schema {
	var s Schema
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		panic(err)
	}
	return &s
}

// UnmarshalJSON reads an object of known keywords, or false.
func (s *Schema) UnmarshalJSON(text []byte) error {
	if string(text) == "false" {
		s.refusesAll = true
		return nil
	}
	type keywords Schema // the same fields, without this method
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*keywords)(s))
}

// UnmarshalJSON reads a name, or a list of names.
func (t *Types) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, (*[]string)(t))
	}
	*t = make(Types, 1)
	return json.Unmarshal(text, &(*t)[0])
}

// Check returns the faults of a value that is made of nil, bool, int64, float64, json.Number, string, []any and
// map[string]any. Their order is always the same.
func (s *Schema) Check(value any) []Fault {
	return s.check(s, value, nil)
}

// check applies s, whose references lead into root, to the value at a path.
func (s *Schema) check(root *Schema, value any, path []string) (faults []Fault) {
	if s == nil {
		return nil
	}
	if s.Ref != "" {
		target := root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
		if target == nil {
			panic("the schema lacks " + s.Ref)
		}
		return target.check(root, value, path)
	}
	for _, keyword := range s.broken(value) {
		faults = append(faults, Fault{Path: path, Value: value, Schema: s, Keyword: keyword})
	}
	if !s.Type.allow(value) {
		return faults
	}
	path = slices.Clip(path)
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			faults = append(faults, s.Items.check(root, item, append(path, strconv.Itoa(i)))...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			field := s.Properties[name]
			if field == nil && !s.closed() {
				field = s.AdditionalProperties
			}
			faults = append(faults, field.check(root, value[name], append(path, name))...)
		}
	}
	for _, part := range s.AllOf {
		faults = append(faults, part.check(root, value, path)...)
	}
	if s.If != nil {
		branch := s.Then
		if len(s.If.check(root, value, path)) > 0 {
			branch = s.Else
		}
		faults = append(faults, branch.check(root, value, path)...)
	}
	return faults
}

// broken lists the keywords that a value breaks, among those that do not lead to other schemas.
func (s *Schema) broken(value any) (keywords []Keyword) {
	if !s.Type.allow(value) {
		return []Keyword{Type}
	}
	if n, ok := asNumber(value); ok {
		value = n
	}
	// An enum holds only scalars, so the comparison cannot panic.
	if s.Enum != nil && !slices.Contains(s.Enum, value) {
		keywords = append(keywords, Enum)
	}
	switch value := value.(type) {
	case float64:
		if s.Minimum != nil && value < *s.Minimum {
			keywords = append(keywords, Minimum)
		}
	case string:
		if utf8.RuneCountInString(value) < s.MinLength {
			keywords = append(keywords, MinLength)
		}
	case []any:
		if len(value) < s.MinItems {
			keywords = append(keywords, MinItems)
		}
	case map[string]any:
		if len(s.missing(value)) > 0 {
			keywords = append(keywords, Required)
		}
		if s.closed() && len(s.undeclared(value)) > 0 {
			keywords = append(keywords, AdditionalProperties)
		}
	}
	return keywords
}

// closed reports whether an object may have only the keys in Properties.
func (s *Schema) closed() bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.refusesAll
}

// missing lists the required keys that an object lacks.
func (s *Schema) missing(object map[string]any) []string {
	return slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool {
		_, present := object[name]
		return present
	})
}

// undeclared lists the keys of an object that are not in Properties.
func (s *Schema) undeclared(object map[string]any) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(object)), func(name string) bool { return s.Properties[name] != nil })
}

func (t Types) allow(value any) bool {
	if len(t) == 0 || slices.Contains(t, TypeOf(value)) {
		return true
	}
	n, isNumber := asNumber(value)
	return isNumber && n == math.Trunc(n) && slices.Contains(t, "integer")
}

func asNumber(value any) (float64, bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	case json.Number:
		n, err := value.Float64()
		return n, err == nil
	}
	return 0, false
}

// TypeOf returns the name of a value's JSON type.
func TypeOf(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int64, float64, json.Number:
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	panic(fmt.Sprintf("%T is not a type of JSON", value))
}
