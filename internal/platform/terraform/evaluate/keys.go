package evaluate

import (
	"slices"

	"stack-lint/internal/value"
	"stack-lint/schema"
)

// KeepsKeys reports whether a new value of for_each certainly has all the keys of an old one, as it does when an entry
// is added to a map that is merged with a variable.
func KeepsKeys(before, after *value.Value, comparer *value.Comparer) bool {
	same := func(a, b *value.Value) bool { return comparer.Compare(a, b) == value.Same }
	keeps := func(a, b *value.Value) bool { return KeepsKeys(a, b, comparer) }
	switch {
	case after.HoldsFailed():
		return false
	case same(before, after):
		return true
	case before.Kind == value.Map && after.Kind == value.Map:
		return !slices.ContainsFunc(before.Fields, func(field value.Field) bool { return after.Field(field.Name) == nil })
	case before.Kind == value.List && after.Kind == value.List:
		// Only a set gets here, or a list on its way into one.
		return isAmong(before.Items, after.Items, same)
	case before.Kind != value.Unknown || after.Kind != value.Unknown:
		return false
	case before.Term.Op != after.Term.Op || before.Term.Name != after.Term.Name:
		return false
	}
	old, now := before.Term.Args, after.Term.Args
	switch name := before.Term.Name; {
	case before.Term.Op == value.Choice:
		return same(old[0], now[0]) && keeps(old[1], now[1]) && keeps(old[2], now[2])
	case name == "merge" || name == "concat":
		return isAmong(old, now, keeps)
	case name == "toset" || name == "keys" || name == "distinct" || name == "sort" ||
		name == uniformCollection && before.As != schema.List:
		return keeps(old[0], now[0])
	case name == "keys of loop" && len(old) == 3 && len(now) == 3 && old[0].Shape() == schema.Map:
		return keeps(old[0], now[0]) && same(old[1], now[1]) && same(old[2], now[2])
	}
	return false
}

// isAmong reports whether each of some values has its match among others.
func isAmong(values, others []*value.Value, matches func(v, other *value.Value) bool) bool {
	return !slices.ContainsFunc(values, func(v *value.Value) bool {
		return !slices.ContainsFunc(others, func(other *value.Value) bool { return matches(v, other) })
	})
}
