package edit

import (
	"slices"
	"strconv"

	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule"
	"stack-lint/schema"
)

// A pairing matches the items of the two versions of a list by a key, as a cloud does with indexes and attributes.
// It holds positions.
type pairing struct {
	kept           []itemPair
	added, removed []int
	// unsure means that the list is unknown, or the key of an item that is added or removed.
	unsure bool
	// opaque means that the list is unknown.
	opaque bool
}

type itemPair struct {
	before, after int
	// identical is set for an item that has moved, and is known to be unchanged.
	identical bool
}

// below is the edit of a part of the value.
func (e Edit) below(position int, fields ...string) Edit {
	e.Path = slices.Concat(e.Path, schema.Path{strconv.Itoa(position)}, fields)
	return e
}

func (e Edit) pairItems(key string) pairing {
	if IsUnknown(e.Before()) || IsUnknown(e.After()) {
		return pairing{unsure: true, opaque: true}
	}
	before, _ := e.Before().([]any)
	after, _ := e.After().([]any)
	var p pairing
	byKey := map[string]int{}
	for i := range before {
		if name := e.below(i, key).Before(); !IsUnknown(name) {
			byKey[Text(name)] = i
		}
	}
	paired := make([]bool, len(before))
	tail := e.sharedTail(len(before), len(after))
	for j := range after {
		name := e.below(j, key).After()
		i, found := byKey[Text(name)]
		inTail := j >= len(after)-tail
		switch {
		case inTail:
			i = j + len(before) - len(after)
			found = true
		case IsUnknown(name):
			// Unknown keys cannot be compared here, but the engine has compared those in one position.
			i = j
			found = j < len(before)-tail && len(e.below(j, key).Differences()) == 0
		}
		if found {
			paired[i] = true
			p.kept = append(p.kept, itemPair{before: i, after: j, identical: inTail})
		} else {
			p.added = append(p.added, j)
			p.unsure = p.unsure || IsUnknown(name)
		}
	}
	for i := range before {
		if !paired[i] {
			p.removed = append(p.removed, i)
			p.unsure = p.unsure || IsUnknown(e.below(i, key).Before())
		}
	}
	return p
}

// sharedTail counts the items at the end of two lists of unlike length, which the engine found equal and set aside.
func (e Edit) sharedTail(oldLength, newLength int) int {
	if oldLength == newLength {
		return 0
	}
	last := -1
	for _, d := range e.Differences() {
		if len(d.Path) <= len(e.Path) {
			return 0
		}
		position, _ := strconv.Atoi(d.Path[len(e.Path)])
		last = max(last, position)
	}
	return max(0, min(max(oldLength, newLength)-1-last, oldLength, newLength))
}

func (p pairing) answer(holds bool) rule.Tally {
	if p.opaque || holds && p.unsure {
		return rule.Maybe
	}
	return rule.FromBool(holds)
}

// ItemsComeOrGo holds if at least so many items are added or removed. One with a new key is both.
func ItemsComeOrGo(key string, count int) Question {
	return func(e Edit) rule.Tally {
		p := e.pairItems(key)
		return p.answer(len(p.added)+len(p.removed) >= count)
	}
}

// ItemIsRemoved holds if a key of the old list is not in the new one.
func ItemIsRemoved(key string) Question {
	return func(e Edit) rule.Tally {
		p := e.pairItems(key)
		return p.answer(len(p.removed) > 0)
	}
}

// ChangedItem finds one of some fields that changes in an item which keeps its key.
func ChangedItem(key string, fields ...string) Locator {
	return func(e Edit) (rule.Tally, schema.Path) {
		p := e.pairItems(key)
		answer := p.answer(p.unsure && len(p.added) > 0 && len(p.removed) > 0)
		for _, pair := range p.kept {
			for _, field := range fields {
				switch e.fieldChanges(pair, field) {
				case rule.Yes:
					return rule.Yes, e.below(pair.after, field).Path
				case rule.Maybe:
					answer = rule.Maybe
				}
			}
		}
		return answer, e.Path
	}
}

func (e Edit) fieldChanges(pair itemPair, field string) rule.Tally {
	if pair.identical {
		return rule.No
	}
	before, after := e.below(pair.before, field).Before(), e.below(pair.after, field).After()
	switch {
	case constraint.Known(before) && constraint.Known(after):
		// A switch that is left out is off.
		isOff := func(v any) bool { return v == nil || v == false }
		return rule.FromBool(canonical(before) != canonical(after) && (!isOff(before) || !isOff(after)))
	case pair.before == pair.after:
		return rule.Changed(e.Change, e.below(pair.after, field).Path...)
	}
	return rule.Maybe
}

// Outside finds a difference that lies in none of some fields, at whatever depth they are.
func Outside(fields ...string) Locator {
	return func(e Edit) (rule.Tally, schema.Path) {
		answer := rule.No
		for _, d := range e.Differences() {
			if slices.ContainsFunc(d.Path, func(step string) bool { return slices.Contains(fields, step) }) {
				continue
			}
			// In a whole list or item that is unknown, the difference may be anywhere.
			there := Edit{Change: e.Change, Path: d.Path}
			hidden := len(d.Path) <= len(e.Path)+1 && (IsUnknown(there.Before()) || IsUnknown(there.After()))
			if !d.Uncertain && !hidden {
				return rule.Yes, d.Path
			}
			answer = rule.Maybe
		}
		return answer, e.Path
	}
}

// OnlyIn holds if nothing changes but some fields.
func OnlyIn(fields ...string) Question {
	return Not(func(e Edit) rule.Tally {
		answer, _ := Outside(fields...)(e)
		return answer
	})
}

// KeepsItems holds if a list of plain values still has all that it had.
func KeepsItems(e Edit) rule.Tally {
	if !constraint.Known(e.Before()) || !constraint.Known(e.After()) {
		return rule.Maybe
	}
	before, _ := e.Before().([]any)
	after, _ := e.After().([]any)
	isGone := func(item any) bool {
		return !slices.ContainsFunc(after, func(other any) bool { return constraint.Equal(item, other) })
	}
	return rule.FromBool(!slices.ContainsFunc(before, isGone))
}
