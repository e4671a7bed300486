package intrinsic

import (
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/value"
)

// Substitute replaces a placeholder in all the strings of a value, and with inKeys in its keys too. The replacement
// is a string, and may be unknown. The result is nil if a key would be unknown or a string too large. It shares
// with v the parts that do not change.
func Substitute(v *value.Value, placeholder string, replacement *value.Value, inKeys bool) *value.Value {
	substitute := func(part *value.Value) *value.Value { return Substitute(part, placeholder, replacement, inKeys) }
	if v.Kind == value.Unknown && strings.ContainsAny(placeholder, "0123456789") {
		// The digits of a member's index may be a part of the placeholder.
		v.ConsultIndexes()
	}
	switch {
	case v.Kind == value.String:
		occurrences := strings.Count(v.Str, placeholder)
		if occurrences == 0 || placeholder == "" {
			return v
		}
		if occurrences*(replacement.Size()+16) > limits.ValueSize {
			return nil
		}
		var pieces []*value.Value
		for part := range strings.SplitSeq(v.Str, placeholder) {
			pieces = append(pieces, replacement, value.NewString(part))
		}
		filled := value.Concat(pieces[1:]).From(v)
		filled.Made = value.NewList(v, replacement)
		filled.Declared = false
		if v.Str == placeholder && replacement.Span.Valid() {
			filled.Span = replacement.Span
		}
		return filled
	case v.Kind == value.List:
		items, changed := substituteAll(v.Items, substitute)
		return rebuilt(v, items != nil, changed, func() *value.Value { return value.NewList(items...) })
	case v.Kind == value.Map:
		return substituteFields(v, substitute, inKeys)
	case v.IsTerm(value.Concatenation):
		pieces, changed := substituteAll(v.Term.Args, substitute)
		return rebuilt(v, pieces != nil, changed, func() *value.Value { return value.Concat(pieces) })
	case v.IsTerm(value.Choice) || v.IsTerm(value.Call):
		args, changed := substituteAll(v.Term.Args, substitute)
		return rebuilt(v, args != nil, changed, func() *value.Value {
			term := *v.Term
			term.Args = args
			return value.NewUnknown(v.As, term)
		})
	}
	return v
}

// A substitution is Substitute for one placeholder and its replacement.
type substitution func(*value.Value) *value.Value

// substituteAll returns nil if a part cannot be substituted.
func substituteAll(parts []*value.Value, substitute substitution) (results []*value.Value, changed bool) {
	results = make([]*value.Value, len(parts))
	for i, part := range parts {
		results[i] = substitute(part)
		if results[i] == nil {
			return nil, false
		}
		changed = changed || results[i] != part
	}
	return results, changed
}

// rebuilt returns the result for a value with parts: nil unless all were ok, and a new value only if one changed.
func rebuilt(original *value.Value, ok, changed bool, build func() *value.Value) *value.Value {
	switch {
	case !ok:
		return nil
	case !changed:
		return original
	}
	return build().From(original)
}

func substituteFields(v *value.Value, substitute substitution, inKeys bool) *value.Value {
	fields := make([]value.Field, len(v.Fields))
	var changed, renamed bool
	for i, field := range v.Fields {
		fields[i] = field
		fields[i].Value = substitute(field.Value)
		if fields[i].Value == nil {
			return nil
		}
		if inKeys {
			name := substitute(value.NewString(field.Name))
			if !name.Is(value.String) {
				return nil
			}
			if name.Str != field.Name {
				fields[i] = fields[i].Named(name)
				renamed = true
			}
		}
		changed = changed || fields[i].Value != field.Value
	}
	return rebuilt(v, true, changed || renamed, func() *value.Value {
		if !renamed {
			return value.NewMap(fields...)
		}
		// Two keys may have become the same.
		var unique value.MapBuilder
		for _, field := range fields {
			unique.Set(field)
		}
		return unique.Map()
	})
}
