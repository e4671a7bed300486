package eval

import (
	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
)

// budget keeps the cost of a tree of stacks bounded, whatever its files hold.
type budget struct {
	// work is about the number of bytes that evaluation has made or walked.
	work int
	// chain counts the declarations that are being evaluated, each for the one before.
	chain int
	// faults holds the places of the faults for which a name was searched.
	faults map[source.Span]bool
	// Limit is the finding for the first limit that was passed, or nil.
	Limit *model.Diagnostic
}

// What a parameter, an instance, each part of a resource's properties, and each of a provider's questions costs.
const (
	parameterCost = 640
	instanceCost  = 640
	propertyCost  = 256
	questionCost  = 256
)

// Spend counts work, and reports whether evaluation may go on.
func (run *Run) Spend(work int, at source.Span) bool {
	run.work += work
	run.Ticket.Spend(work)
	if run.work > limits.Work {
		run.overLimit(at, "the stack is too costly to evaluate; the rest is not checked")
	}
	return !run.Stopped()
}

// enter reports whether one more declaration may be evaluated for the one at hand. If so, leave must follow.
func (run *Run) enter(at source.Span) bool {
	if run.chain >= limits.Chain {
		run.stop(at, "more than %d values depend on each other in a row", limits.Chain)
		return false
	}
	run.chain++
	return true
}

func (run *Run) leave() { run.chain-- }

// Work is about the number of bytes that evaluation has made or walked so far.
func (run *Run) Work() int { return run.work }

// Stopped reports whether evaluation has been given up, so that what is asked of it from now on is unsound.
func (run *Run) Stopped() bool { return run.work > limits.Work }

// stop gives up evaluation because a limit other than that on work was passed.
func (run *Run) stop(at source.Span, format string, args ...any) {
	run.overLimit(at, format+"; the rest is not checked", args...)
	run.work = limits.Work + 1
}

// countFault stops evaluation after very many unknown names, each of which costs a search for the nearest.
func (run *Run) countFault(d model.Diagnostic) {
	if len(d.Names) == 0 {
		return
	}
	if run.faults == nil {
		run.faults = map[source.Span]bool{}
	}
	run.faults[d.Span] = true
	if len(run.faults) > limits.Faults {
		run.stop(d.Span, "more than %d names are wrong", limits.Faults)
	}
}

// overLimit reports, once, that evaluation stops short.
func (run *Run) overLimit(at source.Span, format string, args ...any) {
	if run.Limit == nil {
		run.Limit = new(model.Errorf(model.RuleInputLimit, at, format, args...))
		run.Findings = append(run.Findings, *run.Limit)
	}
}
