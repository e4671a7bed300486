package plan

import (
	"slices"

	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// PastErrors returns rules under which a faulty property is still compared, as it is written. It is for a stack whose
// errors the user has suppressed, which says that the cloud accepts them. Otherwise a faulty value equals any other, so
// that one mistake gives one finding.
func PastErrors(updates Updates) Updates { return pastErrors{updates} }

type pastErrors struct{ Updates }

// LooksPastErrors reports whether the plan is made under [PastErrors].
func (v *Verdict) LooksPastErrors() bool {
	_, isPast := v.planner.updates.(pastErrors)
	return isPast
}

// Amend implements Updates.
func (u pastErrors) Amend(v *Verdict) {
	if v.Compared {
		v.amendFaulty()
	}
	u.Updates.Amend(v)
}

func (v *Verdict) amendFaulty() {
	hasTypes := v.Before.Type() != nil && v.After.Type() != nil
	if hasTypes {
		for _, d := range v.writtenDifferences() {
			if isFaulty(v.Before, d.Path[0]) || isFaulty(v.After, d.Path[0]) {
				v.addFaultyProperty(d)
			}
		}
	}
	// Where not even the written value is known, only the text shows that there is an edit.
	failed := func(r *eval.Resource) bool { return r.Written() != nil && r.Written().HoldsFailed() }
	unreadable := !hasTypes || failed(v.Before) || failed(v.After)
	if definition := v.After.Definition; unreadable && definition != nil && v.Action < MayReplace {
		if v.planner.edits.changed(definition.Node.Span) != nil {
			v.leaveUnexamined("%s has an error that is suppressed, and cannot be compared in full")
		}
	}
}

// isFaulty reports whether a property is written, and checking it has spoilt or dropped its value.
func isFaulty(r *eval.Resource, name string) bool {
	if r.Written().Get(name).Missing() {
		return false
	}
	effective := r.Properties().Get(name)
	if effective == nil {
		return r.Properties().Is(value.Failed) || r.Type().Properties.Fields[name] == nil
	}
	return effective.HoldsFailed()
}

// addFaultyProperty plans a difference of a faulty property, unless the usual comparison has found it to do harm.
func (v *Verdict) addFaultyProperty(d value.Difference) {
	name := d.Path[0]
	if slices.ContainsFunc(v.Causes, func(c Cause) bool { return c.Property == name && c.Forces }) {
		return
	}
	if v.After.Type().Properties.Fields[name] == nil {
		v.Add(v.writtenCause(d, schema.Impact{Effect: schema.MayReplace, Reason: "is not in the type's schema"}))
		v.leaveUnexamined("the edited property of %s is not in its type's schema, so its effect is not known")
		return
	}
	var worst schema.Impact
	for _, impact := range v.Impacts([]value.Difference{d}) {
		if len(impact.Path) > 0 && impact.Path[0] == name && effectOf(impact, false) > effectOf(worst, false) {
			worst = impact
		}
	}
	v.Add(v.writtenCause(d, worst))
}
