package query

import (
	"maps"
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
)

// keywordSlot returns the slot of a map whose keys the language defines. special, which
// may be nil, gives the slot of a key's value where the table does not say enough.
// It returns nil for the other keys.
func (f *file) keywordSlot(keys model.Keys, special func(key *model.Key) *slot) *slot {
	list := func() (all []string) {
		for _, key := range keys.List {
			all = append(all, key.Name)
		}
		return all
	}
	find := func(name string) *meaning {
		key := keys.Named(name)
		if key == nil {
			return nil
		}
		return &meaning{
			name:     name,
			kind:     answer.Keyword,
			hidden:   key.Since != "",
			opensMap: slices.Equal(key.Kinds, []syntax.Kind{syntax.Map}),
			doc:      func() string { return markdown.Escape(key.Doc) },
			valueSlot: func(*syntax.Node) *slot {
				if special != nil {
					if s := special(key); s != nil {
						return s
					}
				}
				return f.keywordValueSlot(key)
			},
		}
	}
	return &slot{keys: nameSet{list, find}}
}

// keywordValueSlot returns the slot of a key's value, going by the language's table alone.
func (f *file) keywordValueSlot(key *model.Key) *slot {
	s := &slot{values: setOf(answer.Value, key.Values...)}
	if key.Role == model.RoleHidden || key.Role == model.RoleImmutable {
		s.values = literals(true, false)
	}
	evaluatedRoles := []model.Role{model.RoleValue, model.RoleExpression, model.RoleMetadata}
	takesCalls := key.Calls || slices.Contains(evaluatedRoles, key.Role)
	if f.template != nil && takesCalls {
		s.calls = f.language().Functions
	}
	return s
}

// versionSlot describes a template whose language is not known yet.
func (f *file) versionSlot() *slot {
	var keys model.Keys
	for _, dialect := range f.Platform.Grammar().Dialects {
		keys.List = append(keys.List, model.Key{Name: dialect.VersionKey, Values: newestFirst(dialect)})
	}
	return f.keywordSlot(keys, nil)
}

func newestFirst(dialect *model.Dialect) []string {
	versions := slices.Clone(dialect.Versions)
	slices.Reverse(versions)
	return versions
}

// sectionSlot returns the slot of a template's section, or nil if the language's table says all there is to say.
func (f *file) sectionSlot(key *model.Key) *slot {
	language := f.language()
	// declaring describes a section of declarations. The body of one that the reader has dropped gets no name.
	declaring := func(set nameSet, body func(name string) *slot) *slot {
		keys := nameSet{find: set.find}.with(func(found *meaning) {
			found.valueSlot = func(*syntax.Node) *slot { return body(found.name) }
		})
		return &slot{keys: keys, otherKey: func(*syntax.Node) *slot { return body("") }}
	}
	switch key.Role {
	case model.RoleVersion:
		return &slot{values: setOf(answer.Value, newestFirst(language.Dialect)...)}
	case model.RoleParameters:
		return declaring(f.parameters(), f.parameterSlot)
	case model.RoleResources:
		return declaring(f.resources(), f.resourceSlot)
	case model.RoleOutputs:
		return declaring(f.outputs(), func(string) *slot { return f.keywordSlot(language.OutputKeys, f.conditionSlot) })
	case model.RoleConditions:
		return declaring(f.conditions(), func(string) *slot { return &slot{calls: language.ConditionFunctions} })
	case model.RoleMappings:
		return declaring(f.mappings(), func(string) *slot { return nil })
	case model.RoleGroups:
		members := &slot{item: func(int) *slot { return &slot{values: f.parameters()} }}
		return &slot{item: func(int) *slot {
			return f.keywordSlot(language.GroupKeys, func(key *model.Key) *slot {
				if key.Role == model.RoleParameters {
					return members
				}
				return nil
			})
		}}
	}
	return f.guidedSectionSlot(key.Name)
}

func (f *file) parameterSlot(name string) *slot {
	language := f.language()
	return f.keywordSlot(language.ParameterKeys, func(key *model.Key) *slot {
		switch key.Role {
		case model.RoleType:
			return &slot{values: setOf(answer.Type, slices.Sorted(maps.Keys(language.ParameterTypes))...)}
		case model.RoleDefault:
			return &slot{values: parameterValues(f.template.Parameters.Get(name))}
		case model.RoleConstraints:
			return &slot{item: func(int) *slot { return f.keywordSlot(language.ConstraintKeys, nil) }}
		}
		return nil
	})
}

func (f *file) resourceSlot(name string) *slot {
	keys := f.language().ResourceKeys
	propertiesKey := keys.For(model.RoleProperties).Name
	return f.keywordSlot(keys, func(key *model.Key) *slot {
		switch key.Role {
		case model.RoleType:
			return f.typeSlot(f.scopes, name, propertiesKey)
		case model.RoleProperties:
			return f.propertiesSlot(func() []*target { return f.targets(name) })
		case model.RoleDependsOn:
			others := f.resources()
			others.list = func() []string {
				return slices.DeleteFunc(f.resources().all(), func(other string) bool { return other == name })
			}
			return &slot{values: others, item: func(int) *slot { return &slot{values: others} }}
		case model.RoleCondition:
			return f.conditionSlot(key)
		}
		return f.guidedKeySlot(name, key)
	})
}

// conditionSlot returns the slot of the condition of a resource or an output, and nil for any other key.
func (f *file) conditionSlot(key *model.Key) *slot {
	if key.Role != model.RoleCondition {
		return nil
	}
	s := &slot{values: f.conditions()}
	if key.Calls || len(key.Kinds) == 0 {
		s.calls = f.language().ConditionFunctions
	}
	return s
}
