package convert

import (
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Unify converts two values to the one type that both can have, as a conditional does with its arms: 1 beside "a"
// becomes "1". If there is no such type, ok is false and the values are as they were.
func Unify(a, b *value.Value) (a2, b2 *value.Value, ok bool) {
	if a.Kind == b.Kind && a.Scalar() {
		return a, b, true
	}
	both, ok := UnifyAll([]*value.Value{a, b})
	return both[0], both[1], ok
}

// UnifyAll is Unify for any number of values. It does not change the slice, which it returns if no value changes.
//
// A null or an unknown may have a type that we do not know of, so beside one of those nothing is refused.
func UnifyAll(values []*value.Value) (unified []*value.Value, ok bool) {
	unified, ok = unifyContents(values)
	hasType := func(v *value.Value) bool { return !v.Missing() || IsTyped(v) }
	if !ok || !slices.ContainsFunc(values, hasType) {
		return unified, ok
	}
	// A null takes the type of what is beside it. Tuples and objects stay so only among others of their own shape.
	becomeTyped := !areAlike(values) || slices.ContainsFunc(values, isUnknownCollection)
	retype := func(v *value.Value) *value.Value { return withType(v, IsTyped(v) || v.Missing() || becomeTyped) }
	if slices.ContainsFunc(unified, func(v *value.Value) bool { return retype(v) != v }) {
		unified = moreslices.Map(unified, retype)
	}
	return unified, true
}

// isUnknownCollection reports whether a value is not known, but is certainly a list, a set or a map.
func isUnknownCollection(v *value.Value) bool {
	return v.Kind == value.Unknown && v.Term.Schema != nil && v.Term.Schema.Element != nil
}

// areAlike reports whether the known collections among some values are all tuples of one length, or objects with the
// same keys.
func areAlike(values []*value.Value) bool {
	var first *value.Value
	for _, v := range values {
		switch {
		case v.Kind != value.List && v.Kind != value.Map:
		case IsTyped(v), first != nil && !haveSamePlaces(first, v):
			return false
		default:
			first = v
		}
	}
	return true
}

func unifyContents(values []*value.Value) (unified []*value.Value, ok bool) {
	var has [schema.Map + 1]bool
	typed := 0
	for _, v := range values {
		has[family(v.Shape())] = true
		if v.Shape() != schema.Any {
			typed++
		}
	}
	hasScalar := has[schema.String] || has[schema.Number] || has[schema.Boolean]
	switch {
	case typed < 2:
		return values, true
	case has[schema.List] && has[schema.Map], hasScalar && (has[schema.List] || has[schema.Map]):
	case has[schema.List]:
		unified, ok = unifyParts(values, value.List)
		if ok {
			unified = unifySets(unified)
		}
	case has[schema.Map]:
		unified, ok = unifyParts(values, value.Map)
	case has[schema.String] && (has[schema.Number] || has[schema.Boolean]):
		return toStrings(values), true
	case !has[schema.Number] || !has[schema.Boolean]:
		return values, true
	}
	if !ok {
		return values, has[schema.Any]
	}
	return unified, true
}

func toStrings(values []*value.Value) []*value.Value {
	texts := slices.Clone(values)
	for i, v := range values {
		if text := Scalar(v, schema.String); text != nil {
			texts[i] = text
		}
	}
	return texts
}

// unifyParts unifies what the lists, or the maps, among some values hold. Tuples of one length and objects with the
// same keys are unified place by place. Any others become lists or maps, so all their parts must have one type.
func unifyParts(values []*value.Value, kind value.Kind) ([]*value.Value, bool) {
	// The places are those of the known collections in values, and parts holds what each of them has.
	var places []int
	var parts [][]*value.Value
	for i, v := range values {
		if v.Kind != kind {
			continue
		}
		places = append(places, i)
		parts = append(parts, partsOf(v))
	}
	if len(places) < 2 {
		return values, true
	}
	if alike := areAlike(values); alike && !unifyColumns(parts) || !alike && !unifyTogether(parts) {
		return nil, false
	}
	unified := slices.Clone(values)
	for i, at := range places {
		unified[at] = withParts(values[at], parts[i])
	}
	return unified, true
}

func haveSamePlaces(a, b *value.Value) bool {
	if len(a.Items) != len(b.Items) || len(a.Fields) != len(b.Fields) {
		return false
	}
	return slices.EqualFunc(sortedFields(a), sortedFields(b), func(x, y value.Field) bool { return x.Name == y.Name })
}

func sortedFields(v *value.Value) []value.Field {
	if slices.IsSortedFunc(v.Fields, value.ByName) {
		return v.Fields
	}
	return slices.SortedFunc(slices.Values(v.Fields), value.ByName)
}

// partsOf returns a new slice of a list's items, or of a map's values in the order of their keys.
func partsOf(v *value.Value) []*value.Value {
	if v.Kind == value.List {
		return slices.Clone(v.Items)
	}
	return valuesOf(sortedFields(v))
}

// withParts is the reverse of partsOf.
func withParts(v *value.Value, parts []*value.Value) *value.Value {
	switch {
	case slices.Equal(parts, partsOf(v)):
		return v
	case v.Unordered:
		return Set(parts).From(v)
	case v.Kind == value.List:
		return value.NewList(parts...).From(v)
	}
	fields := slices.Clone(sortedFields(v))
	for i, part := range parts {
		fields[i].Value = part
	}
	return value.NewMap(fields...).From(v)
}

func unifyColumns(rows [][]*value.Value) bool {
	column := make([]*value.Value, len(rows))
	for at := range rows[0] {
		for i, row := range rows {
			column[i] = row[at]
		}
		unified, ok := UnifyAll(column)
		if !ok {
			return false
		}
		for i, row := range rows {
			row[at] = unified[i]
		}
	}
	return true
}

func unifyTogether(rows [][]*value.Value) bool {
	unified, ok := UnifyAll(slices.Concat(rows...))
	for _, row := range rows {
		unified = unified[copy(row, unified):]
	}
	return ok
}

// unifySets makes sets of the tuples that stand beside a set. Beside a list, the set becomes a list instead.
func unifySets(lists []*value.Value) []*value.Value {
	if !slices.ContainsFunc(lists, IsSet) {
		return lists
	}
	hasList := slices.ContainsFunc(lists, func(v *value.Value) bool { return v.Kind == value.List && !v.Unordered && IsTyped(v) })
	unified := slices.Clone(lists)
	for i, v := range lists {
		if v.Kind == value.List {
			unified[i], _ = toList(&Type{Kind: schema.List, Set: !hasList}, v) // with no type for the items, it cannot fail
		}
	}
	return unified
}
