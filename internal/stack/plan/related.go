package plan

import (
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file lets a platform's rules look at other resources, and at the edits.

// Of returns the verdict of a resource of the new version, or nil if there is no such resource.
// Within a cycle of references, it may not be settled yet.
func (v *Verdict) Of(r *eval.Resource) *Verdict {
	if !exists(r) {
		return nil
	}
	return v.planner.decide(r)
}

// Attempted is the action, or what it would be if the engine did not refuse it.
func (v *Verdict) Attempted() Action { return v.attempted() }

// Renewal says whether the resource is another one for its readers: Different if it is created or replaced.
func (v *Verdict) Renewal() value.Sameness { return v.planner.renewed(v.After.Address) }

// Fate completes `"name", ...` for a resource that is lost: "which is replaced".
func (v *Verdict) Fate() string { return v.fate() }

// PassedOn is the origin of what the loss of this resource does to another, which names it at the given place.
func (v *Verdict) PassedOn(at source.Span) *Origin {
	leading := v.Leading()
	o := &Origin{Edit: leading.Edit, chain: leading.Chain, upstream: v}
	return o.then(note(at, "this refers to %s, %s", model.Quote(v.After.Address), v.fate()))
}

// Note returns the origin with one more step in its chain.
func (o *Origin) Note(at source.Span, format string, args ...any) *Origin {
	return o.then(note(at, format, args...))
}

// Edited returns the edit within a span of the new version, or nil.
func (v *Verdict) Edited(span source.Span) *Origin { return v.planner.edits.changed(span) }

// Removal returns the place in the new version from which a span of the old version was taken away, or nil.
func (v *Verdict) Removal(old source.Span) *Origin { return v.planner.edits.removed(old) }

// BlamePending finds the edit that makes a part of a value of the new version unknown until the update, or returns nil.
func (v *Verdict) BlamePending(now *value.Value) *Origin {
	// Against itself, a value differs just where it is pending.
	return v.planner.search().inputs(now, now)
}

// DifferenceCause explains the impact of a difference of the properties.
func (v *Verdict) DifferenceCause(d value.Difference, impact schema.Impact) Cause {
	return v.propertyCause(d, impact)
}

// Describe words a difference without showing a secret: "count changes from 3 to 2".
func (v *Verdict) Describe(d value.Difference) string {
	return v.planner.differenceCause(d, schema.Impact{}).Message
}

// Top returns the top stack of the new version.
func (v *Verdict) Top() *eval.Stack { return v.planner.after }

// Address is the resource's address in the plan. One that is moved has the new one, even if it is then deleted.
func (v *Verdict) Address() string {
	if top := v.planner.after; v.After == nil && top.Relocates() {
		return top.Semantics.Spell(top.Destination(v.Before))
	}
	return v.resource().Address
}

// Replaces says whether an update replaces one resource of the new version. Unlike all else in this package, it may
// be called in the midst of an evaluation: it looks only at that resource and at what it depends on.
func Replaces(r *eval.Resource, updates Updates) value.Sameness {
	p := newPlanner(r.Stack.Root(), updates, nil)
	// No message is shown, so the stack need not be searched for secrets.
	p.secrets.complete = true
	switch v := p.decide(r); {
	case v.attempted() == Replace:
		return value.Different
	case v.mayBeRenewed():
		return value.Maybe
	}
	return value.Same
}
