package lsp

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

// encoding is the unit in which the editor counts columns.
type encoding protocol.PositionEncodingKind

func (e encoding) isUTF8() bool { return e == encoding(protocol.PositionEncodingKindUTF8) }

// offset converts a position to a byte offset. A position beyond the end of its
// line, or of the text, means that end. Lines end at LF, CRLF or CR.
func (e encoding) offset(text string, position protocol.Position) int {
	at := 0
	for range position.Line {
		length := strings.IndexAny(text[at:], "\r\n")
		if length < 0 {
			return len(text)
		}
		at += length + 1
		if text[at-1] == '\r' && strings.HasPrefix(text[at:], "\n") {
			at++
		}
	}
	left := int64(position.Character)
	for at < len(text) && text[at] != '\n' && text[at] != '\r' {
		r, size := utf8.DecodeRuneInString(text[at:])
		units := size
		if !e.isUTF8() {
			units = utf16.RuneLen(r)
		}
		left -= int64(units)
		if left < 0 {
			break
		}
		at += size
	}
	return at
}

func (e encoding) offsets(text string, r protocol.Range) (start, end int) {
	start = e.offset(text, r.Start)
	end = e.offset(text, r.End)
	return min(start, end), max(start, end)
}

func (e encoding) position(p answer.Position) protocol.Position {
	units := p.UTF16
	if e.isUTF8() {
		units = p.UTF8
	}
	return protocol.Position{Line: uint32(max(p.Line-1, 0)), Character: uint32(units)}
}

// rangeIn converts a location. Its columns do not count a byte order mark, and most editors send none, but one that
// does counts it.
func (v *view) rangeIn(e encoding, location answer.Location) protocol.Range {
	const mark = "\uFEFF"
	if doc := v.documents[location.Path]; doc != nil && strings.HasPrefix(doc.text, mark) {
		for _, p := range []*answer.Position{&location.Start, &location.End} {
			if p.Line == 1 {
				p.UTF8 += len(mark)
				p.UTF16++
			}
		}
	}
	return protocol.Range{Start: e.position(location.Start), End: e.position(location.End)}
}
