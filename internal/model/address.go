package model

import "slices"

// An Address locates a resource in a tree of stacks: one step for each resource that holds it, and then its own.
// Users see it as the platform spells it, such as "workers/0/server".
type Address []Step

// A Step is a resource within its stack. One that a template declares has a Name, a member of a group has a Key, and
// an Instance of a repeated definition has both.
type Step struct {
	Name, Key string
}

// AnyMember returns the address with "*" for each key, so that it is equal for all the members of a group.
func (a Address) AnyMember() Address {
	pattern := slices.Clone(a)
	for i, step := range pattern {
		if step.Key != "" {
			pattern[i].Key = "*"
		}
	}
	return pattern
}

// HasPrefix reports whether the address is that of a resource, or of one inside it.
func (a Address) HasPrefix(owner Address) bool {
	return len(a) >= len(owner) && slices.Equal(a[:len(owner)], owner)
}

// Last returns the resource's own step.
func (a Address) Last() Step { return a[len(a)-1] }
