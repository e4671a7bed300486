package provider

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/schema"
	"stack-lint/schema/schematest"
)

// TestVerdicts holds the rules to what real providers answered. testdata/verdicts.txt describes the format.
func TestVerdicts(t *testing.T) { checkLines(t, "testdata/verdicts.txt") }

// TestUnconfirmedRules has the rules that no provider can be asked about without a cloud, and unknown values.
func TestUnconfirmedRules(t *testing.T) { checkLines(t, "testdata/unconfirmed.txt") }

func checkLines(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var typ *schema.Type
	var shared string
	for number, line := range strings.Split(string(text), "\n") {
		want, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch want {
		case "", "#":
		case "=":
			name, arguments, _ := strings.Cut(rest, " ")
			typ = Catalog().Schema(name)
			shared = arguments
		case "+":
			shared += "; " + rest
		default:
			before, after := parseVersions(typ, shared+"; "+rest)
			got := validityOf(after)
			if strings.Contains(rest, " -> ") {
				got = verdictOf(before, after)
			}
			// A provider's plan does not show what goes wrong, or is lost, when an update is applied.
			if want == "update" && strings.HasSuffix(path, "verdicts.txt") && (got == "caution" || got == "loses") {
				got = want
			}
			if got != want {
				t.Errorf("%s:%d: %s: got %s for: %s", path, number+1, typ.Name, got, line)
			}
		}
	}
}

func validityOf(resource schema.Resource) string {
	if len(New(Catalog()).ValidateResource(resource)) > 0 {
		return "invalid"
	}
	return "valid"
}

func verdictOf(before, after schema.Resource) string {
	change := schematest.Compare(before, after)
	if !slices.ContainsFunc(change.Differences, func(d schema.Difference) bool { return !Suppressed(change, d.Path) }) {
		return "none"
	}
	words := moreslices.Map(New(Catalog()).PlanChange(change), func(impact schema.Impact) string {
		switch {
		case impact.Effect == schema.Replace && !impact.Uncertain:
			return "replace"
		case edit.Replaces(impact):
			return "may-replace"
		case edit.IsCaution(impact):
			return "caution"
		}
		return "loses"
	})
	for _, word := range []string{"replace", "may-replace", "loses", "caution"} {
		if slices.Contains(words, word) {
			return word
		}
	}
	return "update"
}

func parseVersions(typ *schema.Type, text string) (before, after schema.Resource) {
	var versions [2]any
	for setting := range strings.SplitSeq(text, "; ") {
		path, values, _ := strings.Cut(strings.TrimSpace(setting), ": ")
		both := strings.Split(values, " -> ")
		for i, value := range []string{both[0], both[len(both)-1]} {
			if path != "" && value != "-" {
				versions[i] = withValue(versions[i], strings.Split(path, "/"), parseValue(value))
			}
		}
	}
	resource := func(v any) schema.Resource {
		properties, _ := v.(map[string]any)
		return schematest.Resource{Schema: typ, Properties: properties}
	}
	return resource(versions[0]), resource(versions[1])
}

func parseValue(text string) any {
	var v any
	if text == "?" {
		return schema.Unknown{}
	}
	if json.Unmarshal([]byte(text), &v) != nil {
		return text
	}
	return withIntegers(v)
}

func withIntegers(v any) any {
	switch v := v.(type) {
	case float64:
		return int64(v)
	case []any:
		return append([]any{}, moreslices.Map(v, withIntegers)...)
	case map[string]any:
		for name, member := range v {
			v[name] = withIntegers(member)
		}
	}
	return v
}

func withValue(parent any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	if i, err := strconv.Atoi(path[0]); err == nil {
		items, _ := parent.([]any)
		if i == len(items) {
			items = append(items, nil)
		}
		items[i] = withValue(items[i], path[1:], value)
		return items
	}
	members, ok := parent.(map[string]any)
	if !ok {
		members = map[string]any{}
	}
	members[path[0]] = withValue(members[path[0]], path[1:], value)
	return members
}
