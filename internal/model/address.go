package model

import (
	"slices"
	"strings"
)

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

// CutKey splits a name at the last key in brackets, for the platforms that write them: module.web["a"].db is
// module.web[, "a" and ].db. A name with no key is returned whole, as before.
func CutKey(name string) (before, key, after string) {
	start := -1
	end := -1
	open := -1
	quoted := false
	for i := 0; i < len(name); i++ {
		switch c := name[i]; {
		case quoted && c == '\\':
			i++
		case open >= 0 && c == '"':
			quoted = !quoted
		case !quoted && c == '[':
			open = i
		case !quoted && c == ']' && open >= 0:
			start = open + 1
			end = i
			open = -1
		}
	}
	if start < 0 {
		return name, "", ""
	}
	return name[:start], name[start:end], name[end:]
}

// LastSlash returns where the last step of an address with slashes starts, or -1. One in a quoted key is no such step.
func LastSlash(address string) int {
	plain, _, _ := strings.Cut(address, `["`)
	return strings.LastIndex(plain, "/")
}

// CutKeys is CutKey for names that differ in nothing but that key. Any others are returned whole, as the keys.
func CutKeys(names []string) (before string, keys []string, after string) {
	before, _, after = CutKey(names[0])
	for _, name := range names {
		start, key, end := CutKey(name)
		if key == "" || start != before || end != after {
			return "", slices.Clone(names), ""
		}
		keys = append(keys, key)
	}
	return before, keys, after
}
