package evaluate

import (
	"slices"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// uniformCollection names the term for a collection whose keys are not known, but whose items are all made in one way,
// as by a loop. Its arguments are what decides the keys, and the item for any key. Kept apart like that, an edit of
// the items is not taken for one of the keys, and an edit of one attribute not for one of all.
const uniformCollection = "collection"

func newUniform(kind schema.Kind, keys, item *value.Value) *value.Value {
	if keys.HoldsFailed() || item.HoldsFailed() {
		return value.Of(value.Failed)
	}
	return value.NewCall(kind, uniformCollection, keys, item)
}

// keysOf returns what decides the keys of an unknown collection.
func keysOf(collection *value.Value) *value.Value {
	if isCall(collection, uniformCollection) {
		return collection.Term.Args[0]
	}
	if isCall(collection, retyped) && collection.Term.Args[1].Field(eachItem) != nil {
		return keysOf(collection.Term.Args[0])
	}
	return collection
}

// An entry is an item of a collection with its key: an index, a name, or in a set the item itself.
type entry struct{ key, item *value.Value }

// entriesOf lists the entries of a list or a map, in the order in which Terraform goes through them.
func entriesOf(collection *value.Value) []entry {
	entries := make([]entry, 0, len(collection.Items)+len(collection.Fields))
	for i, item := range collection.Parts() {
		key := item
		if !collection.Unordered {
			key = value.NewInt(int64(i)).At(item.Span)
		}
		entries = append(entries, entry{key, item})
	}
	for _, field := range slices.SortedFunc(slices.Values(collection.Fields), value.ByName) {
		entries = append(entries, entry{collection.Part(value.NewString(field.Name).At(field.Key)), collection.Part(field.Value)})
	}
	return entries
}

// anyEntry returns the entry that stands for each of an unknown collection. Loop tells the keys of nested loops apart.
func anyEntry(collection *value.Value, loop string, at source.Span) entry {
	key := value.NewCall(schema.Any, "key of loop "+loop).At(at)
	var item *value.Value
	switch {
	case isCall(collection, uniformCollection):
		item = collection.Part(collection.Term.Args[1])
	case collection.Kind == value.Unknown:
		item = unknownPart(collection, key, elementOf(collection), at)
	default:
		item = value.NewCall(schema.Any, "select", collection, key).At(at)
	}
	if convert.IsSet(collection) {
		key = item
	}
	return entry{key, item}
}

// elementOf returns the schema of the items of an Unknown, or nil.
func elementOf(v *value.Value) *schema.Property {
	if v.Term.Schema == nil {
		return nil
	}
	return v.Term.Schema.Element
}

// unknownPart returns what is at a key of an Unknown. Its schema may be nil.
func unknownPart(whole, key *value.Value, p *schema.Property, at source.Span) *value.Value {
	if isCall(whole, retyped) {
		return withinRetyped(whole, key, func(inner *value.Value) *value.Value { return unknownPart(inner, key, p, at) })
	}
	term := value.Term{Op: value.Call, Name: "select", Args: []*value.Value{whole, key}}
	if whole.IsTerm(value.Attribute) && key.Known() {
		term = *whole.Term
		term.Args = append(slices.Clip(term.Args), key)
	}
	term.Schema = p
	part := value.NewUnknown(schema.Any, term).From(whole)
	part.Span = at
	if p != nil {
		part.As = p.Kind
		part.Secret = part.Secret || p.Sensitive
	}
	return part
}
