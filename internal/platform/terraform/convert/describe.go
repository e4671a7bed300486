package convert

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/moreslices"
	"stack-lint/schema"
)

// Property describes the type as a schema does. A tuple is a list of anything.
func (t *Type) Property() *schema.Property {
	if t == nil {
		return &schema.Property{}
	}
	p := &schema.Property{Kind: t.Kind, Unordered: t.Set}
	if t.Default != nil {
		p.Default = t.Default.Plain()
	}
	if t.Element != nil {
		p.Element = t.Element.Property()
	}
	if t.Fields != nil {
		p.Fields = make(map[string]*schema.Property, len(t.Fields))
	}
	for name, field := range t.Fields {
		p.Fields[name] = field.Property()
		if !field.Optional {
			p.Required = append(p.Required, name)
		}
	}
	slices.Sort(p.Required)
	return p
}

// String writes the type as a configuration does, but for the defaults, which may be secret.
func (t *Type) String() string {
	switch {
	case t == nil:
		return "any"
	case t.Items != nil:
		return "tuple([" + strings.Join(moreslices.Map(t.Items, (*Type).String), ", ") + "])"
	case t.Fields != nil:
		fields := moreslices.Map(slices.Sorted(maps.Keys(t.Fields)), func(name string) string {
			if t.Fields[name].Optional {
				return name + " = optional(" + t.Fields[name].String() + ")"
			}
			return name + " = " + t.Fields[name].String()
		})
		return "object({" + strings.Join(fields, ", ") + "})"
	case t.Set:
		return "set(" + t.Element.String() + ")"
	case isCollection(t.Kind):
		return t.Kind.String() + "(" + t.Element.String() + ")"
	case t.Kind == schema.Boolean:
		return "bool"
	}
	return family(t.Kind).String()
}

// noun names the type with its article.
func (t *Type) noun() string {
	switch {
	case t.Fields != nil:
		return "an object"
	case t.Set:
		return "a set"
	}
	return "a " + family(t.Kind).String()
}

// holdsAny reports whether some part of the type is left for the value to decide.
func (t *Type) holdsAny() bool {
	if t == nil {
		return false
	}
	for _, field := range t.Fields {
		if field.holdsAny() {
			return true
		}
	}
	return t.Kind == schema.Any || t.Element.holdsAny() || slices.ContainsFunc(t.Items, (*Type).holdsAny)
}
