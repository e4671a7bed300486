package plan

import (
	"fmt"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
)

// An Attachment is a resource that the cloud destroys along with another, whatever the engine means to do with it.
type Attachment struct {
	Resource *eval.Resource
	// Property is the other resource's property that asks for this.
	Property string
	// Uncertain means that the value of that property is not known.
	Uncertain bool
}

// withAttached adds a verdict for each resource that is destroyed along with one that is lost. The engine knows nothing
// of these deletions, so they are findings, and no changes of the plan.
func withAttached(verdicts []*Verdict) []*Verdict {
	lost := map[string]bool{}
	var destroyed []*Verdict
	for _, v := range verdicts {
		if v.destroys() {
			lost[v.Before.Address] = v.Action != MayReplace
			destroyed = append(destroyed, v)
		}
	}
	all := verdicts[:len(verdicts):len(verdicts)]
	for _, v := range destroyed {
		for _, attachment := range v.planner.updates.Attached(v.Before) {
			if !lost[attachment.Resource.Address] {
				all = append(all, v.takesAlong(attachment))
			}
		}
	}
	return all
}

// separateAttached separates the members that hold what is attached to a lost resource elsewhere.
func (p *planner) separateAttached() {
	for _, v := range p.listed {
		if len(p.seriesOf) > 0 && v.destroys() {
			for _, attachment := range p.updates.Attached(v.Before) {
				p.separateIfAcross(attachment.Resource, v.Before)
			}
		}
	}
}

// destroys reports whether the cloud's object is destroyed, or may be.
func (v *Verdict) destroys() bool {
	if v.Action != Delete && v.Action != Replace && (v.Action != MayReplace || !v.atRiskAsWhole()) {
		return false
	}
	kept := v.retention()
	return (kept == nil || kept.snapshot) && v.Before.Key(model.RoleExternalID) == nil
}

// takesAlong returns the verdict of a resource that is attached to this one.
func (v *Verdict) takesAlong(attachment Attachment) *Verdict {
	leading := v.Leading()
	message := fmt.Sprintf("%s ties it to %s, %s", attachment.Property, model.Quote(v.Before.Address), v.fate())
	certain := v.Action != MayReplace && !attachment.Uncertain
	c := deletionCause(message, &Origin{Edit: leading.Edit, chain: leading.Chain, upstream: v}, certain)
	along := &Verdict{Before: attachment.Resource, Witness: v.Witness, planner: v.planner, end: v.end, attached: true}
	return along.removed(c, certain)
}
