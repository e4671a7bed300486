package plan

import (
	"cmp"
	"fmt"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/schema"
)

// removal returns the verdict for a resource that only the old version has. After is the new version of its stack, or nil.
func (p *planner) removal(r *eval.Resource, after *eval.Stack, owner *Verdict) *Verdict {
	v := &Verdict{Before: r, planner: p}
	if owner != nil && owner.Action == Forget {
		v.Forget(fmt.Sprintf("it is inside %s, which is forgotten", model.Quote(owner.Address())))
		return v
	}
	if owner != nil && (owner.Action == Delete || owner.Action == Replace || after == nil) {
		return v.removed(owner.causeForContents(), owner.Action != MayReplace)
	}
	if r.Member != nil {
		return v.memberRemoved(after, owner)
	}
	if p.after.Relocates() {
		if decided := v.instanceRemoved(); decided != nil {
			return decided
		}
	}
	if disabled := p.successor(r, after); disabled != nil && !exists(disabled) {
		return v.removed(deletionCause("its condition is now false", p.blameCondition(r, disabled), true), true)
	}
	if decided := v.droppedFromLoop(after); decided != nil {
		return decided
	}

	firstLine := &Origin{Edit: after.Template.Doc.File.Line(1)}
	switch {
	case after.Complete && generation(r) != nil && p.otherTemplate(after) == nil:
		return v.removed(p.noLongerGenerated(generation(r), after, firstLine), true)
	case after.Complete:
		origin := cmp.Or(p.otherTemplate(after), p.edits.removed(r.Span), firstLine)
		return v.removed(deletionCause(p.updates.Wording().Gone, origin, true), true)
	case after.Template.Transform != model.NoTransform && len(after.Resources.All) > 0:
		const message = "it is no longer in the template, though an included part may declare it"
		return v.removed(deletionCause(message, cmp.Or(p.edits.removed(r.Span), firstLine), false), false)
	}
	// What is missing from a template that cannot be read may well still be meant to be there.
	return v
}

func deletionCause(message string, origin *Origin, certain bool) Cause {
	c := Cause{Reason: Reason{Message: message, Forces: true}, Effect: schema.Replace}
	if !certain {
		c.Effect = schema.MayReplace
	}
	c.Locate(origin)
	return c
}

// removed settles that the resource is deleted, or may be.
func (v *Verdict) removed(c Cause, certain bool) *Verdict {
	v.Causes = []Cause{c}
	v.Action = Delete
	if !certain {
		v.Action = MayReplace
		v.mayBeDeleted = true
	}
	return v
}

// memberRemoved decides on a member that a group no longer has. After is the group's new stack of members.
func (v *Verdict) memberRemoved(after *eval.Stack, group *Verdict) *Verdict {
	outlasted := false
	if members := after.Resources.All; len(members) > 0 {
		last := members[len(members)-1]
		outlasted = exists(last) && compareNames(v.Before.Name, last.Name) < 0
	}
	d, shrinks := group.shrinkage(outlasted)
	if !shrinks {
		d, shrinks = group.shrinkage(false)
	}
	if !shrinks {
		return v
	}
	c := group.propertyCause(d, schema.Impact{Effect: schema.Replace, Reason: decidesMembers})
	c.Message = fmt.Sprintf("%s of %s %s", c.Property, model.Quote(group.After.Address), c.change)
	c.Effect = schema.Replace
	if !after.Complete {
		c.Effect = schema.MayReplace
		c.Property = ""
	}
	return v.removed(c, after.Complete)
}
