// Package hcl reads HCL into our tree, with exact spans. It is the only importer of hashicorp/hcl, which does the parsing.
//
// A body is a Map. An argument is a pair under its name, and a block is a pair whose value is its body; Arguments and
// Blocks take a body apart. Literals, tuples and objects whose keys are all written out are plain nodes, as they would
// be in YAML. Parentheses and a lone "${x}" leave no node. Every other expression is a node with one of the tags that
// this package declares, so var.sizes[0] + 1 is
//
//	"+" [Index [Attribute [Name var, sizes], 0], 1]
//
// Unlike the other formats, a text with a syntax error still gives a tree, beside one Malformed problem. No message
// quotes the text, which may be secret.
package hcl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/tree"
)

// Parse is the syntax.Format of a file in HCL's native syntax.
func Parse(f *source.File) *syntax.Document {
	doc := read(f, func(l *lowerer) *tree.Node {
		file, faults := hclsyntax.ParseConfig([]byte(l.Text), "", hcl.InitialPos)
		l.refuse(faults)
		root := l.nodeAt(tree.Map, "", 0, len(l.Text))
		l.body(root, file.Body.(*hclsyntax.Body))
		return root
	})
	doc.FindComments = comments
	return doc
}

// ParseTemplate reads a file that is all one template, with no quotes around it. Root is nil if it has a syntax error.
func ParseTemplate(f *source.File) *syntax.Document {
	return read(f, func(l *lowerer) *tree.Node {
		e, faults := hclsyntax.ParseTemplate([]byte(l.Text), "", hcl.InitialPos)
		l.refuse(faults)
		return l.expression(e)
	})
}

// ParseExpression reads a file that is all one expression. Root is nil if it has a syntax error.
func ParseExpression(f *source.File) *syntax.Document {
	return read(f, func(l *lowerer) *tree.Node {
		e, faults := hclsyntax.ParseExpression([]byte(l.Text), "", hcl.InitialPos)
		l.refuse(faults)
		return l.expression(e)
	})
}

// read decodes a file, and makes its document with the given function.
func read(f *source.File, root func(*lowerer) *tree.Node) *syntax.Document {
	f = syntax.Decode(f)
	if len(f.Text) > limits.FileSize {
		return tree.Failed(f, &tree.Problem{Kind: tree.OverLimit, Span: f.Span(0, 0), Message: source.ErrTooLarge.Error()})
	}
	l := &lowerer{Builder: tree.NewBuilder(f, len(f.Text))}
	return l.Finish(func() *tree.Node { return root(l) })
}

func (l *lowerer) refuse(faults hcl.Diagnostics) {
	if faults.HasErrors() {
		at := faults[0].Subject
		tree.Stop(tree.NewMalformed(l.File.Span(at.Start.Byte, at.End.Byte), strings.ToLower(faults[0].Summary)))
	}
}

func lex(f *source.File) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig([]byte(f.Text), "", hcl.InitialPos)
	return slices.DeleteFunc(tokens, func(t hclsyntax.Token) bool { return t.Type != hclsyntax.TokenComment })
}

func tooDeep(span source.Span) *tree.Problem {
	return &tree.Problem{Kind: tree.OverLimit, Span: span,
		Message: fmt.Sprintf("blocks and expressions nest more than %d levels deep; flatten them", limits.Depth)}
}

func tooLarge(span source.Span) *tree.Problem {
	return &tree.Problem{Kind: tree.OverLimit, Span: span,
		Message: fmt.Sprintf("the file has more than %d names, values and signs; split it", limits.Nodes)}
}

type textKind uint8

const (
	expressionText textKind = iota
	templateText
)

func (l *lowerer) standalone(text string, kind textKind) *tree.Node {
	parse := hclsyntax.ParseExpression
	if kind == templateText {
		parse = hclsyntax.ParseTemplate
	}
	e, faults := parse([]byte(text), "", hcl.InitialPos)
	if faults.HasErrors() {
		n := l.node(tree.Null, Invalid, *faults[0].Subject)
		l.fault(n.Span, strings.ToLower(faults[0].Summary))
		return n
	}
	return l.expression(e)
}

// fault notes a syntax error.
func (l *lowerer) fault(span source.Span, message string) {
	l.Doc.Problems = append(l.Doc.Problems, *tree.NewMalformed(span, message))
}

// setBody gives a body its pairs. Unlike a key of an object, an argument may not be given twice.
func (l *lowerer) setBody(body *tree.Node, pairs []tree.Pair) {
	before := len(l.Doc.Problems)
	l.SetPairs(body, pairs, 0)
	for i := before; i < len(l.Doc.Problems); i++ {
		l.Doc.Problems[i].Kind = tree.Malformed
		l.Doc.Problems[i].Message = "this argument is set twice in its block; remove one"
	}
}
