// Package source holds files, positions in them, and the places they are read from.
//
// A File is one version of a file, and a Span is a range of its bytes. Code passes spans around, and converts them
// to lines and columns (File.Position) only to show them. Files come from an FS, and those compose: an editor's
// unsaved buffers are an Overlay on the Disk, and Confine keeps reads inside a project.
//
// What must stay true: a File never changes, so goroutines may share it, and an FS never decodes what it reads.
package source

import (
	"cmp"
	"strings"
	"sync"

	"stack-lint/internal/memo"
)

// File is one version of a file. It never changes.
//
// An FS gives the bytes as they were saved, since a script reaches its server byte for byte. A parser
// decodes them into another File (see syntax.Decode), and the spans of its tree point into that one.
type File struct {
	// Path is absolute and clean. The old and the new version of a file share it.
	Path string
	Text string
	// saved is the file that Text was decoded from, if decoding changed anything.
	saved *File
	// decoded is the other way round, and is set on first use.
	decodeOnce sync.Once
	decoded    *File

	// starts and checkpoints are indexes for converting offsets, built on first use.
	indexOnce       sync.Once
	starts          []int32
	checkpointsOnce sync.Once
	checkpoints     []width

	// words holds the answers of Contains.
	words memo.Table[string, bool]
}

// NewFile returns a file with the given text.
func NewFile(path, text string) *File {
	return &File{Path: path, Text: text}
}

// WithPath returns the same text under another path.
func (f *File) WithPath(path string) *File {
	if path == f.Path {
		return f
	}
	return &File{Path: path, Text: f.Text, saved: f.saved}
}

// Decoded returns the file whose text a parser's decoder makes of f's bytes. The decoder is called once for each file.
func (f *File) Decoded(decode func(bytes string) string) *File {
	if f.saved != nil {
		return f
	}
	f.decodeOnce.Do(func() {
		if text := decode(f.Text); text != f.Text {
			f.decoded = &File{Path: f.Path, Text: text, saved: f}
		}
	})
	return cmp.Or(f.decoded, f)
}

// Saved returns the bytes as they were saved, whether or not f has been decoded.
func (f *File) Saved() string {
	if f.saved != nil {
		return f.saved.Text
	}
	return f.Text
}

// Contains reports whether the text holds a word. It remembers the answer, so it is for the few words that are asked
// of a file at every keystroke.
func (f *File) Contains(word string) bool {
	return f.words.GetOrCompute(word, func() bool { return strings.Contains(f.Text, word) })
}

// Marked reports whether the text was decoded from bytes that start with a byte order mark.
func (f *File) Marked() bool { return f.saved != nil }

// Mark returns the byte order mark to put before an edited text so that it is saved as the file was.
// It is not ok for UTF-16, which would take more than a mark.
func (f *File) Mark() (mark string, ok bool) {
	mark, ok = strings.CutSuffix(f.Saved(), f.Text)
	return mark, ok && (mark == "" || mark == byteOrderMark)
}

// Same reports whether two files, either of which may be nil or decoded, were saved as the same bytes.
func Same(a, b *File) bool { return a == b || a != nil && b != nil && a.Saved() == b.Saved() }

// Span is a range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int32
}

// Span returns the bytes of f from start up to end.
func (f *File) Span(start, end int) Span {
	return Span{File: f, Start: int32(start), End: int32(end)}
}

// Valid reports whether the span is in a file.
func (s Span) Valid() bool { return s.File != nil }

// Text returns the source text of the span.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// FirstLine cuts the span short at the end of its first line, since a long underline hides the text that it is about.
func (s Span) FirstLine() Span {
	if end := strings.IndexAny(s.Text(), "\r\n"); end >= 0 {
		s.End = s.Start + int32(end)
	}
	return s
}

// Contains reports whether an offset is in the span or just after it, as a cursor may be.
func (s Span) Contains(offset int) bool {
	return s.File != nil && int(s.Start) <= offset && offset <= int(s.End)
}

const byteOrderMark = "\uFEFF"
