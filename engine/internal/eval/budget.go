package eval

import (
	"stack-lint/engine/internal/limits"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
)

// budget keeps the cost of a tree of stacks bounded, whatever its files hold.
type budget struct {
	// work is about the number of bytes that evaluation has made or walked.
	work int
	// faults holds the places of the faults for which a name was searched.
	faults map[source.Span]bool
	// limited is set once a limit has been reported.
	limited bool
}

// What a parameter, each part of a resource's properties, and each of a provider's questions costs.
const (
	parameterCost = 640
	propertyCost  = 256
	questionCost  = 128
)

// spend counts work, and reports whether evaluation may go on.
func (run *Run) spend(work int, at source.Span) bool {
	if run.work += work; run.work > limits.Work {
		run.overLimit(at, "the stack is too costly to evaluate; the rest is not checked")
	}
	return run.work <= limits.Work
}

// countFault stops evaluation after very many unknown names, each of which costs a search for the nearest.
func (run *Run) countFault(d model.Diagnostic) {
	if len(d.Names) == 0 {
		return
	}
	if run.faults == nil {
		run.faults = map[source.Span]bool{}
	}
	if run.faults[d.Span] = true; len(run.faults) > limits.Faults {
		run.overLimit(d.Span, "more than %d names are wrong; the rest is not checked", limits.Faults)
		run.work = limits.Work + 1
	}
}

// overLimit reports, once, that evaluation stops short.
func (run *Run) overLimit(at source.Span, format string, args ...any) {
	if !run.limited {
		run.limited = true
		run.Findings = append(run.Findings, model.Errorf(model.RuleInputLimit, at, format, args...))
	}
}
