package functions

import (
	"maps"
	"slices"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func mapFunctions() []definition {
	return []definition{
		{"keys(map map) list(string)", "The keys of a map, sorted.", structural | keepsType, keys},
		{
			"lookup(map map, key string, [default any?]) any",
			"The value of a map for a key, or a default if it has no such key.", structural, lookup,
		},
		{
			"merge([maps map?...]) map",
			"The entries of several maps. Of those with one key, the last counts.", structural | keepsType, merge,
		},
		{
			"transpose(map map(list(string))) map(list(string))",
			"A map from each string in a map of lists to the keys that it is listed under.", knownOnly, transpose,
		},
		{"values(map map) list", "The values of a map, in the order of their keys.", structural | keepsType, values},
		{
			"zipmap(keys list(string), values list) map",
			"A map made of a list of keys and a list of values.", structural | keepsType, zipMap,
		},
	}
}

// keyOf returns the key of an entry as a string that was written where the key was.
func keyOf(m *value.Value, field value.Field) *value.Value {
	key := value.NewString(field.Name).At(field.Key)
	if !field.Key.Valid() {
		key.Span = m.Span
	}
	return m.Part(key)
}

func keysOf(m *value.Value) []*value.Value {
	names := make([]*value.Value, len(m.Fields))
	for i, field := range slices.SortedFunc(slices.Values(m.Fields), value.ByName) {
		names[i] = keyOf(m, field)
	}
	return names
}

// keysDecidedBy returns what the keys of an unknown collection depend on. The evaluator makes the result of a loop over
// an unknown a "collection" of two arguments: what decides the keys, and the item for any key.
func keysDecidedBy(collection *value.Value) *value.Value {
	if collection.IsTerm(value.Call) && collection.Term.Name == "collection" {
		return collection.Term.Args[0]
	}
	// So it does for a variable whose type is edited, where the second tells how.
	if collection.IsTerm(value.Call) && collection.Term.Name == "retyped" && collection.Term.Args[1].Field("*") != nil {
		return keysDecidedBy(collection.Term.Args[0])
	}
	return collection
}

func keys(c *call) *value.Value {
	if c.args[0].Opaque() {
		return c.unknownOf(c.result, keysDecidedBy(c.args[0]))
	}
	return c.list(keysOf(c.args[0]))
}

func values(c *call) *value.Value {
	if c.args[0].Opaque() {
		return c.unknownLike()
	}
	var items []*value.Value
	for _, entry := range sortedEntries(c.args[0]) {
		items = append(items, entry.Value)
	}
	return c.list(items)
}

func lookup(c *call) *value.Value {
	m, key := c.args[0], c.args[1]
	hasDefault := len(c.args) > 2
	if key.Known() {
		if found := knownEntry(m, key.Str); found != nil {
			return c.passed(found, key)
		}
	}
	switch {
	case m.Kind == value.Map && (key.Known() || len(m.Fields) == 0), lacksAttribute(m, key):
		if !hasDefault {
			return c.failAt("the map has no key %s, and no default is given", key.Brief())
		}
		// The default is taken because of the map, whose entry may be what an edit took away.
		because := value.NewList(key, value.NewList(keysOf(m)...).From(m))
		because.Secret = key.Secret || m.Secret
		return c.passed(asItemOf(m, c.args[2]), because)
	case !hasDefault, attributeOf(m, key) != nil:
		return c.selected(m, key)
	case m.Kind == value.Map:
		listed := value.NewCall(schema.Boolean, "contains", value.NewList(key, value.NewList(keysOf(m)...)))
		return c.made(value.Choose(c.made(listed), c.selected(m, key), c.args[2]))
	}
	if element := elementOf(m); element != nil && element.Kind == c.args[2].Shape() && isScalar(element.Kind) {
		return described(c.unknown(), element)
	}
	return c.unknown()
}

// asItemOf converts a value to the type that all the values of a map have. Those of an object have none in common.
func asItemOf(m, v *value.Value) *value.Value {
	switch {
	case !convert.IsTyped(m):
	case len(m.Fields) > 0:
		_, v, _ = convert.Unify(m.Fields[0].Value, v)
	case v.Missing():
		return convert.Typed(v)
	}
	return v
}

// knownEntry returns what a map certainly has under a name, or nil. The last map of a merge decides its own entries,
// whatever the others are.
func knownEntry(m *value.Value, name string) *value.Value {
	if m.IsTerm(value.Call) && m.Term.Name == "merge" && !mayBePending(m.Term.Args[:len(m.Term.Args)-1]...) {
		m = m.Part(m.Term.Args[len(m.Term.Args)-1])
	}
	return m.Get(name)
}

// attributeOf describes an attribute that an unknown object is known to have, or is nil.
func attributeOf(object, key *value.Value) *schema.Property {
	if object.Kind != value.Unknown || object.Term.Schema == nil || !key.Known() {
		return nil
	}
	return object.Term.Schema.Fields[key.Str]
}

// lacksAttribute reports whether an unknown object is known not to have an attribute.
func lacksAttribute(object, key *value.Value) bool {
	if object.Kind != value.Unknown || object.Term.Schema == nil || !key.Known() {
		return false
	}
	// What a provider's schema lists may be out of date, but not what a variable's type does.
	p := object.Term.Schema
	return object.IsTerm(value.Parameter) && p.Fields != nil && !p.Open && p.Fields[key.Str] == nil
}

// selected returns collection[key], of which at least one is unknown, as the same unknown that an index gives.
func (c *call) selected(collection, key *value.Value) *value.Value {
	term := value.Term{Op: value.Call, Name: "select", Args: []*value.Value{collection, key}}
	term.Table = collection.Kind == value.Map && !c.isTried()
	if collection.IsTerm(value.Attribute) && key.Known() {
		term = *collection.Term
		term.Args = append(slices.Clip(term.Args), key)
		term.Schema = nil
	}
	part := attributeOf(collection, key)
	if part == nil {
		part = elementOf(collection)
	}
	found := described(value.NewUnknown(schema.Any, term), part)
	found.Secret = part != nil && part.Sensitive
	if collection.Kind != value.Unknown {
		return c.made(found)
	}
	return c.passed(found.From(collection), key)
}

// merge gives an unknown that does not depend on how the known entries were grouped, nor on maps that are empty.
func merge(c *call) *value.Value {
	var runs []*value.Value
	var entries value.MapBuilder
	flush := func() {
		if known := entries.Map(); len(known.Fields) > 0 {
			runs = append(runs, known)
		}
		entries = value.MapBuilder{}
	}
	var add func(m *value.Value)
	add = func(m *value.Value) {
		switch {
		case m.IsTerm(value.Call) && m.Term.Name == "merge":
			for _, run := range m.Term.Args {
				add(m.Part(run))
			}
		case m.Opaque():
			flush()
			runs = append(runs, m)
		default:
			for _, entry := range m.Entries() {
				entries.Set(entry)
			}
		}
	}
	for _, m := range c.args {
		add(m)
	}
	if len(runs) == 0 {
		return c.made(entries.Map())
	}
	flush()
	if len(runs) == 1 {
		return c.passed(runs[0], nil)
	}
	return c.unknownOf(c.result, runs...)
}

func transpose(c *call) *value.Value {
	listedUnder := map[string][]*value.Value{}
	firstAt := map[string]*value.Value{}
	for _, entry := range sortedEntries(c.args[0]) {
		if entry.Value.Missing() {
			return c.Want(entry.Value, "each value", "a list")
		}
		for _, item := range entry.Value.Parts() {
			if item.Missing() {
				return c.Want(item, "each item", "a string")
			}
			if firstAt[item.Str] == nil {
				firstAt[item.Str] = item
			}
			listedUnder[item.Str] = append(listedUnder[item.Str], keyOf(c.args[0], entry))
		}
	}
	var fields []value.Field
	for _, name := range slices.Sorted(maps.Keys(listedUnder)) {
		fields = append(fields, value.Field{Name: name, Key: firstAt[name].Span, Value: convert.Typed(c.list(listedUnder[name]))})
	}
	return c.made(value.NewMap(fields...))
}

func zipMap(c *call) *value.Value {
	names, items := c.args[0], c.args[1]
	switch {
	case convert.IsSet(items):
		return c.wrongType(1, "a list")
	case !anyOpaque(c.args) && len(names.Items) != len(items.Items):
		return c.failAt("there are %s, but %s",
			value.Count(len(names.Items), "key"), value.Count(len(items.Items), "value"))
	case !names.Known():
		return c.unknown()
	}
	var entries value.MapBuilder
	for i, name := range names.Parts() {
		if name.Missing() {
			return c.Want(name, "each key", "a string")
		}
		entry := value.Field{Key: name.Span}.Named(name)
		if items.Opaque() {
			// The keys are enough for a for_each, and the values must be as many.
			entry.Value = c.selected(items, value.NewInt(int64(i)))
		} else {
			entry.Value = items.Index(i).Via(value.Hop{Span: c.Span(), Because: name})
		}
		entries.Set(entry)
	}
	return c.made(entries.Map())
}
