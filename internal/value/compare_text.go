package value

import (
	"slices"
	"strings"
)

// partialText is a partly unknown string. Its holes are the unknown pieces, and its literals the known text around them:
// literals[0], holes[0], literals[1] and so on. There is always one literal more than there are holes.
type partialText struct {
	literals []string
	holes    []*Value
}

func splitText(v *Value) partialText {
	t := partialText{literals: []string{""}}
	for _, piece := range v.Pieces() {
		if piece.Opaque() {
			t.holes = append(t.holes, piece)
			t.literals = append(t.literals, "")
		} else {
			t.literals[len(t.literals)-1] += piece.Text()
		}
	}
	return t
}

// texts compares two strings of which at least one is partly unknown.
func (c *Comparer) texts(before, after *Value) Sameness {
	a, b := splitText(before), splitText(after)
	if after.HoldsFailed() {
		return Same
	}
	if slices.ContainsFunc(b.holes, func(hole *Value) bool { return c.renewed(hole) == Different }) {
		return Different
	}
	if slices.Equal(a.literals, b.literals) {
		return c.lists(a.holes, b.holes)
	}
	a, b = c.trimShared(a, b)
	if a.endsClash(b) || a.cannotMatch(b) || b.cannotMatch(a) {
		return Different
	}

	// If one side has all the holes of the other, the literals decide: no filling makes up for more or other text.
	oldText, newText := strings.Join(a.literals, ""), strings.Join(b.literals, "")
	grew := subsequence(a.holes, b.holes, c.Compare)
	shrank := subsequence(b.holes, a.holes, func(x, y *Value) Sameness { return c.Compare(y, x) })
	isLonger := grew && len(newText) > len(oldText)
	isShorter := shrank && len(oldText) > len(newText)
	isReworded := grew && shrank && oldText != newText
	if isReworded && len(oldText) == len(newText) {
		// The index followed by "12" is "21" followed by the index, in member 2.
		before.ConsultIndexes()
		after.ConsultIndexes()
	}
	if isLonger || isShorter || isReworded {
		return Different
	}
	return Maybe
}

// trimShared drops the literals and holes that two texts share at their start and at their end.
func (c *Comparer) trimShared(a, b partialText) (partialText, partialText) {
	for len(a.holes) > 0 && len(b.holes) > 0 {
		if a.literals[0] != b.literals[0] || c.Compare(a.holes[0], b.holes[0]) != Same {
			break
		}
		a = partialText{a.literals[1:], a.holes[1:]}
		b = partialText{b.literals[1:], b.holes[1:]}
	}
	for len(a.holes) > 0 && len(b.holes) > 0 {
		i, j := len(a.holes), len(b.holes)
		if a.literals[i] != b.literals[j] || c.Compare(a.holes[i-1], b.holes[j-1]) != Same {
			break
		}
		a = partialText{a.literals[:i], a.holes[:i-1]}
		b = partialText{b.literals[:j], b.holes[:j-1]}
	}
	return a, b
}

// endsClash reports whether two texts start or end differently, whatever fills their holes.
func (t partialText) endsClash(other partialText) bool {
	head, otherHead := t.literals[0], other.literals[0]
	tail, otherTail := t.literals[len(t.holes)], other.literals[len(other.holes)]
	headsAgree := strings.HasPrefix(head, otherHead) || strings.HasPrefix(otherHead, head)
	tailsAgree := strings.HasSuffix(tail, otherTail) || strings.HasSuffix(otherTail, tail)
	return !headsAgree || !tailsAgree
}

// cannotMatch reports whether known has no holes, and no filling of the holes of t gives it.
func (t partialText) cannotMatch(known partialText) bool {
	if len(known.holes) > 0 {
		return false
	}
	rest := known.literals[0]
	for _, literal := range t.literals {
		var found bool
		_, rest, found = strings.Cut(rest, literal)
		if !found {
			return true
		}
	}
	return len(t.holes) == 0 && t.literals[0] != known.literals[0]
}

// subsequence reports whether each of some is in all, in the same order.
func subsequence(some, all []*Value, compare func(a, b *Value) Sameness) bool {
	for _, candidate := range all {
		if len(some) > 0 && compare(some[0], candidate) == Same {
			some = some[1:]
		}
	}
	return len(some) == 0
}

// spellsOutUsual reports whether an old text is a new one with the Usual value in each hole. A name that spelt that
// value out shows which one the deployment has.
func spellsOutUsual(before, after *Value) bool {
	if !before.Is(String) || !after.Is(Unknown) {
		return false
	}
	rest := before.Str
	for _, piece := range after.Pieces() {
		text := piece.Str
		if piece.Kind == Unknown {
			text = piece.Term.Usual
		}
		var found bool
		rest, found = strings.CutPrefix(rest, text)
		if !found || text == "" {
			return false
		}
	}
	return rest == ""
}
