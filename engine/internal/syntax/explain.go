package syntax

import (
	"fmt"
	"strings"

	"stack-lint/engine/internal/source"
)

const (
	conflictMessage = "this is a merge conflict marker; resolve the conflict"
	escapeMessage   = `this backslash starts no known escape; write \\ for a backslash`
)

func isConflictMarker(line string) bool {
	return strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>")
}

func unclosedMessage(opener byte) string {
	if opener == '"' || opener == '\'' {
		return "this quote is never closed; add the closing quote"
	}
	return fmt.Sprintf(`this "%c" is never closed; add "%c"`, opener, opener+2)
}

func falseSpaceMessage(r rune) string {
	return fmt.Sprintf("this is the character %U, not a space; replace it with a space", r)
}

func collectionKeyMessage(key *Node) string {
	return "a list or map cannot be a key; if this is text, such as {{ name }}, put it in quotes"
}

func explain(f *source.File, start, end int, fault *fault) *Problem {
	at := start + faultyLine(f.Text[start:end], fault)
	return malformed(f.Span(at, lineEnd(f.Text, at)), fault.message)
}

// faultyLine returns the start of the last line of the shortest run of lines
// that is refused in the same words. The parser's own line is that of the
// enclosing block.
func faultyLine(text string, whole *fault) int {
	ends := []int{0}
	for at := 0; at < whole.read; ends = append(ends, at) {
		if at = lineEnd(text, at); at < len(text) {
			at += breakSize(text, at)
		}
	}
	// The fault is near where the parser stopped, so gallop back from there.
	good, bad := 0, len(ends)-1
	budget := 8 << 20 // bytes parsed; a huge file gets a nearby line in good time
	for step := 1; bad-good > 1 && budget > 0; step *= 2 {
		probe := max(bad-step, (good+bad)/2)
		budget -= ends[probe]
		if _, part := decode(text[:ends[probe]]); part != nil && part.message == whole.message {
			bad = probe
		} else {
			good = probe
		}
	}
	return ends[max(bad-1, 0)]
}
