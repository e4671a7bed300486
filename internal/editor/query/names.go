package query

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
)

// nameSet is a lazy set of names, each with its meaning. The zero value is empty.
//
// find may know names that list does not give: any path names a file, for example.
// It must return a new meaning at each call, because callers modify the result.
type nameSet struct {
	list func() []string
	find func(name string) *meaning
}

func (n nameSet) all() []string {
	if n.list == nil {
		return nil
	}
	return n.list()
}

func (n nameSet) get(name string) *meaning {
	if n.find == nil {
		return nil
	}
	return n.find(name)
}

// union joins sets. A name that is in several has the meaning of the first, and the mentions of all.
func union(sets ...nameSet) nameSet {
	return nameSet{
		list: func() (all []string) {
			seen := map[string]bool{}
			for _, set := range sets {
				for _, name := range set.all() {
					if !seen[name] {
						seen[name] = true
						all = append(all, name)
					}
				}
			}
			return all
		},
		find: func(name string) (first *meaning) {
			for _, set := range sets {
				if found := set.get(name); first == nil {
					first = found
				} else if found != nil {
					first.mentions = slices.Concat(first.mentions, found.mentions)
					first.definedBy = cmp.Or(first.definedBy, found.definedBy)
				}
			}
			return first
		},
	}
}

func unionOf[T any](items []T, each func(T) nameSet) nameSet {
	sets := make([]nameSet, len(items))
	for i, item := range items {
		sets[i] = each(item)
	}
	return union(sets...)
}

// lazy puts off the making of a set until it is looked at.
func lazy(build func() nameSet) nameSet {
	var set *nameSet
	force := func() nameSet {
		if set == nil {
			set = new(build())
		}
		return *set
	}
	return nameSet{
		list: func() []string { return force().all() },
		find: func(name string) *meaning { return force().get(name) },
	}
}

// setOf makes a set of the given names, whose meanings have only a name and a kind.
func setOf(kind answer.Kind, list ...string) nameSet {
	return nameSet{func() []string { return list }, func(name string) *meaning {
		if slices.Contains(list, name) {
			return &meaning{name: name, kind: kind}
		}
		return nil
	}}
}

// with returns the set with a change made to each meaning as it is looked up.
func (n nameSet) with(change func(*meaning)) nameSet {
	return nameSet{n.list, func(name string) *meaning {
		found := n.get(name)
		if found != nil {
			change(found)
		}
		return found
	}}
}

// prefixed returns a set with a prefix before each name. Mentions still point at the part after the prefix.
func prefixed(prefix string, set nameSet) nameSet {
	list := func() (all []string) {
		for _, name := range set.all() {
			all = append(all, prefix+name)
		}
		return all
	}
	return nameSet{list, func(name string) *meaning {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			return nil
		}
		found := set.get(rest)
		if found != nil {
			found.name = name
			for i := range found.mentions {
				found.mentions[i].offset += len(prefix)
			}
		}
		return found
	}}
}
