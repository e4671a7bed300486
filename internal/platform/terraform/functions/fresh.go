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

// withPlanTime returns the arguments of a function that may give one result for several inputs. The time of the plan is
// known while planning, so its year, say, need not differ from the last one. All else that is fresh is unknown to the
// plan, which then takes whatever is made of it for changed.
func withPlanTime(args []*value.Value) []*value.Value {
	at := slices.IndexFunc(args, func(v *value.Value) bool { return v.IsTerm(value.Call) && v.Term.Name == "plantimestamp" })
	if at < 0 {
		return args
	}
	term := *args[at].Term
	term.Fresh = value.Maybe
	return slices.Concat(args[:at], []*value.Value{value.NewUnknown(schema.String, term).From(args[at])}, args[at+1:])
}

// mayBePending reports whether some value holds one that a plan may not know: the result of a resource, or a fresh one.
//
// Most of Terraform's functions then give an unknown, which replaces what reads it. So though we can tell that
// basename("${aws_vpc.main.id}/a") is "a", that result would hide a replacement, and the unknown must stay a part of it.
func mayBePending(values ...*value.Value) bool {
	return slices.ContainsFunc(values, func(v *value.Value) bool {
		switch {
		case v.Known():
			return false
		case v.Kind != value.Unknown:
			return mayBePending(v.Items...) ||
				slices.ContainsFunc(v.Fields, func(field value.Field) bool { return mayBePending(field.Value) })
		}
		return v.IsTerm(value.ID) || v.IsTerm(value.Attribute) || v.Term.Fresh != value.Same || mayBePending(v.Term.Args...)
	})
}
