package scenario

import (
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/value"
)

// This file gathers the clues that a Language's calls give. A suspect is cleared once its options are spent, so a use
// that those cannot cover must make its parameters obscure.

// noteOutcomes notes what it takes to reach each outcome of two values of a Language, either of which may be nil.
// A value may be a test itself, so the literals inside it matter as those in a condition do.
func (t *tracer) noteOutcomes(before, after *value.Value) {
	pair := value.NewList(moreslices.Filter([]*value.Value{before, after}, func(v *value.Value) bool { return v != nil })...)
	t.mention(pair, literalsIn(pair)...)
	t.noteUses(pair, false)
	old, now := mergedEntries(before), mergedEntries(after)
	for _, e := range slices.Concat(old, now) {
		if !slices.ContainsFunc(old, e.isLike) || !slices.ContainsFunc(now, e.isLike) {
			// It matters whether a map that is given has this key too.
			t.mention(e.merge, value.NewString(e.Name))
			t.eachParameter(e.merge, func(c *clues) { c.searched = true })
		}
	}
}

// A mergedEntry is an entry that is written beside unknown maps in a merge.
type mergedEntry struct {
	value.Field
	merge *value.Value
	// isLast means that no unknown map can override it.
	isLast bool
}

func (e mergedEntry) isLike(other mergedEntry) bool {
	return e.Name == other.Name && e.isLast == other.isLast && value.Equal(e.Value, other.Value) == value.Same
}

// mergedEntries lists those in a value, but for the merges of which only one known key is read.
func mergedEntries(v *value.Value) (entries []mergedEntry) {
	readByKey := map[*value.Term]bool{}
	walk(v, func(use *value.Value) {
		if isSelection(use) && use.Term.Args[1].Known() {
			readByKey[use.Term.Args[0].Term] = true
		}
		if !use.IsTerm(value.Call) || use.Term.Name != "merge" || use.HoldsSecret() || readByKey[use.Term] {
			return
		}
		for i, part := range use.Term.Args {
			for _, field := range part.Fields {
				entries = append(entries, mergedEntry{field, use, i == len(use.Term.Args)-1})
			}
		}
	})
	return entries
}

// noteUses notes what the calls in a value do with the parts that they read. In a condition, even a text that is put
// together hides which values matter.
func (t *tracer) noteUses(v *value.Value, inCondition bool) {
	walk(v, func(use *value.Value) {
		if use.Kind != value.Unknown {
			return
		}
		comparesText := isTest(use) && slices.ContainsFunc(use.Term.Args, isConcatenation)
		if use.Term.Op == value.Call && !t.language.IsPlain(use) || inCondition && isConcatenation(use) || comparesText {
			t.eachParameter(use, func(c *clues) {
				c.guarded = c.guarded || t.validating
				c.obscure = c.obscure || !t.validating
			})
		}
		if (isSelection(use) || use.Term.Name == "lookup") && use.Term.Args[0].Kind == value.Unknown && !t.validating {
			// The keys and values of a made-up map need not be those that are tried for the key.
			t.eachParameter(use.Term.Args[1], func(c *clues) { c.obscure = true })
		}
		switch name := use.Term.Name; {
		case name == "contains" || name == "has key" || name == "lookup":
			t.eachParameter(use, func(c *clues) { c.searched = true })
		case name == "equals" && slices.ContainsFunc(use.Term.Args, t.isEachMember):
			t.eachParameter(v, func(c *clues) { c.searched = true })
		case isSelection(use) && partName(use, t.open) == "" && use.Term.Args[1].Is(value.String):
			// The map is made of others, any of which may have the key.
			t.mention(use.Term.Args[0], use.Term.Args[1])
			t.eachParameter(use, func(c *clues) { c.searched = true })
		}
		for _, arg := range use.Term.Args {
			if partName(arg, t.open) == "" {
				continue
			}
			p := t.partOf(arg)
			p.counted = p.counted || slices.Contains([]string{"length", "has items"}, use.Term.Name)
			p.madeSet = p.madeSet || arg.Unordered && !p.shape.Unordered
			p.mayBeNull = p.mayBeNull || slices.ContainsFunc(use.Term.Args, (*value.Value).Missing)
			if use.Term.Name == "can" && p.parent != nil {
				p.parent.mayBeNull = true
			}
		}
	})
}

// isEachMember reports whether a term stands for each key of a loop, or for each item of what is not a part itself.
func (t *tracer) isEachMember(v *value.Value) bool {
	if isSelection(v) && partName(v, t.open) == "" {
		v = v.Term.Args[1]
	}
	return v.IsTerm(value.Call) && len(v.Term.Args) == 0
}

func isConcatenation(v *value.Value) bool { return v.IsTerm(value.Concatenation) }
