package provider

import (
	"slices"

	"stack-lint/schema"
)

// RulesAt lists what the rules that depend on values may say of a change of one argument, for an editor to show.
// In the path, "*" stands for an item.
func RulesAt(t *schema.Type, path []string) (impacts []schema.Impact) {
	sameStep := func(a, b string) bool { return a == b || isIndex(a) && isIndex(b) }
	for _, r := range updateRules()[unversioned(t.Name)] {
		if slices.ContainsFunc(r.Paths, func(steps schema.Path) bool { return slices.EqualFunc(steps, path, sameStep) }) {
			impacts = append(impacts, r.Conditional()...)
		}
	}
	return impacts
}
