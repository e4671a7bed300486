package value

import (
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
		for i := first; i < len(*found) && (before.Secret || after.Secret); i++ {
			(*found)[i].SecretDepth = len((*found)[i].Path) - len(path)
		}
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

func itemOrNil(items []*Value, i int) *Value {
	if i < len(items) {
		return items[i]
	}
	return nil
}
