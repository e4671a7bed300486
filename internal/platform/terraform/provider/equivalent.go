package provider

import (
	"encoding/json"
	"reflect"
	"strings"

	"stack-lint/schema"
)

// Equivalent reports whether a provider takes two different values at a path for the same.
func Equivalent(t *schema.Type, path []string, before, after any) bool {
	property := propertyAt(t, path)
	old, isText := before.(string)
	now, isStillText := after.(string)
	return property != nil && isText && isStillText && strings.HasSuffix(path[len(path)-1], "policy") && sameJSON(old, now)
}

func sameJSON(a, b string) bool {
	var first, second any
	return json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil &&
		reflect.DeepEqual(first, second)
}
