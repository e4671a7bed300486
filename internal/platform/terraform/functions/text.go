package functions

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty/function/stdlib"

	"stack-lint/internal/limits"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func textFunctions() []definition {
	return []definition{
		{"chomp(text string) string", "A text without the line breaks at its end.", partial, chomp},
		{"endswith(text string, suffix string) bool", "Whether a text ends with a suffix.", partial, endsWith},
		{"indent(spaces number, text string) string", "A text with all lines but the first indented.", partial, indent},
		{
			"join(separator string, lists list(string)...) string",
			"The items of lists, joined into one text.", partial, join,
		},
		{"lower(text string) string", "A text in lower case.", partial, recasing(strings.ToLower)},
		{"split(separator string, text string) list(string)", "The parts of a text between separators.", oneToOne, split},
		{"startswith(text string, prefix string) bool", "Whether a text starts with a prefix.", partial, startsWith},
		{"strcontains(text string, part string) bool", "Whether a text has another in it.", partial, containsText},
		{"strrev(text string) string", "A text with its characters in reverse order.", oneToOne, reverseText},
		{
			"substr(text string, offset number, length number) string",
			"Some characters of a text. A negative offset counts from the end, and a length of -1 takes the rest.",
			knownOnly, substring,
		},
		{"title(text string) string", "A text with the first letter of each word in upper case.", knownOnly, title},
		{
			"trim(text string, characters string) string", "A text without the given characters at either end.",
			knownOnly, trimming(strings.Trim),
		},
		{"trimprefix(text string, prefix string) string", "A text without a prefix, if it has it.", partial, trimPrefix},
		{"trimspace(text string) string", "A text without white space at either end.", partial, trimSpace},
		{"trimsuffix(text string, suffix string) string", "A text without a suffix, if it has it.", partial, trimSuffix},
		{"upper(text string) string", "A text in upper case.", partial, recasing(strings.ToUpper)},
	}
}

// head returns the known start of a text, and tail its known end.
func head(text *value.Value) string { return text.Pieces()[0].Str }

func tail(text *value.Value) string {
	pieces := text.Pieces()
	return pieces[len(pieces)-1].Str
}

// withEnds returns a partly known text with another head and tail.
func (c *call) withEnds(text *value.Value, newHead, newTail string) *value.Value {
	middle := text.Pieces()
	if head(text) != "" {
		middle = middle[1:]
	}
	if tail(text) != "" {
		middle = middle[:len(middle)-1]
	}
	pieces := append([]*value.Value{value.NewString(newHead)}, middle...)
	return c.joined(append(pieces, value.NewString(newTail)))
}

// piecewise applies a change that looks at one character at a time to each piece of the text that is the argument at an
// index. What is known of the text then stays known, so an edit to it is a certain change.
func (c *call) piecewise(at int, change func(string) string) *value.Value {
	if c.args[at].Known() {
		return c.text(change(c.str(at)))
	}
	var pieces []*value.Value
	for _, piece := range c.args[at].Pieces() {
		if piece.Known() {
			pieces = append(pieces, value.NewString(change(piece.Str)))
			continue
		}
		args := append([]*value.Value(nil), c.args...)
		args[at] = piece
		pieces = append(pieces, c.unknownOf(c.result, args...))
	}
	return c.joined(pieces)
}

func recasing(change func(string) string) func(*call) *value.Value {
	return func(c *call) *value.Value { return c.piecewise(0, change) }
}

func trimming(trim func(text, what string) string) func(*call) *value.Value {
	return func(c *call) *value.Value { return c.text(trim(c.str(0), c.str(1))) }
}

func chomp(c *call) *value.Value {
	text := c.args[0]
	trimmed := strings.TrimRight(tail(text), "\r\n")
	switch {
	case text.Known():
		return c.text(trimmed)
	case trimmed == "":
		return c.unknown()
	}
	return c.withEnds(text, head(text), trimmed)
}

func trimSpace(c *call) *value.Value {
	text := c.args[0]
	start := strings.TrimLeftFunc(head(text), unicode.IsSpace)
	end := strings.TrimRightFunc(tail(text), unicode.IsSpace)
	switch {
	case text.Known():
		return c.text(strings.TrimSpace(text.Str))
	case start == "" || end == "":
		return c.unknown()
	}
	return c.withEnds(text, start, end)
}

// decidesAffix reports whether enough of an end of the first argument is known to tell if the second is there.
func (c *call) decidesAffix(end string, has func(text, affix string) bool) bool {
	return c.args[1].Known() && (c.args[0].Known() || len(end) >= len(c.str(1)) || !has(c.str(1), end))
}

func startsWith(c *call) *value.Value {
	if !c.decidesAffix(head(c.args[0]), strings.HasPrefix) {
		return c.unknown()
	}
	return c.boolean(strings.HasPrefix(head(c.args[0]), c.str(1)))
}

func endsWith(c *call) *value.Value {
	if !c.decidesAffix(tail(c.args[0]), strings.HasSuffix) || mayBePending(c.args...) {
		return c.unknown()
	}
	return c.boolean(strings.HasSuffix(tail(c.args[0]), c.str(1)))
}

func trimPrefix(c *call) *value.Value {
	text := c.args[0]
	switch {
	case !c.decidesAffix(head(text), strings.HasPrefix):
		return c.unknown()
	case text.Known():
		return c.text(strings.TrimPrefix(text.Str, c.str(1)))
	}
	return c.withEnds(text, strings.TrimPrefix(head(text), c.str(1)), tail(text))
}

func trimSuffix(c *call) *value.Value {
	text := c.args[0]
	switch {
	case !c.decidesAffix(tail(text), strings.HasSuffix):
		return c.unknown()
	case text.Known():
		return c.text(strings.TrimSuffix(text.Str, c.str(1)))
	}
	return c.withEnds(text, head(text), strings.TrimSuffix(tail(text), c.str(1)))
}

func containsText(c *call) *value.Value {
	if !c.args[1].Known() || mayBePending(c.args[0]) {
		return c.unknown()
	}
	for _, piece := range c.args[0].Pieces() {
		if strings.Contains(piece.Str, c.str(1)) {
			return c.boolean(true)
		}
	}
	if !allKnown(c.args) {
		return c.unknown()
	}
	return c.boolean(false)
}

func indent(c *call) *value.Value {
	spaces := c.args[0]
	switch {
	case !spaces.Known():
		return c.unknown()
	case spaces.Kind != value.Int || spaces.Int < 0:
		return c.reject(0, "a whole number that is not negative")
	case spaces.Int > limits.ValueSize || int64(occurrences(c.args[1], "\n"))*spaces.Int > limits.ValueSize:
		return c.tooLarge()
	}
	lineBreak := "\n" + strings.Repeat(" ", int(spaces.Int))
	return c.piecewise(1, func(text string) string { return strings.ReplaceAll(text, "\n", lineBreak) })
}

// occurrences counts a part in what is known of a text.
func occurrences(text *value.Value, part string) int {
	count := 0
	for _, piece := range text.Pieces() {
		count += strings.Count(piece.Str, part)
	}
	return count
}

func join(c *call) *value.Value {
	var pieces []*value.Value
	for _, list := range c.args[1:] {
		for _, item := range list.Parts() {
			if item.Missing() {
				return c.Want(item, "each item", "a string")
			}
			pieces = append(pieces, c.args[0], item.Typed(schema.String))
		}
	}
	if anyOpaque(c.args[1:]) {
		return c.unknown()
	}
	// Each item has a separator before it, which the first must not.
	return c.joined(pieces[min(len(pieces), 1):])
}

func split(c *call) *value.Value {
	if strings.Count(c.str(1), c.str(0)) > mostItems {
		return c.tooLarge()
	}
	return c.texts(strings.Split(c.str(1), c.str(0)))
}

func reverseText(c *call) *value.Value { return c.library(stdlib.ReverseFunc) }

func title(c *call) *value.Value { return c.library(stdlib.TitleFunc) }

func substring(c *call) *value.Value {
	if fault := c.fraction(1, 2); fault != nil {
		return fault
	}
	if result := c.library(stdlib.SubstrFunc); result != nil {
		return result
	}
	return c.failAt("the offset or the length is out of range")
}

// characters counts what a reader takes for characters: a letter with its accents is one, and so is CRLF.
func (c *call) characters(text string) *value.Value {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || r == '\r' }) {
		return c.library(stdlib.StrlenFunc)
	}
	return c.integer(len(text))
}
