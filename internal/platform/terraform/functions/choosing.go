package functions

import (
	"slices"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// choosingFunctions are those that search a list, or pick one of several values.
func choosingFunctions() []definition {
	return []definition{
		{"alltrue(list list(bool)) bool", "Whether every item of a list is true.", partial, junction("and", false)},
		{"anytrue(list list(bool)) bool", "Whether some item of a list is true.", partial, junction("or", true)},
		{"coalesce(values any?...) any", "The first value that is neither null nor an empty string.", partial, coalesce},
		{"coalescelist(lists list?...) list", "The first list that is not empty.", partial, coalesceList},
		{
			"contains(list list, value any?) bool",
			"Whether a list or set has an item that equals a value.", partial, contains,
		},
		{
			"element(list list, index number) any",
			"The item of a list at an index, which wraps around at the end of the list.", structural, element,
		},
		{"index(list list, value any) number", "The index of the first item that equals a value.", partial, index},
		{"one(list list) any", "The only item of a list or set, or null if it has none.", structural, one},
	}
}

// junction returns alltrue or anytrue, whose unknown result is that of "&&" or "||". One item with the decisive value
// settles it. Null counts as false.
func junction(operator string, decisive bool) func(*call) *value.Value {
	return func(c *call) *value.Value {
		if c.args[0].Opaque() {
			return c.unknown()
		}
		var open, settling []*value.Value
		items := c.args[0].Parts()
		for _, item := range items {
			switch {
			case item.Opaque():
				open = append(open, item)
			case item.Bool == decisive:
				settling = append(settling, item)
			}
		}
		switch {
		case len(settling) == 1:
			return c.boolean(decisive).AwaitingLike(settling...)
		case len(settling) > 1:
			return c.boolean(decisive)
		case len(open) == 0:
			return c.boolean(!decisive).AwaitingLike(items...)
		case len(open) == 1:
			return c.passed(open[0], nil)
		}
		return c.made(value.NewCall(schema.Boolean, operator, open...))
	}
}

func coalesce(c *call) *value.Value {
	candidates, ok := convert.UnifyAll(c.args)
	if !ok {
		return c.failAt("the values must be of one type")
	}
	isBlank := func(v *value.Value) bool { return v.Missing() || v.Kind == value.String && v.Str == "" }
	return c.first(candidates, isBlank, "every value is null or an empty string")
}

func coalesceList(c *call) *value.Value {
	for i, list := range c.args {
		if convert.IsSet(list) {
			return c.wrongType(i, "a list")
		}
	}
	return c.first(c.args, (*value.Value).Empty, "every list is empty")
}

// first returns the first candidate that is not blank. Where that is not known, the result depends only on the
// candidates that could be the one.
func (c *call) first(candidates []*value.Value, isBlank func(*value.Value) bool, fault string) *value.Value {
	var skipped, possible []*value.Value
	for _, candidate := range candidates {
		if isBlank(candidate) {
			skipped = append(skipped, candidate)
			continue
		}
		possible = append(possible, candidate)
		if !candidate.Opaque() || candidate.Present() {
			break
		}
	}
	switch {
	case len(possible) == 0:
		return c.failAt("%s", fault)
	case len(possible) == 1 && (!possible[0].Opaque() || possible[0].Present() || !c.isTried()):
		// If it is unknown and turns out to be blank, the call fails.
		return c.passed(possible[0], value.NewList(skipped...))
	}
	kind := possible[0].Shape()
	if slices.ContainsFunc(possible, func(v *value.Value) bool { return v.Shape() != kind }) {
		kind = c.result.Kind
	}
	return c.unknownOf(&convert.Type{Kind: kind}, possible...)
}

func contains(c *call) *value.Value {
	list, sought := c.args[0], c.args[1]
	found := value.Maybe
	if !list.Opaque() {
		found = value.Different
	}
	for _, item := range list.Items {
		found = min(found, equal(sought, item))
	}
	if found == value.Maybe {
		// This is the form that the search for other values of variables can evaluate.
		return c.unknownOf(c.result, value.NewList(sought, list))
	}
	return c.boolean(found == value.Same)
}

func element(c *call) *value.Value {
	list, at := c.args[0], c.args[1]
	if fault := c.fraction(1); fault != nil {
		return fault
	}
	count := int64(len(list.Items))
	switch {
	case !isSequence(list):
		return c.wrongType(0, "a list")
	case list.Kind == value.List && count == 0:
		return c.Fail(list, "the list must not be empty")
	case count == 1 && !mayBePending(at):
		return c.passed(list.Index(0), at)
	case anyOpaque(c.args):
		// Wherever list[at] has a value it is this one, so respelling one as the other changes nothing.
		return c.selected(list, at)
	}
	return c.passed(list.Index(int((at.Int%count+count)%count)), at)
}

func index(c *call) *value.Value {
	list := c.args[0]
	switch {
	case !isSequence(list):
		return c.wrongType(0, "a list")
	case list.Opaque():
		return c.unknown()
	}
	for i, item := range list.Items {
		switch equal(c.args[1], item) {
		case value.Same:
			return c.integer(i)
		case value.Maybe:
			return c.unknown()
		}
	}
	return c.failAt("the list does not have %s", c.args[1].Brief())
}

func one(c *call) *value.Value {
	switch list := c.args[0]; {
	case list.Opaque(), isUnsettled(list) && !allDiffer(list.Items):
		return described(c.unknown(), elementOf(list))
	case len(list.Items) == 0 && convert.IsTyped(list):
		return c.made(convert.Typed(value.Of(value.Null)))
	case len(list.Items) == 0:
		return c.made(value.Of(value.Null))
	case len(list.Items) == 1:
		return c.passed(list.Index(0), nil)
	default:
		return c.Fail(list, "the list must have at most one item, but has %d", len(list.Items))
	}
}
