package plan

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// This file plans the instances of a repeated definition that are in only one version.

// Siblings returns the resources that the new version makes of the definition at which it looks for a removed one,
// including one that only stands in for none. It is empty if there is no such definition.
func (v *Verdict) Siblings() []*eval.Resource { return v.SiblingsOf(v.Before) }

// SiblingsOf is Siblings for any resource of the old version.
func (v *Verdict) SiblingsOf(old *eval.Resource) []*eval.Resource {
	top := v.planner.after
	return instancesAt(top, top.Destination(old))
}

// instancesAt lists the resources that share their definition with an address, whatever its last key.
func instancesAt(top *eval.Stack, address model.Address) []*eval.Resource {
	stack := top
	if len(address) > 1 {
		owner := top.Locate(address[:len(address)-1])
		if owner == nil {
			return nil
		}
		stack = owner.Child()
	}
	if stack == nil || stack.Template == nil {
		return nil
	}
	return InstancesOf(stack, address.Last().Name)
}

// InstancesOf lists the resources that a stack makes of the definition of a name, whether or not that is repeated.
func InstancesOf(s *eval.Stack, name string) []*eval.Resource {
	if r := s.Resources.Get(name); r != nil {
		return []*eval.Resource{r}
	}
	if definition := s.Template.Resources.Get(name); definition != nil && definition.Repeat != nil {
		return s.Instances(definition)
	}
	return nil
}

// repeatValue is what decides the instances of a resource's definition, or nil if it is not repeated.
func repeatValue(r *eval.Resource) *value.Value {
	if r.Definition == nil || r.Definition.Repeat == nil {
		return nil
	}
	return r.Stack.RepeatValue(r.Definition)
}

// instanceRemoved decides on a resource whose definition is still there, but no longer makes it. Otherwise it returns nil.
func (v *Verdict) instanceRemoved() *Verdict {
	siblings := v.Siblings()
	if len(siblings) == 0 || v.Before.Instance == nil && siblings[0].Instance == nil {
		return nil
	}
	if over := repeatValue(siblings[0]); over.Is(value.Failed) || siblings[0].Exists().Is(value.Failed) {
		return v
	}
	origin := v.BlameRepeat(siblings[0])
	if slices.ContainsFunc(siblings, (*eval.Resource).IsRest) || v.Before.IsRest() && slices.ContainsFunc(siblings, exists) {
		return v.removed(deletionCause("it may no longer be among the instances", origin, false), false)
	}
	return v.removed(deletionCause("it is no longer among the instances", origin, true), true)
}

// BlameRepeat finds the edit that makes a definition have other instances. Now is any of them in the new version.
func (v *Verdict) BlameRepeat(now *eval.Resource) *Origin {
	return v.planner.blameRepeat(v.Before, now)
}

func (p *planner) blameRepeat(before, after *eval.Resource) *Origin {
	was, is := repeatValue(before), repeatValue(after)
	if is == nil {
		return &Origin{Edit: after.Span}
	}
	written := after.Definition.Repeat.Over.Node.Span
	o := p.edits.changed(written)
	if o == nil {
		o = cmp.Or(p.blame(was, is), p.otherTemplate(after.Stack), &Origin{Edit: written})
	}
	return o.then(note(written, "this decides the instances of %s", model.Quote(after.Definition.Name)))
}

// mayHaveExisted reports whether an instance that seems new may be one of the old version's, as keys are not known.
func (v *Verdict) mayHaveExisted() bool {
	if v.Before != nil || v.After.Instance == nil || v.planner.before == nil {
		return false
	}
	old := instancesAt(v.planner.before, v.After.Path)
	return slices.ContainsFunc(old, (*eval.Resource).IsRest) || v.After.IsRest() && slices.ContainsFunc(old, exists)
}

// isToldByInstances returns a test for a verdict on the instances whose keys are not known, if the plan harms others
// of that definition already. To say that there may be more of them adds nothing.
func (p *planner) isToldByInstances() func(*Verdict) bool {
	harmed := map[*model.Resource]bool{}
	for _, v := range p.listed {
		if v.Before != nil && v.Before.Definition != nil && v.Harmful() {
			harmed[v.Before.Definition] = true
		}
	}
	return func(v *Verdict) bool {
		for r := v.Before; r != nil; r = r.Stack.Owner {
			if r.IsRest() {
				return harmed[v.Before.Definition]
			}
		}
		return false
	}
}
