package layout

import (
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// A Cursor writes what a completion inserts.
type Cursor struct {
	syntax.Cursor
	// Replaced is what each item takes the place of.
	Replaced source.Span
}

// At returns a cursor whose items replace the whole word.
func At(cursor syntax.Cursor) Cursor {
	c := Cursor{Cursor: cursor, Replaced: cursor.Replace}
	if c.Quote != 0 && !c.Unclosed {
		c.Replaced.End++ // each item brings its own closing quote
	}
	return c
}

// EscapeSnippet writes a text so that a snippet inserts it as it is.
func EscapeSnippet(s string) string {
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`).Replace(s)
}

// Leading returns what must be inserted before any word: a list's dash, or the space after a colon.
func (c *Cursor) Leading() string {
	switch {
	case c.NeedsDash:
		return "- "
	case c.NeedsSpace:
		return " "
	}
	return ""
}

// Word writes a name from the start of the word at the cursor, and closes its quote. A literal, such as true, gets no
// quotes of its own.
func (c *Cursor) Word(name string, isLiteral bool) string {
	switch {
	case c.Quote == '\'':
		return strings.ReplaceAll(name, "'", "''") + "'"
	case c.Quote != 0:
		return Scalar(name, true)[1:]
	case isLiteral:
		return c.Leading() + name
	}
	return c.Leading() + Scalar(name, c.JSON)
}

// EndsValue reports whether nothing of the value follows the word on its line.
func (c *Cursor) EndsValue() bool {
	text := c.Replace.File
	end := text.Line(text.LineOf(int(c.Replaced.End))).End
	rest := strings.TrimSpace(text.Text[min(c.Replaced.End, end):end])
	return rest == "" || strings.ContainsRune("#,]}", rune(rest[0]))
}

// Margin is what a new line needs, beyond the indentation that editors repeat, to align with a key.
func (c *Cursor) Margin(key source.Span) string {
	return strings.Repeat(" ", len(strings.TrimLeft(LineBefore(key), " \t"))+len(c.Leading()))
}
