package query

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

func escapeSnippet(s string) string {
	return strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`).Replace(s)
}

// leadingText returns what must be inserted before any word at the cursor: a list's dash, or the space after a colon.
func (c *completer) leadingText() string {
	switch {
	case c.NeedsDash:
		return "- "
	case c.NeedsSpace:
		return " "
	}
	return ""
}

// wordText writes a name from the start of the word at the cursor, and closes its quote.
func (c *completer) wordText(found *meaning) string {
	switch {
	case c.Quote == '\'':
		return strings.ReplaceAll(found.name, "'", "''") + "'"
	case c.Quote != 0:
		return scalarText(found.name, true)[1:]
	case found.literal:
		return c.leadingText() + found.name
	}
	return c.leadingText() + scalarText(found.name, c.JSON)
}

// keyText writes a key with its colon. The snippet also starts the value, if that is a map or a list.
func (c *completer) keyText(found *meaning) (plain, snippet string) {
	plain = c.wordText(found)
	switch {
	case c.HasColon:
		return plain, ""
	case found.opensMap && !c.InFlow:
		return plain + ":", escapeSnippet(plain) + ":\n" + c.margin(c.Path[len(c.Path)-1]) + "  $0"
	case found.function != nil && takesList(found):
		return plain + ": ", escapeSnippet(plain) + ": [$1]"
	}
	return plain + ": ", ""
}

func takesList(found *meaning) bool {
	return slices.Equal(found.function.Takes, []syntax.Kind{syntax.List})
}

// tagOf returns a function's short form, if it has one that can be written here.
func (c *completer) tagOf(function string) string {
	for tag, name := range c.language().Tags {
		if name == function && !c.JSON {
			return tag
		}
	}
	return ""
}

// callText writes a whole call where a value is expected.
func (c *completer) callText(found *meaning) (plain, snippet string) {
	argument := "$1"
	if takesList(found) {
		argument = "[$1]"
	}
	tag := c.tagOf(found.name)
	switch {
	case tag != "" && !c.endsValue():
		return tag, ""
	case tag != "":
		return c.leadingText() + tag + " ", c.leadingText() + tag + " " + argument
	}
	open := c.leadingText() + "{" + scalarText(found.name, c.JSON) + ": "
	return open, escapeSnippet(open) + argument + `\}`
}

// endsValue reports whether nothing of the value follows the word on its line.
func (c *completer) endsValue() bool {
	rest := c.restOfLine()
	return rest == "" || strings.ContainsRune("#,]}", rune(rest[0]))
}

func (c *completer) restOfLine() string {
	text := c.Replace.File
	end := text.Line(text.LineOf(int(c.replaced.End))).End
	return strings.TrimSpace(text.Text[min(c.replaced.End, end):end])
}

// margin is what a new line needs, beyond the indentation that editors repeat, to align with a key.
func (c *completer) margin(step syntax.Step) string {
	before := lineBefore(step.Pair.Key)
	return strings.Repeat(" ", len(strings.TrimLeft(before, " \t"))+len(c.leadingText()))
}

// lineBefore returns the text from the start of a span's line up to the span.
func lineBefore(span source.Span) string {
	start := span.File.Line(span.File.LineOf(int(span.Start))).Start
	return span.File.Text[min(start, span.Start):span.Start]
}

// valueText writes a scalar. A type comes with the properties that it requires, if the resource has none yet.
func (c *completer) valueText(found *meaning, s *slot, at syntax.Step) (plain, snippet string) {
	plain = c.wordText(found)
	if found.kind == answer.Folder && (c.Quote != 0 || c.JSON) {
		// The path goes on, so the cursor stays inside the closing quote.
		return plain, escapeSnippet(plain[:len(plain)-1]) + "$0" + plain[len(plain)-1:]
	}
	isResourceType := found.requiredProperties != nil && s.propertiesKey != "" && at.Pair != nil && !at.InKey
	if !isResourceType || at.Node.Pair(s.propertiesKey) != nil || !c.endsValue() {
		return plain, ""
	}
	var entries []string
	for i, name := range found.requiredProperties() {
		entries = append(entries, fmt.Sprintf("%s: $%d", escapeSnippet(scalarText(name, c.JSON)), i+1))
	}
	key := scalarText(s.propertiesKey, c.JSON)
	switch {
	case len(entries) == 0:
		return plain, ""
	case c.InFlow:
		return plain, escapeSnippet(plain) + ", " + key + ": {" + strings.Join(entries, ", ") + `\}`
	}
	line := "\n" + strings.Repeat(" ", len(strings.TrimLeft(lineBefore(at.Pair.Key), " \t")))
	return plain, escapeSnippet(plain) + line + key + ":" + line + "  " + strings.Join(entries, line+"  ")
}
