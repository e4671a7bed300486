package value

import (
	"slices"
	"strconv"
)

// Difference is a place where two values differ, or may.
type Difference struct {
	Path []string
	// Before and After are nil where there is no value.
	Before, After *Value
	// Uncertain is set if the two may turn out to be equal.
	Uncertain bool
	// SecretDepth counts the steps at the end of Path that lie inside a secret.
	SecretDepth int
}

// Diff lists the differences between two values, as deep as both can be followed.
func (c *Comparer) Diff(before, after *Value) []Difference {
	var found []Difference
	c.diff(before, after, nil, false, &found)
	return found
}

func (c *Comparer) diff(before, after *Value, path []string, uncertain bool, found *[]Difference) {
	sameness := c.Compare(before, after)
	if sameness == Same {
		return
	}
	uncertain = uncertain || sameness == Maybe
	descend := func(name string, a, b *Value) bool {
		if a != nil {
			a = before.Part(a)
		}
		if b != nil {
			b = after.Part(b)
		}
		first := len(*found)
		c.diff(a, b, append(path[:len(path):len(path)], name), uncertain, found)
		noteSecrecy((*found)[first:], before, after, len(path))
		return true
	}
	switch {
	case before.Is(Map) && after.Is(Map):
		pairFields(before, after, descend)
	case bothSets(before, after):
		c.pairItems(before.Items, after.Items, func(i int, a, b *Value) { descend(strconv.Itoa(i), a, b) })
	case before.Is(List) && after.Is(List):
		// An insertion shifts what follows it, so the end that both share is set aside.
		a, b := before.Items, after.Items
		for len(a) != len(b) && min(len(a), len(b)) > 0 && c.Compare(a[len(a)-1], b[len(b)-1]) == Same {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		for i := range max(len(a), len(b)) {
			descend(strconv.Itoa(i), itemOrNil(a, i), itemOrNil(b, i))
		}
	case c.sameChoice(before, after):
		_, oldYes, oldNo := before.Branches()
		_, newYes, newNo := after.Branches()
		c.diff(oldYes, newYes, path, uncertain, found)
		c.diff(oldNo, newNo, path, uncertain, found)
	default:
		*found = append(*found, Difference{Path: path, Before: before, After: after, Uncertain: uncertain})
	}
}

// noteSecrecy marks the differences inside two values, which lie at some depth, if either is secret.
func noteSecrecy(inside []Difference, before, after *Value, depth int) {
	for i := 0; i < len(inside) && (before.Secret || after.Secret); i++ {
		inside[i].SecretDepth = len(inside[i].Path) - depth
	}
}

// DiffBy lists the outermost places that two values both have, and at which a test tells them apart.
func DiffBy(before, after *Value, differ func(before, after *Value) bool) (found []Difference) {
	var visit func(path []string, before, after *Value)
	visit = func(path []string, before, after *Value) {
		if differ(before, after) {
			found = append(found, Difference{Path: slices.Clone(path), Before: before, After: after})
			return
		}
		first := len(found)
		for i := range min(len(before.Items), len(after.Items)) {
			visit(append(path, strconv.Itoa(i)), before.Index(i), after.Index(i))
		}
		pairFields(before, after, func(name string, a, b *Value) bool {
			if a != nil && b != nil {
				visit(append(path, name), before.Part(a), after.Part(b))
			}
			return true
		})
		noteSecrecy(found[first:], before, after, len(path))
	}
	visit(nil, before, after)
	return found
}

func itemOrNil(items []*Value, i int) *Value {
	if i < len(items) {
		return items[i]
	}
	return nil
}
