package functions

import (
	"slices"
	"strings"

	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func secrecyFunctions() []definition {
	const asItIs = structural | keepsChoices
	return []definition{
		{
			"ephemeralasnull(value any?) any",
			"A value with null for each of its ephemeral parts.", asItIs, ephemeralAsNull,
		},
		{"issensitive(value any?) bool", "Whether a value is marked as sensitive.", asItIs, isSensitive},
		{"nonsensitive(value any?) any", "A value without its mark as sensitive.", asItIs, nonSensitive},
		{
			"sensitive(value any?) any",
			"A value that is marked as sensitive, so that plans do not show it.", asItIs, sensitive,
		},
	}
}

func sensitive(c *call) *value.Value { return c.passed(c.args[0], nil).Hidden() }

func nonSensitive(c *call) *value.Value { return c.passed(revealed(c.args[0]), nil) }

// revealed takes the mark off a value and off its parts, which have it from the whole. What was read by a name such as
// "password" keeps it: we hide that whether or not Terraform does.
func revealed(v *value.Value) *value.Value {
	if !v.Secret || comesFromSecretName(v) {
		return v
	}
	return unmarked(v)
}

func unmarked(v *value.Value) *value.Value {
	if !v.HoldsSecret() {
		return v
	}
	plain := v.Copy()
	switch v.Kind {
	case value.List:
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = unmarked(item)
		}
		plain = value.NewList(items...).From(v)
		plain.Unordered = v.Unordered
	case value.Map:
		fields := slices.Clone(v.Fields)
		for i, field := range fields {
			fields[i].Secret = false
			fields[i].Value = unmarked(field.Value)
			if value.Sensitive(field.Name) {
				fields[i].Value = field.Value.Hidden()
			}
		}
		plain = value.NewMap(fields...).From(v)
	}
	plain.Secret = false
	return plain
}

// anySource reports whether a test holds for a value, or for any that it holds or was computed from.
func anySource(v *value.Value, test func(*value.Value) bool) bool {
	found := false
	v.Sources(func(source *value.Value) bool {
		found = test(source)
		return !found
	})
	return found
}

func comesFromSecretName(v *value.Value) bool {
	return anySource(v, func(source *value.Value) bool {
		return source.IsTerm(value.Parameter) && value.Sensitive(source.Term.Name) ||
			slices.ContainsFunc(source.Hops(), func(hop value.Hop) bool {
				return value.Sensitive(hop.Name) || hop.Because.Is(value.String) && value.Sensitive(hop.Because.Str)
			})
	})
}

// isSensitive cannot tell for an unknown, which a provider or a caller may mark, nor for what we hide by its name.
func isSensitive(c *call) *value.Value {
	v := c.args[0]
	result := value.NewBool(v.Secret)
	if v.Opaque() && !v.Secret || v.Secret && comesFromSecretName(v) {
		result = value.NewCall(schema.Boolean, c.name, v)
	}
	result = c.made(result)
	result.Secret = false
	return result
}

func ephemeralAsNull(c *call) *value.Value { return c.passed(c.withoutEphemeral(c.args[0]), nil) }

func (c *call) withoutEphemeral(v *value.Value) *value.Value {
	switch {
	case c.isEphemeral(v), v.Kind != value.List && v.Kind != value.Map && anySource(v, c.isEphemeral):
		return value.Of(value.Null).At(c.Span())
	case v.Kind == value.List:
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = c.withoutEphemeral(item)
		}
		list := value.NewList(items...).From(v)
		list.Unordered = v.Unordered
		return list
	case v.Kind == value.Map:
		fields := slices.Clone(v.Fields)
		for i, field := range fields {
			fields[i].Value = c.withoutEphemeral(field.Value)
		}
		return value.NewMap(fields...).From(v)
	}
	return v
}

// isEphemeral reports whether a value was read from an ephemeral resource, or from such a variable of this module.
func (c *call) isEphemeral(v *value.Value) bool {
	if (v.IsTerm(value.Attribute) || v.IsTerm(value.ID)) && strings.HasPrefix(v.Term.Name, "ephemeral.") {
		return true
	}
	for _, hop := range v.Hops() {
		if hop.Kind == value.ReadParameter {
			declared := c.Template().Parameters.Get(hop.Name)
			return declared != nil && config.VariableOf(declared).Ephemeral
		}
	}
	return false
}
