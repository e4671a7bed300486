package query

import (
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/value"
)

// An environment's layout is known only to its platform's reader. What a place
// means is therefore found from the spans of what the reader made of the file.

// place is a word of an environment, and what may be written there. A parameter's value has no name.
type place struct {
	span source.Span
	name string
	slot *slot
}

// places returns every place of an environment that has a meaning in the given stacks.
func (f *file) places(stacks []*stackTree) []place {
	ofTopTemplates := lazy(func() nameSet {
		return unionOf(stacks, func(tree *stackTree) nameSet { return tree.top.parameters() })
	})
	ofAllTemplates := lazy(func() nameSet { return unionOf(templatesOf(stacks), (*file).parameters) })
	places := slices.Concat(
		parameterPlaces(f.environment.Parameters, ofTopTemplates, true),
		parameterPlaces(f.environment.Defaults, ofAllTemplates, true),
		parameterPlaces(f.environment.Strategies, ofAllTemplates, false),
	)
	for _, alias := range f.environment.Aliases {
		places = append(places, f.aliasPlaces(stacks, alias)...)
	}
	for _, key := range f.resourceKeys(stacks) {
		resources := unionOf(key.templates, (*file).resources).with(func(found *meaning) { found.opensMap = true })
		places = append(places, namePlace(key.Span, key.Text, &slot{values: resources}))
	}
	return places
}

// namePlace returns the place of a name that is written within a span, perhaps in quotes.
func namePlace(span source.Span, name string, s *slot) place {
	return place{span: model.Within(span, name), name: name, slot: s}
}

// parameterPlaces returns the places of a section whose keys name parameters.
// givesValues says that the value of each key is a value for that parameter.
func parameterPlaces(fields []value.Field, parameters nameSet, givesValues bool) (places []place) {
	parameters = parameters.with(func(found *meaning) { found.required = false })
	for _, field := range fields {
		places = append(places, namePlace(field.Key, field.Name, &slot{values: parameters}))
		if !givesValues || field.Value == nil || !field.Value.Span.Valid() {
			continue
		}
		values := lazy(func() nameSet {
			if parameter := parameters.get(field.Name); parameter != nil {
				return parameter.valueSlot(nil).values
			}
			return nameSet{}
		})
		places = append(places, place{span: field.Value.Span, slot: &slot{values: values}})
	}
	return places
}

func templatesOf(stacks []*stackTree) (all []*file) {
	for _, tree := range stacks {
		for _, f := range tree.allTemplates() {
			if !slices.Contains(all, f) {
				all = append(all, f)
			}
		}
	}
	return all
}

// aliasPlaces returns the two places of an alias: the type name that it maps, and the type or file that it maps it to.
func (f *file) aliasPlaces(stacks []*stackTree, alias model.Alias) []place {
	types := f.knownTypes(stacks)
	inUse := nameSet{
		list: func() []string { return typesUsedIn(stacks) },
		find: func(name string) *meaning {
			found := types.get(name)
			if found == nil {
				found = &meaning{name: name, kind: answer.Type, detail: "not mapped"}
			}
			found.mentions = []mention{{symbol: symbol{kind: answer.Type, name: name}, declared: alias.Key}}
			found.url = ""
			return found
		},
	}
	mappedTo := &slot{values: types, completePart: f.typeOrFile(types)}
	if alias.File != "" {
		mappedTo.values = nameSet{find: func(name string) *meaning {
			return &meaning{name: name, kind: answer.File, file: alias.File}
		}}
	}
	return []place{
		namePlace(alias.Key, alias.Name, &slot{values: inUse}),
		namePlace(alias.TargetSpan, alias.Target, mappedTo),
	}
}

// knownTypes returns the types that an environment can name: those of its stacks, or else the built-in ones.
func (f *file) knownTypes(stacks []*stackTree) nameSet {
	types := nameSet{
		list: func() []string {
			if len(stacks) == 0 {
				return f.Platform.Catalog().Types()
			}
			return stacks[0].types.Types()
		},
		find: func(name string) *meaning {
			for _, tree := range stacks {
				top := scope{tree.top, tree, tree.env}
				if resolved := top.target("", name, nil); resolved.known() {
					return f.typeMeaning(name, []*target{resolved})
				}
			}
			if builtIn := f.Platform.Catalog().Schema(name); builtIn != nil {
				resolved := &target{scope: scope{file: f}, Resolution: model.Resolution{Type: name}, schema: builtIn}
				return f.typeMeaning(name, []*target{resolved})
			}
			return nil
		},
	}
	// Completing a type in an environment must not add properties.
	return types.with(func(found *meaning) { found.requiredProperties = nil })
}

// typesUsedIn returns the type names, but not the paths, that the stacks' templates give their resources.
func typesUsedIn(stacks []*stackTree) (used []string) {
	for _, f := range templatesOf(stacks) {
		for _, ref := range f.template.References {
			if ref.Kind == model.TypeName && isQualified(ref.Name) {
				used = append(used, ref.Name)
			}
		}
	}
	return used
}

// environmentWords returns the words of an environment that have a meaning, among those whose span is wanted.
func (f *file) environmentWords(wanted func(source.Span) bool) (found []word) {
	for _, p := range f.places(f.inStacks()) {
		if p.name == "" || !p.span.Valid() || !wanted(p.span) {
			continue
		}
		if meant := p.slot.values.get(p.name); meant != nil {
			w := word{meant, p.span, nil}
			if path := f.doc.PathAt(int(p.span.Start)); len(path) > 0 && path[len(path)-1].InKey {
				w.siblings = path[len(path)-1].Node
			}
			found = append(found, w)
		}
	}
	return found
}

// environmentSlot returns what may be written at the cursor, or nil.
func (f *file) environmentSlot(cursor source.Span) (s *slot) {
	stacks := f.inStacks()
	if len(stacks) == 0 {
		for _, template := range f.neighbours() {
			version := stack.Version{Template: template.path, Environments: []string{f.path}}
			stacks = append(stacks, f.stackTree(stack.Request{Platform: f.Platform, New: version}))
		}
	}
	for _, p := range f.places(stacks) {
		isValueAtCursor := p.name == "" && p.span.Contains(int(cursor.Start)) && p.span.Contains(int(cursor.End))
		if p.name == placeholder || s == nil && isValueAtCursor {
			s = p.slot
		}
	}
	return s
}
