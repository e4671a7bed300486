package terraform

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/update"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// semantics implements eval.Semantics, and its optional parts.
type semantics struct {
	eval.Defaults
	update.Semantics
}

// Bind implements eval.Binder.
func (semantics) Bind(s *eval.Stack, p *model.Parameter, given *value.Value) *value.Value {
	return evaluate.Variable(s, p, given)
}

// Composite is nil for all types: only a module call holds other resources.
func (semantics) Composite(string) *model.Composite { return nil }

// Nesting gives a module no attributes but its outputs.
func (semantics) Nesting() model.Nesting { return model.Nesting{} }

// MissingType is not asked, since Resolve reports unknown types itself.
func (semantics) MissingType(string) eval.MissingType { return eval.MayBeNewer }

// Limits are none.
func (semantics) Limits() model.Limits { return model.Limits{} }

// Spell writes an address as Terraform does: module.db[0].aws_db_instance.this["a"].
func (semantics) Spell(address model.Address) string {
	if len(address) == 1 && address[0].Key == "" {
		return address[0].Name
	}
	var text strings.Builder
	for i, step := range address {
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(step.Name)
		if step.Key == "*" {
			step.Key = "[*]"
		}
		text.WriteString(step.Key)
	}
	return text.String()
}
