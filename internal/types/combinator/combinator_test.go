package combinator

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"stack-lint/schema"
	"stack-lint/schema/schematest"
)

type oneFile string

func (f oneFile) Source(string) []byte { return []byte(f) }

// check reads "?" in the properties as an unknown value, and "!" as one that is present.
func check(t *testing.T, file, properties string) string {
	t.Helper()
	var data object
	if err := json.Unmarshal([]byte(properties), &data); err != nil || !json.Valid([]byte(file)) {
		t.Fatalf("bad JSON in %s or %s", file, properties)
	}
	var lines []string
	r := schematest.Resource{Schema: &schema.Type{}, Properties: asObject(withUnknowns(data))}
	for _, p := range New(oneFile(file)).Check(r) {
		lines = append(lines, strings.Join(p.Path, "/")+": "+p.Message)
	}
	return strings.Join(lines, "\n")
}

func withUnknowns(v any) any {
	for key, member := range asObject(v) {
		asObject(v)[key] = withUnknowns(member)
	}
	for i, item := range asList(v) {
		asList(v)[i] = withUnknowns(item)
	}
	if v == "?" || v == "!" {
		return schema.Unknown{Kept: v == "!"}
	}
	return v
}

func TestMessages(t *testing.T) {
	for file, cases := range map[string]map[string]string{
		`{"requiredXor": ["a", "b"]}`: {
			`{}`:                 `: the resource needs one of "a" or "b"`,
			`{"a": "?"}`:         ``,
			`{"a": 1, "b": "?"}`: ``,
			`{"a": 1, "b": "!"}`: `b: "b" cannot be used together with "a": remove one of them`,
		},
		`{"requiredOr": ["a", "b"]}`: {`{"a": 1, "b": 1}`: ``, `{"c": 1}`: `: the resource needs one of "a" or "b"`},
		`{"dependentExcluded": {"a": ["b"], "b": ["a"]}}`: {
			`{"a": 1, "b": 1}`: `b: "b" cannot be used together with "a": remove one of them`,
		},
		`{"properties": {"l": {"items": {"dependentRequired": {"a": ["b", "c"]}}, "uniqueKeys": ["k"]}}}`: {
			`{"l": [{}, {"a": 1, "c": "?"}]}`:                         `l/1/a: "a" needs "b" too`,
			`{"l": [{"k": "?"}, {"k": "?"}, {"k": 1}, {"k": 1}, {}]}`: `l/3/k: an earlier item of "l" has the same "k"`,
		},
		`{"oneOf": [{"required": ["a", "b"]}, {"required": ["c"]}]}`: {
			`{}`:                       `: the resource needs one of "a" with "b" or "c"`,
			`{"a": 1, "x": "?"}`:       `: the resource needs "b"`,
			`{"a": 1, "b": 1, "c": 1}`: `c: "c" cannot be used together with "a": remove one of them`,
			`{"c": "?"}`:               ``,
		},
		`{"properties": {"n": {"oneOf": [{"type": "integer", "minimum": 5}, {"type": "string", "enum": ["all"]}]}}}`: {
			`{"n": "7"}`: ``,
			`{"n": "3"}`: `n: "n" must be at least 5`,
			`{"n": []}`:  `n: "n" must be an integer or be a string`,
		},
		`{"if": {"properties": {"a": {"const": "x"}}, "required": ["a"]}, "then": {"required": ["b"]}, "else": {"not": {"required": ["b"]}}}`: {
			`{"a": "x"}`:         `: because of "a", the resource needs "b"`,
			`{"a": "y", "b": 1}`: `b: "b" cannot be used here`,
			`{"a": "!", "b": 1}`: ``,
		},
		`{"properties": {"l": {"prefixItems": [{"const": "HASH"}]}}}`: {
			`{"l": ["RANGE"]}`: `l/0: this item of "l" must be "HASH"`,
			`{"l": ["?", 1]}`:  ``,
		},
		`{"patternProperties": {"^(?!aws:)": {}}, "additionalProperties": false}`: {
			`{"aws:x": 1, "y": 1}`: `aws:x: the keys of the resource must match ^(?!aws:)`,
		},
		`{"definitions": {"A": {"properties": {"b": {"$ref": "#/definitions/B/items"}}}, "B": {"items": {"requiredOr": ["c"]}}}, "$ref": "#/definitions/A"}`: {
			`{"b": {"c": 1}}`: ``,
			`{"b": {}}`:       `b: "b" needs one of "c"`,
		},
		`{"anyOf": [{"$ref": "#"}, {"$ref": "#"}]}`: {`{}`: ``},
	} {
		for properties, want := range cases {
			if got := check(t, file, properties); got != want {
				t.Errorf("%s on %s:\n got %s\nwant %s", file, properties, got, want)
			}
		}
	}
}

// On known values the walk must agree with the library, and
// hiding a part of an accepted value must not make it refused.
func TestAgreesWithLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	var generate func(depth int) string
	generate = func(depth int) string {
		if depth == 0 {
			return pick(`{"required": ["a"]}`, `{"required": ["b", "c"]}`, `{"type": "object"}`, `{"type": "array"}`, `{"minimum": 2}`,
				`{"const": 1}`, `{"maxItems": 1}`, `{"dependencies": {"a": ["b"]}}`, `{"properties": {"a": {}}, "additionalProperties": false}`)
		}
		text := pick(`{"anyOf": [@, @]}`, `{"oneOf": [@, @]}`, `{"allOf": [@, @]}`, `{"not": @}`, `{"if": @, "then": @, "else": @}`,
			`{"properties": {"a": @, "b": @}}`, `{"properties": {"c": {"contains": @}}}`, `{"properties": {"c": {"items": @}}}`)
		for strings.Contains(text, "@") {
			text = strings.Replace(text, "@", generate(random.IntN(depth)), 1)
		}
		return text
	}
	for range 400 {
		file := `{"$schema": "http://json-schema.org/draft-07/schema#", "allOf": [` + generate(3) + `]}`
		oracle := jsonschema.MustCompileString("memory:schema", file)
		for range 6 {
			properties := pick(`{}`, `{"a": 1}`, `{"a": 3, "b": 1}`, `{"b": {"a": 1}, "c": [1, 3]}`, `{"a": {"b": 1, "c": 1}, "b": 3, "c": [1]}`)
			var data any
			if err := json.Unmarshal([]byte(properties), &data); err != nil {
				t.Fatal(err)
			}
			if oracle.Validate(data) != nil {
				// A oneOf passes when no key tells its matches apart.
				if check(t, file, properties) == "" && !strings.Contains(file, "oneOf") {
					t.Errorf("%s accepts %s", file, properties)
				}
				continue
			}
			for _, hidden := range []string{"1", `"?"`, `"!"`} {
				if got := check(t, file, strings.Replace(properties, "1", hidden, 1)); got != "" {
					t.Errorf("%s on %s, with %s for the first 1: %s", file, properties, hidden, got)
				}
			}
		}
	}
}
