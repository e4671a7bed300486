package evaluate

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file lists the instances for a value of count or for_each.

// faulty returns the one instance of a definition whose count or for_each has failed.
func faulty(name string) []model.Instance {
	failed := value.Of(value.Failed)
	return []model.Instance{{Exists: failed, Bound: []value.Field{{Name: name, Value: failed}}}}
}

// countInstances gives the instances up to the highest count that is known. Of an unknown count the first is told
// apart, since a resource that gains or loses count is paired with that one.
func countInstances(count *value.Value, at source.Span) (instances []model.Instance) {
	if count.HoldsFailed() {
		return faulty("count")
	}
	instance := func(key string, index, exists *value.Value) model.Instance {
		bound := value.NewMap(value.Field{Name: "index", Key: at, Value: index}).At(at)
		exists = made(exists.Copy(), at, count)
		return model.Instance{Key: key, Index: index, Exists: exists, Bound: []value.Field{{Name: "count", Value: bound}}}
	}
	var known int64
	open := false
	for _, result := range branches(count) {
		open = open || result.Kind == value.Unknown
		known = max(known, result.Int)
	}
	if open {
		known = max(known, 1)
	}
	for i := range known {
		// The index is written nowhere, so no edit can be found in it.
		index := value.NewInt(i)
		instances = append(instances, instance(InstanceKey(index), index, less(index, count)))
	}
	if open || known == 0 {
		rest := instance(restKey, value.NewCall(schema.Number, "count.index"), less(value.NewInt(known), count))
		rest.Rest = open
		rest.Sample = !open
		instances = append(instances, rest)
	}
	return instances
}

// hasKnownKeys reports whether a value of for_each says which instances there are.
func hasKnownKeys(over *value.Value) bool {
	return over.Kind == value.Map || over.Kind == value.List && over.Known()
}

func forEachInstances(over *value.Value, at source.Span) (instances []model.Instance) {
	if over.Kind == value.Failed || over.Kind != value.Map && over.HoldsFailed() {
		return faulty("each")
	}
	instance := func(key string, e entry, exists *value.Value) model.Instance {
		fields := []value.Field{{Name: "key", Key: at, Value: e.key}, {Name: "value", Key: at, Value: e.item}}
		bound := []value.Field{{Name: "each", Value: value.NewMap(fields...).At(at)}}
		return model.Instance{Key: key, Index: e.key, Exists: made(exists.Copy(), at, over), Bound: bound}
	}
	for _, e := range certainEntries(over) {
		instances = append(instances, instance(InstanceKey(e.key), e, always))
	}
	var open *value.Value
	seen := map[string]bool{}
	for _, result := range branches(over) {
		if !hasKnownKeys(result) {
			open = result
			continue
		}
		for _, e := range entriesOf(result) {
			if key := InstanceKey(e.key); result != over && !seen[key] {
				seen[key] = true
				exists, item := entryAt(over, e.key, at)
				instances = append(instances, instance(key, entry{e.key, item}, exists))
			}
		}
	}
	if open == nil && len(instances) > 0 {
		return instances
	}
	exists := mapBranches(over, func(result *value.Value) *value.Value {
		if hasKnownKeys(result) {
			return value.NewBool(false)
		}
		return value.NewCall(schema.Boolean, "has items", keysOf(result))
	})
	e := anyEntry(cmp.Or(open, value.NewCall(schema.Map, "sample")), "for_each", at)
	if open != nil && convert.IsSet(open) && !isVariablePart(open) {
		// An instance keeps its key, whatever else the set gains or loses.
		e.key = value.NewCall(schema.String, "key of loop for_each").At(at)
		e.item = e.key
	}
	e.key = e.key.Typed(schema.String)
	rest := instance(restKey, e, exists)
	rest.Rest = open != nil
	rest.Sample = open == nil
	return append(instances, rest)
}

// certainEntries returns the entries that a value of for_each has whatever its unknown parts are, as those that are
// written beside a variable in a merge. Each is an instance of its own, so that it is paired with its old version.
func certainEntries(over *value.Value) []entry {
	switch {
	case hasKnownKeys(over):
		return entriesOf(over)
	case isCall(over, "merge"):
		var known value.MapBuilder
		for i, part := range over.Term.Args {
			overriding := moreslices.Filter(over.Term.Args[i:], (*value.Value).Opaque)
			for _, field := range over.Part(part).Entries() {
				for _, later := range overriding {
					field.Value = lookUpOr(over.Part(later), value.NewString(field.Name), field.Value, over)
				}
				known.Set(field)
			}
		}
		return entriesOf(known.Map())
	case convert.IsSet(over):
		return entriesOf(convert.Set(certainTexts(over)))
	}
	return nil
}

// certainTexts returns the known strings in a list or a set that is not known as a whole.
func certainTexts(list *value.Value) (texts []*value.Value) {
	if isCall(list, "concat") || isCall(list, "setunion") {
		for _, part := range list.Term.Args {
			texts = append(texts, certainTexts(list.Part(part))...)
		}
		return texts
	}
	return moreslices.Filter(list.Parts(), func(item *value.Value) bool { return item.Kind == value.String })
}

// entryAt says whether a choice between collections has a key, and what is there if it does.
func entryAt(over, key *value.Value, at source.Span) (exists, item *value.Value) {
	if isSmallChoice(over) {
		condition, yes, no := over.Branches()
		inYes, ifYes := entryAt(yes, key, at)
		inNo, ifNo := entryAt(no, key, at)
		if ifYes != nil && ifNo != nil {
			item = choose(condition, ifYes, ifNo, over)
		}
		return choose(condition, inYes, inNo, over), cmp.Or(item, ifYes, ifNo)
	}
	switch {
	case !hasKnownKeys(over):
		return value.NewCall(schema.Boolean, "has key", keysOf(over), key), value.NewCall(schema.Any, "select", over, key).At(at)
	case over.Kind == value.Map:
		item = over.Get(key.Str)
	case slices.ContainsFunc(over.Items, func(other *value.Value) bool { return other.Str == key.Str }):
		item = key
	}
	return value.NewBool(item != nil), item
}
