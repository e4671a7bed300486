package plan

import (
	"cmp"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/schema"
)

// Action is what an update does to a resource.
type Action uint8

// The actions.
const (
	None Action = iota
	Create
	Update
	// Forget means that the resource leaves the stack, and is not destroyed.
	Forget
	MayReplace
	Replace
	Delete
	Forbidden
)

func (a Action) String() string {
	return [...]string{"none", "create", "update", "forget", "may-replace", "replace", "delete", "forbidden"}[a]
}

// BaseState says what there was to compare with.
type BaseState uint8

// The states of the old version.
const (
	Comparable BaseState = iota
	// Absent means that the template is new.
	Absent
	// Broken means that the old version has errors that the new one lacks, so changes may be missing.
	Broken
)

// Result is a plan.
type Result struct {
	// Changes lists the resources that change, each before those inside it.
	Changes []Change
	// Elsewhere lists the losses that happen only under other values of the open parameters.
	Elsewhere []Change
	// Rejected means that the engine would turn the update down before it starts.
	Rejected bool
	Base     BaseState
	// Unexamined is what the edit touches or feeds, and the plan cannot see into.
	Unexamined []model.Unexamined
}

// Change is what happens to one resource.
type Change struct {
	Address, Type string
	Action        Action
	// Rebuild marks an update that wipes what the resource holds.
	Rebuild bool
	// Partial marks a Rebuild that leaves the resource as it is but for what Loses names.
	Partial bool
	// Blocked marks a resource that is Forbidden because it cannot be created. There is no old one to lose.
	Blocked bool
	// Protected marks a resource that is Forbidden because an option of its own refuses its loss, before the update starts.
	Protected bool
	// Retained means that a policy spares the cloud's object, or a snapshot of it.
	Retained bool
	// RenamedTo is the address of a created resource that looks like this deleted one.
	RenamedTo string
	// Generated means that a transform made the resource out of the one at Span, and Routine that it holds nothing.
	Generated, Routine bool
	// Loses completes "losing ...".
	Loses string
	// Span is the resource's name: in the new version, unless it is only in the old one.
	Span    source.Span
	Reasons []Reason
	// Where is set in Result.Elsewhere: parameter values that bring the change about. It is empty if none were found.
	Where map[string]string
	// When says the same in words: `where Env is "prod"`.
	When string
}

// Reason is one cause of a change.
type Reason struct {
	Property, Message string
	// Old and New describe the values briefly, and never show a secret. They are empty if no value changes.
	Old, New string
	Remedy   string
	// Forces marks what makes the change more than an update in place. Only then are Edit and Chain set,
	// and not for a resource that only goes with its owner.
	Forces bool
	// Edit is the place in the new version that is the cause, and Chain leads from there to the resource.
	Edit  source.Span
	Chain []model.Related
}

// A TypeNamer is an eval.Semantics in which what is written as a type may not be fit to show.
type TypeNamer interface {
	ShownType(written string) string
}

func typeName(r *eval.Resource) string {
	if r.TypeName.Secret {
		return cmp.Or(r.Resolution().Type, hiddenName)
	}
	name := cmp.Or(r.Resolution().Type, r.TypeName.Str)
	if namer, ok := r.Stack.Semantics.(TypeNamer); ok {
		return namer.ShownType(name)
	}
	return name
}

// change is the verdict as the plan shows it.
func (v *Verdict) change() Change {
	r := v.resource()
	c := Change{Address: v.Address(), Type: typeName(r), Action: v.Action, Span: r.Span}
	c.Generated = generation(r) != nil
	c.Protected = v.guard != nil
	c.Routine = v.isRoutine()
	c.Blocked = v.Action == Forbidden && v.Before == nil
	for _, cause := range v.Causes {
		if cause.Inherited() {
			// The owner's reason tells the rest.
			cause.Edit = source.Span{}
			cause.Chain = nil
		}
		c.Reasons = append(c.Reasons, cause.Reason)
		c.Rebuild = c.Rebuild || v.Action == Update && cause.Effect == schema.Rebuild
	}
	if c.Rebuild || v.Action == MayReplace || v.Action == Replace || v.Action == Delete {
		c.Loses = v.stake().Loses
		c.Retained = v.retention() != nil
		c.Partial = c.Rebuild && v.Leading().loses != ""
	}
	c.Where = v.Witness.values()
	c.When = strings.TrimSpace(v.Witness.clause())
	if v.Witness.undecided() {
		c.Action = MayReplace
	}
	if v.renamedTo != nil {
		c.RenamedTo = v.renamedTo.After.Address
	}
	return c
}
