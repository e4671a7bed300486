// Package tree defines the tree that every format is read into. A Node is a scalar, a list or a map with its exact
// place in the file; a Document is a file's root node with the problems found while reading it.
//
// The package knows no format. A reader makes nodes with a Builder, and code outside the readers uses these types
// through their aliases in package syntax. A tree is shared between analyses, so it must not change once its reader
// has returned it.
package tree

import (
	"strings"

	"stack-lint/internal/source"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
)

// Style is how a node is written.
type Style uint8

// The styles. Plain is an unquoted scalar, Block a "|" or ">" scalar or an
// indented collection, Flow a collection in brackets. Scattered is a collection whose
// entries need not lie within its span, as those of a TOML table do not.
const (
	Plain Style = iota
	Quoted
	Block
	Flow
	Scattered
)

// Node is a value in a document. Kind says which field holds it: Bool, Int, Float, Text, Items or Pairs.
//
// An alias is the very node that its anchor marks, so a tree may share nodes, but it has no cycles. Get, Pair, Is and
// Lookup accept a nil node, so that a chain such as root.Get("a").Get("b").Is(Map) needs no checks on the way.
type Node struct {
	Kind  Kind
	Style Style
	Bool  bool
	// Span covers the value with its quotes and application tag, without its anchor.
	Span source.Span
	// Text is a string's value, or any other scalar as it is written.
	Text string
	// Tag is an application tag such as "!Ref". Standard tags are already applied.
	Tag   string
	Int   int64
	Float float64
	Items []*Node
	// Pairs has merge keys applied and one pair for each name: the last one
	// written, at the place of the first.
	Pairs []Pair

	// index gives the place of each name in a map of many pairs.
	index map[string]int
}

// manyPairs is the size above which a map is not searched pair by pair.
const manyPairs = 24

// Pair is an entry of a map.
type Pair struct {
	// Name is the key as it would be in JSON: "true" for on, "1" for 0x1.
	Name string
	// Key is where the name is written. It is no node, as half of all nodes would be keys.
	Key   source.Span
	Value *Node
}

// KeyNode returns the key as a string of its own.
func (p *Pair) KeyNode() *Node {
	n := &Node{Kind: String, Span: p.Key, Text: p.Name}
	if written := p.Key.Text(); strings.HasPrefix(written, `"`) || strings.HasPrefix(written, "'") {
		n.Style = Quoted
	}
	return n
}

// Pair returns the entry with the given name. It is nil if there is none, or n is nil.
func (n *Node) Pair(name string) *Pair {
	if n == nil {
		return nil
	}
	// A copy of a node may have been given other pairs.
	if len(n.Pairs) > manyPairs && len(n.index) == len(n.Pairs) {
		i, ok := n.index[name]
		if !ok {
			return nil
		}
		if n.Pairs[i].Name == name {
			return &n.Pairs[i]
		}
	}
	for i := range n.Pairs {
		if n.Pairs[i].Name == name {
			return &n.Pairs[i]
		}
	}
	return nil
}

// Get returns the value of the entry with the given name, or nil.
func (n *Node) Get(name string) *Node {
	if pair := n.Pair(name); pair != nil {
		return pair.Value
	}
	return nil
}

// RenamePair changes the name of a map's entry. It is for a tree that is not yet shared.
func (n *Node) RenamePair(index int, name string) {
	n.Pairs[index].Name = name
	n.index = nil
}

// Is reports whether n is a node of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Document is a parsed file. Reading never fails outright: a text that gives no tree gives a Document whose Root is
// nil, and a problem that says why.
type Document struct {
	// File holds the decoded text, which all spans in the tree refer to.
	File *source.File
	// Root is nil when the file cannot be parsed. An empty file has a Null root.
	Root *Node
	// JSON is set if the text was read as JSON.
	JSON bool
	// Problems holds exactly one Malformed or OverLimit problem when Root is nil. HCL also gives a tree beside a
	// Malformed one, which is then a guess.
	Problems []Problem
	// Tagged lists the nodes that have an application tag.
	Tagged []*Node
	// FindComments is nil for a format that has no comments. Few callers want them, so they are found on demand.
	FindComments func(*source.File) []source.Span
}

// Comments returns the comments, each from its opening mark to the end of its line.
func (d *Document) Comments() []source.Span {
	if d.FindComments == nil {
		return nil
	}
	return d.FindComments(d.File)
}
