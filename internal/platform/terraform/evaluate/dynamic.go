package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file evaluates the nested blocks that body.go compiles.

// listBlocks evaluates the blocks of one type. The content of a dynamic block that makes none, or none that are known,
// is left in Untaken, so that it is checked all the same.
func listBlocks(c *model.Call) *value.Value {
	all := value.NewList()
	var samples, deciders []*value.Value
	for _, item := range c.Expr.Items {
		if item.Function != dynamicBlock {
			all = appendBlocks(all, value.NewList(c.Eval(item, model.Reached)))
			continue
		}
		over := c.Eval(item.Items[0], model.Reached)
		deciders = append(deciders, over)
		d := dynamic{expr: item, loop: c.Expr.Name}
		all = appendBlocks(all, eachBranch(c.Scope, over, d.expand))
		if d.sample != nil {
			samples = append(samples, d.sample)
		}
	}
	all = all.Copy().At(c.Span())
	if deciders != nil {
		all.Made = value.NewList(deciders...)
	}
	if samples != nil {
		all.Untaken = value.NewList(samples...).At(c.Span())
	}
	return all
}

func appendBlocks(earlier, later *value.Value) *value.Value {
	switch {
	case earlier.Kind == value.Failed || later.Kind == value.Failed:
		return value.Of(value.Failed)
	case earlier.Kind == value.List && len(earlier.Items) == 0:
		return later
	case earlier.Kind == value.List && later.Kind == value.List:
		return value.NewList(slices.Concat(earlier.Items, later.Items)...)
	case len(branches(earlier))*len(branches(later)) > mostBranches:
	case isSmallChoice(earlier):
		return mapBranches(earlier, func(earlier *value.Value) *value.Value { return appendBlocks(earlier, later) })
	case isSmallChoice(later):
		return mapBranches(later, func(later *value.Value) *value.Value { return appendBlocks(earlier, later) })
	}
	return value.NewCall(schema.List, "concat", earlier, later)
}

// dynamic is one evaluation of a dynamic block.
type dynamic struct {
	expr *model.Expr
	loop string
	// sample is the content for an entry that is not known, if that has been evaluated.
	sample *value.Value
}

func (d *dynamic) expand(scope model.Scope, over *value.Value) *value.Value {
	at := d.expr.Items[0].Node.Span
	switch {
	case over.Kind == value.Failed:
		return over
	case !mayBeCollection(over):
		return fail(scope, at, over, "for_each must be a list, a set or a map, not %s", over.Describe())
	case over.Kind == value.Unknown:
		d.sample, _ = quietly(d.bind(scope, anyEntry(over, d.loop, at)), d.expr.Items[1], model.Perhaps)
		return newUniform(schema.List, keysOf(over), d.sample).At(at)
	case over.Empty():
		unknown := value.NewCall(schema.Any, "sample")
		d.sample, _ = quietly(d.bind(scope, entry{unknown, unknown}), d.expr.Items[1], model.Dormant)
	}
	var bodies []*value.Value
	for _, e := range entriesOf(over) {
		bodies = append(bodies, d.bind(scope, e).Eval(d.expr.Items[1], model.Reached))
	}
	return value.NewList(bodies...).At(at)
}

func (d *dynamic) bind(scope model.Scope, e entry) model.Scope {
	iterator := value.NewMap(value.Field{Name: "key", Value: e.key}, value.Field{Name: "value", Value: e.item})
	return scope.Bind(d.expr.Name, iterator)
}
