package convert

import (
	"cmp"

	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file tells apart types that hold the same values. What brackets and braces make is a tuple or an object, and
// the word null has no type. A conversion makes a list, a map or a null of some type of them, which we call typed.

// Typed returns a tuple as a list, an object as a map, and a null as one of some type. Its parts stay as they are.
func Typed(v *value.Value) *value.Value { return withType(v, true) }

// IsTyped reports whether a value is a known list, set or map, or a null of some type.
func IsTyped(v *value.Value) bool { return !v.Opaque() && (v.As != schema.Any || v.Unordered) }

func withType(v *value.Value, typed bool) *value.Value {
	mayHaveType := v.Kind == value.List && !v.Unordered || v.Kind == value.Map || v.Kind == value.Null
	if !mayHaveType || IsTyped(v) == typed {
		return v
	}
	changed := v.Copy()
	changed.As = schema.Any
	if typed {
		// Which type a null has is not kept, so any will do.
		changed.As = cmp.Or(v.Shape(), schema.String)
	}
	return changed
}

// TypeName says what sort of collection or null a value is, or what type a variable with no value has: "a tuple", say.
// It is empty for any other value.
func TypeName(v *value.Value) string {
	isOpenVariable := v.IsTerm(value.Parameter)
	switch {
	case v.Opaque() && !isOpenVariable:
		return ""
	case IsSet(v):
		return "a set"
	case isOpenVariable && v.As == schema.Any:
		return "whatever is given"
	case isOpenVariable && !isCollection(v.As):
		return (&Type{Kind: v.As}).noun()
	case IsTyped(v), isUnknownCollection(v):
		return typeNames[v.Shape()].typed
	}
	return typeNames[v.Shape()].plain
}

var typeNames = map[schema.Kind]struct{ plain, typed string }{
	schema.List: {"a tuple", "a list"},
	schema.Map:  {"an object", "a map"},
	schema.Any:  {"a null with no type", "a null with a type"},
}

// TypeDifferences returns the outermost places at which two values have one kind, but another TypeName.
// Such a difference is uncertain for a variable with no value, as what is given may have had that type all along.
func TypeDifferences(before, after *value.Value) []value.Difference {
	found := value.DiffBy(before, after, func(a, b *value.Value) bool {
		if a.Kind != b.Kind || a.Scalar() {
			return false
		}
		old, now := TypeName(a), TypeName(b)
		return old != now && old != "" && now != ""
	})
	for i := range found {
		found[i].Uncertain = found[i].Before.Opaque()
	}
	return found
}
