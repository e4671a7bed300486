package schema_test

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"stack-lint/schema"
)

const registrySchema = `{
  "typeName": "Acme::Store::Bucket",
  "description": "A bucket.",
  "definitions": {
    "Name": {"type": "string", "description": "Any name.", "minLength": 3},
    "Rule": {"type": "object", "additionalProperties": false, "required": ["Id", "Id"], "properties": {
      "Id": {"$ref": "#/definitions/Name"},
      "And": {"type": "array", "items": {"$ref": "#/definitions/Rule"}},
      "Not": {"$ref": "#/definitions/Rule", "description": "Negated."}}}
  },
  "properties": {
    "Name": {"$ref": "#/definitions/Name", "description": "Its name."},
    "Rules": {"type": "array", "items": {"$ref": "#/definitions/Rule"}},
    "Weight": {"type": "number", "default": 2.0},
    "Endpoint": {"type": "object", "properties": {"Port": {"type": "integer"}}}
  },
  "additionalProperties": false,
  "createOnlyProperties": ["/properties/Name", "/properties/Rules/Id"],
  "conditionalCreateOnlyProperties": ["/properties/Rules/*/And"],
  "readOnlyProperties": ["/properties/Endpoint/Port", "/properties/Rules/*/Id"],
  "handlers": {"create": {}}
}`

func decode(t *testing.T, text string) *schema.Type {
	t.Helper()
	typ, err := schema.Decode([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func roundTrip(t *testing.T, typ *schema.Type) {
	t.Helper()
	text := schema.Encode(typ)
	again := decode(t, string(text))
	if !reflect.DeepEqual(typ, again) || !bytes.Equal(text, schema.Encode(again)) {
		t.Errorf("%s changes when it is written and read:\n%s", typ.Name, text)
	}
}

func TestRegistrySchema(t *testing.T) {
	typ := decode(t, "\ufeff"+registrySchema)
	fields := typ.Properties.Fields
	rule := fields["Rules"].Element
	if rule.Fields["And"].Element != rule || rule.Fields["Not"].Fields["Not"] != rule.Fields["Not"] {
		t.Error("a recursive definition does not lead back to itself")
	}
	equal(t, "required", rule.Required, []string{"Id"})
	equal(t, "description beside $ref", fields["Name"].Description, "Its name.")
	equal(t, "description of the definition", rule.Fields["Id"].Description, "Any name.")
	equal(t, "constraints through $ref", *fields["Name"].Constraints[0].Length.Min, 3.0)
	equal(t, "default", fields["Weight"].Default, 2.0)
	equal(t, "attributes", typ.Attributes, map[string]*schema.Attribute{"Endpoint.Port": {Kind: schema.Integer}})
	equal(t, "updates", typ.Updates, []schema.UpdateRule{
		{Path: []string{"Rules", "*", "And"}, Effect: schema.MayReplace},
		{Path: []string{"Name"}, Effect: schema.Replace},
		{Path: []string{"Rules", "*", "Id"}, Effect: schema.Replace},
	})
	roundTrip(t, typ)
}

func TestProperty(t *testing.T) {
	type P = schema.Property
	type C = schema.Constraint
	text := &P{Kind: schema.String}
	limited := func(kind schema.Kind, c ...C) P { return P{Kind: kind, Constraints: c} }
	for source, want := range map[string]P{
		`true`:                                   {},
		`{"type": ["object", "null", "string"]}`: {Kind: schema.Map, Also: []schema.Kind{schema.String}},

		`{"oneOf": [{"type": "string", "enum": ["a"]}, {"items": {"type": "string"}}]}`: {Kind: schema.String, Also: []schema.Kind{schema.List}},
		`{"anyOf": [{"type": "string"}, {"minimum": 1}]}`:                               {},
		`{"allOf": [{"$ref": "#/properties/p"}]}`:                                       {},
		`{"oneOf": [{"properties": {"a": {}}, "required": ["a"]}, {"type": "object"}]}`: {Kind: schema.Map},
		`{"type": "object", "additionalProperties": false, "oneOf": [{"properties": {"a": {"type": "string"}}}]}`: {
			Kind: schema.Map, Fields: map[string]*P{"a": {}},
		},

		`{"properties": {"a": {"type": "string"}}}`:                                        {Kind: schema.Map, Fields: map[string]*P{"a": text}, Open: true},
		`{"type": "object", "additionalProperties": {"type": "string"}}`:                   {Kind: schema.Map, Element: text},
		`{"patternProperties": {"^a": {"type": "string"}}, "additionalProperties": false}`: {Kind: schema.Map, Element: text},
		`{"patternProperties": {"^a": {"type": "string"}}}`:                                {Kind: schema.Map},
		`{"type": "array", "items": [{"type": "string"}], "enum": [["a"]]}`:                {Kind: schema.List},

		`{"const": 1}`: limited(schema.Any, C{Allowed: []any{int64(1)}}),
		`{"type": "string", "enumCaseInsensitive": ["a"], "minimum": 1, "minItems": 1}`: limited(schema.String, C{Allowed: []any{"a"}, IgnoreCase: true}),
		`{"type": "string", "pattern": "a", "x-whole-pattern": true, "format": "date"}`: limited(schema.String, C{Pattern: "a", Whole: true, Format: "date"}),
		`{"type": "number", "exclusiveMinimum": 0, "maximum": 1, "exclusiveMaximum": true}`: limited(schema.Number,
			C{Range: &schema.Bounds{Min: new(0.0), Max: new(1.0), ExclusiveMin: true, ExclusiveMax: true}}),
		`{"type": "integer", "multipleOf": 2, "x-offset": 1}`:                        limited(schema.Integer, C{Modulo: &schema.Modulo{Step: 2, Offset: 1}}),
		`{"type": "object", "maxProperties": 2}`:                                     limited(schema.Map, C{Length: &schema.Bounds{Max: new(2.0)}}),
		`{"type": "array", "uniqueItems": true, "x-constraints": [{"enum": ["a"]}]}`: limited(schema.List, C{Unique: true}, C{Allowed: []any{"a"}}),

		`{"default": false, "x-support": {"status": "hidden", "successor": "q", "since": 5}}`: {
			Default: false, Support: schema.Support{Status: schema.Hidden, Successor: "q", Since: 5},
		},
	} {
		typ := decode(t, `{"typeName": "T", "properties": {"p": `+source+`}}`)
		equal(t, source, *typ.Properties.Fields["p"], want)
		roundTrip(t, typ)
	}
}

func TestDecodeErrors(t *testing.T) {
	property := func(source string) string { return `{"typeName": "T", "properties": {"a/b": ` + source + `}}` }
	for _, c := range []struct {
		source, want string
		offset       int
	}{
		{`{"typeName": T}`, "invalid character", 14},
		{`{"typeName"`, "ends too soon", 11},
		{`{"typeName": "T"} {`, "more text follows", 19},
		{`[]`, "expected an object", 0},
		{`null`, `"typeName" is missing`, 0},
		{`{"typeName": "T", "x-format-version": 2}`, "/x-format-version: this file needs a newer", 0},
		{`{"typeName": "T", "createOnlyProperties": ["a"]}`, "/createOnlyProperties/0: expected a pointer", 0},
		{`{"typeName": "T", "x-renames": [{}]}`, `/x-renames/0: "from" is missing`, 0},
		{`{"typeName": "T", "x-stake": {"weight": "heavy"}}`, "/x-stake/weight: expected one of stateless", 0},
		{property(`{"type": "list"}`), "/properties/a~1b/type: expected one of", 0},
		{property(`{"minLength": "1"}`), "/properties/a~1b/minLength: expected a number", 0},
		{property(`{"multipleOf": 0}`), "other than zero", 0},
		{property(`{"$ref": "other.json#/a"}`), "/$ref: a reference must stay in this file", 0},
		{property(`{"$ref": "#/definitions/Gone"}`), "is not in this file", 0},
		{property(`{"$ref": "#/properties/a~1b"}`), "circle", 0},
	} {
		_, err := schema.Decode([]byte(c.source))
		fault, ok := errors.AsType[*schema.DecodeError](err)
		if !ok || !strings.Contains(fault.Error(), c.want) || fault.Offset != c.offset {
			t.Errorf("%s: got %#v, want %q at offset %d", c.source, err, c.want, c.offset)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(registrySchema))
	f.Add(schema.Heat().Source("OS::Neutron::Router"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if typ, err := schema.Decode(data); err == nil {
			decode(t, string(schema.Encode(typ)))
		}
	})
}
