package evaluate

import (
	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// mostBranches bounds the choices that an operation is applied to branch by branch, since choices multiply.
const mostBranches = 8

// isSmallChoice reports whether a value is a choice with few enough results to go through.
func isSmallChoice(v *value.Value) bool {
	return v.IsTerm(value.Choice) && countBranches(v, mostBranches+1) <= mostBranches
}

func countBranches(v *value.Value, limit int) int {
	if !v.IsTerm(value.Choice) || limit <= 1 {
		return 1
	}
	yes := countBranches(v.Term.Args[1], limit-1)
	return yes + countBranches(v.Term.Args[2], limit-yes)
}

// branches returns the results that a value may have. That is itself, unless it is a small choice.
func branches(v *value.Value) []*value.Value {
	if !isSmallChoice(v) {
		return []*value.Value{v}
	}
	_, yes, no := v.Branches()
	return append(branches(yes), branches(no)...)
}

// mapBranches applies an operation that cannot fail to each result of a small choice, or else to the value itself.
func mapBranches(v *value.Value, apply func(*value.Value) *value.Value) *value.Value {
	if !isSmallChoice(v) {
		return apply(v)
	}
	condition, yes, no := v.Branches()
	return choose(condition, mapBranches(yes, apply), mapBranches(no, apply), v)
}

// An operation is applied to a value, and reports its faults to the scope.
type operation func(scope model.Scope, v *value.Value) *value.Value

// eachBranch is mapBranches for an operation that can fail. A deployment that works does not take a branch that
// fails, so that one is left out; within try it stays, as the other way is then taken.
func eachBranch(scope model.Scope, v *value.Value, apply operation) *value.Value {
	if !isSmallChoice(v) {
		return apply(scope, v)
	}
	condition, yes, no := v.Branches()
	var yesFailed, noFailed bool
	ifYes := eachBranch(scope.Attempt(&yesFailed), yes, apply)
	ifNo := eachBranch(scope.Attempt(&noFailed), no, apply)
	if yesFailed && noFailed && !isTrying(scope) {
		return eachBranch(scope, yes, apply)
	}
	return survivors(scope, condition, outcome{ifYes, yesFailed}, outcome{ifNo, noFailed}, v)
}

// An outcome is the result of a branch, and whether a fault was met on the way.
type outcome struct {
	value  *value.Value
	failed bool
}

// survivors returns the choice between two outcomes, without the one that fails. Origin gives it its place.
func survivors(scope model.Scope, condition *value.Value, yes, no outcome, origin *value.Value) *value.Value {
	switch {
	case yes.failed == no.failed && !yes.failed:
	case isTrying(scope):
		scope.Report(model.Fault{})
	case !yes.failed:
		return yes.value
	case !no.failed:
		return no.value
	}
	return choose(condition, yes.value, no.value, origin)
}

// choose returns the value that is yes if an unknown condition holds, else no, in its simplest form. Origin gives a new
// value its place.
func choose(condition, yes, no, origin *value.Value) *value.Value {
	yes = assuming(condition, true, yes)
	no = assuming(condition, false, no)
	if !yes.HoldsFailed() && !no.HoldsFailed() && yes.Kind == no.Kind && value.Equal(yes, no) == value.Same {
		return yes
	}
	var v *value.Value
	switch {
	case yes.Kind == value.Bool && no.Shape() == schema.Boolean && yes.Bool:
		v = anyOf(condition, no)
	case yes.Kind == value.Bool && no.Shape() == schema.Boolean:
		v = allOf(not(condition), no)
	case no.Kind == value.Bool && yes.Shape() == schema.Boolean && no.Bool:
		v = anyOf(not(condition), yes)
	case no.Kind == value.Bool && yes.Shape() == schema.Boolean:
		v = allOf(condition, yes)
	default:
		v = value.Choose(condition, yes, no)
	}
	v = v.Copy()
	v.Span = origin.Span
	return v
}

// assuming returns a value as it is where a condition has some truth.
func assuming(condition *value.Value, truth bool, v *value.Value) *value.Value {
	if isCall(condition, "not") {
		return assuming(condition.Term.Args[0], !truth, v)
	}
	if !v.IsTerm(value.Choice) || value.Equal(condition, v.Term.Args[0]) != value.Same {
		return v
	}
	_, yes, no := v.Branches()
	if truth {
		return yes
	}
	return no
}

func isCall(v *value.Value, function string) bool {
	return v.IsTerm(value.Call) && v.Term.Name == function
}
