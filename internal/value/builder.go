package value

import (
	"slices"
)

// MapBuilder collects the entries of a map. A later entry replaces an earlier one in its place.
type MapBuilder struct {
	fields []Field
	// index is only made for a map that is too large to search.
	index map[string]int
}

// fewFields is the size up to which searching a map is quicker than indexing it.
const fewFields = 16

func (b *MapBuilder) find(name string) (at int, found bool) {
	if b.index != nil {
		at, found = b.index[name]
		return at, found
	}
	at = slices.IndexFunc(b.fields, func(field Field) bool { return field.Name == name })
	return at, at >= 0
}

// Set adds or replaces an entry.
func (b *MapBuilder) Set(field Field) {
	if at, found := b.find(field.Name); found {
		b.fields[at] = field
		return
	}
	b.fields = append(b.fields, field)
	if len(b.fields) <= fewFields {
		return
	}
	if b.index == nil {
		b.index = make(map[string]int, 2*fewFields)
	}
	for at := len(b.index); at < len(b.fields); at++ {
		b.index[b.fields[at].Name] = at
	}
}

// Get returns the value of an entry, or nil.
func (b *MapBuilder) Get(name string) *Value {
	if at, found := b.find(name); found {
		return b.fields[at].Value
	}
	return nil
}

// Map returns the map.
func (b *MapBuilder) Map() *Value { return NewMap(b.fields...) }

// Grow makes room for so many more entries.
func (b *MapBuilder) Grow(count int) { b.fields = slices.Grow(b.fields, count) }
