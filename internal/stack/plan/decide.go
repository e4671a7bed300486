package plan

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// decide returns the verdict for a resource of the new version, without regard to what is inside it.
func (p *planner) decide(r *eval.Resource) *Verdict {
	if v := p.decided[r]; v != nil {
		return v
	}
	// It is on record before it is settled, which ends a cycle of references.
	v := &Verdict{Before: r.Previous(), After: r, planner: p}
	p.decided[r] = v
	v.settle()
	if p.stopped() {
		v.Action = None
		v.Causes = nil
	}
	return v
}

func (v *Verdict) settle() {
	owner := v.Owner()
	switch {
	case isUnmanaged(v.After):
		v.settleUnmanaged()
		return
	case v.Before == nil || isUnmanaged(v.Before):
		v.Before = nil
		v.Action = Create
		v.planner.updates.AmendCreation(v)
		return
	case owner != nil && (owner.Action == Replace || owner.Action == MayReplace && owner.atRiskAsWhole()):
		v.mayBeDeleted = owner.mayBeDeleted
		v.Add(owner.causeForContents())
	default:
		v.Add(v.ownCauses()...)
	}
	v.planner.updates.Amend(v)
}

// ownCauses applies the rules of an update in order; the first that settles the matter ends it.
func (v *Verdict) ownCauses() []Cause {
	before, after := v.Before, v.After
	if after.Exists().Is(value.Failed) || after.TypeName.Is(value.Failed) {
		return nil
	}
	var causes []Cause
	if c, retyped := v.retypeCause(); retyped {
		causes = append(causes, c)
		if c.Effect >= schema.Replace {
			return causes
		}
	}
	oldID, newID := before.Key(model.RoleExternalID), after.Key(model.RoleExternalID)
	if sameness := v.Comparer().Compare(oldID, newID); sameness != value.Same {
		d := value.Difference{Before: oldID, After: newID, Uncertain: sameness == value.Maybe}
		impact := schema.Impact{Effect: schema.Forbidden, Reason: "cannot be changed"}
		return []Cause{v.KeyCause(string(model.RoleExternalID), d, impact)}
	}
	if newID != nil || after.Type() != nil && after.Type().Placeholder {
		return nil
	}

	v.Compared = true
	if before.Type() != nil && after.Type() != nil && !v.isQuietOwner() {
		causes = append(causes, v.propertyCauses()...)
	}
	causes = append(causes, v.nestedTemplateCauses()...)
	if c, ok := v.conditionCause(); ok {
		causes = v.withDeletionRisk(causes, c)
	}
	if c, ok := v.membershipCause(); ok {
		causes = v.withDeletionRisk(causes, c)
	}
	return append(causes, v.definitionCauses()...)
}

// withDeletionRisk adds a cause that may delete the resource or its members, unless something may replace it anyway.
func (v *Verdict) withDeletionRisk(causes []Cause, risk Cause) []Cause {
	if slices.ContainsFunc(causes, func(c Cause) bool { return c.Effect >= schema.MayReplace }) {
		return causes
	}
	v.mayBeDeleted = risk.Effect == schema.MayReplace
	causes = slices.DeleteFunc(causes, func(c Cause) bool { return risk.Property != "" && c.Property == risk.Property })
	return append(causes, risk)
}

// renewed implements value.Comparer.Renewed. Cascades follow from it: comparing a reference decides the resource it refers to.
func (p *planner) renewed(address string) value.Sameness { return p.askAlike(address, p.renewedAt) }

func (p *planner) renewedAt(address string) value.Sameness {
	r := p.after.At(address)
	if !exists(r) {
		return value.Same
	}
	v := p.decide(r)
	switch {
	case v.Action == Create && v.mayHaveExisted():
		return value.Maybe
	case v.attempted() == Create || v.attempted() == Replace:
		return value.Different
	case v.mayBeRenewed():
		return value.Maybe
	}
	return value.Same
}

// mayBeRenewed reports whether the doubt about a resource is that it may be replaced, and not deleted or left as it is.
func (v *Verdict) mayBeRenewed() bool {
	return v.Action == MayReplace && !v.mayBeDeleted && !v.mayOnlyBeRefused()
}
