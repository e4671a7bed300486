package project

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/jsonshape"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// ConfigSchema is the JSON Schema of the configuration file.
//
//go:embed stack-lint.schema.json
var ConfigSchema string

var parsedSchema = sync.OnceValue(func() *jsonshape.Schema { return jsonshape.MustParse(ConfigSchema) })

// validateSchema returns the first place at which a configuration departs from its schema.
func validateSchema(root *syntax.Node) *model.Diagnostic {
	var faults []model.Diagnostic
	for _, fault := range parsedSchema().Check(jsonValue(root)) {
		faults = append(faults, describeViolation(root, fault))
	}
	if len(faults) == 0 {
		return nil
	}
	// A misspelt key is also a missing one; the spelling is the fault to name. Only its fault has Names.
	first := slices.MinFunc(faults, func(a, b model.Diagnostic) int {
		return cmp.Or(cmp.Compare(len(b.Names), len(a.Names)), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return &first
}

// describeViolation puts a fault at the place in the file that it is about.
func describeViolation(root *syntax.Node, fault jsonshape.Fault) model.Diagnostic {
	n := cmp.Or(root.Lookup(fault.Path), root)
	if fault.Keyword == jsonshape.AdditionalProperties {
		keys := fault.Schema.Properties
		for _, pair := range n.Pairs {
			if keys[pair.Name] == nil {
				return unknownKey(pair.Name, pair.Key, slices.Sorted(maps.Keys(keys)))
			}
		}
	}
	message := wordViolation(fault)
	if len(fault.Path) > 0 {
		message = fmt.Sprintf("%s: %s", strings.Join(fault.Path, "."), message)
	}
	return model.Diagnostic{Span: n.Span, Message: message}
}

// unknownKey suggests the known key that is spelt most alike, or else lists them all.
func unknownKey(name string, at source.Span, known []string) model.Diagnostic {
	fault := model.Errorf("", at, "unknown key %s", model.Quote(name)).Suggest(name, slices.Values(known))
	if fault.Suggestion == "" {
		fault.Message += "; the keys are " + model.Join(known, "and")
	}
	return fault
}

// wordViolation words a fault in YAML's terms.
func wordViolation(fault jsonshape.Fault) string {
	found := jsonshape.TypeOf(fault.Value)
	switch fault.Keyword {
	case jsonshape.Type:
		inYAML := strings.NewReplacer("object", "a map", "array", "a list").Replace
		wanted := strings.Join(fault.Schema.Type, " or ")
		message := fmt.Sprintf("expected %s, but got %s", inYAML(wanted), inYAML(found))
		if wanted == "string" && (found == "boolean" || found == "number") {
			message += "; put it in quotes"
		}
		return message
	case jsonshape.Enum:
		if number, ok := fault.Schema.Enum[0].(float64); ok {
			message := fmt.Sprintf("value must be the number %v", number)
			if found == "string" {
				message += ", without quotes"
			}
			return message
		}
		// The schema allows false only because that is how YAML reads "off".
		return jsonshape.MustBeOneOf(slices.DeleteFunc(slices.Clone(fault.Schema.Enum), func(v any) bool { return v == false }))
	case jsonshape.Required:
		return "it lacks " + fault.Keys()
	case jsonshape.MinLength:
		return "it is empty"
	}
	return fault.Message()
}

// jsonValue converts a node to the Go values that the validator takes.
func jsonValue(n *syntax.Node) any {
	switch n.Kind {
	case syntax.Bool:
		return n.Bool
	case syntax.Int:
		return n.Int
	case syntax.Float:
		// No key takes a particular fraction, and JSON has no NaN or infinity.
		return 0.5
	case syntax.String:
		return n.Text
	case syntax.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = jsonValue(item)
		}
		return items
	case syntax.Map:
		entries := map[string]any{}
		for _, pair := range n.Pairs {
			entries[pair.Name] = jsonValue(pair.Value)
		}
		return entries
	}
	return nil
}
