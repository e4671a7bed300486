package assist

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// A word is a name with its meaning. All but the name may be left out.
type word struct {
	name string
	kind answer.Kind
	// detail is a few plain words, such as a type.
	detail               string
	required, deprecated bool
	// isLiteral marks a number or a boolean, which is written without quotes.
	isLiteral bool
	// opens marks a key whose value is a map or a list, and so starts on the next line.
	opens bool
	// doc gives Markdown. More gives what a hover adds to that, and may take an evaluation of every stack.
	doc, more func() string

	// value gives the place of a key's value.
	value func(written *syntax.Node) *place

	// symbol is set for a name that the project gives. Declared is where any other word is defined.
	symbol   symbol
	declared source.Span
}

// A place describes what may be written at one spot of a file. Places are built only along the paths that a question
// visits, and the zero place knows no names.
type place struct {
	// keys are the keys of a map, and otherKey gives the meaning of one that is not among them.
	keys     func() []*word
	otherKey func(pair *syntax.Pair) *word
	// item is the place of each item of a list, and isList is set if one is known to belong here.
	item   func() *place
	isList bool
	// values are the scalars that may stand here. If those have parts, as a path does, they are the words for the part
	// that is being typed, which starts at the given offset.
	values func(typed string) (words []*word, start int)
	// scalar gives the meaning of a written scalar at an offset, and its span. Without it, that is one of the values.
	scalar func(written *syntax.Node, offset int) (*word, source.Span)
	// computed is set if "${...}" and calls may stand here, and below.
	computed bool
	// takes is set where only a resource belongs, and says which.
	takes func(*model.Resource) bool
	// isResourceType is set at a resource's type.
	isResourceType bool
}

// anyValue is the place of an expression of which nothing is known.
func anyValue(*syntax.Node) *place { return &place{computed: true} }

// oneOf is the place of a scalar that is one of a few words.
func oneOf(words ...*word) *place {
	return &place{values: func(string) ([]*word, int) { return words, 0 }}
}

func booleans() *place {
	literal := func(name string) *word { return &word{name: name, kind: answer.Value, isLiteral: true} }
	return oneOf(literal("true"), literal("false"))
}

// keywords is the place of a map with some of the language's keys. Inside gives the place of each one's value, or nil
// for the plain one. The noun heads their descriptions.
func keywords(
	noun string, keys model.Keys, inside func(name string, written *syntax.Node) *place, required ...string,
) *place {
	return &place{keys: func() (words []*word) {
		for _, key := range keys.List {
			words = append(words, &word{
				name: key.Name, kind: answer.Keyword, required: slices.Contains(required, key.Name),
				opens: slices.Contains(key.Kinds, syntax.Map) || slices.Contains(key.Kinds, syntax.List),
				doc: func() string {
					return markdown.Paragraphs(markdown.Heading(noun, key.Name, ""), markdown.Escape(key.Doc))
				},
				value: func(written *syntax.Node) *place {
					if slices.Contains(key.Kinds, syntax.Bool) {
						return booleans()
					}
					if inside == nil {
						return nil
					}
					return inside(key.Name, written)
				},
			})
		}
		return words
	}}
}

// named finds a word. A keyword may be in any letter case.
func named(words []*word, name string) *word {
	for _, w := range words {
		if w.name == name || w.kind == answer.Keyword && strings.EqualFold(w.name, name) {
			return w
		}
	}
	return nil
}

// keyWord returns the meaning of a key of a map at a place, or nil.
func (f *file) keyWord(at *place, pair *syntax.Pair) *word {
	if call := f.callWord(pair.Name); call != nil && at.computed {
		return call
	}
	if at.keys != nil {
		if w := named(at.keys(), pair.Name); w != nil {
			return w
		}
	}
	if at.otherKey != nil {
		return at.otherKey(pair)
	}
	return nil
}

// inside returns the place of a list's item or of a key's value.
func (f *file) inside(at *place, step syntax.Step) (next *place) {
	if step.Pair == nil && at.item != nil {
		next = at.item()
	} else if step.Pair != nil {
		if key := f.keyWord(at, step.Pair); key != nil && key.value != nil {
			next = key.value(step.Pair.Value)
		}
	}
	if next == nil {
		return &place{computed: at.computed}
	}
	return next
}

// placeAt returns the place of the value that a path leads to.
func (f *file) placeAt(path []syntax.Step) *place {
	at := f.topPlace()
	for _, step := range path {
		at = f.inside(at, step)
	}
	return at
}

// wordAt returns the word at an offset with its span, or nil.
func (f *file) wordAt(offset int) (*word, source.Span) {
	path := f.doc.PathAt(offset)
	if len(path) == 0 {
		return nil, source.Span{}
	}
	last := path[len(path)-1]
	written := last.Target()
	whole := model.Within(written.Span, written.Text)
	at := f.placeAt(path[:len(path)-1])
	if !last.InKey {
		at = f.inside(at, last)
	}
	switch {
	case at.computed && strings.Contains(written.Text, "${"):
		return f.accessAt(written, offset)
	case last.InKey:
		return f.keyWord(at, last.Pair), whole
	case written.Text == "":
	case at.scalar != nil:
		return at.scalar(written, offset)
	case at.values != nil:
		words, _ := at.values(written.Text)
		return named(words, written.Text), whole
	}
	return nil, whole
}

func (f *file) topPlace() *place {
	if f.isStack {
		return f.stackPlace()
	}
	top := keywords("section", program.Language().Sections, f.sectionPlace, "name", "runtime")
	all := top.keys()
	for _, w := range all {
		w.opens = w.opens || w.name == "config"
		w.deprecated = w.name == "configuration"
		w.required = w.required && f.doc == f.module.Doc
	}
	top.keys = func() []*word { return all }
	return top
}

func (f *file) sectionPlace(name string, _ *syntax.Node) *place {
	declaring := func(declare func(pair *syntax.Pair) *word) *place { return &place{otherKey: declare} }
	switch name {
	case "runtime":
		return oneOf(&word{name: "yaml", kind: answer.Value})
	case "main", "stackConfigDir":
		return f.pathPlace(program.ProjectOf(f.module).Root)
	case "config", "configuration":
		return declaring(f.configDeclaration)
	case "variables":
		return declaring(func(pair *syntax.Pair) *word { return f.variableWord(pair.Name, pair.Value) })
	case "resources":
		return declaring(func(pair *syntax.Pair) *word { return f.resourceWord(pair.Name, pair.Value) })
	case "outputs":
		return declaring(func(pair *syntax.Pair) *word { return f.outputWord(pair.Name) })
	}
	return nil
}
