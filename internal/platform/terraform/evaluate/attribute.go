package evaluate

import (
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file gives the attributes of one instance. An argument that is set has its value, whatever happens to the
// resource. All else is a term that names the resource, so that a replacement reaches those who read it.

// Object returns all the attributes of a resource, or all the outputs of a module call.
func Object(scope model.Scope, r *eval.Resource, at source.Span) *value.Value {
	t := r.Type()
	if t == nil || r.Opaque() || t.OpenAttributes {
		return unknownAttribute(r, nil, &schema.Property{Kind: schema.Map}, at)
	}
	names := slices.Sorted(maps.Keys(t.Attributes))
	if !r.Stack.Spend(len(names)*turnCost, at) {
		return value.Of(value.Failed)
	}
	fields := make([]value.Field, len(names))
	for i, name := range names {
		fields[i] = value.Field{Name: name, Key: at, Value: orFailed(attributeOf(scope, r, name, at))}
	}
	return value.NewMap(fields...).At(at).Via(value.Hop{Kind: value.ReadAttribute, Span: at, Name: r.Name})
}

// attributeOf returns one attribute or output as it is read at a place, or nil if the type has none of that name.
func attributeOf(scope model.Scope, r *eval.Resource, name string, at source.Span) *value.Value {
	t := r.Type()
	path := []*value.Value{value.NewString(name)}
	var v *value.Value
	switch {
	case t != nil && r.Template() != nil:
		v = outputOf(scope, r, name, at)
	case t != nil && r.Opaque() && config.BlockOf(r.Definition).Mode == config.Managed && r.Applied(name).Scalar():
		// Any provider plans an argument as it is set. A list or a map may be a block, in which it fills in more.
		v = r.Applied(name)
	case t == nil || r.Opaque():
		v = unknownAttribute(r, path, nil, at)
	case t.Properties.Fields[name] != nil:
		p := t.Properties.Fields[name]
		var set *value.Value
		if !p.ReadOnly {
			set = r.Applied(name)
		}
		v = filled(r, path, p, set, at)
	}
	if v == nil || v.Span == at {
		return v
	}
	v = v.Via(value.Hop{Kind: value.ReadAttribute, Span: at, Name: r.Name + "." + name})
	v.Untaken = nil
	v.Declared = false
	v.Default = false
	return v
}

func outputOf(scope model.Scope, call *eval.Resource, name string, at source.Span) *value.Value {
	declared := call.Template().Outputs.Get(name)
	child := call.OpenChild()
	switch {
	case declared == nil && !call.Template().Incomplete:
		return nil
	case declared == nil:
		return value.Of(value.Failed)
	case child == nil:
		return unknownAttribute(call, []*value.Value{value.NewString(name)}, nil, at)
	}
	v := child.Output(name)
	if eval.Circular(v) {
		return reportCycle(scope, at, "output "+model.Quote(name)+" of "+model.Quote(call.Name))
	}
	if details := config.OutputOf(declared); details.Sensitive || details.Ephemeral {
		return v.Hidden()
	}
	return v
}

// filled returns what is at a path of a resource: the value that is set there, with unknowns for all that is not.
// Even an argument that is not marked as computed is unknown, since providers fill in more than their schemas say.
func filled(r *eval.Resource, path []*value.Value, p *schema.Property, set *value.Value, at source.Span) *value.Value {
	below := func(step *value.Value) []*value.Value { return append(slices.Clip(path), step) }
	switch {
	case p.WriteOnly:
		return value.Of(value.Null).At(at)
	case set.Missing():
		return unknownAttribute(r, path, p, at)
	case isSmallChoice(set):
		return mapBranches(set, func(branch *value.Value) *value.Value { return filled(r, path, p, branch, at) })
	case set.Kind == value.List && p.Element != nil && p.Element.Fields != nil:
		items := set.Parts()
		for i, item := range items {
			items[i] = filled(r, below(value.NewInt(int64(i))), p.Element, item, at)
		}
		list := value.NewList(items...).Rebuilt(set)
		list.Unordered = set.Unordered
		return convert.Typed(list)
	case set.Kind == value.Map && p.Fields != nil:
		var fields []value.Field
		for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
			v := filled(r, below(value.NewString(name)), p.Fields[name], set.Get(name), at)
			fields = append(fields, value.Field{Name: name, Key: at, Value: v})
		}
		return value.NewMap(fields...).Rebuilt(set)
	case p.Element != nil:
		return convert.Typed(set)
	}
	return set
}

// unique lists the attributes, beside id, that no two resources share.
var unique = map[string]bool{"arn": true, "self_link": true}

// unknownAttribute returns what only the provider knows of a resource. Its schema may be nil.
func unknownAttribute(r *eval.Resource, path []*value.Value, p *schema.Property, at source.Span) *value.Value {
	term := value.Term{Op: value.Attribute, Name: r.Address, Args: path, Schema: p}
	if config.BlockOf(r.Definition).Mode == config.Managed && len(path) == 1 {
		term.Distinct = unique[path[0].Str]
		if path[0].Str == "id" {
			return value.NewUnknown(schema.String, value.Term{Op: value.ID, Name: r.Address}).At(at)
		}
	}
	v := value.NewUnknown(schema.Any, term).At(at)
	if p != nil {
		v.As = p.Kind
		v.Secret = p.Sensitive
	}
	return v
}

// checkAttribute reports a step to an attribute that a resource's type does not have, and returns whether it is sound.
func checkAttribute(scope model.Scope, r *eval.Resource, step *model.Expr) bool {
	t := r.Type()
	isChecked := step.Function == attributeStep && t != nil && !t.OpenAttributes && r.Template() == nil
	if !isChecked || t.Properties.Fields[step.Name] != nil {
		return true
	}
	return !missingAttribute(scope, r, step.Name, nameSpan(step), true).Is(value.Failed)
}

// missingAttribute reports a name that a resource or a module does not have, and returns what stands for its value.
func missingAttribute(scope model.Scope, r *eval.Resource, name string, at source.Span, early bool) *value.Value {
	d := model.Errorf(model.RuleUnknownAttribute, at, "%s has no attribute %s", r.Type().Name, model.Quote(name))
	if r.Template() != nil {
		d.Message = model.Quote(r.Definition.Name) + " has no output " + model.Quote(name)
	}
	if early || !scope.Attempting() {
		d = d.Suggest(name, maps.Keys(r.Type().Attributes))
	}
	if r.Template() != nil || TypeOf(r).Lacks(name) {
		scope.Report(model.Fault{Diagnostic: d, Early: early || !scope.Attempting()})
		return value.Of(value.Failed)
	}
	if d, worth := TypeOf(r).Doubt(d); worth && !scope.Attempting() {
		scope.Report(model.Fault{Diagnostic: d})
	}
	return unknownAttribute(r, []*value.Value{value.NewString(name)}, nil, at)
}
