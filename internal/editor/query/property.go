package query

import (
	"maps"
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

// propertiesSlot returns the slot of a resource's properties. Its type may resolve
// differently in each stack, so the keys are those of all its targets.
func (f *file) propertiesSlot(targets func() []*target) *slot {
	keys := lazy(func() nameSet {
		return unionOf(targets(), func(t *target) nameSet { return t.propertiesSlot().keys })
	})
	return &slot{keys: keys, calls: f.language().Functions}
}

func (t *target) propertiesSlot() *slot {
	if t.schema != nil && t.schema.Properties != nil {
		return t.propertySlot(t.schema.Properties, nil)
	}
	return t.childParametersSlot()
}

// childParametersSlot returns the slot of a map that gives values to the parameters of the nested template.
func (t *target) childParametersSlot() *slot {
	s := &slot{calls: t.language().Functions}
	child := t.template()
	if child == nil {
		return s
	}
	s.keys = child.parameters().with(func(found *meaning) {
		p := child.template.Parameters.Get(found.name)
		found.kind = answer.Property
		found.required = p.Default == nil && t.env.Default(p.Name) == nil
		found.doc = func() string { return markdown.Paragraphs(describeParameter(p), "Declared in "+t.link(p.Key)+".") }
		found.hoverDoc = nil
		if p.Type != nil {
			found.valueKind = p.Type.Kind
		}
		found.valueSlot = func(*syntax.Node) *slot { return &slot{values: parameterValues(p), calls: s.calls} }
	})
	return s
}

// propertySlot describes the value at a path of a typed resource, where "*" stands for an item.
func (t *target) propertySlot(p *schema.Property, path []string) *slot {
	if s := t.compositeSlot(path); s != nil {
		return s
	}
	if p == nil {
		p = &schema.Property{}
	}
	into := func(name string) []string { return append(slices.Clip(path), name) }
	s := &slot{calls: t.language().Functions}
	if p.Kind != schema.List {
		s.values = allowedValues(p)
	}
	s.otherKey = func(written *syntax.Node) *slot {
		return t.propertySlot(t.guidedProperty(p.Element, into("*"), written), into("*"))
	}
	s.item = func(int) *slot {
		item := t.propertySlot(p.Element, into("*"))
		item.values = union(item.values, allowedValues(p))
		return item
	}
	fields := t.fields(p, path)
	s.keys = nameSet{func() []string { return slices.Sorted(maps.Keys(fields)) }, func(name string) *meaning {
		field := fields[name]
		if field == nil {
			return nil
		}
		found := &meaning{name: name, kind: answer.Property, detail: authoring.TypeName(field), valueKind: field.Kind}
		found.definedBy = t.schema.Name
		found.required = field.Default == nil && slices.Contains(p.Required, name)
		found.opensMap = field.Kind == schema.Map && field.Fields != nil
		found.deprecated, found.hidden = authoring.StatusOf(field.Support)
		found.doc = func() string { return t.describeProperty(field, into(name), found.required) }
		found.valueSlot = func(written *syntax.Node) *slot {
			return t.propertySlot(t.guidedProperty(field, into(name), written), into(name))
		}
		return found
	}}
	return s
}

// fields returns a map's fields, with those of a member's definition that the schema leaves open.
func (t *target) fields(p *schema.Property, path []string) map[string]*schema.Property {
	if t.composite == nil || p.Fields != nil {
		return p.Fields
	}
	fields := map[string]*schema.Property{}
	add := func(fieldPath []string, kind schema.Kind) {
		isChild := len(fieldPath) == len(path)+1 && slices.Equal(fieldPath[:len(path)], path)
		if isChild && fieldPath[len(path)] != "*" {
			fields[fieldPath[len(path)]] = &schema.Property{Kind: kind}
		}
	}
	add(t.composite.MemberType, schema.String)
	add(t.composite.MemberProperties, schema.Map)
	return fields
}

// compositeSlot returns the slot of a property that says what a group or a nested stack
// holds: its members' type or properties, or its template or that template's
// parameters. It returns nil for any other property.
func (t *target) compositeSlot(path []string) *slot {
	composite := t.composite
	switch {
	case composite == nil || len(path) == 0:
		return nil
	case slices.Equal(path, composite.MemberType):
		propertiesKey := ""
		last := len(path) - 1
		areSiblings := len(composite.MemberProperties) == len(path) &&
			slices.Equal(composite.MemberProperties[:last], path[:last])
		if areSiblings {
			propertiesKey = composite.MemberProperties[last]
		}
		inner := []scope{t.inner()}
		s := t.typeSlot(func() []scope { return inner }, "", propertiesKey)
		s.calls = t.language().Functions
		return s
	case slices.Equal(path, composite.MemberProperties):
		return t.file.propertiesSlot(t.members)
	case len(path) == 1 && path[0] == composite.ParametersProperty:
		return t.childParametersSlot()
	case len(path) == 1 && path[0] == composite.TemplateProperty:
		return &slot{
			calls:        t.language().Functions,
			values:       t.namesOfKind(model.FileName, ""),
			completePart: func(typed string) (nameSet, int) { return t.completePath(typed, true) },
		}
	}
	return nil
}
