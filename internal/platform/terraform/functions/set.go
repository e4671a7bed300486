package functions

import (
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
)

func setFunctions() []definition {
	return []definition{
		{"setintersection(sets set(any)...) set(any)", "The items that are in all of the sets.", partial, intersection},
		{
			"setproduct(first list, others list...) list",
			"Every way to take one item from each of several lists or sets.", structural, product,
		},
		{
			"setsubtract(set set(any), other set(any)) set(any)",
			"The items of a set that are not in another.", partial, subtract,
		},
		{"setunion(sets set(any)...) set(any)", "The items that are in any of the sets.", partial, union},
	}
}

// unifiedItems returns the items of each argument, converted so that all are of one type. If it cannot, it returns the
// result of the call.
func (c *call) unifiedItems() (rows [][]*value.Value, result *value.Value) {
	if anyOpaque(c.args) {
		return nil, c.unknown()
	}
	for _, set := range c.args {
		rows = append(rows, set.Parts())
	}
	unified, ok := convert.UnifyAll(slices.Concat(rows...))
	if !ok {
		return nil, c.failAt("the items of all the sets must be of one type")
	}
	for _, row := range rows {
		unified = unified[copy(row, unified):]
	}
	return rows, nil
}

func union(c *call) *value.Value {
	rows, result := c.unifiedItems()
	if result != nil {
		return result
	}
	return c.made(convert.Set(slices.Concat(rows...)))
}

func intersection(c *call) *value.Value { return c.sifted(value.Same) }

func subtract(c *call) *value.Value { return c.sifted(value.Different) }

// sifted keeps the items of the first set that each of the others has (Same), or has not (Different).
func (c *call) sifted(keep value.Sameness) *value.Value {
	rows, result := c.unifiedItems()
	if result != nil {
		return result
	}
	if mayBePending(c.args...) {
		return c.unknown()
	}
	items := rows[0]
	for _, row := range rows[1:] {
		other := membersOf(row)
		var kept []*value.Value
		for _, item := range items {
			switch other.has(item) {
			case value.Maybe:
				return c.unknown()
			case keep:
				kept = append(kept, item)
			}
		}
		items = kept
	}
	return c.made(convert.Set(items))
}

func product(c *call) *value.Value {
	isSet := slices.ContainsFunc(c.args, convert.IsSet)
	if anyOpaque(c.args) {
		unknown := c.unknown()
		unknown.Unordered = isSet
		return unknown
	}
	columns := make([][]*value.Value, len(c.args))
	count := 1
	for i, list := range c.args {
		items, ok := convert.UnifyAll(list.Parts())
		if !ok {
			return c.Fail(list, "the items of each list must be of one type")
		}
		columns[i] = items
		count = min(count*len(items), mostItems)
	}
	if count*(1+len(columns)) > mostItems {
		return c.tooLarge()
	}
	rows := make([]*value.Value, count)
	size := 0
	for n := range rows {
		row := make([]*value.Value, len(columns))
		rest := n
		for i, column := range slices.Backward(columns) {
			row[i] = column[rest%len(column)]
			rest /= len(column)
		}
		rows[n] = value.NewList(row...).At(c.Span())
		size += rows[n].Weight()
		if size > limits.ValueSize {
			return c.tooLarge()
		}
	}
	if isSet {
		return c.made(convert.Set(rows))
	}
	return convert.Typed(c.list(rows))
}
