package value

import "slices"

func bothSets(before, after *Value) bool {
	return before.Is(List) && after.Is(List) && before.Unordered && after.Unordered
}

// sets compares two lists whose order means nothing. An unknown item may turn out to repeat another, so it takes
// an item that differs from all on the other side to make the sets differ.
func (c *Comparer) sets(before, after []*Value) Sameness {
	gone, added := c.unmatched(before, after)
	if len(gone)+len(added) == 0 {
		return Same
	}
	for _, i := range gone {
		if !slices.ContainsFunc(after, func(item *Value) bool { return c.Compare(before[i], item) != Different }) {
			return Different
		}
	}
	for _, i := range added {
		if !slices.ContainsFunc(before, func(item *Value) bool { return c.Compare(item, after[i]) != Different }) {
			return Different
		}
	}
	return Maybe
}

// unmatched returns the positions of the items of each set that are not certainly in the other.
func (c *Comparer) unmatched(before, after []*Value) (gone, added []int) {
	texts := map[string]int{}
	for i, item := range before {
		if item.Kind == String {
			texts[item.Str] = i
		}
	}
	onlyTexts := len(texts) == len(before) && !c.Textual
	matched := make([]bool, len(before))
	// Most items keep their order, so each search starts behind the last match.
	next := 0
	for j, item := range after {
		at, found := texts[item.Str]
		found = found && item.Kind == String
		for step := 0; step < len(before) && !found && (!onlyTexts || item.Kind != String); step++ {
			at = (next + step) % len(before)
			found = c.Compare(before[at], item) == Same
		}
		if found {
			matched[at] = true
			next = at + 1
		} else {
			added = append(added, j)
		}
	}
	for i := range before {
		if !matched[i] {
			gone = append(gone, i)
		}
	}
	return gone, added
}

// pairItems visits the items in which two sets differ, with the new position if there is one. An added item is taken
// for an edit of the removed one that is most like it. A missing one is nil.
func (c *Comparer) pairItems(before, after []*Value, visit func(position int, before, after *Value)) {
	const mostCandidates = 16
	gone, added := c.unmatched(before, after)
	for _, j := range added {
		if len(gone) == 0 {
			visit(j, nil, after[j])
			continue
		}
		best := slices.MinFunc(gone[:min(len(gone), mostCandidates)], func(a, b int) int {
			return c.differingFields(before[a], after[j]) - c.differingFields(before[b], after[j])
		})
		at := slices.Index(gone, best)
		gone = slices.Delete(gone, at, at+1)
		visit(j, before[best], after[j])
	}
	for _, i := range gone {
		visit(i, before[i], nil)
	}
}

func (c *Comparer) differingFields(before, after *Value) (count int) {
	pairFields(before, after, func(_ string, a, b *Value) bool {
		if c.Compare(a, b) != Same {
			count++
		}
		return true
	})
	return count
}
