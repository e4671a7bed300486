package provider

import (
	"strings"

	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// policyIsOn holds if a switch in the new version's UpdatePolicy is true.
func policyIsOn(path ...string) edit.Question {
	return func(e edit.Edit) rule.Tally {
		v := e.Change.New.Key("update_policy")
		for _, name := range path {
			if !edit.IsUnknown(v) {
				fields, _ := v.(map[string]any)
				v = fields[name]
			}
		}
		if edit.IsUnknown(v) {
			return rule.Maybe
		}
		return rule.FromBool(strings.EqualFold(edit.Text(v), "true"))
	}
}

// IsMajorUpgrade is for the version of a database of RDS, whose engine is in the named property. Some engines count the
// second number as a part of the major version.
func IsMajorUpgrade(engine string) edit.Question {
	return edit.AnyOf(
		edit.RaisesFirst(1),
		edit.AllOf(edit.RaisesFirst(2), edit.AnyOf(
			edit.Now(edit.OneOf(engine, "mysql", "mariadb")),
			edit.Was(rule.Satisfies("", func(version string) bool { return strings.HasPrefix(version, "9.") })),
		)),
	)
}
