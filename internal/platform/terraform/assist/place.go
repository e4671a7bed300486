package assist

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A place is a value that a schema or a variable's type describes. The zero value is one of which nothing is known.
type place struct {
	property *schema.Property
	// block is set in a provider's schema. The path leads from there, with "*" for an item.
	block *typedBlock
	path  []string
}

// A lazyPlace spares a walk the schemas of the blocks that it only passes through.
type lazyPlace func() place

func nowhere() place { return place{} }

func (b *typedBlock) place() place {
	if t := b.found().Type; t != nil {
		return place{property: t.Properties, block: b}
	}
	return place{}
}

func (p place) field(name string) place {
	if p.property == nil || p.property.Fields[name] == nil {
		return p.element()
	}
	return place{p.property.Fields[name], p.block, append(slices.Clip(p.path), name)}
}

func (p place) element() place {
	if p.property == nil || p.property.Element == nil {
		return place{}
	}
	return place{p.property.Element, p.block, append(slices.Clip(p.path), "*")}
}

// body is the place of the arguments of one nested block.
func (p place) body() place {
	if p.property != nil && p.property.Fields == nil {
		return p.element()
	}
	return p
}

// meaningOf describes a field, for reading or for writing.
func (p place) meaningOf(name, noun string) *meaning {
	if p.property == nil || p.property.Fields[name] == nil {
		return nil
	}
	field := p.field(name)
	required := slices.Contains(p.property.Required, name)
	found := &meaning{name: name, kind: answer.Attribute, detail: propertyText(field.property), object: field.object}
	found.deprecated, _ = authoring.StatusOf(field.property.Support)
	found.doc = func() string { return field.describe(noun, required) }
	return found
}

// object returns what may be read of the value.
func (p place) object() object {
	if p.property == nil {
		return nil
	}
	list := func(string) []string {
		names := slices.Sorted(maps.Keys(p.property.Fields))
		return slices.DeleteFunc(names, func(name string) bool { return p.property.Fields[name].WriteOnly })
	}
	find := func(name string) *meaning { return p.meaningOf(name, "attribute") }
	return object{{names: nameSet{list, find}, item: func() object { return p.element().object() }}}
}

// settable lists the fields that may be given.
func settable(p *schema.Property) []authoring.Field {
	return moreslices.Filter(authoring.Fields(p), func(field authoring.Field) bool {
		// The older plug-in SDK gives every type an id that seems optional, and then refuses it.
		return !field.ReadOnly && (field.Name != "id" || !field.Computed)
	})
}

func requiredFields(p *schema.Property) []authoring.Field {
	return moreslices.Filter(settable(p), func(field authoring.Field) bool { return field.Required })
}

// keys returns the arguments and the nested blocks that may be written in the value.
func (p place) keys() nameSet {
	list := func(string) []string {
		return moreslices.Map(settable(p.property), func(field authoring.Field) string { return field.Name })
	}
	return nameSet{list, func(name string) *meaning {
		found := p.meaningOf(name, "argument")
		if found == nil {
			return nil
		}
		field := p.property.Fields[name]
		found.kind = answer.Property
		found.required = slices.Contains(p.property.Required, name)
		found.repeats = field.Block && field.Kind == schema.List && !holdsOne(field)
		found.snippet = func() string { return new(snippet).entry(name, field) }
		return found
	}}
}

// nestedBlocks returns the keys that a dynamic block may stand for.
func (p place) nestedBlocks() nameSet {
	keys := p.keys()
	list := func(string) []string {
		return moreslices.Filter(keys.all(""), func(name string) bool { return p.property.Fields[name].Block })
	}
	return nameSet{list, func(name string) *meaning {
		found := keys.get(name)
		if found != nil {
			found.snippet = says(name + "\" {\n\tfor_each = $1\n\tcontent {\n\t\t$2\n\t}\n}")
		}
		return found
	}}
}

func holdsOne(list *schema.Property) bool {
	return slices.ContainsFunc(list.Constraints, func(c schema.Constraint) bool {
		return c.Length != nil && c.Length.Max != nil && *c.Length.Max == 1
	})
}

// choices returns the values that the place allows. If they are not written between quotes, strings get their own.
func (p place) choices(inQuotes bool) nameSet {
	if p.property == nil {
		return nameSet{}
	}
	var all []meaning
	for _, plain := range authoring.AllowedValues(p.property) {
		v := authoring.FromPlain(plain)
		choice := meaning{name: v.JSONText(), kind: answer.Value}
		if v.Kind == value.String {
			choice.text = quote(v.Str)
		}
		if inQuotes {
			choice.text = strings.TrimSuffix(strings.TrimPrefix(choice.text, `"`), `"`)
		}
		if v.Scalar() && choice.name != "" && (!inQuotes || v.Kind == value.String) {
			all = append(all, choice)
		}
	}
	return setOf(all...)
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

// quote writes a string literal.
func quote(text string) string { return templateEscapes.Replace(strconv.Quote(text)) }

// keyText writes the key of an object.
func keyText(name string) string {
	if hcl.IsName(name) {
		return name
	}
	return quote(name)
}
