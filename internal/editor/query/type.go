package query

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/value"
)

// typeSlot describes the type of a resource, which has no name if it is a group's member.
func (f *file) typeSlot(scopes func() []scope, resource, propertiesKey string) *slot {
	list := func() (all []string) {
		var aliases []model.Alias
		for _, s := range scopes() {
			aliases = append(aliases, s.env.Aliases()...)
		}
		for _, other := range f.neighbours() {
			aliases = append(aliases, other.environment.Aliases...)
		}
		for _, alias := range aliases {
			if alias.Target != "" && !strings.Contains(alias.Name, "*") {
				all = append(all, alias.Name)
			}
		}
		if found := scopes(); len(found) > 0 {
			all = append(all, found[0].stack.types.Types()...)
		}
		return all
	}
	set := nameSet{list, func(name string) *meaning {
		targets := f.resolve(scopes(), name, func(s scope) *target { return s.target(resource, name, nil) })
		return f.typeMeaning(name, targets)
	}}
	return &slot{values: set, propertiesKey: propertiesKey, completePart: f.typeOrFile(set)}
}

// isQualified reports whether a name has a namespace, as in "Vendor::Service::Type", and so is no path.
func isQualified(name string) bool { return strings.Contains(name, "::") }

// typeOrFile completes a name that may also be the path of a template.
func (f *file) typeOrFile(types nameSet) func(string) (nameSet, int) {
	return func(typed string) (nameSet, int) {
		if isQualified(typed) || f.Platform.Semantics.Nesting().ByProperty {
			return types, 0
		}
		files, start := f.completePath(typed, true)
		if start > 0 {
			return files, start
		}
		return union(types, files), 0
	}
}

// typeMeaning returns the meaning of a type name, or nil if it has no target. Links lead to the first target.
func (f *file) typeMeaning(name string, targets []*target) *meaning {
	if len(targets) == 0 {
		return nil
	}
	first := targets[0]
	found := &meaning{name: name, kind: answer.Type, file: first.File, requiredProperties: first.requiredProperties}
	found.mentions = []mention{{symbol: symbol{kind: answer.Type, name: name}}}
	if hops := aliasHops(first); len(hops) > 0 {
		found.definition = hops[0].Span
	}
	if first.schema != nil {
		found.url = first.schema.DocURL
		found.deprecated, found.hidden = authoring.StatusOf(first.schema.Support)
	}
	if first.File != "" && f.relative(first.File) != name {
		found.detail = f.relative(first.File)
	} else if first.File == "" && first.Type != name {
		found.detail = first.Type
	}
	found.doc = func() string {
		return markdown.Paragraphs(markdown.Heading("type", name, ""), f.describeTargets(targets))
	}
	return found
}

// aliasHops returns the aliases that are written in a file, in the order that they are followed.
func aliasHops(t *target) []value.Hop {
	if t.Target == nil {
		return nil
	}
	return slices.DeleteFunc(t.Target.Hops(), func(hop value.Hop) bool {
		return hop.Kind != value.Alias || !hop.Span.Valid()
	})
}

// requiredProperties lists the properties that must be given.
func (t *target) requiredProperties() (required []string) {
	set := t.propertiesSlot().keys
	for _, name := range set.all() {
		if set.get(name).required {
			required = append(required, name)
		}
	}
	return required
}
