package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// object makes an object in which a key is computed. Of two entries with one key, the later counts.
func object(c *model.Call) *value.Value {
	var turns []turn
	var keys []*value.Value
	for pair := range slices.Chunk(c.Expr.Items, 2) {
		key := operand(c.Scope, pair[0], schema.String, "a key")
		turns = append(turns, turn{always, key, c.Eval(pair[1], model.Reached)})
		keys = append(keys, key)
	}
	last := func(_ model.Scope, _ *value.Value, items []*value.Value) *value.Value { return items[len(items)-1] }
	return made(newObject(c.Scope, c.Span(), turns, last), c.Span(), keys...).AwaitingLike(keys...)
}

// newObject makes a map of the keys and items of some turns. Merge gives the value of each key.
func newObject(
	scope model.Scope, at source.Span, turns []turn,
	merge func(scope model.Scope, key *value.Value, items []*value.Value) *value.Value,
) *value.Value {
	if slices.ContainsFunc(turns, func(t turn) bool { return t.key.Kind != value.String }) {
		return unknownResult(schema.Map, turns)
	}
	var keys []*value.Value
	items := make(map[string][]*value.Value, len(turns))
	for _, t := range turns {
		if items[t.key.Str] == nil {
			keys = append(keys, t.key)
		}
		items[t.key.Str] = append(items[t.key.Str], t.item)
	}
	fields := make([]value.Field, len(keys))
	for i, key := range keys {
		fields[i] = value.Field{Key: key.Span, Value: merge(scope, key, items[key.Str])}.Named(key)
	}
	return value.NewMap(fields...).At(at)
}
