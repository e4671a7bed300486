package functions

import (
	"slices"

	"stack-lint/internal/value"
	"stack-lint/schema"
)

// fresh is the result of a function that gives another one in each run.
func fresh(c *call) *value.Value {
	term := value.Term{Op: value.Call, Name: c.name, Args: c.args, Fresh: value.Different}
	return c.made(value.NewUnknown(schema.String, term))
}

// freshDepth is how far into a value anyNewAtApply looks. Parts are shared, so all of them could be too many.
const freshDepth = 6

// anyNewAtApply reports whether some value is surely made of one that a plan does not know, such as timestamp(). What is
// computed from it is then unknown to the plan too, and so counts as changed even if it comes out as before: a name
// with formatdate("YYYY", timestamp()) in it replaces its resource every time.
func anyNewAtApply(values []*value.Value, depth int) bool {
	return depth > 0 && slices.ContainsFunc(values, func(v *value.Value) bool {
		switch {
		case v.Known():
			return false
		case v.Kind != value.Unknown:
			return anyNewAtApply(v.Items, depth-1)
		case v.Term.Fresh == value.Different:
			return v.Term.Name != "plantimestamp"
		}
		return (v.Term.Distinct || v.Term.Op == value.Concatenation) && anyNewAtApply(v.Term.Args, depth-1)
	})
}
