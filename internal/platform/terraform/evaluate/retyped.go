package evaluate

import (
	"cmp"
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file makes an edit of a variable's type show where its value is not known. An unknown keeps its identity when it
// is converted, so without this it would equal itself although it now gets other defaults.

// retyped names the term for an unknown whose type is edited. Its arguments are the unknown and the edits: a map, by
// attribute or eachItem, that leads to a list of the new default. A part that is not on the way to one is as before.
const retyped = "retyped"

const eachItem = "*"

// markRetyped returns the value of a variable, with the unknowns in it marked that its new type treats differently.
func markRetyped(s *eval.Stack, p *model.Parameter, v *value.Value) *value.Value {
	now := config.VariableOf(p).Type
	if v.Known() || !holdsObject(now) {
		return v
	}
	if m := previousModule(s); m != nil && m.Parameters.Get(p.Name) != nil {
		return withEdits(v, editsOf(config.VariableOf(m.Parameters.Get(p.Name)).Type, now, p))
	}
	return v
}

func holdsObject(t *convert.Type) bool {
	return t != nil && (t.Fields != nil || holdsObject(t.Element))
}

// editsOf returns the edits between two types, or nil if each attribute of the old one keeps its value.
func editsOf(before, after *convert.Type, p *model.Parameter) *value.Value {
	if before == nil || after == nil {
		return nil
	}
	var edits []value.Field
	if inner := editsOf(before.Element, after.Element, p); inner != nil {
		edits = append(edits, value.Field{Name: eachItem, Value: inner})
	}
	for _, name := range slices.Sorted(maps.Keys(before.Fields)) {
		old, now := before.Fields[name], after.Fields[name]
		edit := editsOf(old, now, p)
		switch {
		case now == nil && after.Fields != nil:
			edit = value.NewList(value.Of(value.Null).At(p.Key))
		case now != nil && value.Equal(old.Default, now.Default) != value.Same:
			edit = value.NewList(cmp.Or(now.Default, value.Of(value.Null).At(p.Key)))
		}
		if edit != nil {
			edits = append(edits, value.Field{Name: name, Value: edit})
		}
	}
	if edits == nil {
		return nil
	}
	return value.NewMap(edits...)
}

// withEdits marks the unknowns in a value that some edits, which may be nil, lead through.
func withEdits(v, edits *value.Value) *value.Value {
	switch {
	case edits.Is(value.List) && !v.Span.Valid() && value.Equal(v, edits.Items[0]) == value.Same:
		// This is the new default, as a schema gives it. The one that is written tells where the edit is.
		return edits.Items[0]
	case edits == nil || v.Known() || v.Kind == value.Failed:
		return v
	case v.IsTerm(value.Choice):
		return v.MapBranches(func(branch *value.Value) *value.Value { return withEdits(branch, edits) })
	case isCall(v, uniformCollection) && edits.Get(eachItem) != nil:
		return sameButFor(v, uniformCollection, v.Term.Args[0], withEdits(v.Term.Args[1], edits.Get(eachItem)))
	case v.Kind == value.Unknown:
		marked := sameButFor(v, retyped, v, edits)
		marked.Made = value.NewList(marked.Term.Args...)
		return marked
	case v.Kind == value.Map:
		fields := slices.Clone(v.Fields)
		for i, field := range fields {
			fields[i].Value = withEdits(field.Value, cmp.Or(edits.Get(field.Name), edits.Get(eachItem)))
		}
		return value.NewMap(fields...).From(v)
	}
	items := slices.Clone(v.Items)
	for i, item := range items {
		items[i] = withEdits(item, edits.Get(eachItem))
	}
	list := value.NewList(items...).From(v)
	list.Unordered = v.Unordered
	return list
}

// sameButFor returns a call with the type and the origins of an unknown.
func sameButFor(v *value.Value, name string, args ...*value.Value) *value.Value {
	call := value.NewUnknown(v.As, value.Term{Op: value.Call, Name: name, Args: args, Schema: v.Term.Schema}).From(v)
	call.Unordered = v.Unordered
	return call
}

// withinRetyped returns what take finds at a key of a retyped value, marked if the edits lead on through it.
func withinRetyped(v, key *value.Value, take func(inner *value.Value) *value.Value) *value.Value {
	inner, edits := v.Term.Args[0].Copy().From(v), v.Term.Args[1]
	// A module that it was passed to may have given it another type.
	term := *inner.Term
	term.Schema = v.Term.Schema
	inner.Term = &term
	inner.Made = v.Term.Args[0].Made
	switch {
	case edits.Kind == value.List, key.Kind != value.String && edits.Get(eachItem) == nil:
		return withEdits(take(inner), value.NewList(edits))
	}
	return withEdits(take(inner), cmp.Or(edits.Get(key.Str), edits.Get(eachItem)))
}

// addedAttribute returns the value of an optional attribute that the edit adds to the type of a root's variable, which
// no caller can have set. It is nil for any other attribute of an unknown.
func addedAttribute(s *eval.Stack, object *value.Value, name string) *value.Value {
	if object.Kind != value.Unknown || s.Previous == nil {
		return nil
	}
	now := declaredType(s.Root().Template, object)
	if now == nil || now.Fields[name] == nil || !now.Fields[name].Optional {
		return nil
	}
	if old := declaredType(previousModule(s.Root()), object); old == nil || old.Fields == nil || old.Fields[name] != nil {
		return nil
	}
	unset, _ := convert.To(now.Fields[name], cmp.Or(now.Fields[name].Default, value.Of(value.Null).At(object.Span)))
	return unset
}

// declaredType is the type that a root module, which may be nil, gives to a variable or a part of one, or nil.
func declaredType(m *model.Module, v *value.Value) *convert.Type {
	switch {
	case m == nil:
	case v.IsTerm(value.Parameter) && m.Parameters.Get(v.Term.Name) != nil:
		return config.VariableOf(m.Parameters.Get(v.Term.Name)).Type
	case isCall(v, "select"):
		if outer := declaredType(m, v.Term.Args[0]); outer != nil && outer.Kind != schema.Any {
			return cmp.Or(outer.Element, outer.Fields[v.Term.Args[1].Str])
		}
	}
	return nil
}
