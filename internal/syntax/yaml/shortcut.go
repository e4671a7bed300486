package yaml

import (
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"stack-lint/internal/limits"
	"stack-lint/internal/syntax/scan"
)

// A shortcut makes the library's nodes for a text in the everyday style, several times as fast as the library, which
// would otherwise take a third of a check. It reports nothing: at a fault, or at anything unusual, it gives up and
// leaves the whole text to the library. So the library still defines what a text means, and a test holds the two
// to the same tree.
//
// The everyday style is an indented map or list with line feeds, whose values are indented or bracketed collections,
// scalars of any style, and aliases. Values may have an anchor or a tag such as !Ref. Keys are scalars on one line.
//
// Its nodes have Line 0, and their offset in Column. They are good until the shortcut goes back to its pool.
type shortcut struct {
	text string
	// at is the next offset to read, and lineStart the start of its line.
	at, lineStart int
	// depth is the number of collections that are open.
	depth   int
	anchors map[string]bool

	// nodes and contents are the blocks that nodes and their Content are cut from.
	nodes    []yaml.Node
	contents []*yaml.Node
	// pending holds the children of the open collections.
	pending []*yaml.Node
	// buffer holds the value of a scalar that differs from its text.
	buffer []byte
}

// shortcuts lets one file use the memory of the last.
var shortcuts = sync.Pool{New: func() any { return &shortcut{anchors: map[string]bool{}} }}

// unusual is the panic by which a shortcut gives up.
type unusual struct{}

func giveUpUnless(usual bool) {
	if !usual {
		panic(unusual{})
	}
}

// read returns the root of the text from start on, or nil if the library must read it.
func (s *shortcut) read(text string, start int) (root *yaml.Node) {
	for _, special := range []string{"\r", "\u0085", "\u2028", "\u2029", byteOrderMark} {
		if strings.Contains(text, special) {
			return nil
		}
	}
	defer func() {
		if cause := recover(); cause != nil && cause != (unusual{}) {
			panic(cause)
		}
	}()
	clear(s.anchors)
	*s = shortcut{
		text: text, at: start, lineStart: start,
		anchors: s.anchors, nodes: s.nodes[:0], contents: s.contents[:0], pending: s.pending[:0], buffer: s.buffer,
	}
	s.skipSpace()
	if s.column() == 0 && strings.HasPrefix(text[s.at:], "---\n") {
		s.at += len("---")
		s.skipSpace()
	}
	n := s.newNode()
	if s.atDash() {
		s.indentedList(n)
	} else {
		s.indentedMap(n)
	}
	giveUpUnless(s.at == len(text))
	return n
}

// newNode returns an empty scalar at the current offset.
func (s *shortcut) newNode() *yaml.Node {
	if len(s.nodes) == cap(s.nodes) {
		s.nodes = make([]yaml.Node, 0, 64+2*cap(s.nodes)) // the nodes so far stay where they are
	}
	s.nodes = append(s.nodes, yaml.Node{Kind: yaml.ScalarNode, Column: s.at})
	return &s.nodes[len(s.nodes)-1]
}

// open starts a collection. Its children go to pending, from the index that is returned.
func (s *shortcut) open(n *yaml.Node, kind yaml.Kind) (first int) {
	n.Kind = kind
	s.depth++
	giveUpUnless(s.depth < limits.Depth)
	return len(s.pending)
}

func (s *shortcut) close(n *yaml.Node, first int) {
	from := len(s.contents)
	s.contents = append(s.contents, s.pending[first:]...)
	n.Content = s.contents[from:]
	s.pending = s.pending[:first]
	s.depth--
}

// peek returns the byte at an offset. The text counts as followed by line feeds.
func (s *shortcut) peek(at int) byte {
	if at < len(s.text) {
		return s.text[at]
	}
	return '\n'
}

func (s *shortcut) endsWord(at int) bool { return s.peek(at) == ' ' || s.peek(at) == '\n' }

// column counts bytes from 0. The end of the text is left of everything.
func (s *shortcut) column() int {
	if s.at == len(s.text) {
		return -1
	}
	return s.at - s.lineStart
}

// spacesEnd returns the end of the spaces at an offset.
func (s *shortcut) spacesEnd(at int) int {
	for at < len(s.text) && s.text[at] == ' ' {
		at++
	}
	return at
}

// lineEnd returns the offset of the next line feed, or the end of the text.
func (s *shortcut) lineEnd(at int) int {
	if length := strings.IndexByte(s.text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(s.text)
}

// skipSpace moves over spaces, line feeds and comments.
func (s *shortcut) skipSpace() {
	for s.at = s.spacesEnd(s.at); s.at < len(s.text); s.at = s.spacesEnd(s.at) {
		switch s.text[s.at] {
		case '\n':
			s.at++
			s.lineStart = s.at
		case '#':
			giveUpUnless(s.at == s.lineStart || s.text[s.at-1] == ' ')
			s.at = s.lineEnd(s.at)
		default:
			return
		}
	}
}

// finishLine moves to the next line that has content. Nothing but a comment may be left on this one.
func (s *shortcut) finishLine() {
	line := s.lineStart
	s.skipSpace()
	giveUpUnless(s.lineStart > line || s.at == len(s.text))
}

func (s *shortcut) atDash() bool { return s.peek(s.at) == '-' && s.endsWord(s.at+1) }

// indentedMap reads the map whose first key is at the current offset.
func (s *shortcut) indentedMap(n *yaml.Node) {
	first := s.open(n, yaml.MappingNode)
	indent := s.column()
	giveUpUnless(indent >= 0)
	for s.column() == indent {
		key := s.key(false)
		value := s.indentedValue(indent, true)
		s.pending = append(s.pending, key, value)
	}
	giveUpUnless(s.column() < indent)
	s.close(n, first)
}

// indentedList reads the list whose first dash is at the current offset.
func (s *shortcut) indentedList(n *yaml.Node) {
	first := s.open(n, yaml.SequenceNode)
	for indent := s.column(); s.column() == indent && s.atDash(); {
		s.at++
		item := s.indentedValue(indent, false)
		s.pending = append(s.pending, item)
	}
	s.close(n, first)
}

// indentedValue reads what follows a key's colon or an item's dash, and moves to the next line that has content.
// indent is the column of that key or dash.
func (s *shortcut) indentedValue(indent int, afterKey bool) *yaml.Node {
	n := s.newNode()
	line := s.lineStart
	// A list may stand as far left as its key.
	isInside := func() bool { return s.column() > indent || afterKey && s.column() == indent && s.atDash() }
	s.skipSpace()
	if !isInside() {
		return n
	}
	n.Column = s.at
	// A collection starts on a line of its own, or right after a dash.
	mayOpen := s.lineStart > line || !afterKey
	line = s.lineStart
	if s.properties(n) {
		if !isInside() {
			return n
		}
		mayOpen = s.lineStart > line
	}
	switch c := s.peek(s.at); {
	case mayOpen && s.atDash():
		s.indentedList(n)
	case mayOpen && s.atKey():
		s.indentedMap(n)
	case c == '|' || c == '>':
		s.blockScalar(n, indent)
		s.skipSpace()
	default:
		s.inlineValue(n, false)
		if n.Kind == yaml.ScalarNode && c != '"' && c != '\'' {
			s.continuePlain(n, indent)
		}
		s.finishLine()
	}
	return n
}

// properties reads an anchor or a tag, and the space after it. It reports whether there was one.
func (s *shortcut) properties(n *yaml.Node) bool {
	start := s.at
	switch s.peek(start) {
	case '&':
		s.at = scan.NameEnd(s.text, start)
		n.Anchor = s.text[start+1 : s.at]
		s.anchors[n.Anchor] = true
	case '!':
		s.at = scan.NameEnd(s.text, start)
		n.Tag = s.text[start:s.at]
		n.Style = yaml.TaggedStyle
	default:
		return false
	}
	giveUpUnless(s.at > start+1 && s.endsWord(s.at))
	s.skipSpace()
	return true
}

// inlineValue reads an alias, a collection in brackets, a quoted scalar, or the first line of a plain one.
func (s *shortcut) inlineValue(n *yaml.Node, inBrackets bool) {
	switch s.peek(s.at) {
	case '*':
		giveUpUnless(n.Column == s.at) // it has no anchor or tag
		s.at = scan.NameEnd(s.text, s.at)
		n.Kind = yaml.AliasNode
		n.Value = s.text[n.Column+1 : s.at]
		giveUpUnless(s.anchors[n.Value])
	case '[':
		s.bracketed(n, yaml.SequenceNode)
	case '{':
		s.bracketed(n, yaml.MappingNode)
	default:
		s.inlineScalar(n, inBrackets)
	}
}

// bracketed reads a list or a map from its opening bracket to its closing one.
func (s *shortcut) bracketed(n *yaml.Node, kind yaml.Kind) {
	first := s.open(n, kind)
	n.Style |= yaml.FlowStyle
	closer := scan.CloserOf(s.text[s.at])
	s.at++
	for s.skipSpace(); s.peek(s.at) != closer; s.skipSpace() {
		if kind == yaml.MappingNode {
			s.bracketedEntry()
		} else {
			s.bracketedItem()
		}
		if s.peek(s.at) != closer {
			giveUpUnless(s.peek(s.at) == ',')
			s.at++
		}
	}
	s.at++
	s.close(n, first)
}

// bracketedEntry reads a key and its value, and the space after them.
func (s *shortcut) bracketedEntry() {
	s.pending = append(s.pending, s.key(true))
	s.skipSpace()
	s.bracketedValue()
}

// bracketedItem reads an item of a list, which may be a map of one entry without braces, and the space after it.
func (s *shortcut) bracketedItem() {
	start, line := s.at, s.lineStart
	s.bracketedValue()
	if s.peek(s.at) != ':' {
		return
	}
	// That was a key.
	s.at, s.lineStart = start, line
	s.pending = s.pending[:len(s.pending)-1]
	n := s.newNode()
	n.Style = yaml.FlowStyle
	first := s.open(n, yaml.MappingNode)
	s.bracketedEntry()
	s.close(n, first)
	s.pending = append(s.pending, n)
}

func (s *shortcut) bracketedValue() {
	value := s.newNode()
	s.properties(value)
	s.inlineValue(value, true)
	s.pending = append(s.pending, value)
	s.skipSpace()
}

// longestKey is below the length at which the library no longer takes a scalar for a key.
const longestKey = 1000

// key reads a key and its colon.
func (s *shortcut) key(inBrackets bool) *yaml.Node {
	n := s.newNode()
	line := s.lineStart
	s.inlineScalar(n, inBrackets)
	s.at = s.spacesEnd(s.at)
	giveUpUnless(s.peek(s.at) == ':' && (inBrackets || s.endsWord(s.at+1)))
	giveUpUnless(s.lineStart == line && s.at-n.Column < longestKey)
	s.at++
	if isBare(n, "<<") {
		n.Tag = "!!merge"
	}
	return n
}

// atKey reports whether a scalar and a colon come next, outside brackets.
func (s *shortcut) atKey() bool {
	end := s.at
	switch s.peek(s.at) {
	case '[', '{', '|', '>':
	case '"', '\'':
		end, _ = scan.QuoteEnd(s.text, s.at)
	default:
		end = s.plainEnd(s.at, false)
	}
	return s.peek(s.spacesEnd(end)) == ':'
}
