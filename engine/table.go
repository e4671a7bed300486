package engine

import (
	"maps"
	"sync"
)

// table is a map that is safe for concurrent use. The zero table is empty.
type table[K comparable, V any] struct {
	mu    sync.Mutex
	items map[K]V
}

func (t *table[K, V]) get(key K) (V, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v, ok := t.items[key]
	return v, ok
}

func (t *table[K, V]) set(key K, v V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.items == nil {
		t.items = map[K]V{}
	}
	t.items[key] = v
}

// memo returns the value for a key. If several callers compute it at once, all get the first result.
func (t *table[K, V]) memo(key K, compute func() V) V {
	if v, ok := t.get(key); ok {
		return v
	}
	v := compute()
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

func (t *table[K, V]) delete(key K) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.items, key)
}

func (t *table[K, V]) all() map[K]V {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.items)
}
