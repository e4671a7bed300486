package report

import (
	"slices"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/stack/plan"
)

// This file has what a report needs to stand as the plan of a whole change.

// AddDeletedRoots lists the root templates that the change deletes as not examined, since they have no plan.
func (r *Report) AddDeletedRoots(selections []*job.Selection) {
	const why = "this root template is deleted, so there is no plan for its stack"
	for _, selection := range selections {
		for _, path := range selection.DeletedRoots() {
			r.Unexamined = append(r.Unexamined, model.Unexamined{Path: path, Why: why})
		}
	}
	r.Unexamined = mergeUnexamined(r.Unexamined)
}

// SortWorstFirst orders the stacks by what the update would do to them. Those that fare alike keep their order.
func (r *Report) SortWorstFirst() {
	slices.SortStableFunc(r.Stacks, func(one, other Stack) int { return slices.Compare(harmOf(other.Plan), harmOf(one.Plan)) })
}

// The kinds of harm, worst first. What cannot be undone comes before an update that merely fails.
const (
	losesContent = iota
	mayLoseContent
	fails
	losesEmpty
	mayLoseEmpty
	unknown
	harmless
	kindsOfHarm
)

// harmOf counts each kind of harm in a plan, which may be nil.
func harmOf(p *Plan) []int {
	counts := make([]int, kindsOfHarm)
	if p == nil {
		return counts
	}
	for i := range p.Changes {
		counts[kindOfHarm(&p.Changes[i], true)]++
	}
	for i := range p.Elsewhere {
		counts[kindOfHarm(&p.Elsewhere[i], false)]++
	}
	if p.Rejected {
		counts[fails]++
	}
	if p.BaseState == plan.Broken {
		counts[unknown]++
	}
	counts[unknown] += len(p.Unexamined)
	return counts
}

func kindOfHarm(change *plan.Change, underDefaults bool) int {
	isSure := underDefaults && change.Action != plan.MayReplace
	holdsSomething := change.Loses != "" && !change.Retained
	switch {
	case change.Action == plan.Forbidden:
		return fails
	case change.Action == plan.Create, change.Action == plan.Forget, change.Action == plan.Update && !change.Rebuild:
		return harmless
	case holdsSomething && isSure:
		return losesContent
	case holdsSomething:
		return mayLoseContent
	case isSure:
		return losesEmpty
	}
	return mayLoseEmpty
}
