// Package memo holds the map in which the caches of a workspace are kept.
package memo

import (
	"maps"
	"sync"
)

// Table is a map that is safe for concurrent use. The zero Table is empty and ready to use.
type Table[K comparable, V any] struct {
	mu    sync.Mutex
	items map[K]V
}

// Get returns the value for a key, and whether there is one.
func (t *Table[K, V]) Get(key K) (V, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v, ok := t.items[key]
	return v, ok
}

// Set stores the value for a key.
func (t *Table[K, V]) Set(key K, v V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.items == nil {
		t.items = map[K]V{}
	}
	t.items[key] = v
}

// GetOrCompute returns the value for a key, computing and storing it if there is none. No lock is held meanwhile, so
// compute may use the table. If several callers compute a value at once, all get the first result.
func (t *Table[K, V]) GetOrCompute(key K, compute func() V) V {
	if v, ok := t.Get(key); ok {
		return v
	}
	return t.GetOrSet(key, compute())
}

// GetOrSet returns the value for a key, storing the given one if there is none.
func (t *Table[K, V]) GetOrSet(key K, v V) V {
	t.mu.Lock()
	defer t.mu.Unlock()
	if first, ok := t.items[key]; ok {
		return first
	}
	if t.items == nil {
		t.items = map[K]V{}
	}
	t.items[key] = v
	return v
}

// Grow makes room for so many entries in all, which spares moving them again and again as they come.
func (t *Table[K, V]) Grow(size int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.items) < size/2 {
		larger := make(map[K]V, size)
		maps.Copy(larger, t.items)
		t.items = larger
	}
}

// Delete removes a key.
func (t *Table[K, V]) Delete(key K) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.items, key)
}

// All returns a copy of the entries.
func (t *Table[K, V]) All() map[K]V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.items)
}

// CopyFrom replaces the entries with those of another table.
func (t *Table[K, V]) CopyFrom(other *Table[K, V]) {
	items := other.All()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.items = items
}
