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

// branchByBranch evaluates a call for each branch of its arguments. A fault is reported only if every branch has one:
// in length(x) with x null unless some feature is on, the call is likely to be guarded by the same condition.
func (c *call) branchByBranch() *value.Value {
	held := &heldBack{Scope: c.Scope}
	result, succeeded := c.outcome(c.args, held)
	for _, fault := range held.faults {
		if !succeeded || fault.Severity != model.Error || fault.Rule == model.RuleInputLimit {
			c.Report(fault)
		}
	}
	if !succeeded {
		return value.Of(value.Failed).At(c.Span())
	}
	return result
}

// outcome returns the choice between the results of the branches, and whether any of them has no fault.
func (c *call) outcome(args []*value.Value, held *heldBack) (result *value.Value, succeeded bool) {
	at := slices.IndexFunc(args, func(arg *value.Value) bool { return arg.IsTerm(value.Choice) })
	if at < 0 {
		inner := &model.Call{Scope: held, Expr: c.Expr, Args: value.NewList(slices.Clone(args)...)}
		branch := &call{Call: inner, builtin: c.builtin, args: args, scope: c.scope}
		if result := branch.run(); result.Kind != value.Failed {
			return result, true
		}
		// A failed value would equal anything, and so hide an edit to the other branches.
		return branch.unknown(), false
	}
	condition := args[at].Term.Args[0]
	ifTrue := slices.Clone(args)
	ifFalse := slices.Clone(args)
	for i, arg := range args {
		if i == at || arg.IsTerm(value.Choice) && value.Equal(arg.Term.Args[0], condition) == value.Same {
			_, ifTrue[i], ifFalse[i] = arg.Branches()
		}
	}
	yes, yesSucceeded := c.outcome(ifTrue, held)
	no, noSucceeded := c.outcome(ifFalse, held)
	if yes.Kind == no.Kind && yes.Scalar() && yes.Secret == no.Secret && value.Equal(yes, no) == value.Same {
		return yes, true
	}
	choice := value.Choose(condition, yes, no).At(c.Span())
	choice.Secret = yes.Secret && no.Secret
	choice.Unordered = yes.Unordered && no.Unordered
	return choice, yesSucceeded || noSucceeded
}
