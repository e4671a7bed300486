package authoring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
)

// Locate converts a span of a file's current version to lines and columns. An invalid span gives the zero Location.
func Locate(span source.Span) answer.Location {
	if !span.Valid() {
		return answer.Location{}
	}
	position := func(offset int32) answer.Position {
		p := span.File.Position(int(offset))
		return answer.Position{Line: p.Line, UTF8: p.UTF8, UTF16: p.UTF16}
	}
	return answer.Location{Path: span.File.Path, Start: position(span.Start), End: position(span.End)}
}

// LocateAll locates spans, in order and without repeats.
func LocateAll(spans ...source.Span) (locations []answer.Location) {
	for _, span := range SortedSpans(spans) {
		locations = append(locations, Locate(span))
	}
	return locations
}

// LocateEdits locates edits.
func LocateEdits(edits ...model.Edit) (located []answer.Edit) {
	for _, edit := range edits {
		located = append(located, answer.Edit{Location: Locate(edit.Span), Text: edit.Text})
	}
	return located
}

// CompareSpans orders spans by their file and their start.
func CompareSpans(a, b source.Span) int {
	return cmp.Or(strings.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start))
}

// SortedSpans orders spans and drops repeats, as YAML's aliases make.
func SortedSpans(spans []source.Span) []source.Span {
	slices.SortFunc(spans, CompareSpans)
	return slices.CompactFunc(spans, func(a, b source.Span) bool { return CompareSpans(a, b) == 0 })
}

// OnlyWord returns the place at which a span has a name as a word of its own, if it has exactly one.
func OnlyWord(span source.Span, name string) (at source.Span, ok bool) {
	if !span.Valid() || name == "" {
		return at, false
	}
	word, err := regexp.Compile(`(?:^|\W)(` + regexp.QuoteMeta(name) + `)(?:\W|$)`)
	if err != nil {
		return at, false // the name is not valid UTF-8
	}
	found := word.FindAllStringSubmatchIndex(span.Text(), 2)
	if len(found) != 1 {
		return at, false
	}
	return span.File.Span(int(span.Start)+found[0][2], int(span.Start)+found[0][3]), true
}

// Relative returns a path as another file would write it: from that file's folder, with forward slashes.
func Relative(from, path string) string {
	if relative, err := filepath.Rel(filepath.Dir(from), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// LineName names the line of a span, as seen from a file: "../db.yaml:12".
func LineName(from string, span source.Span) string {
	return fmt.Sprintf("%s:%d", Relative(from, span.File.Path), span.File.LineOf(int(span.Start)))
}

// LineLink is LineName as a link in Markdown.
func LineLink(from string, span source.Span) string {
	return markdown.FileLink(LineName(from, span), span.File.Path, fmt.Sprintf("L%d", span.File.LineOf(int(span.Start))))
}
