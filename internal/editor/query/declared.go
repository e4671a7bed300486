package query

import (
	"maps"
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// declaredNames returns the names that one section of a template declares. head finds
// an item's name and key, and describe adds what is particular to its kind.
func declaredNames[T comparable](
	f *file, kind answer.Kind, table *model.Table[T], head func(T) *model.Declaration, describe func(T, *meaning),
) nameSet {
	list := func() []string {
		all := make([]string, len(table.All))
		for i, item := range table.All {
			all[i] = head(item).Name
		}
		return all
	}
	return nameSet{list, func(name string) *meaning {
		var none T
		item := table.Get(name)
		if item == none {
			return nil
		}
		found := &meaning{name: name, kind: kind}
		found.mentions = []mention{{symbol: symbol{kind, f.path, name}, declared: head(item).Key}}
		describe(item, found)
		return found
	}}
}

func (f *file) parameters() nameSet {
	head := func(p *model.Parameter) *model.Declaration { return &p.Declaration }
	return declaredNames(f, answer.Parameter, &f.template.Parameters, head, func(p *model.Parameter, found *meaning) {
		found.detail = p.TypeName
		found.doc = func() string { return describeParameter(p) }
		found.hoverDoc = func() string { return f.DescribeParameterValues(f.path, p) }
		found.valueSlot = func(*syntax.Node) *slot { return &slot{values: parameterValues(p)} }
	})
}

func (f *file) pseudoParameters() nameSet {
	pseudo := f.language().Pseudo
	return setOf(answer.Parameter, slices.Sorted(maps.Keys(pseudo))...).with(func(found *meaning) {
		found.detail = "built in"
		found.doc = func() string {
			return markdown.Paragraphs(markdown.Heading("built-in parameter", found.name, ""), markdown.Escape(pseudo[found.name].Doc))
		}
	})
}

func (f *file) resources() nameSet {
	head := func(r *model.Resource) *model.Declaration { return &r.Declaration }
	return declaredNames(f, answer.Resource, &f.template.Resources, head, func(r *model.Resource, found *meaning) {
		if r.Type.Is(value.String) {
			found.detail = r.Type.Str
		}
		found.doc = func() string {
			return markdown.Paragraphs(markdown.Heading("resource", r.Name, found.detail), markdown.Escape(r.Description))
		}
		found.hoverDoc = func() string { return f.describeTargets(f.targets(r.Name)) }
	})
}

func (f *file) outputs() nameSet {
	head := func(o *model.Output) *model.Declaration { return &o.Declaration }
	return declaredNames(f, answer.Attribute, &f.template.Outputs, head, func(o *model.Output, found *meaning) {
		found.detail = "output"
		found.doc = func() string {
			return markdown.Paragraphs(markdown.Heading("output", o.Name, ""), markdown.Escape(o.Description))
		}
	})
}

func (f *file) conditions() nameSet {
	head := func(c *model.Condition) *model.Declaration { return &c.Declaration }
	return declaredNames(f, answer.Condition, &f.template.Conditions, head, func(c *model.Condition, found *meaning) {
		found.doc = func() string { return markdown.Heading("condition", c.Name, "") }
		found.hoverDoc = func() string { return f.describeCondition(c) }
	})
}

func (f *file) mappings() nameSet {
	if !f.template.Mappings.Is(value.Map) {
		return nameSet{}
	}
	return setOf(answer.Mapping, f.template.Mappings.Names()...).with(func(found *meaning) {
		key := f.template.Mappings.Field(found.name).Key
		found.mentions = []mention{{symbol: symbol{answer.Mapping, f.path, found.name}, declared: key}}
		found.doc = func() string { return markdown.Heading("mapping", found.name, "") }
	})
}

// namesOfKind returns the names of a kind that the template can refer to. The resource
// matters only for attributes and types, and may be empty for the other kinds.
func (f *file) namesOfKind(kind model.NameKind, resource string) nameSet {
	switch kind {
	case model.ParameterName:
		return union(f.parameters(), f.pseudoParameters())
	case model.ResourceName:
		return f.resources()
	case model.ParameterOrResourceName:
		return union(f.parameters(), f.resources(), f.pseudoParameters())
	case model.AttributeName:
		return lazy(func() nameSet { return unionOf(f.targets(resource), (*target).attributes) })
	case model.ConditionName:
		return f.conditions()
	case model.MappingName:
		return f.mappings()
	case model.FileName:
		return f.fileNames()
	case model.TypeName:
		return f.typeSlot(f.scopes, resource, "").values
	}
	return nameSet{}
}
