package query

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/syntax"
)

// keyText writes a key with its colon. The snippet also starts the value, if that is a map or a list.
func (c *completer) keyText(found *meaning) (plain, snippet string) {
	plain = c.Word(found.name, found.literal)
	switch {
	case c.HasColon:
		return plain, ""
	case found.opensMap && !c.InFlow:
		return plain + ":", layout.EscapeSnippet(plain) + ":\n" + c.Margin(c.Path[len(c.Path)-1].Pair.Key) + "  $0"
	case found.function != nil && takesList(found):
		return plain + ": ", layout.EscapeSnippet(plain) + ": [$1]"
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
	case tag != "" && !c.EndsValue():
		return tag, ""
	case tag != "":
		return c.Leading() + tag + " ", c.Leading() + tag + " " + argument
	}
	open := c.Leading() + "{" + layout.Scalar(found.name, c.JSON) + ": "
	return open, layout.EscapeSnippet(open) + argument + `\}`
}

// valueText writes a scalar. A type comes with the properties that it requires, if the resource has none yet.
func (c *completer) valueText(found *meaning, s *slot, at syntax.Step) (plain, snippet string) {
	plain = c.Word(found.name, found.literal)
	if found.kind == answer.Folder && (c.Quote != 0 || c.JSON) {
		// The path goes on, so the cursor stays inside the closing quote.
		return plain, layout.EscapeSnippet(plain[:len(plain)-1]) + "$0" + plain[len(plain)-1:]
	}
	isResourceType := found.requiredProperties != nil && s.propertiesKey != "" && at.Pair != nil && !at.InKey
	if !isResourceType || at.Node.Pair(s.propertiesKey) != nil || !c.EndsValue() {
		return plain, ""
	}
	var entries []string
	for i, name := range found.requiredProperties() {
		entries = append(entries, fmt.Sprintf("%s: $%d", layout.EscapeSnippet(layout.Scalar(name, c.JSON)), i+1))
	}
	key := layout.Scalar(s.propertiesKey, c.JSON)
	switch {
	case len(entries) == 0:
		return plain, ""
	case c.InFlow:
		return plain, layout.EscapeSnippet(plain) + ", " + key + ": {" + strings.Join(entries, ", ") + `\}`
	}
	line := "\n" + strings.Repeat(" ", len(strings.TrimLeft(layout.LineBefore(at.Pair.Key), " \t")))
	return plain, layout.EscapeSnippet(plain) + line + key + ":" + line + "  " + strings.Join(entries, line+"  ")
}
