package functions

import (
	"slices"
	"strings"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func listFunctions() []definition {
	return []definition{
		{"chunklist(list list(any), size number) list", "A list, cut into lists of a size.", structural | keepsType, chunkList},
		{"compact(list list(string)) list(string)", "A list without its null and empty strings.", partial, compact},
		{"concat(lists list...) list", "The items of several lists, one list after the other.", structural | keepsType, concat},
		{"distinct(list list(any)) list", "A list with only the first of items that are equal.", partial | keepsType, distinct},
		{
			"flatten(list list) list",
			"A list with each list in it replaced by its items, at any depth.", structural, flatten,
		},
		{"length(value any) number", "The number of items, entries or characters in a value.", structural, length},
		{
			"matchkeys(values list(any), keys list(any), wanted list(any)) list",
			"The values whose keys, in a list of the same length, are among the wanted ones.", partial | keepsType, matchKeys,
		},
		{"reverse(list list) list", "A list in reverse order.", structural | oneToOne | keepsType, reverse},
		{
			"slice(list list, start number, end number) list",
			"The items of a list from one index up to, but without, another.", structural | keepsType, slice,
		},
		{"sort(list list(string)) list(string)", "A list of strings in the order of their bytes.", partial, sortTexts},
	}
}

// unknownLike is an unknown list of the kind of items that the first argument has.
func (c *call) unknownLike() *value.Value {
	return described(c.unknown(), listOf(elementOf(c.args[0])))
}

func chunkList(c *call) *value.Value {
	size := c.args[1]
	switch {
	case size.Known() && (size.Kind != value.Int || size.Int < 0):
		return c.reject(1, "a whole number that is not negative")
	case anyOpaque(c.args):
		return c.unknown()
	}
	items := c.args[0].Parts()
	each := int(size.Int)
	if each == 0 {
		each = max(len(items), 1)
	}
	var chunks []*value.Value
	for chunk := range slices.Chunk(items, each) {
		chunks = append(chunks, convert.Typed(c.list(chunk)))
	}
	return c.list(chunks)
}

func compact(c *call) *value.Value {
	if c.args[0].Opaque() {
		return c.unknown()
	}
	kept := c.filtered(slices.DeleteFunc(c.args[0].Parts(), (*value.Value).Empty), 0, mostOutcomes)
	if kept.Kind == value.List {
		return kept.Awaiting(c.args[0])
	}
	return kept
}

// filtered finishes compact for items of which none is known to be empty, and those before from are known not to be.
// An item such as `on ? "a" : ""` makes the result a choice, as long as there are few outcomes.
func (c *call) filtered(items []*value.Value, from, outcomes int) *value.Value {
	for i := from; i < len(items); i++ {
		switch item := items[i]; {
		case item.Present():
		case item.IsTerm(value.Choice) && outcomes > 1:
			condition, yes, no := item.Branches()
			with := func(branch *value.Value) *value.Value {
				replaced := slices.Clone(items)
				replaced[i] = branch
				return c.filtered(slices.DeleteFunc(replaced, (*value.Value).Empty), i, outcomes/2)
			}
			return value.Choose(condition, with(yes), with(no)).At(c.Span())
		default:
			return c.unknownOf(c.result, value.NewList(items...))
		}
	}
	return c.list(items)
}

func concat(c *call) *value.Value {
	for i, list := range c.args {
		if !isSequence(list) {
			return c.wrongType(i, "a list")
		}
	}
	all := c.spliced(c.args)
	if all.Kind == value.List && c.givesTyped() {
		// Lists make a list, so its items come to have one type.
		if unified, ok := convert.UnifyAll(all.Items); ok && !slices.Equal(unified, all.Items) {
			return c.list(unified)
		}
	}
	return all
}

// spliced returns the items of lists, one list after the other. If some of the lists are unknown, the result does not
// depend on how the known items were grouped, nor on lists that are empty.
func (c *call) spliced(lists []*value.Value) *value.Value {
	var runs, items []*value.Value
	var element *schema.Property
	var add func(list *value.Value)
	add = func(list *value.Value) {
		switch {
		case list.Kind == value.List:
			items = append(items, list.Parts()...)
		case list.IsTerm(value.Call) && list.Term.Name == "concat":
			for _, run := range list.Term.Args {
				add(list.Part(run))
			}
		default:
			if len(items) > 0 {
				runs = append(runs, value.NewList(items...))
			}
			runs = append(runs, list)
			items = nil
			element = elementOf(list)
		}
	}
	count := 0
	for _, list := range lists {
		count += len(list.Items)
		if count > mostItems {
			return c.tooLarge()
		}
		add(list)
	}
	switch {
	case len(runs) == 0:
		return c.list(items)
	case len(items) > 0:
		runs = append(runs, value.NewList(items...))
	case len(runs) == 1:
		return c.passed(runs[0], nil)
	}
	// The lists may hold items of different types, so only that of strings, which any scalar can be, is kept.
	if element != nil && (element.Kind != schema.String || slices.ContainsFunc(runs, mayHoldCollection)) {
		element = nil
	}
	return described(c.made(value.NewCall(schema.List, "concat", runs...)), listOf(element))
}

func mayHoldCollection(list *value.Value) bool {
	if list.Kind == value.List {
		return slices.ContainsFunc(list.Items, func(v *value.Value) bool { return v.MayBe(schema.List) || v.MayBe(schema.Map) })
	}
	element := elementOf(list)
	return element == nil || !isScalar(element.Kind)
}

func isScalar(kind schema.Kind) bool {
	return kind != schema.Any && kind != schema.List && kind != schema.Map
}

func flatten(c *call) *value.Value {
	var lists, items, opened []*value.Value
	secret := false
	var add func(v *value.Value)
	add = func(v *value.Value) {
		secret = secret || v.Secret && v.MayBe(schema.List)
		switch {
		case v.Kind == value.List && !isUnsettled(v):
			opened = append(opened, v)
			for _, item := range v.Parts() {
				add(item)
			}
		case v.MayBe(schema.List):
			lists = append(lists, value.NewList(items...), c.flattened(v))
			items = nil
		default:
			items = append(items, v)
		}
	}
	add(c.args[0])
	lists = append(lists, value.NewList(items...))
	splice := c.spliced
	if hasFewOutcomes(lists) {
		splice = c.splicedByBranch
	}
	flat := splice(lists).AwaitingLike(opened...)
	if secret {
		return flat.Hidden()
	}
	return flat
}

// flattened returns the items that a value which may be a list, but is not known, gives to flatten.
func (c *call) flattened(v *value.Value) *value.Value {
	element := elementOf(v)
	switch {
	case v.IsTerm(value.Choice) && hasFewOutcomes([]*value.Value{v}):
		return v.MapBranches(func(branch *value.Value) *value.Value {
			inner := *c
			inner.args = []*value.Value{value.NewList(branch)}
			return flatten(&inner)
		})
	case element != nil && element.Kind != schema.Any && element.Kind != schema.List && !convert.IsSet(v):
		return v
	}
	return c.unknownOf(c.result, v)
}

// splicedByBranch is spliced for lists of which some are choices.
func (c *call) splicedByBranch(lists []*value.Value) *value.Value {
	at := slices.IndexFunc(lists, func(list *value.Value) bool { return list.IsTerm(value.Choice) })
	if at < 0 {
		return c.spliced(lists)
	}
	return lists[at].MapBranches(func(branch *value.Value) *value.Value {
		chosen := slices.Clone(lists)
		chosen[at] = branch
		return c.splicedByBranch(chosen)
	})
}

func distinct(c *call) *value.Value {
	if c.args[0].Opaque() {
		return c.unknownLike()
	}
	var kept members
	for _, item := range c.args[0].Parts() {
		switch kept.has(item) {
		case value.Maybe:
			return c.unknown()
		case value.Different:
			kept.add(item)
		}
	}
	return c.list(kept.items)
}

func length(c *call) *value.Value {
	switch v := c.args[0]; {
	case isScalar(v.Shape()) && v.Shape() != schema.String:
		return c.wrongType(0, "a list, a set, a map or a string")
	case v.Kind == value.String:
		return c.characters(v.Str)
	case v.Kind == value.Unknown && v.Term.Schema != nil && v.Term.Schema.Fields != nil && !v.Term.Schema.Open:
		return c.integer(len(v.Term.Schema.Fields))
	case v.Opaque(), isUnsettled(v) && !allDiffer(v.Items):
		return c.unknownOf(c.result, keysDecidedBy(v))
	default:
		return c.integer(len(v.Items) + len(v.Fields))
	}
}

func matchKeys(c *call) *value.Value {
	values, keys, wanted := c.args[0], c.args[1], c.args[2]
	if anyOpaque(c.args) || mayBePending(c.args...) {
		return c.unknownLike()
	}
	if len(values.Items) != len(keys.Items) {
		return c.failAt("there are %s, but %s",
			value.Count(len(values.Items), "value"), value.Count(len(keys.Items), "key"))
	}
	keys, wanted, ok := convert.Unify(keys, wanted)
	if !ok {
		return c.failAt("the keys and the wanted ones must be of one type")
	}
	sought := membersOf(wanted.Items)
	var matched []*value.Value
	for i, key := range keys.Parts() {
		switch sought.has(key) {
		case value.Maybe:
			return c.unknown()
		case value.Same:
			matched = append(matched, c.passed(values.Index(i), key))
		}
	}
	return c.list(matched)
}

func reverse(c *call) *value.Value {
	if c.args[0].Opaque() || isUnsettled(c.args[0]) {
		return c.unknownLike()
	}
	items := c.args[0].Parts()
	slices.Reverse(items)
	return c.list(items)
}

func slice(c *call) *value.Value {
	list, start, end := c.args[0], c.args[1], c.args[2]
	if fault := c.fraction(1, 2); fault != nil {
		return fault
	}
	switch {
	case !isSequence(list):
		return c.wrongType(0, "a list")
	case start.Int < 0:
		return c.reject(1, "0 or more")
	case end.Int < 0:
		return c.reject(2, "0 or more")
	case end.Known() && start.Int > end.Int:
		return c.failAt("the start, %s, is past the end, %s", start.Brief(), end.Brief())
	case list.Kind == value.List && max(start.Int, end.Int) > int64(len(list.Items)):
		return c.failAt("the slice goes past the end of the list, which has %s", value.Count(len(list.Items), "item"))
	case anyOpaque(c.args):
		return c.unknownLike()
	}
	bounds := value.NewList(start, end)
	items := list.Parts()[start.Int:end.Int]
	for i, item := range items {
		items[i] = c.passed(item, bounds)
	}
	return c.list(items)
}

func sortTexts(c *call) *value.Value {
	list := c.args[0]
	items := list.Parts()
	if at := slices.IndexFunc(items, (*value.Value).Missing); at >= 0 {
		return c.Want(items[at], "each item", "a string")
	}
	if list.Opaque() {
		return c.unknown()
	}
	if !list.Known() && len(items) > 1 {
		// The order in which the items are written has no say.
		slices.SortStableFunc(items, func(a, b *value.Value) int { return strings.Compare(convert.Key(a), convert.Key(b)) })
		return c.unknownOf(c.result, value.NewList(items...))
	}
	slices.SortStableFunc(items, func(a, b *value.Value) int { return strings.Compare(a.Str, b.Str) })
	return c.list(items)
}
