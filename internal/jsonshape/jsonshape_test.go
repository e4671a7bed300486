package jsonshape

import (
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// On generated values, the project's schemas must draw the same faults from this package as from a general library.
func TestAgreesWithLibrary(t *testing.T) {
	for _, file := range []string{"../types/schemafile/meta.json", "../workspace/project/stack-lint.schema.json"} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		ours := MustParse(string(text))
		compiler := jsonschema.NewCompiler()
		compiler.Draft = jsonschema.Draft7
		if err := compiler.AddResource("memory:schema", strings.NewReader(string(text))); err != nil {
			t.Fatal(err)
		}
		library := compiler.MustCompile("memory:schema")
		random := rand.New(rand.NewPCG(1, 2))
		keys := append(keysIn(ours), "other")
		for range 5000 {
			value := generate(random, keys, 4)
			var got, want []string
			for _, fault := range ours.Check(value) {
				got = append(got, describe(strings.Join(fault.Path, "/"), fault.Message()))
			}
			if failure, ok := errors.AsType[*jsonschema.ValidationError](library.Validate(value)); ok {
				want = leaves(failure)
			}
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Fatalf("%s on %v:\n got %q\nwant %q", file, value, got, want)
			}
		}
	}
}

func TestUnknownKeywordIsRefused(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a keyword that would not be applied was accepted")
		}
	}()
	MustParse(`{"items": {"pattern": "a"}}`)
}

// keysIn lists the names of the properties that a schema has at any depth.
func keysIn(s *Schema) []string {
	if s == nil {
		return nil
	}
	keys := append(slices.Collect(maps.Keys(s.Properties)), keysIn(s.Items)...)
	for _, schemas := range []map[string]*Schema{s.Properties, s.Definitions} {
		for _, inner := range schemas {
			keys = append(keys, keysIn(inner)...)
		}
	}
	slices.Sort(keys)
	return keys
}

func generate(random *rand.Rand, keys []string, depth int) any {
	scalars := []any{nil, true, false, int64(1), int64(-1), 1.0, 0.5, json.Number("-2.0"), "", "aws", "off", "string"}
	switch kind := random.IntN(4); {
	case depth == 0 || kind == 0:
		return scalars[random.IntN(len(scalars))]
	case kind == 1:
		list := make([]any, random.IntN(3))
		for i := range list {
			list[i] = generate(random, keys, depth-1)
		}
		return list
	}
	object := map[string]any{}
	for range random.IntN(4) {
		object[keys[random.IntN(len(keys))]] = generate(random, keys, depth-1)
	}
	return object
}

func leaves(failure *jsonschema.ValidationError) (faults []string) {
	if len(failure.Causes) == 0 {
		return []string{describe(strings.TrimPrefix(failure.InstanceLocation, "/"), failure.Message)}
	}
	for _, cause := range failure.Causes {
		faults = append(faults, leaves(cause)...)
	}
	return faults
}

// describe leaves out what is chance in the library's messages: the order of keys, and quotes around a number.
func describe(path, message string) string {
	words := strings.Fields(strings.NewReplacer(",", "", `"1"`, "1").Replace(message))
	slices.Sort(words)
	return path + ": " + strings.Join(words, " ")
}
