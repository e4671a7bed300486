package eval

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
)

// This file expands the definitions that repeat. How many instances one has may depend on any other, even on an output
// of a nested stack, so each is expanded when it is first read. A stack is only handed out with all of them expanded.

// expansion is what a repeated definition makes in one stack.
type expansion struct {
	over      shared
	instances []*Resource
}

// Instances returns the resources that a definition of the stack's module makes: one, unless it repeats. Of a repeated
// one there is at least a Sample, but none while what it repeats over is still being evaluated.
func (s *Stack) Instances(definition *model.Resource) []*Resource {
	if definition.Repeat != nil {
		return s.expand(definition).instances
	}
	if r := s.Resources.Get(definition.Name); r != nil {
		return []*Resource{r}
	}
	return nil
}

// RepeatValue returns the value that decides which instances a repeated definition has.
func (s *Stack) RepeatValue(definition *model.Resource) *value.Value {
	return s.expand(definition).over.valueOrCircular()
}

func (s *Stack) expand(definition *model.Resource) *expansion {
	if e := s.expansions[definition]; e != nil {
		return e
	}
	if s.expansions == nil {
		s.expansions = map[*model.Resource]*expansion{}
	}
	e := &expansion{}
	s.expansions[definition] = e
	if !s.enter(definition.Key) {
		return e
	}
	e.over.evaluate(s, definition.Repeat.Over)
	s.leave()
	instances := definition.Repeat.Instances(s.frame(), e.over.value)
	resources := make([]Resource, len(instances))
	for i := range instances {
		if !s.Spend(instanceCost, definition.Key) {
			break
		}
		resources[i] = Resource{
			Name: definition.Name + instances[i].Key, Span: definition.Key, TypeName: definition.Type,
			Definition: definition, Instance: &instances[i], Needs: slices.Clip(e.over.needs),
		}
		if s.add(&resources[i]) {
			e.instances = append(e.instances, &resources[i])
		}
	}
	return e
}

// expandAll completes the stack's Resources.
func (s *Stack) expandAll() {
	if s == nil || s.Template == nil || s.expanded {
		return
	}
	s.expanded = true
	for _, definition := range s.Template.Resources.All {
		if definition.Repeat != nil {
			s.expand(definition)
		}
	}
}

// IsRest reports whether the resource stands for the instances whose keys are not known.
func (r *Resource) IsRest() bool { return r.Instance != nil && r.Instance.Rest }
