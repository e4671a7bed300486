// Package source holds files, positions in them, and the places they are read from.
package source

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// File is one version of a file's text. It never changes.
type File struct {
	// Path is absolute and clean. The old and the new version of a file share it.
	Path string
	Text string

	indexOnce sync.Once
	starts    []int32
}

// NewFile returns a file with the given text.
func NewFile(path, text string) *File {
	return &File{Path: path, Text: text}
}

// FS reads files by absolute path. A file that is absent gives an error that
// matches fs.ErrNotExist. Implementations are safe for concurrent use.
type FS interface {
	Read(path string) (*File, error)
}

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

// Contains reports whether an offset is in the span or just after it, as a cursor may be.
func (s Span) Contains(offset int) bool {
	return s.File != nil && int(s.Start) <= offset && offset <= int(s.End)
}

// Position is a place in a file. Lines end as they do in editors: at LF, CRLF or CR.
type Position struct {
	// Line and Column count from 1, the column in characters. A byte order mark is not one.
	Line, Column int
	// UTF8 and UTF16 count the code units before the place in its line.
	UTF8, UTF16 int
}

func (f *File) lineStarts() []int32 {
	f.indexOnce.Do(func() {
		f.starts = make([]int32, 1, strings.Count(f.Text, "\n")+1)
		for i := range len(f.Text) {
			if c := f.Text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
				f.starts = append(f.starts, int32(i+1))
			}
		}
	})
	return f.starts
}

// LineOf returns the number of the line that holds a byte offset.
func (f *File) LineOf(offset int) int {
	line, exact := slices.BinarySearch(f.lineStarts(), int32(offset))
	if exact {
		line++
	}
	return line
}

// Line returns the span of a line without its line break. Numbers out of range are clamped.
func (f *File) Line(number int) Span {
	starts := f.lineStarts()
	number = min(max(number, 1), len(starts))
	start, end := int(starts[number-1]), len(f.Text)
	if number < len(starts) {
		end = start + len(strings.TrimRight(f.Text[start:starts[number]], "\r\n"))
	}
	if number == 1 && strings.HasPrefix(f.Text, byteOrderMark) {
		start = len(byteOrderMark)
	}
	return f.Span(start, end)
}

const byteOrderMark = "\uFEFF"

// Position converts a byte offset.
func (f *File) Position(offset int) Position {
	offset = min(max(offset, 0), len(f.Text))
	p := Position{Line: f.LineOf(offset), Column: 1}
	before := f.Text[min(int(f.Line(p.Line).Start), offset):offset]
	p.UTF8 = len(before)
	for _, r := range before {
		p.Column++
		p.UTF16 += utf16.RuneLen(r)
	}
	return p
}
