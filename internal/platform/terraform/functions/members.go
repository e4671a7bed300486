package functions

import (
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// members is a collection of values that can be asked for one. The zero value is empty.
type members struct {
	items []*value.Value
	// known holds the key of each wholly known item, and others the rest of the items.
	known  map[string]bool
	others []*value.Value
	// steps counts comparisons with values that are not wholly known, which have to be made one by one.
	steps int
}

const mostMemberSteps = 100_000

func membersOf(items []*value.Value) *members {
	m := &members{}
	for _, item := range items {
		m.add(item)
	}
	return m
}

func (m *members) add(v *value.Value) {
	m.items = append(m.items, v)
	if !v.Known() {
		m.others = append(m.others, v)
		return
	}
	if m.known == nil {
		m.known = map[string]bool{}
	}
	m.known[convert.Key(v)] = true
}

// has says how a value compares with the member that is most like it.
func (m *members) has(v *value.Value) value.Sameness {
	candidates := m.items
	if v.Known() {
		if m.known[convert.Key(v)] {
			return value.Same
		}
		candidates = m.others
	}
	m.steps += len(candidates)
	if m.steps > mostMemberSteps {
		return value.Maybe
	}
	result := value.Different
	for _, candidate := range candidates {
		result = min(result, equal(v, candidate))
	}
	return result
}

// equal compares as Terraform's "==" does, for which values of different types differ.
func equal(a, b *value.Value) value.Sameness {
	isNumber := func(v *value.Value) bool { return v.Shape() == schema.Integer || v.Shape() == schema.Number }
	switch {
	case a.Known() && b.Known():
		if convert.Key(a) == convert.Key(b) {
			return value.Same
		}
		return value.Different
	case a.Missing() && !b.Present() && b.Opaque(), b.Missing() && !a.Present() && a.Opaque():
		return value.Maybe
	case (a.Known() || b.Known()) && a.Shape() != b.Shape() && a.Shape() != schema.Any && b.Shape() != schema.Any &&
		(!isNumber(a) || !isNumber(b)):
		return value.Different
	}
	return value.Equal(a, b)
}

// allDiffer reports whether no two of some values can turn out to be equal.
func allDiffer(items []*value.Value) bool {
	var seen members
	for _, item := range items {
		if seen.has(item) != value.Different {
			return false
		}
		seen.add(item)
	}
	return true
}
