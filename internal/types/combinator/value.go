package combinator

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/types/constraint"
	"stack-lint/schema"
)

var kindNames = map[string]string{
	"string": "a string", "integer": "an integer", "number": "a number", "boolean": "true or false",
	"array": "a list", "object": "a map", "null": "null",
}

// value applies the keywords that do not lead to other schemas.
func (w *walk) value(keywords object, p place) (result verdict) {
	kinds := asNames(keywords["type"])
	if kind, ok := keywords["type"].(string); ok {
		kinds = []string{kind}
	}
	value, fits := convert(p.value, kinds)
	if !fits {
		for i, kind := range kinds {
			kinds[i] = kindNames[kind]
		}
		result.demand(p, wrongKind, p.subject(), "be "+series(kinds, "or"))
		return result
	}

	allowed := schema.Constraint{Allowed: asList(keywords["enum"])}
	if only, ok := keywords["const"]; ok {
		allowed.Allowed = []any{only}
	} else if anyCase := asList(keywords["enumCaseInsensitive"]); anyCase != nil {
		allowed = schema.Constraint{Allowed: anyCase, IgnoreCase: true}
	}
	if keywords["format"] == constraint.Growing {
		allowed.Allowed = nil
	}
	if allowed.Allowed != nil && !constraint.Known(value) {
		result.unsure = true
	} else if violation := checkAllowed(&allowed, value); violation != nil {
		result.demand(p, wrongConstant, p.subject(), violation.Expected)
	}

	var text schema.Constraint
	text.Pattern, _ = keywords["pattern"].(string)
	text.Format, _ = keywords["format"].(string)
	if _, isText := value.(string); isText {
		if violation := constraint.Check(&text, value); violation != nil && violation.Undecided {
			result.unsure = true
		} else if violation != nil {
			result.demand(p, detail, p.subject(), violation.Expected)
		}
	}
	p.value = value
	result.and(limits(keywords, p))
	return result
}

// checkAllowed compares a list as a whole, as JSON Schema does, and not item by item.
func checkAllowed(c *schema.Constraint, value any) *constraint.Violation {
	if _, isList := value.([]any); isList {
		value = []any{value}
	}
	return constraint.Check(c, value)
}

// convert returns a value as one of the kinds, if it can be read so. The
// engine has not converted what only an alternative gives a kind to.
func convert(value any, kinds []string) (any, bool) {
	accepts := func(kind string) bool { return len(kinds) == 0 || slices.Contains(kinds, kind) }
	switch v := value.(type) {
	case nil:
		return v, true
	case object:
		return v, accepts("object")
	case []any:
		return v, accepts("array")
	case string:
		if accepts("string") {
			return v, true
		}
		if n, err := strconv.ParseFloat(v, 64); err == nil {
			return convert(n, kinds)
		}
		isTrue := strings.EqualFold(v, "true")
		return isTrue, accepts("boolean") && (isTrue || strings.EqualFold(v, "false"))
	case bool:
		if accepts("boolean") {
			return v, true
		}
	case int64:
		if accepts("integer") || accepts("number") {
			return v, true
		}
	case float64:
		if accepts("number") || accepts("integer") && v == math.Trunc(v) {
			return v, true
		}
	}
	return fmt.Sprint(value), accepts("string")
}
