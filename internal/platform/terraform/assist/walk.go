package assist

import (
	"path/filepath"
	"slices"
	"sync"

	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// A role says how a word stands in the text, which decides what a completion inserts.
type role uint8

const (
	// inExpression is a name or an attribute.
	inExpression role = iota
	// asKey is the name of an argument, a block or an entry of an object.
	asKey
	asLabel
	// asDeclaration is the name that a block or a local is given.
	asDeclaration
	// inText is the inside of a string.
	inText
	// asPath is the inside of a string that names a file or a folder.
	asPath
)

// A word is a name in a file, with the names that may stand there.
type word struct {
	scope
	// span has no quotes.
	span  source.Span
	text  string
	role  role
	names func() nameSet
	// holder is the body or the object that a key is in.
	holder *syntax.Node
}

func (w word) meaning() *meaning { return w.names().get(w.text) }

// A walker yields the words of a file.
type walker struct {
	*assistant
	// wanted says which parts of the file to look into.
	wanted func(source.Span) bool
	// Each of these may be nil. Inner bodies and calls come after outer ones.
	onWord func(word)
	onBody func(*body)
	onCall func(*syntax.Node)
}

// around returns a walker of what touches an offset.
func (a *assistant) around(offset int) *walker {
	return &walker{assistant: a, wanted: func(span source.Span) bool { return touches(span, offset) }}
}

// wordAt returns the word that touches an offset. Of two, it is the one that starts there.
func (a *assistant) wordAt(doc *syntax.Document, offset int) (found word, ok bool) {
	w := a.around(offset)
	w.onWord = func(each word) {
		if !ok || int(each.span.End) > offset {
			found = each
		}
		ok = true
	}
	w.walk(doc)
	return found, ok
}

func (w *walker) yield(s scope, span source.Span, text string, r role, names func() nameSet) {
	w.yieldWord(word{scope: s, span: span, text: text, role: r, names: names})
}

func (w *walker) yieldWord(found word) {
	found.span = unquoted(found.span)
	if w.onWord != nil && w.wanted(found.span) {
		w.onWord(found)
	}
}

// walk goes through a file, which may be nil.
func (w *walker) walk(doc *syntax.Document) {
	if doc == nil || doc.Root == nil {
		return
	}
	path := doc.File.Path
	file := &body{BlockOf: hcl.BlockOf{Body: doc.Root}, shape: reader.Grammar(), place: nowhere}
	if reader.IsModuleFile(path) {
		if m := w.module(filepath.Dir(path)); m != nil {
			w.body(scope{module: m}, file)
		}
	} else if readers := w.readersOf(path); len(readers) > 0 {
		file.shape = &hcl.Shape{}
		file.readers = func() []*module { return readers }
		w.body(scope{module: readers[0]}.restrictedTo(nameSet{}), file)
	}
}

func (w *walker) body(s scope, b *body) {
	if w.onBody != nil {
		w.onBody(b)
	}
	s.body = b
	for i := range b.Body.Pairs {
		pair := &b.Body.Pairs[i]
		block, isBlock := hcl.AsBlock(pair)
		switch {
		case !w.wanted(pair.Key) && !w.wanted(pair.Value.Span):
		case isBlock:
			w.yieldWord(word{scope: s, span: block.TypeSpan, text: block.Type, role: asKey, names: b.keys, holder: b.Body})
			if b.shape == reader.Grammar() || b.Type == "check" && block.Type == "data" {
				w.topBlock(scope{module: s.module, blockType: block.Type}, block)
			} else {
				w.nestedBlock(s, b, block)
			}
		case b.Type == "locals" && s.blockType == b.Type:
			w.yield(s, pair.Key, pair.Name, asDeclaration, s.locals)
			w.argument(s, pair)
		default:
			w.yieldWord(word{scope: s, span: pair.Key, text: pair.Name, role: asKey, names: b.keys, holder: b.Body})
			w.argument(s, pair)
		}
	}
}

func shapeOf(outer *hcl.Shape, blockType string) *hcl.Shape {
	if shape := outer.Block(blockType); shape != nil {
		return shape
	}
	return &hcl.Shape{}
}

func (w *walker) topBlock(s scope, block hcl.BlockOf) {
	b := &body{BlockOf: block, shape: shapeOf(reader.Grammar(), block.Type), place: nowhere}
	label := func(at int, r role, names func() nameSet) {
		if at < len(block.Labels) {
			w.yield(s, block.Labels[at].Span, block.Labels[at].Text, r, names)
		}
	}
	mode, isTyped := modes[block.Type]
	switch {
	case len(block.Labels) == 0:
	case isTyped:
		b.owner = s.writtenBlock(mode, block.Labels, block.Body)
		b.place = b.owner.place
		label(0, asLabel, func() nameSet { return s.typesOf(mode, block.Body) })
		if mode != config.Provider {
			prefix := evaluate.TypeName(b.owner.Block) + "."
			label(1, asDeclaration, func() nameSet { return s.blocks(prefix, s.instancesOf) })
		}
	case block.Type == "module":
		b.readers = sync.OnceValue(func() []*module {
			if callee := s.callee(block.Labels[0].Text, block.Body); callee != nil {
				return []*module{callee}
			}
			return nil
		})
		label(0, asDeclaration, func() nameSet { return s.blocks("module.", s.instancesOf) })
	case block.Type == "variable":
		label(0, asDeclaration, s.variables)
	case block.Type == "output":
		label(0, asDeclaration, s.outputs)
	}
	w.body(s.inRepeated(block.Body), b)
}

func (w *walker) nestedBlock(s scope, outer *body, block hcl.BlockOf) {
	b := &body{BlockOf: block, shape: shapeOf(outer.shape, block.Type), place: nowhere, owner: outer.owner}
	enter := func(name string) {
		b.place = func() place { return outer.place().field(name).body() }
		b.path = append(slices.Clip(outer.path), name)
	}
	dynamic := reader.Grammar().Block("resource").Block("dynamic")
	switch {
	case block.Type == "dynamic" && len(block.Labels) > 0:
		label := block.Labels[0]
		w.yield(s, label.Span, label.Text, asLabel, func() nameSet { return outer.place().nestedBlocks() })
		b.shape = dynamic
		enter(label.Text)
	case outer.shape == dynamic:
		b.place = outer.place
		b.path = outer.path
		s = s.inDynamic(outer.BlockOf)
	case block.Type == "_":
		b.place = outer.place
		b.readers = outer.readers
	case outer.shape.Block(block.Type) == nil:
		b.shape = &hcl.Shape{Blocks: []*hcl.Shape{dynamic}}
		enter(block.Type)
	case b.owner != nil && slices.Contains([]string{"provisioner", "connection", "postcondition"}, block.Type):
		self := func() object { return b.owner.place().object() }
		s = s.with(s.boundName("self", source.Span{}, "The object itself.", self))
	}
	w.body(s, b)
}

// inDynamic adds the iterator of a dynamic block.
func (s scope) inDynamic(block hcl.BlockOf) scope {
	forEach := block.Body.Pair("for_each")
	if forEach == nil {
		return s
	}
	name := block.Labels[0].Text
	if iterator := block.Body.Get("iterator"); iterator.Is(syntax.String) {
		name = iterator.Text
	}
	return s.with(s.iterator(name, forEach))
}

// argument walks the value of an argument. Some of the language's own hold addresses or keywords, and no values.
func (w *walker) argument(s scope, pair *syntax.Pair) {
	b := s.body
	s.argument = pair
	expected := func() place { return b.valueOf(pair.Name) }
	if b.shape.Argument(pair.Name) == nil {
		w.expression(s, pair.Value, expected)
		return
	}
	switch pair.Name {
	case "count", "for_each":
		if b.Type != "dynamic" {
			s.bound = nil
		}
	case "labels":
		s = s.inDynamic(b.BlockOf)
	case "source":
		if w.source(s, pair.Value) {
			return
		}
	case "default":
		s = s.restrictedTo(nameSet{})
		if len(b.Labels) > 0 {
			expected = func() place { return inputOf(s.Parameters.Get(b.Labels[0].Text)) }
		}
	default:
		if names, isSpecial := s.specialNames(pair.Name); isSpecial {
			s = s.restrictedTo(names)
		}
	}
	w.expression(s, pair.Value, expected)
}

// specialNames returns what the value of a setting starts with, if it is no ordinary expression.
func (s scope) specialNames(setting string) (names nameSet, isSpecial bool) {
	switch setting {
	case "to":
		return s.addresses(), true
	case "from":
		return s.formerAddresses(), true
	case "depends_on":
		// The language allows a variable or a local here too, though they add nothing.
		return nameSet{s.blocks("", s.instancesOf).list, s.globals().find}, true
	case "provider", "providers":
		return s.providerNames(), true
	case "ignore_changes":
		if s.body.owner == nil {
			return nameSet{}, true
		}
		arguments := func() nameSet { return s.body.owner.place().keys() }
		find := func(name string) *meaning {
			found := arguments().get(name)
			if found != nil {
				found.snippet = nil
				found.required = false
			}
			return found
		}
		return union(nameSet{func(string) []string { return arguments().all("") }, find}, keywords("all")), true
	case "type":
		return typeNames(), true
	case "when":
		return keywords("create", "destroy"), true
	case "on_failure":
		return keywords("fail", "continue"), true
	case "iterator":
		return nameSet{}, true
	}
	return nameSet{}, false
}
