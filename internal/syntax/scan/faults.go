package scan

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax/tree"
)

// The messages that the YAML and JSON readers share.
const (
	ConflictMessage = "this is a merge conflict marker; resolve the conflict"
	EscapeMessage   = `this backslash starts no known escape; write \\ for a backslash`
)

// CheckCharacters finds the first character between start and end that the format forbids. If there is none, it tells
// whether the text holds a false space, so that a reader need not search for those in every file.
func CheckCharacters(f *source.File, start, end int, isJSON bool) (problem *tree.Problem, hasFalseSpace bool) {
	text := f.Text[:end]
	for i := skipOrdinary(text, start); i < end; i = skipOrdinary(text, i+1) {
		r, size := utf8.DecodeRuneInString(text[i:])
		invalid := r == utf8.RuneError && size == 1
		control := r < ' ' || !isJSON && isForbiddenInYAML(r)
		if !invalid && !control {
			i += size - 1
			hasFalseSpace = hasFalseSpace || IsFalseSpace(r)
			continue
		}
		message := fmt.Sprintf(
			"the control character %U is not allowed; remove it or write it as an escape in double quotes", r)
		switch {
		case looksLikeUTF16(text):
			message = "the file is encoded as UTF-16; save it as UTF-8"
		case strings.IndexByte(text, 0) >= 0:
			message = "the file holds binary data, not text"
		case invalid:
			message = "this is not valid UTF-8; save the file as UTF-8"
		}
		return tree.NewMalformed(f.Span(i, i+size), message), false
	}
	return nil, hasFalseSpace
}

// isForbiddenInYAML reports whether r, which is not printable ASCII, is a character that only JSON allows.
func isForbiddenInYAML(r rune) bool { return r < 0xa0 && r != 0x85 || r == 0xfffe || r == 0xffff }

// looksLikeUTF16 recognises UTF-16 that has no byte order mark, so that the message can name the cause.
func looksLikeUTF16(text string) bool {
	if len(text) < 8 || strings.Count(text[:8], "\x00") != 4 || text[0] == text[1] {
		return false
	}
	bigEndian := text[0]|text[2]|text[4]|text[6] == 0
	littleEndian := text[1]|text[3]|text[5]|text[7] == 0
	return bigEndian || littleEndian
}

// IsConflictMarker reports whether a line opens or closes a merge conflict.
func IsConflictMarker(line string) bool {
	return strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>")
}

// UnclosedProblem returns the problem of a quote or bracket that is never closed.
func UnclosedProblem(f *source.File, opener Token) *tree.Problem {
	span := f.Span(int(opener.Start), int(opener.Start)+1)
	if opener.Kind == Quoted {
		return tree.NewMalformed(span, "this quote is never closed; add the closing quote")
	}
	bracket := f.Text[opener.Start]
	return tree.NewMalformed(span, fmt.Sprintf(`this "%c" is never closed; add "%c"`, bracket, CloserOf(bracket)))
}

// FalseSpaceMessage words the problem of a character that IsFalseSpace.
func FalseSpaceMessage(r rune) string {
	return fmt.Sprintf("this is the character %U, not a space; replace it with a space", r)
}

// isOrdinary marks the bytes that any text may have: printable ASCII, tabs and line breaks.
var isOrdinary = func() (table [256]bool) {
	for c := range table {
		table[c] = ' ' <= c && c <= '~' || c == '\n' || c == '\r' || c == '\t'
	}
	return table
}()

// skipOrdinary returns the offset of the next byte that is not, or the end of the text.
func skipOrdinary(text string, at int) int {
	for at < len(text) && isOrdinary[text[at]] {
		at++
	}
	return at
}
