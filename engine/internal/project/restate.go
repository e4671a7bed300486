package project

import (
	"maps"
	"slices"

	"stack-lint/engine/internal/source"
)

func (s Stack) deploysAs(other Stack) bool {
	return s.Template == other.Template && slices.Equal(s.Environments, other.Environments) && maps.Equal(s.Parameters, other.Parameters)
}

// Restated returns one of the configuration's stacks as an older one stated it, and the place
// of the difference. It returns nil if the stack is new, or is deployed as it was.
func (c *Config) Restated(stack Stack, old *Config) (former *Stack, edit source.Span) {
	if former = c.formerSelf(stack, old); former == nil || former.deploysAs(stack) {
		return nil, edit
	}
	for _, path := range append([]string{stack.Template}, stack.Environments...) {
		if _, stated := former.Spans[path]; !stated {
			return former, stack.Spans[path]
		}
	}
	return former, stack.Spans[stack.Template]
}

// formerSelf knows a stack by its name, or else by its place among the edited stacks of its template.
func (c *Config) formerSelf(stack Stack, old *Config) *Stack {
	sameName := func(a, b Stack) bool { return a.Name != "" && a.Name == b.Name }
	if at := slices.IndexFunc(old.Stacks, func(other Stack) bool { return sameName(stack, other) }); at >= 0 {
		return &old.Stacks[at]
	}
	edited := func(these, those []Stack) []Stack {
		return slices.DeleteFunc(slices.Clone(these), func(one Stack) bool {
			return one.Template != stack.Template || slices.ContainsFunc(those, func(other Stack) bool { return sameName(one, other) || one.deploysAs(other) })
		})
	}
	now, then := edited(c.Stacks, old.Stacks), edited(old.Stacks, c.Stacks)
	at := slices.IndexFunc(now, stack.deploysAs)
	// Two names that differ are two stacks.
	if at < 0 || len(now) != len(then) || stack.Name != "" && then[at].Name != "" {
		return nil
	}
	return &then[at]
}
