package query

import (
	"strings"

	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// This file makes the edits that replace or remove what is written. Those that add to it are in addition.go.

// endOf returns where a node's text ends, without the blank lines that may follow a block.
func (f *file) endOf(node *syntax.Node) int32 {
	return int32(len(strings.TrimRight(f.doc.File.Text[:node.Span.End], " \t\r\n")))
}

// replaceValue returns an edit that puts a text of one line in the place of a node. If the node is the value of a pair,
// which may be nil, and starts on a line of its own, the text moves up beside the key.
func (f *file) replaceValue(pair *syntax.Pair, node *syntax.Node, text string) model.Edit {
	file := f.doc.File
	end := int(max(f.endOf(node), node.Span.Start))
	if pair != nil && pair.Key.End <= node.Span.Start {
		gap := file.Text[pair.Key.End:node.Span.Start]
		if strings.TrimSpace(gap) == ":" && (gap == ":" || strings.Contains(gap, "\n")) {
			return model.Edit{Span: file.Span(int(pair.Key.End), end), Text: ": " + text}
		}
	}
	return model.Edit{Span: file.Span(int(node.Span.Start), end), Text: text}
}

// firstCommentAbove returns the first of the lines of comment right above a key, or else the key's own line.
func (f *file) firstCommentAbove(key source.Span) int {
	text := f.doc.File
	line := text.LineOf(int(key.Start))
	for line > 1 && strings.HasPrefix(text.Line(line-1).Text(), layout.LineBefore(key)+"#") {
		line--
	}
	return line
}

// removePair returns an edit that removes an entry from a map that has others too. In block style the comments
// right above it go with it.
func (f *file) removePair(holder *syntax.Node, name string) model.Edit {
	text := f.doc.File
	pair := holder.Pair(name)
	start := int(pair.Key.Start)
	end := int(f.endOf(pair.Value))
	if holder.Style == syntax.Block {
		start = int(text.Line(f.firstCommentAbove(pair.Key)).Start)
		_, rest, _ := strings.Cut(text.Text[end:], "\n")
		// Of the blank lines on both sides, one is enough.
		next, afterNext, _ := strings.Cut(rest, "\n")
		if strings.TrimSpace(next) == "" && strings.HasSuffix(text.Text[:start], "\n"+f.layout().LineBreak()) {
			rest = afterNext
		}
		return model.Edit{Span: text.Span(start, len(text.Text)-len(rest))}
	}
	const space = " \t\r\n"
	if rest, ok := strings.CutPrefix(strings.TrimLeft(text.Text[end:], space), ","); ok {
		end = len(text.Text) - len(strings.TrimLeft(rest, space))
	} else {
		start = len(strings.TrimSuffix(strings.TrimRight(text.Text[:start], space), ","))
	}
	return model.Edit{Span: text.Span(start, end)}
}
