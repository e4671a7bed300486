// Package plan compares two versions of a stack: what an update does to each resource, and which edit is the cause.
//
// Each resource gets a Verdict, decided on first use. Comparing a reference asks for the verdict of the resource
// that it refers to, so cascades need no code of their own. Each cause of a verdict is then traced back, through
// the origins of the values, to the edited line. Last, the harms are gathered into one finding for each edit.
//
// What must stay true: a difference that the files cannot decide is "may", never silence.
package plan

import (
	"slices"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

type planner struct {
	// before is nil for a new stack.
	before, after *eval.Stack
	updates       Updates
	forced        Forced
	focus         focus
	comparer      *value.Comparer
	// spelling compares values without regard to what the update does to the resources that they come from.
	spelling *value.Comparer
	edits    *edits
	secrets  *secrets

	// decided holds the verdicts of the new version's resources, and listed those of either version that are not None.
	decided map[*eval.Resource]*Verdict
	listed  []*Verdict
	loops   map[*model.Module]loopIndex
	// renamed maps an old address to the rename of that resource, or of one that it is inside.
	renamed map[string]*Verdict
	// redirections are the edits that make a reference lead to another resource.
	redirections map[source.Span]redirection
	// warnings are the platform's own.
	warnings []model.Diagnostic

	unexamined []model.Unexamined
	// environmentEdit does its work on the first call. toldOfType has the unknown types that were listed for it.
	environmentEdit func() *environmentEdit
	toldOfType      map[string]bool

	sharing
}

// Forced gives what happens to a resource whatever the files say, as to one that has failed. Nil is nothing.
type Forced func(address string, t *schema.Type) *schema.Impact

// Compare plans the update to a stack from its Input.Previous, which gives nil for a new stack.
// Forced and search may be nil.
func Compare(after *eval.Stack, updates Updates, forced Forced, search Search) (Result, []model.Diagnostic) {
	p := untilSound(after, updates, forced, func(p *planner) {
		p.decideAll()
		p.separateUnlike()
	})
	p.chargeForCopies()
	var elsewhere []*Verdict
	if search != nil {
		elsewhere = slices.DeleteFunc(search(p.listed), p.isToldByInstances())
		// The search may have cleared some.
		p.listed = slices.DeleteFunc(p.listed, func(v *Verdict) bool { return v.Action == None })
	}
	changes, ends := changesOf(p.listed)
	result := Result{Changes: withCopies(changes, ends, changeCopier)}
	result.Elsewhere, _ = changesOf(elsewhere)
	refusals, rejected := p.refusals()
	result.Rejected = rejected
	result.Unexamined = p.listUnexamined()
	return result, slices.Concat(findings(slices.Concat(p.listed, elsewhere)), p.warnings, refusals)
}

// decideAll lists the verdicts.
func (p *planner) decideAll() {
	p.listed = p.walk(p.before, p.after, nil)
	p.findRenames()
	p.findCollisions()
	p.separateAttached()
}

// changesOf returns some verdicts as the plan shows them, and for each the end of a series that it is at.
func changesOf(verdicts []*Verdict) (changes []Change, ends []end) {
	for _, v := range verdicts {
		if !v.isQuietOwner() {
			changes = append(changes, v.change())
			ends = append(ends, v.end)
		}
	}
	return changes, ends
}

func newPlanner(after *eval.Stack, updates Updates, forced Forced) *planner {
	before := after.Previous()
	p := &planner{
		before: before, after: after, updates: withUnseen{updates}, forced: forced,
		edits:        newEdits(before, after),
		secrets:      newSecrets(before, after),
		decided:      map[*eval.Resource]*Verdict{},
		loops:        map[*model.Module]loopIndex{},
		redirections: map[source.Span]redirection{},
	}
	p.environmentEdit = sync.OnceValue(p.findEnvironmentEdit)
	p.toldOfType = map[string]bool{}
	comparer := updates.Comparer()
	comparer.Renewed = p.renewed
	comparer.Revised = p.revised
	if before != nil && after.Relocates() {
		comparer.Related = p.related
		comparer.Stored = p.stored
	}
	p.comparer = &comparer
	p.spelling = &value.Comparer{Related: comparer.Related}
	return p
}

// stopped reports whether either version has passed a limit, after which no verdict can be trusted.
func (p *planner) stopped() bool { return p.after.Stopped() || p.before != nil && p.before.Stopped() }
