package assist

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// A scope is the place of an expression: the names that it may start with, and what it is a part of.
type scope struct {
	*module
	// only takes the place of the module's names, where an expression is an address or a type, and no value.
	only *nameSet
	// bound are the names that blocks and loops give, innermost first.
	bound []meaning
	// splatItem is what the expression after a splat starts with.
	splatItem func() object

	// blockType is that of the top-level block, and argument is the one that the expression is the value of.
	blockType string
	argument  *syntax.Pair
	// body holds the argument.
	body *body
}

// names returns what an expression may start with.
func (s scope) names() nameSet {
	if s.only != nil {
		return *s.only
	}
	return union(setOf(s.bound...), s.globals())
}

func (s scope) with(names ...meaning) scope {
	s.bound = slices.Concat(names, s.bound)
	return s
}

func (s scope) restrictedTo(names nameSet) scope {
	s.only = &names
	return s
}

func (s scope) inSplat(splat *syntax.Node) scope {
	outer := s
	s.splatItem = func() object {
		// A splat also takes a single value, as a list of one.
		source := outer.objectOf(splat.Items[0])
		if items := source.item(); items != nil {
			return items
		}
		return source
	}
	return s
}

func (s scope) inLoop(loop *syntax.Node) scope {
	inner := s
	if key := loop.Get("key_name"); key != nil {
		inner = inner.with(s.boundName(key.Text, key.Span, "The key or the position of each item.", nil))
	}
	item := func() object { return s.objectOf(loop.Get("in")).item() }
	return inner.with(s.boundName(loop.Get("value_name").Text, loop.Get("value_name").Span, "Each item.", item))
}

func (s scope) boundName(name string, at source.Span, doc string, read func() object) meaning {
	return meaning{name: name, kind: answer.Parameter, declared: at, doc: says(doc), object: read}
}

// iterator is "each", or the name that a dynamic block gives to the entries of a collection.
func (s scope) iterator(name string, forEach *syntax.Pair) meaning {
	item := func() object { return s.objectOf(forEach.Value).item() }
	entry := having(setOf(
		meaning{name: "key", kind: answer.Attribute, declared: forEach.Key, doc: says("The key of the entry.")},
		meaning{name: "value", kind: answer.Attribute, declared: forEach.Key, doc: says("Its value."), object: item},
	))
	return s.boundName(name, forEach.Key, "Each entry of `for_each`.", func() object { return entry })
}

// inRepeated adds "count" or "each", if a block has what gives them.
func (s scope) inRepeated(block *syntax.Node) scope {
	if count := block.Pair("count"); count != nil {
		doc := says("The position of the instance, from 0. Instances are told apart by it.")
		index := having(setOf(meaning{name: "index", kind: answer.Attribute, declared: count.Key, doc: doc}))
		s = s.with(s.boundName("count", count.Key, "Each instance of `count`.", func() object { return index }))
	}
	if forEach := block.Pair("for_each"); forEach != nil {
		s = s.with(s.iterator("each", forEach))
	}
	return s
}

// group is a word that only leads to further names.
func group(name, doc string, names func() nameSet) meaning {
	return meaning{name: name, kind: answer.Keyword, doc: says(doc), object: func() object { return having(names()) }}
}

// globals returns the names that any expression of the module may start with.
func (m *module) globals() nameSet {
	context := func(names ...string) func() nameSet { return func() nameSet { return keywords(names...) } }
	return union(
		setOf(
			group("var", "The module's variables.", m.variables),
			group("local", "The module's local values.", m.locals),
		),
		m.blocks("", m.instancesOf),
		setOf(
			group("path", "The folders of this module and of the root.", context("module", "root", "cwd")),
			group("terraform", "What is known of the run.", context("workspace", "applying")),
		),
	)
}

func functions() nameSet {
	return nameSet{
		list: func(string) []string {
			names := slices.Sorted(slices.Values(evaluate.FunctionNames()))
			return slices.DeleteFunc(names, func(name string) bool { return evaluate.Function(name).Removed != "" })
		},
		find: func(name string) *meaning {
			function := evaluate.Function(name)
			if function == nil {
				return nil
			}
			doc := markdown.Paragraphs(markdown.Heading("function", function.Usage, ""), markdown.Escape(function.Doc))
			call := says(name + "($1)")
			return &meaning{name: name, kind: answer.Function, detail: function.Usage, doc: says(doc), snippet: call}
		},
	}
}

// typeNames returns what a type constraint is written with.
func typeNames() nameSet {
	var all []meaning
	for _, snippet := range []string{
		"string", "number", "bool", "any",
		"list($1)", "set($1)", "map($1)", "object({\n\t$1\n})", "tuple([$1])", "optional($1)",
	} {
		name, _, _ := strings.Cut(snippet, "(")
		all = append(all, meaning{name: name, kind: answer.Type, snippet: says(snippet)})
	}
	return setOf(all...)
}
