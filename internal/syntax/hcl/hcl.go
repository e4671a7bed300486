// Package hcl reads HCL into our tree, with exact spans. It is the only importer of hashicorp/hcl, which does the parsing.
//
// A body is a Map. An argument is a pair under its name, and a block is a pair whose value is its body; Arguments and
// Blocks take a body apart. Literals, tuples and objects whose keys are all written out are plain nodes, as they would
// be in YAML. Parentheses and a lone "${x}" leave no node. Every other expression is a node with one of the tags that
// this package declares, so var.sizes[0] + 1 is
//
//	"+" [Index [Attribute [Name var, sizes], 0], 1]
//
// Unlike the other formats, a file with a syntax error still gives a tree, beside one Malformed problem; see loose.go.
//
// What must stay true: the library sees no text that a scanner has not found to be within the limits, and no message
// quotes the text, which may be secret.
package hcl

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/scan"
	"stack-lint/internal/syntax/tree"
)

// Parse is the syntax.Format of a file in HCL's native syntax. Root is nil only if the file is over a limit or no text.
func Parse(f *source.File) *syntax.Document {
	doc := read(f, (*lowerer).file)
	doc.FindComments = comments
	return doc
}

// ParseTemplate reads a file that is all one template, with no quotes around it. Root is nil if it has a syntax error.
func ParseTemplate(f *source.File) *syntax.Document { return parseStandalone(f, templateText) }

// ParseExpression reads a file that is all one expression. Root is nil if it has a syntax error.
func ParseExpression(f *source.File) *syntax.Document { return parseStandalone(f, expressionText) }

func parseStandalone(f *source.File, kind textKind) *syntax.Document {
	return read(f, func(l *lowerer) *tree.Node {
		n := l.standalone(l.Text, kind)
		if n.Tag == Invalid {
			return nil
		}
		return n
	})
}

// read decodes a file, and makes its document with the given function.
func read(f *source.File, root func(*lowerer) *tree.Node) *syntax.Document {
	f = syntax.Decode(f)
	if len(f.Text) > limits.FileSize {
		return tree.Failed(f, &tree.Problem{Kind: tree.OverLimit, Span: f.Span(0, 0), Message: source.ErrTooLarge.Error()})
	}
	if strings.IndexByte(f.Text, 0) >= 0 {
		problem, _ := scan.CheckCharacters(f, 0, len(f.Text), true)
		return tree.Failed(f, problem)
	}
	l := &lowerer{Builder: tree.NewBuilder(f, len(f.Text))}
	doc := l.Finish(func() *tree.Node { return root(l) })
	// What follows the first syntax error may be only its echo.
	if first := slices.IndexFunc(doc.Problems, func(p tree.Problem) bool { return p.Kind == tree.Malformed }); first >= 0 {
		doc.Problems = doc.Problems[first : first+1]
	}
	return doc
}

// partSize is about the length of the parts in which a file is given to the library. It holds all the tokens of a
// part at once, at a hundred bytes each, so short parts are quicker as well as smaller.
const partSize = 2048

// A part is some whole entries of a file, and what the library makes of them.
type part struct {
	start, end  int
	body        *hclsyntax.Body
	diagnostics hcl.Diagnostics
	panicked    any
}

func (l *lowerer) file() *tree.Node {
	s := scanner{text: l.Text}
	parts := []part{{end: len(l.Text)}}
	s.scanAll(l, func(t token) {
		if last := &parts[len(parts)-1]; t.kind == newlineToken && len(s.open) == 0 && t.end-last.start > partSize {
			last.end = t.end
			parts = append(parts, part{start: t.end, end: len(l.Text)})
		}
	})
	root := l.nodeAt(tree.Map, "", 0, len(l.Text))
	root.Style = tree.Block
	if s.fault != nil {
		// Going by the indentation finds a better place than the scanner's, which is only the last resort.
		l.readLoosely(root, &s)
		l.report(s.fault)
		return root
	}
	parseParts([]byte(l.Text), parts)
	var pairs []tree.Pair
	var names blockNames
	for i := range parts {
		if f := explain(l.Text, parts[i].diagnostics); f != nil {
			l.report(f)
			l.readLoosely(root, &s)
			return root
		}
		pairs = append(pairs, l.entries(parts[i].body, &names)...)
		parts[i].body = nil
	}
	l.setBody(root, pairs)
	return root
}

// parseParts has the library read the parts of a text, side by side if they are many.
func parseParts(text []byte, parts []part) {
	var taken atomic.Int32
	work := func() {
		for i := int(taken.Add(1)) - 1; i < len(parts); i = int(taken.Add(1)) - 1 {
			parts[i].parse(text)
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(parts)/4, 3) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	for i := range parts {
		// Only on the caller's goroutine can a panic be turned into a finding.
		if parts[i].panicked != nil {
			panic(parts[i].panicked)
		}
	}
}

func (p *part) parse(text []byte) {
	defer func() { p.panicked = recover() }()
	file, diagnostics := hclsyntax.ParseConfig(text[p.start:p.end], "", hcl.Pos{Line: 1, Column: 1, Byte: p.start})
	p.body = file.Body.(*hclsyntax.Body)
	p.diagnostics = diagnostics
}

// textKind says what a text that is no body is read as.
type textKind uint8

const (
	expressionText textKind = iota
	templateText
)

// standalone reads an expression or a template. If it has a syntax error, that is reported and the node is Invalid.
func (l *lowerer) standalone(text string, kind textKind) *tree.Node {
	n, f := l.attempt(text, kind)
	if f != nil {
		l.report(f)
		return l.nodeAt(tree.Null, Invalid, l.offset(0), l.offset(len(text)))
	}
	return n
}

// attempt returns the tree of an expression or a template, or else its first syntax error.
func (l *lowerer) attempt(text string, kind textKind) (*tree.Node, *fault) {
	s := scanner{text: text, bare: kind == templateText}
	s.scanAll(l, nil)
	if s.fault != nil {
		return nil, s.fault
	}
	parse := hclsyntax.ParseExpression
	if kind == templateText {
		parse = hclsyntax.ParseTemplate
	}
	e, diagnostics := parse([]byte(text), "", hcl.InitialPos)
	if f := explain(text, diagnostics); f != nil {
		return nil, f
	}
	return l.expression(e), nil
}

// report notes a syntax error in the text that is being read.
func (l *lowerer) report(f *fault) {
	l.fault(l.File.Span(l.offset(f.start), l.offset(f.end)), f.message)
}

// fault notes a syntax error in the file.
func (l *lowerer) fault(span source.Span, message string) {
	l.Doc.Problems = append(l.Doc.Problems, *tree.NewMalformed(span, message))
}

// setBody gives a body its pairs. Unlike a key of an object, an argument may not be given twice.
func (l *lowerer) setBody(body *tree.Node, pairs []tree.Pair) {
	before := len(l.Doc.Problems)
	l.SetPairs(body, pairs, 0)
	for i := before; i < len(l.Doc.Problems); i++ {
		l.Doc.Problems[i].Kind = tree.Malformed
		l.Doc.Problems[i].Message = repeatMessage
	}
}
