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

// This file has the slots of the places that neither a language nor a schema describes, but the platform's Guide does.

// guidedSectionSlot returns the slot of a top-level key's value, or nil if the guide says nothing of it.
func (f *file) guidedSectionSlot(name string) *slot {
	guide := f.Platform.Guide()
	if name == guide.SharedSection {
		return f.sharedSlot(guide.Shared)
	}
	if shape := guide.Sections[name]; shape != nil {
		return shapeSlot(shape, nil)
	}
	return nil
}

// sharedSlot describes the section that gives properties to all the resources of a type.
func (f *file) sharedSlot(sections map[string]model.SharedProperties) *slot {
	keys := setOf(answer.Keyword, slices.Sorted(maps.Keys(sections))...).with(func(found *meaning) {
		shared := sections[found.name]
		found.opensMap = true
		found.detail = shared.Type
		found.doc = func() string { return "Properties for every " + markdown.Code(shared.Type) + " of the template." }
		found.valueSlot = func(written *syntax.Node) *slot {
			s := f.propertiesSlot(func() []*target {
				return f.resolve(f.scopes(), shared.Type, func(s scope) *target { return s.target("", shared.Type, written) })
			})
			s.keys.list = func() []string { return slices.Sorted(slices.Values(shared.Names)) }
			s.keys = s.keys.with(func(property *meaning) { property.required = false })
			return s
		}
	})
	return &slot{keys: keys}
}

// guidedKeySlot returns the slot of a key beside a resource's properties, or nil if the guide says nothing of it.
func (f *file) guidedKeySlot(resource string, key *model.Key) *slot {
	describe := f.Platform.Guide().ResourceKey
	// Only these roles are worth resolving the resource's type for.
	roles := []model.Role{model.RoleUpdatePolicy, model.RoleCreationPolicy, model.RoleOther}
	if describe == nil || !slices.Contains(roles, key.Role) {
		return nil
	}
	for _, t := range f.targets(resource) {
		if shape := describe(t.Type, key.Name); shape != nil {
			return shapeSlot(shape, f.language().Functions)
		}
	}
	return nil
}

// guidedProperty returns the guide's description of the value at a path, or else the schema's.
func (t *target) guidedProperty(p *schema.Property, path []string, written *syntax.Node) *schema.Property {
	if describe := t.Platform.Guide().Property; describe != nil {
		if better := describe(t.Type, path, written); better != nil {
			return better
		}
	}
	return p
}

// shapeSlot describes a value that has a shape, but is no property, so that nothing is known of changing it.
func shapeSlot(p *schema.Property, calls map[string]*model.Function) *slot {
	s := &slot{calls: calls}
	if p == nil {
		return s
	}
	s.values = allowedValues(p)
	s.otherKey = func(*syntax.Node) *slot { return shapeSlot(p.Element, calls) }
	s.item = func(int) *slot {
		item := shapeSlot(p.Element, calls)
		item.values = union(item.values, s.values)
		return item
	}
	s.keys = setOf(answer.Property, slices.Sorted(maps.Keys(p.Fields))...).with(func(found *meaning) {
		field := p.Fields[found.name]
		found.detail = authoring.TypeName(field)
		found.valueKind = field.Kind
		found.required = slices.Contains(p.Required, found.name)
		found.opensMap = field.Kind == schema.Map && field.Fields != nil
		found.doc = func() string {
			title := markdown.Heading("setting", found.name, found.detail)
			return markdown.Paragraphs(title, markdown.Escape(field.Description), markdown.Bullets(authoring.PropertyFacts(field, found.required)))
		}
		found.valueSlot = func(*syntax.Node) *slot { return shapeSlot(field, calls) }
	})
	return s
}
