// Package layout has what every assistant for YAML or JSON needs in order to write as the file's author does: entries in
// block or flow style, scalars with no more quotes than they need, comments, and the text of a completion at a cursor.
// It knows no language.
//
// What must stay true: an addition is parsed before it is offered, and is the zero Edit if it would not do as meant.
package layout

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// A File is a document that is being added to. Its Root is not nil.
type File struct {
	Doc  *syntax.Document
	Mode syntax.Mode
}

// LineBefore returns the text from the start of a span's line up to the span.
func LineBefore(span source.Span) string {
	start := span.File.Line(span.File.LineOf(int(span.Start))).Start
	return span.File.Text[min(start, span.Start):span.Start]
}

// Extent covers a key with its value.
func Extent(pair syntax.Pair) source.Span {
	extent := pair.Key
	extent.End = max(extent.End, pair.Value.Span.End)
	return extent
}

// Symbol returns the entry of an outline for a key.
func Symbol(pair syntax.Pair, kind answer.Kind) answer.Symbol {
	return answer.Symbol{
		Name:     pair.Name,
		Kind:     kind,
		Location: authoring.Locate(model.Within(pair.Key, pair.Name)),
		Extent:   authoring.Locate(Extent(pair)),
	}
}
