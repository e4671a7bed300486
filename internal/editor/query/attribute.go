package query

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
)

// attributes returns the attributes that can be read from a resource: those of
// its schema, of the template that it holds, and of its members if it is a group.
func (t *target) attributes() nameSet {
	return union(t.schemaAttributes(), t.templateAttributes(), t.memberAttributes())
}

func (t *target) schemaAttributes() nameSet {
	if t.schema == nil {
		return nameSet{}
	}
	return setOf(answer.Attribute, slices.Sorted(maps.Keys(t.schema.Attributes))...).with(func(found *meaning) {
		attribute := t.schema.Attributes[found.name]
		found.detail = kindName(attribute.Kind)
		found.definedBy = t.schema.Name
		found.deprecated, found.hidden = authoring.StatusOf(attribute.Support)
		found.doc = func() string {
			return markdown.Paragraphs(
				markdown.Heading("attribute", found.name, found.detail),
				markdown.Escape(attribute.Description),
				t.DescribeSupport(attribute.Support),
				authoring.DocLink(t.schema),
			)
		}
	})
}

// templateAttributes returns the attributes that come from a nested template, chiefly its outputs.
func (t *target) templateAttributes() nameSet {
	child := t.template()
	switch {
	case child == nil:
		return nameSet{}
	case t.composite != nil && t.composite.OutputPrefix == "":
		return nameSet{}
	case t.composite != nil:
		return prefixed(t.composite.OutputPrefix, child.outputs())
	}
	sets := []nameSet{child.outputs(), setOf(answer.Attribute, t.Platform.Semantics.Nesting().Attributes...)}
	if prefix := t.Platform.Semantics.Nesting().InnerPrefix; prefix != "" {
		sets = append(sets, prefixed(prefix, child.innerNames()))
	}
	return union(sets...)
}

// memberAttributes returns the attributes by which a group gives access to those of its members.
func (t *target) memberAttributes() nameSet {
	members := t.members()
	if len(members) == 0 {
		return nameSet{}
	}
	ofMembers := unionOf(members, (*target).attributes)
	var sets []nameSet
	if t.composite.Forwards {
		sets = append(sets, ofMembers)
	}
	if prefix := t.Platform.Semantics.Nesting().InnerPrefix; prefix != "" {
		// Members are named at deployment, so any member's name is understood and none is listed.
		sets = append(sets, nameSet{find: func(name string) *meaning {
			member, _, _ := strings.Cut(strings.TrimPrefix(name, prefix), ".")
			return prefixed(prefix+member+".", ofMembers).get(name)
		}})
	}
	return union(sets...)
}

// innerNames returns the names by which a parent refers to the resources of this
// template and to their attributes, such as "server" and "server.networks".
func (f *file) innerNames() nameSet {
	return nameSet{f.resources().list, func(name string) *meaning {
		first, _, hasAttribute := strings.Cut(name, ".")
		resource := f.resources().get(first)
		if resource != nil && hasAttribute {
			if found := prefixed(first+".", f.namesOfKind(model.AttributeName, first)).get(name); found != nil {
				found.mentions = append(found.mentions, resource.mentions...)
				found.definedBy = ""
				return found
			}
		}
		return resource
	}}
}

// collectedNames returns the names that may follow an attribute which gathers others.
func (t *target) collectedNames(attribute string) nameSet {
	if t.composite == nil || !slices.Contains(t.composite.Collectors, attribute) {
		return nameSet{}
	}
	if child := t.template(); child != nil {
		return child.outputs()
	}
	return unionOf(t.members(), (*target).attributes)
}
