package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/spell"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// resolved is what a resource's type name stands for.
type resolved struct {
	model.Resolution
	schema   *schema.Type
	template *model.Module
	// opaque is set for a type whose inside cannot be seen.
	opaque bool
	// unknown is set for a name that leads nowhere, and mayExist if that is likely no slip.
	unknown, mayExist bool
}

// Type returns the type that the resource's type name resolves to, or nil if that fails.
func (r *Resource) Type() *schema.Type { return r.resolve().schema }

// Template returns the nested template that the type name resolves to, or nil.
func (r *Resource) Template() *model.Module { return r.resolve().template }

// Resolution says how the type name was resolved.
func (r *Resource) Resolution() model.Resolution { return r.resolve().Resolution }

// Opaque reports whether nothing is known of the type but its name, as of a remote template.
func (r *Resource) Opaque() bool { return r.resolve().opaque }

// HasUnknownType reports whether the type name leads to no type and no template. Type is then nil.
func (r *Resource) HasUnknownType() bool { return r.resolve().unknown && !r.Opaque() }

// TypeMayExist reports whether an unknown type may well be a plug-in or an alias, and is not just misspelt.
func (r *Resource) TypeMayExist() bool { return r.resolve().mayExist }

// resolve follows the type name through the environment's aliases, once, and reports a name that leads nowhere.
func (r *Resource) resolve() *resolved {
	if r.resolved != nil {
		return r.resolved
	}
	s := r.Stack
	name := r.TypeName
	t := &resolved{Resolution: model.Resolution{Target: name}}
	r.resolved = t
	if resolver, ok := s.Semantics.(Resolver); ok {
		t.Resolution = resolver.Resolve(r)
		t.Target = cmp.Or(t.Target, name)
		t.unknown = !r.follow(t)
		return t
	}
	if r.index != nil {
		r.index.ConsultIfIn(name)
	}
	if name.Kind == value.Unknown {
		t.setOpaque("a type that is not known")
	}
	if name.Kind != value.String || !s.Spend(0, r.Span) {
		return t
	}
	from := r.Span
	if name.Span.Valid() {
		from = name.Span
	}
	t.Resolution = s.Environment.Resolve(name, r.Name, from.File.Path)
	if !r.follow(t) {
		r.unknownType(t)
	}
	return t
}

// follow finds the type or the template that a resolution names, and reports whether it names anything.
func (r *Resource) follow(t *resolved) bool {
	s := r.Stack
	name := r.TypeName
	switch {
	case t.Type != "":
		t.schema = t.Schema
		if t.schema == nil {
			t.schema = s.Types.Schema(t.Type)
		}
		use := conform.Use{Name: t.Type, Span: t.Target.Span, Support: t.schema.Support}
		s.Uses = append(s.Uses, Use{use, "type", r})
	case t.File != "":
		r.loadTemplate(t)
	case t.Remote || t.Unseen:
		t.setOpaque(t.Target.Str)
	case t.Loop:
		d := model.Errorf(model.RuleAliasLoop, source.Span{},
			"the aliases of %s lead back to themselves; end them in a type or a template", name.Brief())
		r.Report(model.Fault{Diagnostic: d.Note(name.Span, "the alias is used here"), Value: t.Target})
	default:
		return false
	}
	return true
}

// setOpaque gives the resource a type that accepts any property and has any attribute.
func (t *resolved) setOpaque(name string) {
	t.schema = &schema.Type{Name: name, Properties: &schema.Property{Kind: schema.Map}, OpenAttributes: true}
	t.opaque = true
}

func (r *Resource) loadTemplate(t *resolved) {
	template, err := r.Stack.Files.Template(t.File)
	switch {
	case errors.Is(err, fs.ErrNotExist) && r.Stack.Files.Generated(t.File):
		t.setOpaque(t.Target.Str)
	case err != nil:
		d := load.Unreadable(t.Target.Str, t.Target.Span, err)
		r.Report(model.Fault{Diagnostic: d})
		if d.Severity != model.Error {
			t.setOpaque(t.Target.Str)
		}
	case template.Language == nil && (template.Doc.Root != nil || !r.Stack.Files.Reader.Declares(template.Doc.File)):
		d := model.Errorf(model.RuleUnknownType, t.Target.Span, "%s is not a template: it has no version", t.Target.Brief())
		r.Report(model.Fault{Diagnostic: d})
	default:
		t.template = template
		if template.Language != nil {
			t.schema = r.Stack.templateType(template)
		}
	}
}

func (r *Resource) unknownType(t *resolved) {
	s := r.Stack
	name := t.Target
	t.unknown = true
	if s.rewritten() {
		t.setOpaque(name.Str)
		return
	}
	d := model.Errorf(model.RuleUnknownType, name.Span, "unknown resource type %s", model.QuoteKey(name, name.Str))
	missing := s.Semantics.MissingType(name.Str)
	d = d.Suggest(name.Str, slices.Values(s.typeCandidates(name.Str, missing)))
	switch extension := filepath.Ext(name.Str); {
	case d.Suggestion != "":
		// A misspelling needs no other explanation.
	case missing == MayBeNewer:
		d.Severity = model.Warning
		d.Message += "; if it is newer than the catalogue, add its schema file to the project"
		t.setOpaque(name.Str)
	case extension != "" && !strings.Contains(name.Str, "::"):
		d.Message += fmt.Sprintf("; a nested template's name cannot end in %s", model.Quote(extension))
	case missing == MayBeAlias && InOwnNamespace(s.Types, name.Str):
		// The guess is too loose for a fix, and an environment may yet define the name.
		d.Suggestion = relatedType(s.Types.Types(), name.Str)
		d.Advice = "if it is newer than the catalogue, run " + PullCommand
		d.NeedsEnvironment = true
	case missing == MayBeAlias:
		d.Advice = "if it is an alias, pass the environment that defines it; if it is a vendor's, run " + PullCommand
		d.NeedsEnvironment = true
		t.mayExist = true
	}
	switch {
	case name.Span == r.TypeName.Span:
		// No alias is involved.
	case len(d.Fixes) > 0:
		d = d.Note(r.TypeName.Span, "the alias is used here")
	default:
		// Whether the alias is wrong, or only lacks a next link, cannot be told.
		d.Span = r.TypeName.Span
		d.Message = r.TypeName.Brief() + " leads to an " + d.Message
	}
	r.Report(model.Fault{Diagnostic: d, Value: name})
}

// typeCandidates lists the types and aliases that an unknown type name may be a misspelling of.
func (s *Stack) typeCandidates(name string, missing MissingType) []string {
	candidates := slices.Clone(s.Types.Types())
	for _, alias := range s.Environment.Aliases() {
		candidates = append(candidates, alias.Name)
	}
	if missing != MayBeNewer {
		return candidates
	}
	// Another publisher's type often has the name of one of the platform's own.
	publisher, _, _ := strings.Cut(name, "::")
	return slices.DeleteFunc(candidates, func(candidate string) bool {
		own, _, _ := strings.Cut(candidate, "::")
		return !spell.OneApart(strings.ToLower(own), strings.ToLower(publisher))
	})
}
