package evaluate

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// SensitiveVariable returns the name of a variable that a module declares as sensitive, and that makes a value secret.
// A value is also kept secret for its name alone, but Terraform does not refuse anything for that.
func SensitiveVariable(m *model.Module, v *value.Value) (name string) {
	if !v.HoldsSecret() || UsesNonsensitive(m) {
		return ""
	}
	v.Sources(func(part *value.Value) bool {
		for _, hop := range part.Hops() {
			// What lies behind an attribute or a call is of another module, or is the provider's to mark.
			if hop.Kind == value.ReadAttribute || hop.Kind == value.Pass {
				break
			}
			p := m.Parameters.Get(hop.Name)
			if hop.Kind == value.ReadParameter && p != nil && part.Secret && config.VariableOf(p).Sensitive {
				name = hop.Name
			}
		}
		return name == ""
	})
	return name
}

// UsesNonsensitive reports whether a module may take the mark off a value, which then stays secret here.
func UsesNonsensitive(m *model.Module) bool {
	return slices.ContainsFunc(m.Docs, func(doc *syntax.Document) bool {
		return strings.Contains(doc.File.Text, "nonsensitive")
	})
}
