package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// style says whether text is coloured.
type style bool

const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

func (s style) paint(colour, text string) string {
	if !s || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (a *app) style() style {
	if a.flags.color != "auto" {
		return a.flags.color == "always"
	}
	return style(a.Getenv("NO_COLOR") == "" && a.isTerminal(a.Stdout))
}

// progress rewrites one line on a terminal. An empty text clears it.
func (a *app) progress(text string) {
	if a.isTerminal(a.Stderr) {
		fmt.Fprint(a.Stderr, "\r\x1b[K"+text)
	}
}

// cells counts the columns that text takes on a terminal.
func cells(text string) (n int) {
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case slices.Contains([]width.Kind{width.EastAsianWide, width.EastAsianFullwidth}, width.LookupRune(r).Kind()):
			n += 2
		default:
			n++
		}
	}
	return n
}

// isTerminal reports whether a stream is a terminal that understands escapes.
func (a *app) isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && a.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
