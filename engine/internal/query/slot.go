package query

import (
	"cmp"
	"slices"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/syntax"
	"stack-lint/internal/editor"
	"stack-lint/schema"
)

// symbol identifies a declared name. That of a type has no path.
type symbol struct {
	kind       editor.Kind
	path, name string
}

// mention is a symbol within a word: "resource.server" has one at offset 9.
type mention struct {
	symbol
	at int
	// declared is where the symbol is declared, if anywhere.
	declared source.Span
}

// thing is what a word means at some place. Every feature reads it: completion
// offers it, hover describes it, and navigation follows its mentions.
type thing struct {
	name   string
	kind   editor.Kind
	detail string
	// literal marks a number or a boolean, which takes no quotes.
	literal bool
	// retired things are understood, but not offered.
	required, deprecated, retired bool
	// doc returns Markdown. more is further Markdown that takes too long for a list of completions.
	doc, more func() string

	mentions []mention
	// definedBy is a type that has this name too, so that it is not the project's to change.
	definedBy string
	// file or url is what the word links to, and definition where it leads if it has no file.
	file, url  string
	definition source.Span

	// value describes what follows a key. nests says that it goes on the next line.
	value func(n *syntax.Node) *slot
	nests bool
	// holds is the type of a property.
	holds schema.Kind
	// needs lists the properties that a type requires.
	needs    func() []string
	function *model.Function
}

// names is a set of things. The zero value is empty.
type names struct {
	list func() []string
	find func(name string) *thing
}

func (n names) all() []string {
	if n.list == nil {
		return nil
	}
	return n.list()
}

func (n names) get(name string) *thing {
	if n.find == nil {
		return nil
	}
	return n.find(name)
}

// union joins sets. A name that is in several has the meaning of the first, and the mentions of all.
func union(sets ...names) names {
	return names{
		list: func() (all []string) {
			seen := map[string]bool{}
			for _, set := range sets {
				for _, name := range set.all() {
					if !seen[name] {
						all, seen[name] = append(all, name), true
					}
				}
			}
			return all
		},
		find: func(name string) (first *thing) {
			for _, set := range sets {
				if t := set.get(name); first == nil {
					first = t
				} else if t != nil {
					first.mentions = slices.Concat(first.mentions, t.mentions)
					first.definedBy = cmp.Or(first.definedBy, t.definedBy)
				}
			}
			return first
		},
	}
}

func unionOf[T any](items []T, each func(T) names) names {
	sets := make([]names, len(items))
	for i, item := range items {
		sets[i] = each(item)
	}
	return union(sets...)
}

// lazy puts off the making of a set until it is looked at.
func lazy(build func() names) names {
	var set *names
	force := func() names {
		if set == nil {
			set = new(build())
		}
		return *set
	}
	return names{func() []string { return force().all() }, func(name string) *thing { return force().get(name) }}
}

func words(kind editor.Kind, list ...string) names {
	return names{func() []string { return list }, func(name string) *thing {
		if slices.Contains(list, name) {
			return &thing{name: name, kind: kind}
		}
		return nil
	}}
}

// amended returns the set with a change made to each thing.
func (n names) amended(change func(*thing)) names {
	return names{n.list, func(name string) *thing {
		t := n.get(name)
		if t != nil {
			change(t)
		}
		return t
	}}
}

// slot describes what may be written at one place.
type slot struct {
	// keys are for a map and values for a scalar.
	keys, values names
	// rest describes the value of a key that is not among keys, and item an item of a list. Both may be nil.
	rest func(n *syntax.Node) *slot
	item func(i int) *slot
	// calls are the functions that may stand here, and below.
	calls map[string]*model.Function
	// words returns the set for the part of a text that is being typed, and where that part starts. It may be nil.
	words func(typed string) (set names, start int)
	// propertiesKey is set at a resource's type: the key beside it that holds the properties.
	propertiesKey string
}

// top describes the root of a file.
func (f *file) top() *slot {
	switch {
	case f.environment != nil:
		return f.keyed(f.Platform.EnvironmentSections, nil)
	case f.language() == nil:
		return f.versionOnly()
	}
	return f.keyed(f.language().Sections, f.section)
}

// inside returns the slot of a node's content, which for a tagged node is the argument of a call.
func (f *file) inside(s *slot, n *syntax.Node) *slot {
	if n.Tag != "" && s.calls != nil {
		if function := s.calls[f.language().Tags[n.Tag]]; function != nil {
			return f.argument(function, n, s)
		}
	}
	return s
}

// key returns the meaning of a key in a map, or nil.
func (f *file) key(s *slot, n *syntax.Node, name string) *thing {
	if len(n.Pairs) == 1 && s.calls[name] != nil {
		// A property that is named like a function, such as "Condition", stays a property.
		if own := s.keys.get(name); own != nil {
			return own
		}
		return f.functions(s).get(name)
	}
	return s.keys.get(name)
}

// below returns the slot of an entry's value.
func (f *file) below(s *slot, step syntax.Step, key *thing) (next *slot) {
	switch {
	case step.Pair == nil && s.item != nil:
		next = s.item(step.Index)
	case key != nil && key.value != nil:
		next = key.value(step.Pair.Value)
	case step.Pair != nil && s.rest != nil:
		next = s.rest(step.Pair.Value)
	}
	if next == nil {
		next = &slot{calls: s.calls}
	}
	return next
}

// follow returns the slot that steps lead to, before any tag that is written there.
func (f *file) follow(path []syntax.Step) *slot {
	s := f.top()
	for _, step := range path {
		s = f.inside(s, step.Node)
		var key *thing
		if step.Pair != nil {
			key = f.key(s, step.Node, step.Pair.Name)
		}
		s = f.below(s, step, key)
	}
	return s
}

// word is a thing where it is written.
type word struct {
	*thing
	span source.Span
	// siblings is the map that the word is a key of, or nil.
	siblings *syntax.Node
}

func wordOf(t *thing, n, siblings *syntax.Node) word {
	return word{t, model.Within(n.Span, n.Text), siblings}
}

// wordAt returns the word at an offset. Its thing is nil if it means nothing.
func (f *file) wordAt(offset int) word {
	if path := f.doc.PathAt(offset); len(path) > 0 {
		last := path[len(path)-1]
		n := last.Target()
		var t *thing
		if last.InKey {
			t = f.key(f.inside(f.follow(path[:len(path)-1]), last.Node), last.Node, last.Pair.Name)
		} else if s := f.follow(path); n.Tag != "" && offset <= int(n.Span.Start)+len(n.Tag) && s.calls != nil {
			return word{f.functions(s).get(f.language().Tags[n.Tag]), n.Span.File.Span(int(n.Span.Start), int(n.Span.Start)+len(n.Tag)), nil}
		} else if isScalar(n) {
			t = f.inside(s, n).values.get(n.Text)
		}
		if t != nil {
			return wordOf(t, n, nil)
		}
	}
	for _, w := range f.noted(func(span source.Span) bool { return span.Contains(offset) }) {
		return w
	}
	return word{}
}

func isScalar(n *syntax.Node) bool { return n.Kind != syntax.Null && n.Kind < syntax.List }

// words returns the file's words that have a meaning, among those whose text is wanted.
func (f *file) words(wanted func(text string) bool) []word {
	var found []word
	var visit func(s *slot, n *syntax.Node)
	visit = func(s *slot, n *syntax.Node) {
		s = f.inside(s, n)
		if isScalar(n) && wanted(n.Text) {
			if t := s.values.get(n.Text); t != nil {
				found = append(found, wordOf(t, n, nil))
			}
		}
		for i, item := range n.Items {
			visit(f.below(s, syntax.Step{Node: n, Index: i}, nil), item)
		}
		for i := range n.Pairs {
			pair := &n.Pairs[i]
			key := f.key(s, n, pair.Name)
			if key != nil && wanted(pair.Name) {
				found = append(found, wordOf(key, pair.Key, n))
			}
			visit(f.below(s, syntax.Step{Node: n, Pair: pair, Index: i}, key), pair.Value)
		}
	}
	visit(f.top(), f.doc.Root)
	return append(found, f.noted(func(span source.Span) bool { return wanted(span.Text()) })...)
}

// noted returns the wanted words that the file's reader has found, such as names inside a text.
func (f *file) noted(wanted func(source.Span) bool) (found []word) {
	if f.environment != nil {
		return f.environmentWords(wanted)
	}
	for _, ref := range f.template.References {
		if !ref.Span.Valid() || !wanted(ref.Span) {
			continue
		}
		if t := f.named(ref.Kind, ref.Resource).get(ref.Name); t != nil {
			found = append(found, word{t, ref.Span, nil})
		}
	}
	return found
}
