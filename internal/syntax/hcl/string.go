package hcl

import (
	"strings"
	"unicode/utf8"

	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/tree"
)

// Unquote reads the text of a quoted string as an expression, with spans in the string's file. Old configurations
// write references so. It returns nil if the text is no expression.
func Unquote(n *syntax.Node) *syntax.Node {
	l := &lowerer{Builder: tree.NewBuilder(n.Span.File, int(n.Span.End))}
	doc := l.Finish(func() *tree.Node { return l.inString(n, expressionText) })
	if len(doc.Problems) > 0 {
		return nil
	}
	return doc.Root
}

// inString reads the text of a quoted string as an expression or a template.
func (l *lowerer) inString(n *tree.Node, kind textKind) *tree.Node {
	l.place = placesIn(n)
	defer func() { l.place = nil }()
	return l.standalone(n.Text, kind)
}

// placesIn returns a function that gives the offset in the file of an offset in a quoted string's Text.
func placesIn(n *tree.Node) func(int) int {
	start := int(n.Span.Start) + 1
	written := n.Span.Text()[1:]
	if !strings.Contains(written, `\`) {
		return func(offset int) int { return min(start+offset, int(n.Span.End)) }
	}
	places := make([]int32, 0, len(n.Text)+1)
	at := 0
	for _, character := range n.Text {
		size := utf8.RuneLen(character)
		for range size {
			places = append(places, int32(start+at))
		}
		switch rest := written[at:]; {
		case strings.HasPrefix(rest, `\u`) && size == 4:
			at += len(`\ud83d\ude00`)
		case strings.HasPrefix(rest, `\u`):
			at += len(`\u00e9`)
		case strings.HasPrefix(rest, `\`):
			at += len(`\n`)
		default:
			at += size
		}
		at = min(at, len(written))
	}
	places = append(places, int32(start+at))
	return func(offset int) int { return int(places[min(max(offset, 0), len(places)-1)]) }
}
