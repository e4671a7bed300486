package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Attribute implements model.Scope.
func (f *frame) Attribute(resource *value.Value, path []*value.Value, at source.Span) *value.Value {
	if v := f.standInFor(nil); v != nil {
		return v.At(at)
	}
	target, otherwise := f.refer(resource, path, at, true)
	if target == nil {
		return otherwise
	}
	if len(path) > 0 {
		return f.read(target, path, at, true)
	}
	t := target.Type()
	if t == nil || target.Composite() != nil || target.Opaque() {
		return target.unknownAttribute(schema.Map, nil, at)
	}
	var fields []value.Field
	for _, name := range slices.Sorted(maps.Keys(t.Attributes)) {
		if !slices.Contains(f.stack.Semantics.Nesting().Attributes, name) {
			v := f.read(target, []*value.Value{value.NewString(name)}, at, false)
			fields = append(fields, value.Field{Name: name, Key: at, Value: v})
		}
	}
	return value.NewMap(fields...).At(at)
}

func (r *Resource) unknownAttribute(kind schema.Kind, path []*value.Value, at source.Span) *value.Value {
	term := value.Term{Op: value.Attribute, Name: r.Address, Args: path}
	// What repeats a property, or another resource's id, may be shared between resources.
	if t := r.Type(); t != nil && len(path) > 0 {
		name := path[0].Str
		term.Distinct = t.Properties.Fields[name] == nil && !strings.HasSuffix(name, "_id") && !r.Opaque() &&
			(r.Composite() == nil || r.Composite().OutputPrefix == "")
	}
	return value.NewUnknown(kind, term).At(at)
}

// read returns the attribute of a resource at a path that is not empty.
// Early says that the engine checks the attribute's name up front.
func (f *frame) read(r *Resource, path []*value.Value, at source.Span, early bool) *value.Value {
	v, rest := f.attribute(r, path, at, early)
	if v == nil {
		return r.unknownAttribute(schema.Any, path, at)
	}
	v = v.Select(rest...)
	if v == nil {
		return value.Of(value.Null).At(at)
	}
	if v.Span != at {
		v = v.Via(value.Hop{Kind: value.ReadAttribute, Span: at, Name: r.shownName() + "." + path[0].Text()})
		v.Untaken = nil
		v.Declared = false
		v.Default = false
	}
	return v
}

// attribute returns a value and what is left of the path, or nil if nothing is known of it.
func (f *frame) attribute(r *Resource, path []*value.Value, at source.Span, early bool) (*value.Value, []*value.Value) {
	t := r.Type()
	name, rest := path[0], path[1:]
	switch {
	case t == nil || name.Opaque() || name.Secret || r.Opaque():
		return nil, nil
	case t.Placeholder:
		return value.Of(value.Null).At(r.TypeName.Span), nil
	case r.Composite() != nil && r.Composite().Attribute != nil:
		if r.Child() == nil {
			return nil, nil
		}
		return r.Composite().Attribute(&group{resource: r, from: f, at: at, early: early}, name.Text(), rest), nil
	case r.Composite() != nil && r.Composite().OutputsAttribute == "":
		return f.output(r, name, r.Composite().OutputPrefix), rest
	case r.Composite() != nil && r.Composite().OutputsAttribute == name.Str:
		return r.outputs(rest), rest
	}
	if inner, ok := strings.CutPrefix(name.Str, f.stack.Semantics.Nesting().InnerPrefix); ok && r.Template() != nil {
		return f.innerResource(r, inner, path, at), nil
	}
	attribute := t.Attributes[name.Str]
	switch {
	case attribute == nil && t.OpenAttributes:
		return nil, nil
	case attribute == nil:
		return f.unknownName(t, name, at, early && r.Template() == nil), nil
	case r.Template() != nil:
		return f.output(r, name, ""), rest
	}
	if attribute.Support != (schema.Support{}) && name.Span.Valid() && f.reach != model.Dormant {
		span := model.Within(name.Span, name.Str)
		use := conform.Use{Name: name.Str, Span: span, Support: attribute.Support, Reach: f.reach}
		f.stack.Uses = append(f.stack.Uses, Use{use, "attribute", r})
	}
	if echoed, below := r.echo(attribute, path); echoed != nil {
		return echoed, below
	}
	return r.unknownAttribute(attribute.Kind, path[:1], at), rest
}

// echo returns the value of an attribute that repeats a property, and what is left of the path. Otherwise it is nil.
func (r *Resource) echo(attribute *schema.Attribute, path []*value.Value) (*value.Value, []*value.Value) {
	if r.Key(model.RoleExternalID) != nil {
		return nil, nil
	}
	if echoed, rest := r.Stack.Semantics.Echo(r, path); echoed != nil || attribute.Echo == "" {
		return echoed, rest
	}
	return r.Properties().Lookup(attribute.Echo), path[1:]
}

// UnknownAttribute is the attribute at a path, as a value that only the cloud knows.
func (r *Resource) UnknownAttribute(path []*value.Value) *value.Value {
	return r.unknownAttribute(schema.Any, path, path[0].Span)
}

// outputs returns as a map those outputs of the resource's template that a path can lead to, or nil if it is not seen.
func (r *Resource) outputs(path []*value.Value) *value.Value {
	child := r.Child()
	if child == nil || !child.Complete {
		return nil
	}
	var fields []value.Field
	for _, output := range child.Template.Outputs.All {
		if len(path) == 0 || path[0].Opaque() || path[0].Str == output.Name {
			fields = append(fields, value.Field{Name: output.Name, Key: output.Key, Value: child.Output(output.Name)})
		}
	}
	return value.NewMap(fields...)
}

// unknownName reports an attribute or an output that a type lacks. It returns nil if a macro may add it.
func (f *frame) unknownName(t *schema.Type, name *value.Value, at source.Span, early bool) *value.Value {
	noun := "attribute"
	if slices.Contains(slices.Collect(maps.Values(f.stack.templateTypes)), t) {
		noun = "output"
	}
	span := model.Within(cmp.Or(name.Span, at), name.Str)
	d := model.Errorf(model.RuleUnknownAttribute, span, "%s has no %s %s", t.Name, noun, name.Brief())
	if name.Quotable() {
		d = d.Suggest(name.Str, maps.Keys(t.Attributes))
	}
	if f.stack.rewritten() {
		return nil
	}
	f.Report(model.Fault{Diagnostic: d, Value: computed(name), Early: early})
	return value.Of(value.Failed)
}

// output reads an output of the template that a resource holds.
func (f *frame) output(r *Resource, name *value.Value, prefix string) *value.Value {
	child := r.Child()
	output, isOutput := strings.CutPrefix(name.Str, prefix)
	if child == nil || !isOutput || child.Template.Language == nil {
		return nil
	}
	v := child.Output(output)
	if v == nil && prefix != "" && child.Complete && child.Template.Transform == model.NoTransform {
		return f.unknownName(r.Stack.templateType(child.Template), value.NewString(output).From(name), name.Span, false)
	}
	return v
}

// innerResource reads "name" or "name.attribute" of a resource inside a nested template.
func (f *frame) innerResource(r *Resource, spelling string, path []*value.Value, at source.Span) *value.Value {
	child := r.Child()
	if child == nil {
		return nil
	}
	name, attribute, hasAttribute := strings.Cut(spelling, ".")
	target := child.Resources.Get(name)
	rest := path[1:]
	if hasAttribute {
		rest = append([]*value.Value{value.NewString(attribute).From(path[0])}, rest...)
	}
	switch {
	case target == nil && child.Complete:
		d := model.Errorf(model.RuleUnknownAttribute, path[0].Span, "%s has no resource %s", r.Type().Name, model.Quote(name))
		f.Report(model.Fault{Diagnostic: d.Suggest(name, child.Resources.Names())})
		return value.Of(value.Failed)
	case target == nil:
		return nil
	case len(rest) == 0:
		return target.id(at)
	}
	return f.read(target, rest, at, false)
}
