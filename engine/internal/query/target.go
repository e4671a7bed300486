package query

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
	"stack-lint/internal/editor"
	"stack-lint/schema"
)

// target is what the type of a resource, or of a group's members, stands for in one scope.
type target struct {
	scope
	model.Resolution
	name string
	// written is the resource's properties, or nil.
	written *syntax.Node
	// schema and composite are nil for a template, or a type that is not known.
	schema    *schema.Type
	composite *model.Composite
}

func (s scope) resource(r *model.Resource) *target {
	if !r.Type.Is(value.String) {
		return nil
	}
	return s.target(r.Name, r.Type.Str, r.Node.Get(s.language().ResourceKeys.For(model.RoleProperties).Name))
}

func (s scope) target(resource, typeName string, written *syntax.Node) *target {
	t := &target{scope: s, name: resource, written: written}
	t.Resolution = s.env.Resolve(value.NewString(typeName), resource, s.path)
	if t.File == "" && !t.Remote {
		t.schema, t.composite = s.stack.types.Schema(t.Type), s.Platform.Composites[t.Type]
	}
	return t
}

func (t *target) known() bool { return t.schema != nil || t.File != "" }

// inner is the scope in which a group's members, or a nested template's types, are resolved.
func (t *target) inner() scope { return scope{t.file, t.stack, t.env.Nested(t.name, t.Resolution)} }

// template returns the template that the resource holds, or nil.
func (t *target) template() *file {
	path := t.File
	if t.composite != nil && t.composite.TemplateProperty != "" {
		n := t.written.Get(t.composite.TemplateProperty)
		if n.Is(syntax.Map) && len(n.Pairs) == 1 {
			if function := t.language().Functions[n.Pairs[0].Name]; function != nil && nameKind(function, 0) == model.FileName {
				n = n.Pairs[0].Value
			}
		}
		if n.Is(syntax.String) && n.Tag == "" && !strings.Contains(n.Text, "\n") {
			path = t.resolvePath(n.Text)
		}
	}
	if path == "" {
		return nil
	}
	return t.nested(path)
}

func (t *target) members() (members []*target) {
	if t.composite == nil || t.composite.MemberType == nil || t.written == nil {
		return nil
	}
	for _, n := range matching(t.written, t.composite.MemberType) {
		if n.Is(syntax.String) {
			members = append(members, t.inner().target("", n.Text, t.written.Lookup(t.composite.MemberProperties)))
		}
	}
	return members
}

// matching returns the nodes at a path, in which "*" stands for each item.
func matching(n *syntax.Node, path []string) (found []*syntax.Node) {
	switch {
	case n == nil:
		return nil
	case len(path) == 0:
		return []*syntax.Node{n}
	case path[0] != "*":
		return matching(n.Get(path[0]), path[1:])
	}
	for _, item := range n.Items {
		found = append(found, matching(item, path[1:])...)
	}
	return found
}

// targets returns what a resource is in each of the file's stacks.
func (f *file) targets(resource string) []*target {
	r := f.template.Resources.Get(resource)
	if r == nil || !r.Type.Is(value.String) {
		return nil
	}
	return f.resolve(f.scopes(), r.Type.Str, func(s scope) *target { return s.resource(r) })
}

// resolve returns the distinct targets of a type name. One that no stack knows is looked for in the environments nearby.
func (f *file) resolve(scopes []scope, typeName string, in func(scope) *target) (found []*target) {
	add := func(s scope) {
		t := in(s)
		if t.known() && !slices.ContainsFunc(found, func(other *target) bool { return other.Type == t.Type && other.File == t.File }) {
			found = append(found, t)
		}
	}
	for _, s := range scopes {
		add(s)
	}
	if len(found) > 0 || len(scopes) == 0 {
		return found
	}
	for _, other := range f.neighbours() {
		if slices.ContainsFunc(other.environment.Aliases, func(a model.Alias) bool { return a.Name == typeName }) {
			request := scopes[0].stack.request
			request.New.Environments = append(slices.Clone(request.New.Environments), other.path)
			t := f.tree(request)
			add(scope{f, t, t.env})
		}
	}
	return found
}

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
		for _, s := range scopes()[:min(len(scopes()), 1)] {
			all = append(all, s.stack.types.Types()...)
		}
		return all
	}
	set := names{list, func(name string) *thing {
		return f.typeThing(name, f.resolve(scopes(), name, func(s scope) *target { return s.target(resource, name, nil) }))
	}}
	return &slot{values: set, propertiesKey: propertiesKey, words: f.typeOrFile(set)}
}

// typeOrFile completes a name that may also be the path of a template.
func (f *file) typeOrFile(types names) func(string) (names, int) {
	return func(typed string) (names, int) {
		if strings.Contains(typed, "::") || f.Platform.Nesting.ByProperty {
			return types, 0
		}
		files, start := f.entries(typed, true)
		if start > 0 {
			return files, start
		}
		return union(types, files), 0
	}
}

func (f *file) typeThing(name string, targets []*target) *thing {
	if len(targets) == 0 {
		return nil
	}
	first := targets[0]
	t := &thing{name: name, kind: editor.Type, file: first.File, needs: first.needs}
	t.mentions = []mention{{symbol: symbol{kind: editor.Type, name: name}}}
	if hops := aliasHops(first); len(hops) > 0 {
		t.definition = hops[0].Span
	}
	if first.schema != nil {
		t.url = first.schema.DocURL
		t.deprecated, t.retired = statusOf(first.schema.Support)
	}
	if first.File != "" && f.relative(first.File) != name {
		t.detail = f.relative(first.File)
	} else if first.File == "" && first.Type != name {
		t.detail = first.Type
	}
	t.doc = func() string { return paragraphs(heading("type", name, ""), f.describeTargets(targets)) }
	return t
}

// aliasHops returns the aliases that are written in a file, in the order that they are followed.
func aliasHops(t *target) []value.Hop {
	if t.Target == nil {
		return nil
	}
	return slices.DeleteFunc(t.Target.Hops(), func(hop value.Hop) bool { return hop.Kind != value.Alias || !hop.Span.Valid() })
}

func statusOf(support schema.Support) (deprecated, retired bool) {
	return support.Status == schema.Deprecated, support.Status == schema.Hidden || support.Status == schema.Unimplemented
}

// needs lists the properties that must be given.
func (t *target) needs() (required []string) {
	set := t.properties().keys
	for _, name := range set.all() {
		if set.get(name).required {
			required = append(required, name)
		}
	}
	return required
}

func (t *target) attributes() names {
	var sets []names
	if t.schema != nil {
		sets = append(sets, words(editor.Attribute, slices.Sorted(maps.Keys(t.schema.Attributes))...).amended(func(found *thing) {
			a := t.schema.Attributes[found.name]
			found.detail, found.definedBy = kindName(a.Kind), t.schema.Name
			found.deprecated, found.retired = statusOf(a.Support)
			found.doc = func() string {
				return paragraphs(heading("attribute", found.name, found.detail), text(a.Description), t.describeSupport(a.Support), docLink(t.schema))
			}
		}))
	}
	inner := t.Platform.Nesting.InnerPrefix
	if child := t.template(); child != nil && t.composite != nil {
		if t.composite.OutputPrefix != "" {
			sets = append(sets, prefixed(t.composite.OutputPrefix, child.outputs()))
		}
	} else if child != nil {
		sets = append(sets, child.outputs(), words(editor.Attribute, t.Platform.Nesting.Attributes...))
		if inner != "" {
			sets = append(sets, prefixed(inner, child.reaching()))
		}
	}
	if members := t.members(); len(members) > 0 {
		ofMembers := unionOf(members, (*target).attributes)
		if t.composite.Forwards {
			sets = append(sets, ofMembers)
		}
		if inner != "" {
			sets = append(sets, names{find: func(name string) *thing {
				member, _, _ := strings.Cut(strings.TrimPrefix(name, inner), ".")
				return prefixed(inner+member+".", ofMembers).get(name)
			}})
		}
	}
	return union(sets...)
}

// reaching returns the names by which a parent reaches inside: "server" and "server.networks".
func (f *file) reaching() names {
	return names{f.resources().list, func(name string) *thing {
		first, _, more := strings.Cut(name, ".")
		resource := f.resources().get(first)
		if resource != nil && more {
			if t := prefixed(first+".", f.named(model.AttributeName, first)).get(name); t != nil {
				t.mentions, t.definedBy = append(t.mentions, resource.mentions...), ""
				return t
			}
		}
		return resource
	}}
}

// collected returns the names that may follow an attribute which gathers others.
func (t *target) collected(attribute string) names {
	if t.composite == nil || !slices.Contains(t.composite.Collectors, attribute) {
		return names{}
	}
	if child := t.template(); child != nil {
		return child.outputs()
	}
	return unionOf(t.members(), (*target).attributes)
}

func prefixed(prefix string, set names) names {
	list := func() (all []string) {
		for _, name := range set.all() {
			all = append(all, prefix+name)
		}
		return all
	}
	return names{list, func(name string) *thing {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			return nil
		}
		t := set.get(rest)
		if t != nil {
			t.name = name
			for i := range t.mentions {
				t.mentions[i].at += len(prefix)
			}
		}
		return t
	}}
}

func fromPlain(plain any) *value.Value { return value.FromPlain(plain, source.Span{}) }
