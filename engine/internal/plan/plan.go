// Package plan compares two versions of a stack: what an update does to each
// resource, and which edit is the cause.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/engine/internal/eval"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// Action is what an update does to a resource.
type Action uint8

// The actions.
const (
	None Action = iota
	Create
	Update
	MayReplace
	Replace
	Delete
	Forbidden
)

func (a Action) String() string {
	return [...]string{"none", "create", "update", "may-replace", "replace", "delete", "forbidden"}[a]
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
	// Rejected means that the engine would turn the update down before it starts.
	Rejected bool
	Base     BaseState
}

// Change is what happens to one resource.
type Change struct {
	Address, Type string
	Action        Action
	// Rebuild marks an update that wipes what the resource holds.
	Rebuild bool
	// Retained means that a policy spares the cloud's object, or a snapshot of it.
	Retained bool
	// RenamedTo is the address of a created resource that looks like this deleted one.
	RenamedTo string
	// Loses completes "losing ...".
	Loses string
	// Span is the resource's name: in the new version, unless it is only in the old one.
	Span    source.Span
	Reasons []Reason
}

// Reason is one cause of a change.
type Reason struct {
	Property, Message string
	// Old and New describe the values briefly, and never show a secret. They are empty if no value changes.
	Old, New string
	Remedy   string
	// Forces marks what makes the change more than an update in place. Only then are Edit and Chain set.
	Forces bool
	// Edit is the place in the new version that is the cause, and Chain leads from there to the resource.
	Edit  source.Span
	Chain []model.Related
}

// verdict is the fate of a resource, which is in at least one of the versions.
type verdict struct {
	before, after *eval.Resource
	action        Action
	causes        []cause
	// mayGo marks a MayReplace that would really be a deletion.
	mayGo     bool
	renamedTo *verdict
}

func (v *verdict) resource() *eval.Resource { return cmp.Or(v.after, v.before) }

// cause is a Reason with its effect.
type cause struct {
	Reason
	effect schema.Effect
	// unrestricted marks a replacement that restrictions do not stop, and fails one that cannot succeed.
	unrestricted, fails bool
}

// leading returns the first of the causes with the worst effect.
func (v *verdict) leading() *cause {
	var worst *cause
	for i := range v.causes {
		if worst == nil || v.causes[i].effect > worst.effect {
			worst = &v.causes[i]
		}
	}
	return worst
}

type planner struct {
	before, after *eval.Stack
	rules         model.UpdateRules
	forced        func(address string, t *schema.Type) *schema.Impact
	comparer      *value.Comparer
	decided       map[*eval.Resource]*verdict
	listed        []*verdict
	edits         edits
}

// Compare plans the update to a stack from its Input.Previous, which gives nil for a new stack. Forced,
// if not nil, gives what happens to a resource whatever the files say.
func Compare(after *eval.Stack, forced func(address string, t *schema.Type) *schema.Impact) (Result, []model.Diagnostic) {
	p := &planner{
		before: after.Previous(), after: after, rules: after.Platform.Update, forced: forced,
		decided: map[*eval.Resource]*verdict{}, edits: edits{before: after.Previous(), after: after},
	}
	p.comparer = &value.Comparer{Renewed: p.renewed, Textual: p.rules.Textual}
	p.walk(p.before, after, nil)
	slices.SortStableFunc(p.listed, func(a, b *verdict) int { return compareAddresses(a.resource().Address, b.resource().Address) })
	p.findRenames()

	var result Result
	for _, v := range p.listed {
		result.Changes = append(result.Changes, p.change(v))
	}
	findings := p.findings()
	if p.before != nil {
		for _, c := range p.immutableParameters(p.before, after) {
			d := model.Diagnostic{Rule: model.RuleForbiddenUpdate, Span: c.Edit, Related: c.Chain, Message: "the update will be refused: " + c.Message}
			if c.effect != schema.Forbidden {
				d.Severity, d.Message = model.Warning, "the update may be refused: "+c.Message
			}
			findings, result.Rejected = append(findings, d), result.Rejected || c.effect == schema.Forbidden
		}
	}
	return result, findings
}

// compareAddresses orders addresses as a tree, and members by their number.
func compareAddresses(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(x, y string) int {
		if xIsNumber, yIsNumber := isNumber(x), isNumber(y); xIsNumber && yIsNumber {
			return cmp.Or(len(x)-len(y), strings.Compare(x, y))
		} else if xIsNumber {
			return -1
		} else if yIsNumber {
			return 1
		}
		return strings.Compare(x, y)
	})
}

func isNumber(name string) bool { return strings.Trim(name, "0123456789") == "" }

func exists(r *eval.Resource) bool { return r != nil && r.Reach() != model.Dormant }

// walk lists the verdicts for two versions of a stack, either of which may be nil. It reports whether anything changes.
func (p *planner) walk(before, after *eval.Stack, owner *verdict) (changed bool) {
	visit := func(v *verdict) {
		var oldChild, newChild *eval.Stack
		if v.before != nil {
			oldChild = v.before.Child()
		}
		if v.after != nil {
			newChild = v.after.Child()
		}
		// A stack that cannot be seen in one version would read as wholly created or deleted.
		unseen := v.action <= MayReplace && v.action != Create && (oldChild == nil || newChild == nil)
		if v.action != Forbidden && !unseen && p.walk(oldChild, newChild, v) && v.action == None {
			v.action = Update
		}
		if v.action != None {
			p.listed, changed = append(p.listed, v), true
		}
	}
	if after != nil {
		for _, r := range after.Resources.All {
			if exists(r) {
				visit(p.decide(r))
			}
		}
	}
	if before != nil {
		for _, r := range before.Resources.All {
			if exists(r) && (after == nil || !exists(after.Resources.Get(r.Name))) {
				visit(p.removal(r, after, owner))
			}
		}
	}
	return changed
}

// renewed implements value.Comparer.Renewed. Cascades follow from it: comparing a reference decides the resource it refers to.
func (p *planner) renewed(address string) value.Sameness {
	if r := p.after.At(address); exists(r) {
		switch v := p.decide(r); v.action {
		case Create, Replace:
			return value.Different
		case MayReplace:
			if !v.mayGo {
				return value.Maybe
			}
		}
	}
	return value.Same
}

func (p *planner) change(v *verdict) Change {
	r := v.resource()
	c := Change{Address: r.Address, Type: r.TypeName.Str, Action: v.action, Span: r.Span}
	if r.Resolution().Type != "" {
		c.Type = r.Resolution().Type
	}
	for _, cause := range v.causes {
		c.Reasons = append(c.Reasons, cause.Reason)
		c.Rebuild = c.Rebuild || v.action == Update && cause.effect == schema.Rebuild
	}
	if c.Rebuild || v.action == MayReplace || v.action == Replace || v.action == Delete {
		c.Loses, c.Retained = stakeOf(v).Loses, p.sparing(v) != ""
	}
	if v.renamedTo != nil {
		c.RenamedTo = v.renamedTo.after.Address
	}
	return c
}
