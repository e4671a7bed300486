package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

var forLoop = lazy(func(c *model.Call) *value.Value {
	l := loop{expr: c.Expr, key: c.Expr.Items[1], item: c.Expr.Items[2], filter: c.Expr.Items[3]}
	return eachBranch(c.Scope, c.Eval(c.Expr.Items[0], model.Reached), l.over)
})

// A loop is a for expression. Key is nil if it makes a tuple, and filter may be nil.
type loop struct {
	expr, key, item, filter *model.Expr
}

// A turn is what a loop makes of one entry. Only kept is set if that is false.
type turn struct{ kept, key, item *value.Value }

// turnCost is what going through one entry counts as.
const turnCost = 256

func (l loop) over(scope model.Scope, collection *value.Value) *value.Value {
	at := l.expr.Node.Span
	switch {
	case collection.Kind == value.Failed:
		return collection
	case !mayBeCollection(collection):
		return fail(scope, l.expr.Items[0].Node.Span, collection,
			`"for" goes through a list, a set or a map, not %s`, collection.Describe())
	case collection.Kind == value.Unknown:
		return made(l.overUnknown(scope, collection), at, collection)
	}
	entries := entriesOf(collection)
	if !stackOf(scope).Spend(len(entries)*turnCost, at) {
		return value.Of(value.Failed)
	}
	turns := make([]turn, len(entries))
	// What decides which items there are comes first, as that is the best explanation for one that is gone.
	var deciders []*value.Value
	for i, e := range entries {
		turns[i] = l.turn(scope, e)
		if l.filter != nil {
			deciders = append(deciders, turns[i].kept)
		}
		if turns[i].key != nil {
			deciders = append(deciders, turns[i].key)
		}
	}
	result := l.gather(scope, turns, mostUnknownFilters).Copy()
	result.Secret = result.Secret || collection.Secret && collection.Kind == value.Map
	return made(result, at, collection, value.NewList(deciders...)).AwaitingLike(collection).AwaitingLike(deciders...)
}

func mayBeCollection(v *value.Value) bool { return v.MayBe(schema.List) || v.MayBe(schema.Map) }

func (l loop) turn(scope model.Scope, e entry) turn {
	if name := l.expr.Node.Get("key_name"); name != nil {
		scope = scope.Bind(name.Text, e.key)
	}
	scope = scope.Bind(textOf(l.expr.Node.Get("value_name")), e.item)
	t := turn{kept: always}
	if l.filter != nil {
		t.kept = operand(scope, l.filter, schema.Boolean, `the condition of a "for"`)
	}
	switch {
	case t.kept.Kind == value.Unknown && !isTrying(scope):
		// The condition may be there to keep the rest from failing.
		scope = scope.Attempt(new(bool))
	case t.kept.Kind != value.Unknown && !t.kept.Bool:
		return t
	}
	if l.key != nil {
		t.key = operand(scope, l.key, schema.String, "a key")
	}
	t.item = scope.Eval(l.item, model.Reached)
	return t
}

var always = value.NewBool(true)

func (l loop) kind() schema.Kind {
	if l.key != nil {
		return schema.Map
	}
	return schema.List
}

func (l loop) isGrouped() bool {
	grouped := l.expr.Node.Get("grouped")
	return grouped != nil && grouped.Bool
}

// overUnknown makes the result for a collection whose entries are not known. It may be empty, so no fault counts.
func (l loop) overUnknown(scope model.Scope, collection *value.Value) *value.Value {
	var failed bool
	t := l.turn(scope.Attempt(&failed), anyEntry(collection, l.expr.Name, l.expr.Node.Span))
	keys := keysOf(collection)
	switch {
	case failed && isTrying(scope):
		return value.NewCall(l.kind(), "fault", value.NewString(l.expr.Node.Span.Text()).Hidden(), collection)
	case t.kept.Kind == value.Failed:
		return value.Of(value.Failed)
	case t.item == nil:
		return l.gather(scope, nil, 0)
	case t.key != nil:
		keys = value.NewCall(schema.List, "keys of loop", keys, t.kept, t.key)
	case l.filter != nil:
		keys = value.NewCall(schema.List, "keys of loop", keys, t.kept)
	}
	if l.isGrouped() {
		t.item = newUniform(schema.List, keys, t.item)
	}
	return newUniform(l.kind(), keys, t.item)
}

// mostUnknownFilters is how many different unknown conditions of one loop are each taken as true and as false.
const mostUnknownFilters = 2

// gather makes the result of some turns. Most often one unknown condition decides on them all, which gives a choice.
func (l loop) gather(scope model.Scope, turns []turn, filters int) *value.Value {
	if slices.ContainsFunc(turns, func(t turn) bool { return t.kept.Kind == value.Failed }) {
		return value.Of(value.Failed)
	}
	at := slices.IndexFunc(turns, func(t turn) bool { return t.kept.Kind == value.Unknown })
	if at >= 0 && filters > 0 {
		condition := turns[at].kept
		assume := func(truth bool) *value.Value {
			decided := slices.Clone(turns)
			for i, t := range decided {
				if value.Equal(t.kept, condition) == value.Same {
					decided[i].kept = value.NewBool(truth)
				}
			}
			return l.gather(scope.Attempt(new(bool)), decided, filters-1)
		}
		return choose(condition, assume(true), assume(false), condition)
	}
	kept := make([]turn, 0, len(turns))
	for _, t := range turns {
		if t.kept.Kind == value.Unknown || t.kept.Bool {
			kept = append(kept, t)
		}
	}
	if at >= 0 {
		return unknownResult(l.kind(), kept)
	}
	if l.key != nil {
		return newObject(scope, l.expr.Node.Span, kept, l.sameKey)
	}
	items := make([]*value.Value, len(kept))
	for i, t := range kept {
		items[i] = t.item
	}
	return value.NewList(items...)
}

// sameKey returns the value of a key, given all the items that have it.
func (l loop) sameKey(scope model.Scope, key *value.Value, items []*value.Value) *value.Value {
	switch {
	case l.isGrouped():
		return value.NewList(items...).At(l.expr.Node.Span)
	case len(items) > 1:
		return fail(scope, l.key.Node.Span, key,
			`two items have the key %s; to gather them, put "..." after the value`, key.Brief())
	}
	return items[0]
}

// unknownResult is the collection of some turns whose conditions or keys are not known.
func unknownResult(kind schema.Kind, turns []turn) *value.Value {
	var keys, items []*value.Value
	for _, t := range turns {
		keys = append(keys, t.kept)
		if t.key != nil {
			keys = append(keys, t.key)
		}
		items = append(items, t.item)
	}
	which := value.NewCall(schema.List, "keys of loop", keys...)
	return newUniform(kind, which, value.NewCall(schema.Any, "one of", which, value.NewList(items...)))
}
