package plan

import (
	"cmp"
	"slices"

	"stack-lint/engine/internal/eval"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// leftLoop reports whether a resource goes because the collection of a loop that made it changes, and if so fills in the cause.
func (p *planner) leftLoop(v *verdict, after *eval.Stack, c *cause) bool {
	for _, was := range v.before.Stack.Template.Loops {
		at := slices.IndexFunc(after.Template.Loops, func(loop model.Loop) bool { return loop.Name == was.Name })
		if at < 0 || !slices.Contains(was.Resources, v.before.Name) {
			continue
		}
		is := after.Template.Loops[at].Collection
		if is.HoldsFailed() {
			v.action = None
			return true
		}
		gone := func(item *value.Value) bool {
			return !slices.ContainsFunc(is.Items, func(other *value.Value) bool { return p.comparer.Compare(item, other) == value.Same })
		}
		switch {
		case was.Collection.Known() && is.Known() && slices.ContainsFunc(was.Collection.Items, gone):
			c.Message = "its item is no longer in the collection of " + model.Quote(was.Name)
		case was.Collection.Known() != is.Known():
			c.Message = "the collection of " + model.Quote(was.Name) + " may change"
			v.action, v.mayGo, c.effect = MayReplace, true, schema.MayReplace
		default:
			continue
		}
		c.locate(cmp.Or(p.blame(was.Collection, is), &origin{edit: cmp.Or(is.Span, after.Template.Doc.File.Line(1))}))
		return true
	}
	return false
}
