package scenario

import (
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/value"
)

// mostTraced bounds how many pairs of values are compared part by part. Choices within choices multiply.
const mostTraced = 5000

// difference is true where an old and a new value differ. It follows only the parts that do,
// so a parameter that is the same in both has no say.
func (t *tracer) difference(before, after *value.Value) formula {
	if t.areSame(before, after) {
		return nil
	}
	t.steps++
	sameChoice := before.IsTerm(value.Choice) && after.IsTerm(value.Choice) &&
		t.areSame(before.Term.Args[0], after.Term.Args[0])
	switch {
	case t.steps > mostTraced:
		return t.anyDifference(before, after)
	case sameChoice:
		old, now := before.Term.Args, after.Term.Args
		return t.choice(old[0], oldVersion, t.difference(old[1], now[1]), t.difference(old[2], now[2]))
	case before.IsTerm(value.Choice):
		old := before.Term.Args
		return t.choice(old[0], oldVersion, t.difference(old[1], after), t.difference(old[2], after))
	case after.IsTerm(value.Choice):
		now := after.Term.Args
		return t.choice(now[0], newVersion, t.difference(before, now[1]), t.difference(before, now[2]))
	case before.Is(value.Map) && after.Is(value.Map):
		return t.fieldDifferences(before, after)
	case before.Is(value.List) && after.Is(value.List) && len(before.Items) == len(after.Items):
		return t.itemDifferences(before.Items, after.Items)
	case before.IsTerm(value.Concatenation) && after.IsTerm(value.Concatenation):
		return t.itemDifferences(before.Term.Args, after.Term.Args)
	case t.language != nil && (partName(before, t.open) != "" || partName(after, t.open) != ""):
	case t.language != nil && after.IsTerm(value.Call) && after.Term.Name == "can":
		// Its argument may well fail, which elsewhere rules the values out.
	case before.IsTerm(value.Call) && after.IsTerm(value.Call) && before.Term.Name == after.Term.Name:
		return t.callDifference(before, after)
	}
	return t.anyDifference(before, after)
}

func (t *tracer) areSame(before, after *value.Value) bool {
	return t.comparer.Compare(before, after) == value.Same
}

// choice joins the formulas for the two branches of a condition.
func (t *tracer) choice(condition *value.Value, in version, ifTrue, ifFalse formula) formula {
	if ifTrue == nil && ifFalse == nil {
		return nil
	}
	holds := t.condition(condition, in)
	return anyOf(both(holds, ifTrue), both(contrary(condition, in), ifFalse))
}

func (t *tracer) fieldDifferences(before, after *value.Value) formula {
	var ways []formula
	for _, field := range after.Fields {
		ways = append(ways, t.difference(before.Get(field.Name), field.Value))
	}
	for _, field := range before.Fields {
		if after.Field(field.Name) == nil {
			ways = append(ways, t.difference(field.Value, nil))
		}
	}
	return anyOf(ways...)
}

// itemDifferences compares two sequences item by item or, if their lengths differ, what is left between their equal ends.
func (t *tracer) itemDifferences(before, after []*value.Value) formula {
	if len(before) == len(after) {
		ways := make([]formula, len(before))
		for i := range ways {
			ways[i] = t.difference(before[i], after[i])
		}
		return anyOf(ways...)
	}
	for min(len(before), len(after)) > 0 && t.areSame(before[0], after[0]) {
		before, after = before[1:], after[1:]
	}
	for min(len(before), len(after)) > 0 && t.areSame(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return t.anyDifference(value.NewList(before...), value.NewList(after...))
}

// callDifference compares two calls of one function, which can only differ where their arguments do.
func (t *tracer) callDifference(before, after *value.Value) formula {
	differs := t.argumentDifferences(before, after)
	if t.language == nil {
		return differs
	}
	// Other arguments may give the same result, as when one entry is read of a map that gains another.
	return both(differs, func(w *world) truth {
		return yes - equal(w.valueOf(before, oldVersion), w.valueOf(after, newVersion))
	})
}

func (t *tracer) argumentDifferences(before, after *value.Value) formula {
	old, now := before.Term.Args, after.Term.Args
	if isLookUp(before) && isLookUp(after) && t.areSame(value.NewList(old[1:]...), value.NewList(now[1:]...)) {
		return t.rowDifferences(old[0], now[0], old[1:])
	}
	differs := t.itemDifferences(old, now)
	// The arguments that are the same may decide whether the others matter, as an empty list does for a loop.
	t.mention(before)
	t.mention(after)
	if t.language != nil && differs != nil {
		t.relate(value.NewList(before, after))
		t.noteOutcomes(before, after)
	}
	return differs
}

// rowDifferences is true where some keys lead to different entries of two tables.
func (t *tracer) rowDifferences(before, after *value.Value, keys []*value.Value) formula {
	if len(keys) == 0 {
		return t.difference(before, after)
	}
	if !before.Is(value.Map) || !after.Is(value.Map) {
		differs := t.difference(before, after)
		if differs != nil {
			t.mention(keys[0], slices.Concat(keysOf(before), keysOf(after))...)
		}
		return differs
	}
	var ways []formula
	added := slices.DeleteFunc(keysOf(after), func(row *value.Value) bool { return before.Field(row.Str) != nil })
	for _, row := range slices.Concat(keysOf(before), added) {
		differs := t.rowDifferences(before.Get(row.Str), after.Get(row.Str), keys[1:])
		if differs == nil {
			continue
		}
		t.mention(keys[0], row)
		isChosen := func(w *world) truth { return equal(w.valueOf(keys[0], oldVersion), row) }
		ways = append(ways, both(isChosen, differs))
	}
	return anyOf(ways...)
}

// keysOf lists the keys of a map, or the indexes of a list.
func keysOf(table *value.Value) []*value.Value {
	if table == nil {
		return nil
	}
	keys := moreslices.Map(table.Names(), value.NewString)
	for i := range table.Items {
		keys = append(keys, value.NewInt(int64(i)))
	}
	return keys
}

// anyDifference is the formula for two values that cannot be compared part by part.
func (t *tracer) anyDifference(before, after *value.Value) formula {
	var upstreams []formula
	walk(after, func(part *value.Value) {
		if upstream := t.suspect.Upstream(part); upstream != nil {
			upstreams = append(upstreams, t.loss(upstream))
		}
		upstreams = append(upstreams, t.revision(part))
	})
	if value.Equal(before, after) == value.Same {
		if t.language != nil {
			t.mention(after)
		}
		// They are written alike, and differ only where what they refer to is replaced or revised.
		return anyOf(upstreams...)
	}
	t.mention(before, literalsOf(after)...)
	t.mention(after, literalsOf(before)...)
	if before != nil && after != nil {
		t.relate(value.NewList(before, after))
	}
	if t.language != nil {
		t.noteOutcomes(before, after)
	}
	return func(w *world) truth {
		old, now := w.valueOf(before, oldVersion), w.valueOf(after, newVersion)
		if t.language != nil && (old.Is(value.Failed) || now.Is(value.Failed)) {
			return no // one of the versions does not take these values
		}
		return yes - equal(old, now)
	}
}

// revision is true where an attribute moves although its resource stays, as a version number does with each update.
func (t *tracer) revision(attribute *value.Value) formula {
	if !attribute.IsTerm(value.Attribute) || t.comparer.Revised(attribute.Term.Name, attribute.Term.Args) == value.Same {
		return nil
	}
	r := t.after.At(attribute.Term.Name)
	if previous := r.Previous(); previous != nil && !t.revising[r] {
		t.revising[r] = true
		defer delete(t.revising, r)
		if differs := t.difference(previous.Properties(), r.Properties()); differs != nil {
			return differs
		}
	}
	return constant(perhaps)
}

// literalsOf returns a value as the one literal that it is, or none.
func literalsOf(v *value.Value) []*value.Value {
	if v == nil || !v.Known() || v.Missing() {
		return nil
	}
	return []*value.Value{v}
}
