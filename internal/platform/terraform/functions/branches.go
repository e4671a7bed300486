package functions

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
)

// mostOutcomes bounds how often one call is evaluated for the branches of its arguments, since choices multiply.
const mostOutcomes = 16

// hasFewOutcomes reports whether some arguments are choices, and few enough to go through all their branches.
func hasFewOutcomes(args []*value.Value) bool {
	outcomes := 1
	for _, arg := range args {
		outcomes *= countBranches(arg, mostOutcomes+1)
		if outcomes > mostOutcomes {
			return false
		}
	}
	return outcomes > 1
}

// countBranches counts the values that a choice can come to. It may stop once it has found enough of them.
func countBranches(v *value.Value, enough int) int {
	if !v.IsTerm(value.Choice) || enough <= 1 {
		return 1
	}
	yes := countBranches(v.Term.Args[1], enough-1)
	return yes + countBranches(v.Term.Args[2], enough-yes)
}

// heldBack is a scope that keeps faults to itself.
type heldBack struct {
	model.Scope
	faults []model.Fault
}

// Report implements model.Scope.
func (h *heldBack) Report(f model.Fault) { h.faults = append(h.faults, f) }

// TryMark is the name that the evaluator binds within try and can. No expression can spell it.
const TryMark = "#try"

// isTried reports whether a fault of the call would make try or can take another way.
func (c *call) isTried() bool { return c.Bound(TryMark) != nil }

// branchByBranch evaluates a call for each branch of its arguments. A deployment that works takes no branch that fails,
// so that one is left out, and its fault is reported only if every branch has one. Within try it stays, as a failed
// value, since the other way is then taken.
func (c *call) branchByBranch() *value.Value {
	held := &heldBack{Scope: c.Scope}
	result := c.outcome(c.args, held)
	reported := false
	for _, fault := range held.faults {
		switch {
		case fault.Severity != model.Error || fault.Rule == model.RuleInputLimit:
			c.Report(fault)
		case result.HoldsFailed() && !reported:
			c.Report(fault)
			reported = true
		}
	}
	return result
}

// outcome returns the choice between the results of the branches.
func (c *call) outcome(args []*value.Value, held *heldBack) *value.Value {
	at := slices.IndexFunc(args, func(arg *value.Value) bool { return arg.IsTerm(value.Choice) })
	if at < 0 {
		inner := &model.Call{Scope: held, Expr: c.Expr, Args: value.NewList(slices.Clone(args)...)}
		branch := &call{Call: inner, builtin: c.builtin, args: args, scope: c.scope}
		return branch.run()
	}
	condition := args[at].Term.Args[0]
	ifTrue := slices.Clone(args)
	ifFalse := slices.Clone(args)
	for i, arg := range args {
		if i == at || arg.IsTerm(value.Choice) && value.Equal(arg.Term.Args[0], condition) == value.Same {
			_, ifTrue[i], ifFalse[i] = arg.Branches()
		}
	}
	yes := c.outcome(ifTrue, held)
	no := c.outcome(ifFalse, held)
	switch {
	case no.Kind == value.Failed && (yes.Kind == value.Failed || !c.isTried()):
		return yes
	case yes.Kind == value.Failed && !c.isTried():
		return no
	case yes.Kind == no.Kind && yes.Scalar() && yes.Secret == no.Secret && value.Equal(yes, no) == value.Same:
		return yes
	}
	choice := value.Choose(condition, yes, no).At(c.Span())
	choice.Secret = yes.Secret && no.Secret
	choice.Unordered = yes.Unordered && no.Unordered
	return choice
}
