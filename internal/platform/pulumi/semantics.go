package pulumi

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// semantics implements eval.Semantics, and those of its optional interfaces that are listed here.
type semantics struct{ eval.Defaults }

var _ interface {
	eval.Resolver
	eval.Conformer
	eval.StackChecker
	eval.Pairer
	eval.Replacer
	plan.RenameAdviser
	plan.RenameFixer
	stack.PartlyRead
} = semantics{}

func (semantics) Merge(
	files []*model.EnvironmentFile, top *model.Module, _ schema.Provider, report func(model.Diagnostic),
) model.Environment {
	return program.Merge(files, top, report)
}

// Environment also notes the secrets, since most of those in a stack's file are never evaluated.
func (semantics) Environment(run *eval.Run, top *model.Module, report func(model.Diagnostic)) model.Environment {
	config := program.Merge(run.EnvironmentFiles, top, func(d model.Diagnostic) {
		isGiven := func(name string) bool {
			_, ok := run.Parameters[name]
			return ok || slices.Contains(run.Masked, name)
		}
		if !slices.ContainsFunc(d.Names, isGiven) {
			report(d)
		}
	})
	run.Secrets = append(run.Secrets, config.Secrets()...)
	return config
}

// Grade lets every fault stand: a program has no conditions, so the engine gets to all of it.
func (semantics) Grade(fault model.Fault, _ eval.Site) (model.Diagnostic, bool) {
	return fault.Diagnostic, true
}

// Resolve gives every resource a type, even if that is one of which nothing is known.
func (semantics) Resolve(r *eval.Resource) model.Resolution {
	written := r.TypeName
	t, exists := program.StackOf(r.Stack).Type(r.Stack.Types, written.Str)
	if !exists {
		pkg := packages.PackageOf(written.Str)
		d := model.Errorf(model.RuleUnknownType, written.Span,
			"the package %s has no resource type %s", pkg, model.Quote(written.Str))
		d = d.Suggest(written.Str, slices.Values(packages.ResourceNames(r.Stack.Types, pkg)))
		r.Report(model.Fault{Diagnostic: d})
	}
	return model.Resolution{Type: t.Name, Schema: t}
}

// Conform implements eval.Conformer. What "get" is told of a resource is not checked.
func (semantics) Conform(r *eval.Resource, written *value.Value) *value.Value {
	if program.DefinitionOf(r.Definition).ID != nil {
		return value.NewMap()
	}
	properties := program.Conform(r.Type(), r.TypeName.Str, written, r.Span, r.Report, func(use conform.Use) {
		r.Stack.Uses = append(r.Stack.Uses, eval.Use{Use: use, Noun: "property", Resource: r})
	})
	if !properties.HoldsSecret() && r.Type().Properties.Fields != nil {
		return properties
	}
	return hideSecrets(r.Stack, properties)
}

// hideSecrets notes where the secrets in a value are written. Without a schema, only a field's name shows one.
func hideSecrets(s *eval.Stack, v *value.Value) *value.Value {
	if v.Secret {
		s.KeepSecret(v)
		return v
	}
	items := slices.Clone(v.Items)
	for i, item := range items {
		items[i] = hideSecrets(s, item)
	}
	fields := slices.Clone(v.Fields)
	for i, field := range fields {
		if value.Sensitive(field.Name) && field.Value.Kind == value.String {
			field.Value = field.Value.Hidden()
		}
		fields[i].Value = hideSecrets(s, field.Value)
	}
	switch {
	case !slices.Equal(items, v.Items):
		list := value.NewList(items...).From(v)
		list.Unordered = v.Unordered
		return list
	case !slices.Equal(fields, v.Fields):
		return value.NewMap(fields...).From(v)
	}
	return v
}

// Replaces implements eval.Replacer: a replacement is made from the properties as they are written.
func (semantics) Replaces(r *eval.Resource) value.Sameness { return plan.Replaces(r, updates{}) }

// Unread implements stack.PartlyRead: it lists a program that is not written in YAML, in either version.
func (semantics) Unread(s *eval.Stack) []model.Unexamined {
	if at := program.ProjectOf(s.Template).Foreign; at.Valid() {
		const why = "a compiler or another language gives this program, so what an edit does is not known"
		return []model.Unexamined{model.UnexaminedAt(at, "", why)}
	}
	if old := s.Previous(); old != nil && program.ProjectOf(old.Template).Foreign.Valid() {
		const why = "a compiler or another language gave the old program, so what becomes of its resources is not known"
		return []model.Unexamined{model.UnexaminedAt(s.Template.Version, "", why)}
	}
	return nil
}

func (semantics) Coercion(*eval.Stack) conform.Coercion { return program.Coercion() }
func (semantics) Composite(string) *model.Composite     { return nil }
func (semantics) Nesting() model.Nesting                { return model.Nesting{ByProperty: true} }
func (semantics) MissingType(string) eval.MissingType   { return eval.MayBeNewer }
func (semantics) Limits() model.Limits                  { return model.Limits{} }
