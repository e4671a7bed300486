package program

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A URN is a resource's identity within its stack and project. Another URN is another resource.
type URN struct {
	// Types has the types of the parents, outermost first, and then the resource's own, joined by "$".
	Types string
	Name  string
}

// Option returns the value of one of a resource's options, or nil.
func Option(r *eval.Resource, name string) *value.Value {
	e := DefinitionOf(r.Definition).Options[name]
	switch {
	case e == nil:
		return nil
	case e.Const != nil:
		return e.Const
	}
	return r.Remember("option "+name, func() *value.Value { return r.Scope().Eval(e, model.Reached) })
}

// LongestAncestry bounds what Ancestry returns, since a URN grows with each parent.
const LongestAncestry = 64

// Ancestry returns a resource and its parents, from the inside out.
func Ancestry(r *eval.Resource) (line []*eval.Resource) {
	// A loop of parents has a finding of its own.
	for ; r != nil && len(line) < LongestAncestry && !slices.Contains(line, r); r = Parent(r) {
		line = append(line, r)
	}
	return line
}

// Parent returns a resource's parent, or nil.
func Parent(r *eval.Resource) *eval.Resource { return Referent(r.Stack, Option(r, "parent")) }

// URNOf returns a resource's identity.
func URNOf(r *eval.Resource) URN {
	urns := StackOf(r.Stack).urns
	urn, known := urns[r]
	if !known {
		urn.Name = DefinitionOf(r.Definition).Name.Str
		for _, holder := range slices.Backward(Ancestry(r)) {
			urn.Types = under(urn.Types, ownType(holder))
		}
		urns[r] = urn
	}
	return urn
}

func ownType(r *eval.Resource) string {
	if t := r.Type(); t != nil {
		return packages.URNType(t, t.Name)
	}
	return ""
}

func under(parentTypes, own string) string {
	if parentTypes == "" {
		return own
	}
	return parentTypes + "$" + own
}

// value is the URN in full.
func (u URN) value(s *eval.Stack) *value.Value {
	return value.Concat([]*value.Value{
		value.NewString("urn:pulumi:"), StackOf(s).Name, value.NewString("::"), projectName(s.Template),
		value.NewString("::" + u.Types + "::" + u.Name),
	})
}

// A WrittenURN is a URN in full, taken apart.
type WrittenURN struct {
	Stack, Project string
	URN
}

// ParseURN reads "urn:pulumi:STACK::PROJECT::TYPES::NAME".
func ParseURN(text string) (urn WrittenURN, ok bool) {
	rest, ok := strings.CutPrefix(text, "urn:pulumi:")
	parts := strings.SplitN(rest, "::", 4)
	if !ok || len(parts) < 4 {
		return urn, false
	}
	return WrittenURN{Stack: parts[0], Project: parts[1], URN: URN{Types: parts[2], Name: parts[3]}}, true
}

// An Alias is a former identity of a resource.
type Alias struct {
	URN
	// Project is empty for the present one.
	Project string
	// Written is the item of "aliases". It is nil for one that comes from the schema or from a parent.
	Written *value.Value
}

// mostAliases bounds the aliases of one resource, which multiply with those of its parents.
const mostAliases = 200

// Aliases lists a resource's former identities in this stack. It is not complete if one depends on what is not known.
func Aliases(r *eval.Resource) (aliases []Alias, complete bool) {
	complete = true
	line := Ancestry(r)
	var parent *eval.Resource
	for _, r := range slices.Backward(line) {
		own, known := ownAliases(r)
		complete = complete && known
		if len(aliases) > 0 {
			own = append(own, inherited(r, own, parent, aliases)...)
		}
		complete = complete && len(own) <= mostAliases
		aliases = own[:min(len(own), mostAliases)]
		parent = r
	}
	return aliases, complete
}

// inherited returns the aliases that a child has because its parent does. If its name starts with the parent's, that
// part follows the parent's alias too.
func inherited(child *eval.Resource, own []Alias, parent *eval.Resource, ofParent []Alias) (aliases []Alias) {
	for _, former := range ofParent {
		for _, alias := range append([]Alias{{URN: URNOf(child)}}, own...) {
			name := alias.Name
			if rest, ok := strings.CutPrefix(name, URNOf(parent).Name); ok {
				name = former.Name + rest
			}
			types := under(former.Types, alias.Types[strings.LastIndexByte(alias.Types, '$')+1:])
			aliases = append(aliases, Alias{URN: URN{types, name}, Project: former.Project})
		}
	}
	return aliases
}

func ownAliases(r *eval.Resource) (aliases []Alias, complete bool) {
	t := r.Type()
	if t == nil {
		return nil, true
	}
	complete = true
	if written := Option(r, "aliases"); written != nil && !DefinitionOf(r.Definition).Options["aliases"].IsCall() {
		for _, item := range written.Parts() {
			alias, applies, known := readAlias(r, item)
			complete = complete && known
			if applies && known {
				aliases = append(aliases, alias)
			}
		}
	}
	urn := URNOf(r)
	for _, token := range t.Succeeds {
		types := strings.TrimSuffix(urn.Types, ownType(r)) + token
		aliases = append(aliases, Alias{URN: URN{types, urn.Name}})
	}
	return aliases, complete
}

// readAlias works out an item of "aliases". It does not apply if it is faulty, or of another stack.
func readAlias(r *eval.Resource, item *value.Value) (alias Alias, applies, known bool) {
	s := r.Stack
	if item.Kind != value.Map || item.Get("urn") != nil {
		text := item
		if item.Kind == value.Map {
			text = item.Get("urn")
		}
		urn, applies, known := readURN(s, text)
		return Alias{URN: urn.URN, Project: urn.Project, Written: item}, applies, known
	}
	known = true
	text := func(key, otherwise string) string {
		v := item.Get(key)
		known = known && !v.Is(value.Unknown)
		if v.Scalar() {
			return scalarText(v)
		}
		return otherwise
	}
	parentTypes := ""
	switch parent := item.Get("parent"); {
	case text("noParent", "") == "true":
	case Referent(s, parent) != nil:
		parentTypes = URNOf(Referent(s, parent)).Types
	case parent != nil:
		urn, _, isKnown := readURN(s, parent)
		known = known && isKnown
		if urn.Types != "pulumi:pulumi:stack" && urn.Types != "pulumi:stack" {
			parentTypes = urn.Types
		}
	case Parent(r) != nil:
		parentTypes = URNOf(Parent(r)).Types
	}
	alias = Alias{Project: text("project", ""), Written: item}
	alias.Name = text("name", URNOf(r).Name)
	alias.Types = under(parentTypes, packages.URNType(r.Type(), text("type", r.Type().Name)))
	applies = isThisStack(s, item.Get("stack"))
	return alias, applies, known
}

// isThisStack reports whether a name, which may be nil, may be that of the stack.
func isThisStack(s *eval.Stack, name *value.Value) bool {
	return name == nil || value.Equal(name, StackOf(s).Name) != value.Different
}

// readURN reads a URN in full, in which the stack's name may be what is not known.
func readURN(s *eval.Stack, text *value.Value) (urn WrittenURN, applies, known bool) {
	var written strings.Builder
	for _, piece := range text.Pieces() {
		if piece.Kind == value.Unknown && value.Equal(piece, StackOf(s).Name) != value.Same {
			return urn, false, false
		}
		written.WriteString(piece.Str)
	}
	urn, ok := ParseURN(written.String())
	tokens := strings.Split(urn.Types, "$")
	for i, token := range tokens {
		tokens[i] = packages.URNType(anyTypeOf(s, token), token)
	}
	urn.Types = strings.Join(tokens, "$")
	return urn, ok && isThisStack(s, value.NewString(urn.Stack)), true
}

func anyTypeOf(s *eval.Stack, token string) *schema.Type {
	t, exists := StackOf(s).Type(s.Types, token)
	if !exists {
		t, _ = StackOf(s).Type(s.Types, packages.ProviderPrefix+packages.PackageOf(token))
	}
	return t
}
