package query

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// functions returns the functions that may be called at a slot.
func (f *file) functions(s *slot) nameSet {
	list := func() []string { return slices.Sorted(maps.Keys(s.calls)) }
	return nameSet{list, func(name string) *meaning {
		function := s.calls[name]
		if function == nil {
			return nil
		}
		return &meaning{
			name:     name,
			kind:     answer.Function,
			detail:   function.Usage,
			function: function,
			hidden:   function.Removed != "",
			doc: func() string {
				title := markdown.Heading("function", name, function.Usage)
				return markdown.Paragraphs(title, markdown.Escape(function.Doc), markdown.Escape(function.Removed))
			},
			valueSlot: func(node *syntax.Node) *slot { return f.argumentSlot(function, node, s) },
		}
	}}
}

// nameKind returns what the i-th item of a function's argument names, such as a resource or an attribute.
func nameKind(function *model.Function, i int) model.NameKind {
	switch last := len(function.Names) - 1; {
	case i <= last:
		return function.Names[i]
	case function.Variadic:
		return function.Names[last]
	}
	return model.NoName
}

// argumentSlot returns the slot of a call's argument, given the slot of the call.
// An argument that is a single string counts as the first item of a list.
func (f *file) argumentSlot(function *model.Function, arg *syntax.Node, at *slot) *slot {
	s := f.argumentItemSlot(function, arg, at, 0)
	if len(function.Takes) > 0 && !slices.Contains(function.Takes, syntax.String) {
		s.values = nameSet{}
		s.completePart = nil
	} else if nameKind(function, 1) == model.AttributeName {
		s.completePart = func(typed string) (nameSet, int) { return f.completeDotted(f.resources(), typed, 0) }
	}
	s.keys = setOf(answer.Keyword, slices.Concat(function.Required, function.Optional)...).with(func(found *meaning) {
		found.required = slices.Contains(function.Required, found.name)
	})
	s.item = func(i int) *slot { return f.argumentItemSlot(function, arg, at, i) }
	return s
}

// argumentItemSlot returns the slot of the i-th item of a call's argument. It may
// depend on earlier items: the attributes are those of the resource named first.
func (f *file) argumentItemSlot(function *model.Function, arg *syntax.Node, at *slot, i int) *slot {
	itemText := func(i int) string {
		if i < len(arg.Items) {
			return arg.Items[i].Text
		}
		return ""
	}
	kind := nameKind(function, i)
	s := &slot{calls: at.calls, values: f.namesOfKind(kind, itemText(0))}
	switch {
	case kind == model.ConditionName:
		s.calls = f.language().ConditionFunctions
	case kind == model.FileName:
		s.completePart = func(typed string) (nameSet, int) { return f.completePath(typed, false) }
	case function.Embeds && i == 0:
		s.completePart = func(typed string) (nameSet, int) {
			if at.imports && strings.LastIndexByte(typed, '}') > strings.LastIndex(typed, "${") {
				return f.completeImportEnding(typed)
			}
			return f.completeEmbedded(typed, arg)
		}
	case f.isImport(function):
		s.values = f.importNames()
		s.imports = true
	case kind != model.NoName:
		// The names of that kind are all that may stand here.
	case function.Lazy && nameKind(function, 0) == model.ConditionName:
		// A branch of a conditional becomes the value of the call, so it takes what the call's slot takes.
		return at
	case i == 2 && nameKind(function, 1) == model.AttributeName:
		s.values = lazy(func() nameSet {
			return unionOf(f.targets(itemText(0)), func(t *target) nameSet { return t.collectedNames(itemText(1)) })
		})
	case nameKind(function, 0) == model.MappingName:
		s.values = lazy(func() nameSet { return f.mappingKeys(itemText(0), i) })
	}
	return s
}

// mappingKeys returns all the keys at one depth of a mapping, where 1 is the top.
// The keys that lead there are often computed, so every branch is included.
func (f *file) mappingKeys(mapping string, depth int) nameSet {
	if !f.template.Mappings.Is(value.Map) {
		return nameSet{}
	}
	level := []*value.Value{f.template.Mappings.Get(mapping)}
	var sets []nameSet
	for range depth {
		var next []*value.Value
		sets = nil
		for _, table := range level {
			if table.Is(value.Map) {
				sets = append(sets, setOf(answer.Value, table.Names()...))
				for _, field := range table.Fields {
					next = append(next, field.Value)
				}
			}
		}
		level = next
	}
	return union(sets...)
}

// completeDotted completes "resource.attribute", which starts at an offset in what has been typed.
func (f *file) completeDotted(first nameSet, typed string, start int) (nameSet, int) {
	if resource, _, ok := strings.Cut(typed[start:], "."); ok {
		return f.namesOfKind(model.AttributeName, resource), start + len(resource) + 1
	}
	return first, start
}

// completeEmbedded completes a "${name}" in a text. The argument's second item may bind further names.
func (f *file) completeEmbedded(typed string, arg *syntax.Node) (nameSet, int) {
	start := strings.LastIndex(typed, "${") + len("${")
	if start < len("${") || strings.ContainsAny(typed[start:], "}! ") {
		return nameSet{}, len(typed)
	}
	var bound []string
	if len(arg.Items) > 1 {
		for _, pair := range arg.Items[1].Pairs {
			bound = append(bound, pair.Name)
		}
	}
	visible := union(setOf(answer.Parameter, bound...), f.namesOfKind(model.ParameterOrResourceName, ""))
	return f.completeDotted(visible, typed, start)
}
