package query

import (
	"maps"
	"slices"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
	"stack-lint/internal/editor"
	"stack-lint/schema"
)

// keyed describes a map whose keys a language defines. special may describe a key's value, or return nil.
func (f *file) keyed(keys model.Keys, special func(key *model.Key, n *syntax.Node) *slot) *slot {
	list := func() (all []string) {
		for _, key := range keys.List {
			all = append(all, key.Name)
		}
		return all
	}
	return &slot{keys: names{list, func(name string) *thing {
		key := keys.Named(name)
		if key == nil {
			return nil
		}
		t := &thing{name: name, kind: editor.Keyword, retired: key.Since != "", doc: func() string { return text(key.Doc) }}
		t.nests = slices.Equal(key.Kinds, []syntax.Kind{syntax.Map})
		t.value = func(n *syntax.Node) *slot {
			if special != nil {
				if s := special(key, n); s != nil {
					return s
				}
			}
			s := &slot{values: words(editor.Value, key.Values...)}
			if key.Role == model.RoleHidden || key.Role == model.RoleImmutable {
				s.values = literals(true, false)
			}
			if f.template != nil && (key.Calls || slices.Contains([]model.Role{model.RoleValue, model.RoleExpression, model.RoleMetadata}, key.Role)) {
				s.calls = f.language().Functions
			}
			return s
		}
		return t
	}}}
}

// versionOnly describes a template whose language is not known yet.
func (f *file) versionOnly() *slot {
	var keys model.Keys
	for _, dialect := range f.Platform.Dialects {
		keys.List = append(keys.List, model.Key{Name: dialect.VersionKey, Values: newestFirst(dialect)})
	}
	return f.keyed(keys, nil)
}

func newestFirst(dialect *model.Dialect) []string {
	versions := slices.Clone(dialect.Versions)
	slices.Reverse(versions)
	return versions
}

func (f *file) section(key *model.Key, _ *syntax.Node) *slot {
	language := f.language()
	declaring := func(set names, body func(name string, n *syntax.Node) *slot) *slot {
		return &slot{keys: names{find: set.find}.amended(func(t *thing) {
			t.value = func(n *syntax.Node) *slot { return body(t.name, n) }
		})}
	}
	switch key.Role {
	case model.RoleVersion:
		return &slot{values: words(editor.Value, newestFirst(language.Dialect)...)}
	case model.RoleParameters:
		s := declaring(f.parameters(), f.parameterBody)
		s.rest = func(n *syntax.Node) *slot { return f.parameterBody("", n) }
		return s
	case model.RoleResources:
		s := declaring(f.resources(), f.resourceBody)
		s.rest = func(n *syntax.Node) *slot { return f.resourceBody("", n) }
		return s
	case model.RoleOutputs:
		s := declaring(f.outputs(), f.outputBody)
		s.rest = func(n *syntax.Node) *slot { return f.outputBody("", n) }
		return s
	case model.RoleConditions:
		return declaring(f.conditions(), func(string, *syntax.Node) *slot { return &slot{calls: language.ConditionFunctions} })
	case model.RoleMappings:
		return declaring(f.mappings(), func(string, *syntax.Node) *slot { return nil })
	case model.RoleGroups:
		members := &slot{item: func(int) *slot { return &slot{values: f.parameters()} }}
		return &slot{item: func(int) *slot {
			return f.keyed(language.GroupKeys, func(key *model.Key, _ *syntax.Node) *slot {
				if key.Role == model.RoleParameters {
					return members
				}
				return nil
			})
		}}
	}
	return nil
}

func (f *file) parameterBody(name string, _ *syntax.Node) *slot {
	language := f.language()
	return f.keyed(language.ParameterKeys, func(key *model.Key, _ *syntax.Node) *slot {
		switch key.Role {
		case model.RoleType:
			return &slot{values: words(editor.Type, slices.Sorted(maps.Keys(language.ParameterTypes))...)}
		case model.RoleDefault:
			return &slot{values: allowedFor(f.template.Parameters.Get(name))}
		case model.RoleConstraints:
			return &slot{item: func(int) *slot { return f.keyed(language.ConstraintKeys, nil) }}
		}
		return nil
	})
}

func (f *file) resourceBody(name string, _ *syntax.Node) *slot {
	keys := f.language().ResourceKeys
	propertiesKey := keys.For(model.RoleProperties).Name
	return f.keyed(keys, func(key *model.Key, _ *syntax.Node) *slot {
		switch key.Role {
		case model.RoleType:
			return f.typeSlot(f.scopes, name, propertiesKey)
		case model.RoleProperties:
			return f.properties(func() []*target { return f.targets(name) })
		case model.RoleDependsOn:
			others := f.resources()
			others.list = func() []string {
				return slices.DeleteFunc(f.resources().all(), func(other string) bool { return other == name })
			}
			return &slot{values: others, item: func(int) *slot { return &slot{values: others} }}
		}
		return f.conditionKey(key, nil)
	})
}

func (f *file) outputBody(string, *syntax.Node) *slot {
	return f.keyed(f.language().OutputKeys, f.conditionKey)
}

func (f *file) conditionKey(key *model.Key, _ *syntax.Node) *slot {
	if key.Role != model.RoleCondition {
		return nil
	}
	s := &slot{values: f.conditions()}
	if key.Calls || len(key.Kinds) == 0 {
		s.calls = f.language().ConditionFunctions
	}
	return s
}

// declared makes the set of a section's names.
func declared[T comparable](f *file, kind editor.Kind, table *model.Table[T], head func(T) *model.Declaration, describe func(T, *thing)) names {
	list := func() []string {
		all := make([]string, len(table.All))
		for i, item := range table.All {
			all[i] = head(item).Name
		}
		return all
	}
	return names{list, func(name string) *thing {
		var none T
		item := table.Get(name)
		if item == none {
			return nil
		}
		t := &thing{name: name, kind: kind, mentions: []mention{{symbol{kind, f.path, name}, 0, head(item).Key}}}
		describe(item, t)
		return t
	}}
}

func (f *file) parameters() names {
	head := func(p *model.Parameter) *model.Declaration { return &p.Declaration }
	return declared(f, editor.Parameter, &f.template.Parameters, head, func(p *model.Parameter, t *thing) {
		t.detail = p.TypeName
		t.doc = func() string { return describeParameter(p) }
		t.more = func() string { return f.describeValues(p) }
		t.value = func(*syntax.Node) *slot { return &slot{values: allowedFor(p)} }
	})
}

func (f *file) pseudoParameters() names {
	pseudo := f.language().Pseudo
	return words(editor.Parameter, slices.Sorted(maps.Keys(pseudo))...).amended(func(t *thing) {
		t.detail = "built in"
		t.doc = func() string { return paragraphs(heading("built-in parameter", t.name, ""), text(pseudo[t.name].Doc)) }
	})
}

func (f *file) resources() names {
	head := func(r *model.Resource) *model.Declaration { return &r.Declaration }
	return declared(f, editor.Resource, &f.template.Resources, head, func(r *model.Resource, t *thing) {
		if r.Type.Is(value.String) {
			t.detail = r.Type.Str
		}
		t.doc = func() string { return paragraphs(heading("resource", r.Name, t.detail), text(r.Description)) }
		t.more = func() string { return f.describeTargets(f.targets(r.Name)) }
	})
}

func (f *file) outputs() names {
	head := func(o *model.Output) *model.Declaration { return &o.Declaration }
	return declared(f, editor.Attribute, &f.template.Outputs, head, func(o *model.Output, t *thing) {
		t.detail = "output"
		t.doc = func() string { return paragraphs(heading("output", o.Name, ""), text(o.Description)) }
	})
}

func (f *file) conditions() names {
	head := func(c *model.Condition) *model.Declaration { return &c.Declaration }
	return declared(f, editor.Condition, &f.template.Conditions, head, func(c *model.Condition, t *thing) {
		t.doc = func() string { return heading("condition", c.Name, "") }
		t.more = func() string { return f.describeTruth(c) }
	})
}

func (f *file) mappings() names {
	if !f.template.Mappings.Is(value.Map) {
		return names{}
	}
	return words(editor.Mapping, f.template.Mappings.Names()...).amended(func(t *thing) {
		t.mentions = []mention{{symbol{editor.Mapping, f.path, t.name}, 0, f.template.Mappings.Field(t.name).Key}}
		t.doc = func() string { return heading("mapping", t.name, "") }
	})
}

// named returns the names of a kind. Attributes and types are those of a resource.
func (f *file) named(kind model.NameKind, resource string) names {
	switch kind {
	case model.ParameterName:
		return union(f.parameters(), f.pseudoParameters())
	case model.ResourceName:
		return f.resources()
	case model.ParameterOrResourceName:
		return union(f.parameters(), f.resources(), f.pseudoParameters())
	case model.AttributeName:
		return lazy(func() names { return unionOf(f.targets(resource), (*target).attributes) })
	case model.ConditionName:
		return f.conditions()
	case model.MappingName:
		return f.mappings()
	case model.FileName:
		return f.fileNames()
	case model.TypeName:
		return f.typeSlot(f.scopes, resource, "").values
	}
	return names{}
}

func isSecret(p *model.Parameter) bool { return p.Hidden || value.Sensitive(p.Name) }

// allowedFor returns the values of a parameter that has few.
func allowedFor(p *model.Parameter) names {
	if p == nil || p.Type == nil || isSecret(p) {
		return names{}
	}
	property := schema.Property{Kind: p.Type.Kind}
	for _, c := range p.Constraints {
		property.Constraints = append(property.Constraints, c.Constraint)
	}
	return allowed(&property)
}

func allowed(p *schema.Property) names {
	for _, c := range p.Constraints {
		if len(c.Allowed) > 0 {
			return literals(c.Allowed...)
		}
	}
	if p.Kind == schema.Boolean {
		return literals(true, false)
	}
	return names{}
}

func literals(values ...any) names {
	var list []string
	bare := map[string]bool{}
	for _, plain := range values {
		if v := fromPlain(plain); v.Scalar() {
			list, bare[v.JSONText()] = append(list, v.JSONText()), v.Kind != value.String
		}
	}
	return words(editor.Value, list...).amended(func(t *thing) { t.literal = bare[t.name] })
}
