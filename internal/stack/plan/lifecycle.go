package plan

import (
	"stack-lint/internal/source"
	"stack-lint/schema"
)

// This file has what a platform's Amend and AmendRemoval do about the options that steer a resource's updates.

// A guard is an option that makes the engine refuse an update which would destroy the resource.
type guard struct {
	key string
	// attempted is the action that is refused.
	attempted Action
}

// Protect makes a replacement or a deletion Forbidden, by the option of the given key, which is written at a place in
// the new version or nowhere. What the loss would take along is still planned. Call it once all causes are added.
func (v *Verdict) Protect(key string, at source.Span) {
	refused := v.Action == Replace || v.Action == Delete
	for i := range v.Causes {
		c := &v.Causes[i]
		switch {
		case refused && c.Effect == schema.Replace:
			c.Effect = schema.Forbidden
			c.Chain = (&Origin{chain: c.Chain}).then(note(at, "%s is set here", key)).chain
		case v.Action == MayReplace && c.Effect == schema.MayReplace && !c.Refusal:
			c.Message += "; if so, " + key + " refuses the update"
		}
	}
	if refused {
		v.guard = &guard{key: key, attempted: v.Action}
		v.Action = Forbidden
	}
}

// Unguard says why a protection of the old version does not stop a loss. That makes the loss worth a warning.
func (v *Verdict) Unguard(why string) {
	if v.Action == Replace || v.Action == Delete || v.Action == MayReplace {
		v.unguarded = why
	}
}

// Retain spares the old object by the option of the given key: a deletion becomes Forget, and a replacement is Retained.
func (v *Verdict) Retain(key string) {
	v.retainedBy = key
	if v.Action == Delete {
		v.Forget(v.Leading().Message + ", and " + key + " keeps it")
	}
}

// Forget settles that a resource leaves the stack without being destroyed. The message says why.
func (v *Verdict) Forget(message string) {
	v.Causes = []Cause{{Reason: Reason{Message: message}}}
	v.Action = Forget
	v.mayBeDeleted = false
}

// Force adds a cause that is no difference of a property, such as a trigger, and returns it for further details.
func (v *Verdict) Force(effect schema.Effect, message string, origin *Origin) *Cause {
	c := newCause(schema.Impact{Effect: effect}, false)
	c.Message = message
	c.Locate(origin)
	v.Add(c)
	return &v.Causes[len(v.Causes)-1]
}

// Explain gives the removal of a resource another cause, and returns it for further details.
func (v *Verdict) Explain(message string, origin *Origin, certain bool) *Cause {
	v.mayBeDeleted = false
	return &v.removed(deletionCause(message, origin, certain), certain).Causes[0]
}

// Drop takes away the causes that the engine does not count.
func (v *Verdict) Drop(ignored func(Cause) bool) {
	causes := v.Causes
	v.Causes = nil
	v.Action = None
	for _, c := range causes {
		if !ignored(c) {
			v.Add(c)
		}
	}
}
