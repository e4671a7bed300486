package intrinsic

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/function"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// maxChoices bounds the conditionals whose branches one call follows, as each doubles the work.
const maxChoices = 3

// operands returns the items of a call's argument, which must be a list of nulls or values of one shape. If it is
// not, or if an item is unknown, it returns the result of the whole call instead.
func operands(c *model.Call, shape schema.Kind) (all []*value.Value, result *value.Value) {
	blankForMaps := shape == schema.Map && c.Args.Kind == value.String && c.Args.Str == ""
	if !c.Args.MayBe(schema.List) && !blankForMaps {
		return nil, c.Want(c.Args, "the argument", "a list")
	}
	all = c.Args.Parts()
	for _, operand := range all {
		if !operand.Missing() && !operand.MayBe(shape) {
			return nil, c.Want(operand, "each item", value.Noun(shape))
		}
	}
	unknown := slices.IndexFunc(all, (*value.Value).Opaque)
	switch {
	case unknown < 0 && !c.Args.Opaque():
		return all, nil
	case unknown >= 0 && all[unknown].IsTerm(value.Choice) && countChoices(all) <= maxChoices:
		return nil, evalEachBranch(c, all, unknown)
	}
	return nil, c.Unknown(shape)
}

// evalEachBranch evaluates a call once for each branch of the conditional at an index of its operands, and returns
// the choice between the results. One conditional operand is common, and this keeps the others from being lost
// in an unknown.
func evalEachBranch(c *model.Call, all []*value.Value, at int) *value.Value {
	return all[at].MapBranches(func(branch *value.Value) *value.Value {
		if branch.Kind == value.Failed {
			return branch
		}
		inner := *c
		inner.Scope = branchScope{c.Scope}
		inner.Args = value.NewList(slices.Concat(all[:at], []*value.Value{branch}, all[at+1:])...).Rebuilt(c.Args)
		return c.Expr.Function.Eval(&inner)
	})
}

func countChoices(values []*value.Value) (count int) {
	for _, v := range values {
		if v.IsTerm(value.Choice) {
			count += 1 + countChoices(v.Term.Args[1:])
		}
	}
	return count
}

// A branchScope reports faults as those of a branch that may not be taken.
type branchScope struct{ model.Scope }

func (s branchScope) Report(fault model.Fault) {
	fault.Reach = max(fault.Reach, model.Perhaps)
	s.Scope.Report(fault)
}

// MapMerge merges maps.
var MapMerge = &model.Function{
	Doc:   "Maps merged into one; later keys win.",
	Usage: "[map, map, ...]",
	Eval: func(c *model.Call) *value.Value {
		maps, result := operands(c, schema.Map)
		if result != nil {
			return result
		}
		var merged value.MapBuilder
		for _, operand := range maps {
			merged.Grow(len(operand.Fields))
			for i := range operand.Fields {
				merged.Set(operand.Entry(i))
			}
		}
		return c.Result(merged.Map())
	},
}

// ListConcat returns the function that joins lists, with unique leaving out repeated items.
func ListConcat(unique bool) *model.Function {
	concat := &model.Function{Doc: "Lists joined into one.", Usage: "[list, list, ...]"}
	if unique {
		concat.Doc = "Lists joined into one, without repeated items."
	}
	concat.Eval = func(c *model.Call) *value.Value {
		lists, result := operands(c, schema.List)
		if result != nil {
			return result
		}
		var items []*value.Value
		var seen set
		for _, list := range lists {
			for _, item := range list.Parts() {
				if unique {
					switch seen.has(item) {
					case value.Maybe:
						return c.Unknown(schema.List)
					case value.Same:
						continue
					}
					seen.add(item)
				}
				items = append(items, item)
			}
		}
		return c.Result(value.NewList(items...))
	}
	return concat
}

// Filter removes items from a list.
var Filter = &model.Function{
	Doc:   "A list without the given values.",
	Usage: "[[value to remove, ...], list]",
	Takes: function.List,
	Min:   2,
	Max:   2,
	Eval: func(c *model.Call) *value.Value {
		if len(c.Args.Items) != 2 {
			return c.Fail(nil, "it needs two lists")
		}
		unwanted, list := c.Args.Index(0), c.Args.Index(1)
		switch {
		case list.Empty():
			return list
		case !list.MayBe(schema.List):
			return c.Want(list, "the second item", "a list")
		case !unwanted.MayBe(schema.List) && !unwanted.Empty():
			return c.Want(unwanted, "the first item", "a list")
		case list.Opaque() || unwanted.Opaque():
			return c.Unknown(schema.List)
		}
		remove := setOf(unwanted.Items)
		var kept []*value.Value
		for _, item := range list.Parts() {
			switch remove.has(item) {
			case value.Maybe:
				return c.Unknown(schema.List)
			case value.Different:
				kept = append(kept, item)
			}
		}
		return c.Result(value.NewList(kept...))
	},
}

// Contains looks for a value in a list.
var Contains = &model.Function{
	Doc:   "Whether a value is in a list.",
	Usage: "[value, list]",
	Takes: function.List,
	Min:   2,
	Max:   2,
	Eval: func(c *model.Call) *value.Value {
		if len(c.Args.Items) != 2 {
			return c.Fail(nil, "it needs a value and a list")
		}
		wanted, list := c.Args.Index(0), c.Args.Index(1)
		switch {
		case !list.MayBe(schema.List) && !list.MayBe(schema.String):
			return c.Want(list, "the second item", "a list")
		case list.Kind == value.String && !wanted.MayBe(schema.String):
			return c.Want(wanted, "what is looked for in a string", "a string")
		case list.Kind == value.String && wanted.Known():
			return c.Result(value.NewBool(strings.Contains(list.Str, wanted.Str)))
		case list.Kind == value.List:
			items := setOf(list.Items)
			if found := items.has(wanted); found != value.Maybe {
				return c.Result(value.NewBool(found == value.Same))
			}
		}
		return c.Unknown(schema.Boolean)
	},
}

// MapReplace renames keys and replaces values in a map.
var MapReplace = &model.Function{
	Doc:   "A map with some keys renamed and some values replaced.",
	Usage: "[map, {keys: {old: new}, values: {old: new}}]",
	Eval: func(c *model.Call) *value.Value {
		args, result := operands(c, schema.Map)
		switch {
		case result != nil:
			return result
		case len(args) != 2:
			return c.Fail(nil, "it needs a map and its replacements")
		}
		tables := map[string]*value.MapBuilder{"keys": {}, "values": {}}
		for _, table := range args[1].Entries() {
			switch {
			case tables[table.Name] == nil:
				return c.Fail(function.Culprit(table.Key, args[1]),
					"the replacements take only keys and values, not %s", model.QuoteKey(args[1], table.Name))
			case !table.Value.Missing() && !table.Value.MayBe(schema.Map):
				return c.Want(table.Value, table.Name, "a map")
			case table.Value.Opaque():
				return c.Unknown(schema.Map)
			}
			for _, field := range table.Value.Entries() {
				tables[table.Name].Set(field)
			}
		}
		return replaceEntries(c, args[0], tables["keys"], tables["values"])
	},
}

// replaceEntries renames the keys of a map and replaces its values, by the two tables of map_replace.
func replaceEntries(c *model.Call, original *value.Value, keys, values *value.MapBuilder) *value.Value {
	var replaced value.MapBuilder
	table := values.Map()
	for _, field := range original.Entries() {
		switch name := keys.Get(field.Name); {
		case name.Is(value.List) || name.Is(value.Map):
			return c.Want(name, "a new key", "a string")
		case name.Opaque():
			return c.Unknown(schema.Map)
		case !name.Missing():
			text := name.JSONText()
			inOriginal := text != field.Name && original.Field(text) != nil
			if inOriginal || replaced.Get(text) != nil {
				return c.Fail(name, "the new key %s is already in the map", name.Brief())
			}
			field = field.Named(name)
			field.Key = name.Span
		}
		switch v := field.Value; {
		case v.Kind == value.String && values.Get(v.Str) != nil:
			field.Value = values.Get(v.Str).Via(value.Hop{Because: v})
		case v.Kind == value.Unknown && v.MayBe(schema.String) && len(table.Fields) > 0:
			field.Value = c.Result(value.NewCall(schema.Any, "translate", v, table))
		}
		replaced.Set(field)
	}
	return c.Result(replaced.Map())
}
