package assist

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/source"
)

// A symbol is something that a module declares. Its address is how an expression names it: "var.size",
// "aws_instance.web" or "module.db". An output is "output.port".
type symbol struct {
	dir, address string
}

// name is the last part of the address.
func (s symbol) name() string { return s.address[strings.LastIndexByte(s.address, '.')+1:] }

// prefix is the address without the name, but with the dot.
func (s symbol) prefix() string { return strings.TrimSuffix(s.address, s.name()) }

// A meaning is what a name stands for at some place. What is costly to work out is a function, and any may be nil.
type meaning struct {
	name   string
	kind   answer.Kind
	detail string
	// Completion puts required names first, and deprecated ones last.
	required, deprecated bool
	// repeats marks a block that a body may have more than once.
	repeats bool
	// text is what completion inserts, if that is not the name. snippet is a fuller form, for a place where nothing follows.
	text    string
	snippet func() string
	// doc describes it in Markdown. hoverDoc adds what takes too long for a list of completions.
	doc, hoverDoc func() string

	symbol   symbol
	declared source.Span
	// file is the path that the word names.
	file string
	// object returns what may be read of it.
	object func() object
}

// A nameSet is the names that may stand at some place. The zero value is empty.
type nameSet struct {
	// list returns the names to offer. What has been typed only helps to keep a long list short.
	list func(typed string) []string
	// find returns the meaning of a name, or nil. It may know names that are not listed.
	find func(name string) *meaning
}

func (s nameSet) all(typed string) []string {
	if s.list == nil {
		return nil
	}
	return s.list(typed)
}

func (s nameSet) get(name string) *meaning {
	if s.find == nil {
		return nil
	}
	return s.find(name)
}

func setOf(meanings ...meaning) nameSet {
	return nameSet{
		list: func(string) (names []string) {
			for i := range meanings {
				names = append(names, meanings[i].name)
			}
			return names
		},
		find: func(name string) *meaning {
			if at := slices.IndexFunc(meanings, func(m meaning) bool { return m.name == name }); at >= 0 {
				return new(meanings[at])
			}
			return nil
		},
	}
}

// keywords returns names that mean nothing more.
func keywords(names ...string) nameSet {
	meanings := make([]meaning, len(names))
	for i, name := range names {
		meanings[i] = meaning{name: name, kind: answer.Value}
	}
	return setOf(meanings...)
}

// union joins sets. Of two meanings of a name, the earlier counts.
func union(sets ...nameSet) nameSet {
	return nameSet{
		list: func(typed string) (names []string) {
			for _, set := range sets {
				names = append(names, set.all(typed)...)
			}
			return names
		},
		find: func(name string) *meaning {
			for _, set := range sets {
				if found := set.get(name); found != nil {
					return found
				}
			}
			return nil
		},
	}
}

func says(text string) func() string { return func() string { return text } }
