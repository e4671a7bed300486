package functions

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stack-lint/internal/limits"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// tfvarsFunctions are those of the provider that is built into Terraform.
func tfvarsFunctions() []definition {
	return []definition{
		{
			"provider::terraform::decode_tfvars(text string) map",
			"The values in the text of a tfvars file.", knownOnly, decodeTfvars,
		},
		{
			"provider::terraform::encode_expr(value any?) string",
			"A value, written as an expression.", oneToOne, encodeExpression,
		},
		{
			"provider::terraform::encode_tfvars(values map) string",
			"A map, written as a tfvars file.", oneToOne, encodeTfvars,
		},
	}
}

// decodeTfvars reads values that are written out. A file with anything to compute gives an unknown.
func decodeTfvars(c *call) *value.Value {
	doc := hcl.Parse(source.NewFile("", c.str(0)))
	if doc.Root == nil || len(doc.Problems) > 0 || len(hcl.Blocks(doc.Root)) > 0 {
		return c.failAt("the text is not a valid tfvars file")
	}
	if slices.ContainsFunc(doc.Root.Pairs, func(pair syntax.Pair) bool { return isComputed(pair.Value) }) {
		return c.unknown()
	}
	return c.fromCty(toCty(value.FromNode(doc.Root)))
}

func isComputed(n *syntax.Node) bool {
	return n.Tag != "" || slices.ContainsFunc(n.Items, isComputed) ||
		slices.ContainsFunc(n.Pairs, func(pair syntax.Pair) bool { return isComputed(pair.Value) })
}

func encodeExpression(c *call) *value.Value {
	if c.args[0].Weight() > limits.ValueSize {
		return c.tooLarge()
	}
	return c.text(expressionText(c.args[0], ""))
}

func encodeTfvars(c *call) *value.Value {
	values := c.args[0]
	switch {
	case values.Weight() > limits.ValueSize:
		return c.tooLarge()
	case slices.ContainsFunc(values.Names(), func(name string) bool { return !isIdentifier(name) }):
		return c.Fail(values, "each key must be a valid name for a variable")
	}
	return c.text(attributesText(values, ""))
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && r != '-') {
			return false
		}
	}
	return name != ""
}

// OneLine writes a known value as an expression on one line.
func OneLine(v *value.Value) string {
	switch v.Kind {
	case value.List:
		return "[" + strings.Join(moreslices.Map(v.Items, OneLine), ", ") + "]"
	case value.Map:
		entry := func(field value.Field) string { return quoted(field.Name) + " = " + OneLine(field.Value) }
		return "{" + strings.Join(moreslices.Map(v.Fields, entry), ", ") + "}"
	}
	return expressionText(v, "")
}

// expressionText writes a known value as "terraform fmt" lays it out, on a line that has the given indentation.
func expressionText(v *value.Value, indentation string) string {
	switch {
	case v.Missing():
		return "null"
	case v.Kind == value.String:
		return quoted(v.Str)
	case v.Kind == value.List:
		items := make([]string, len(v.Items))
		opensAgain := false
		for i, item := range slices.Backward(v.Items) {
			items[i] = expressionText(item, indentation)
			if last := strings.LastIndex(items[i], "\n") + 1; last > 0 {
				if opensAgain {
					// A line that closes one bracket and opens another stays at the inner level.
					items[i] = items[i][:last] + "  " + items[i][last:]
				}
				opensAgain = true
			}
		}
		return "[" + strings.Join(items, ", ") + "]"
	case v.Kind != value.Map:
		return convert.Text(v)
	case len(v.Fields) == 0:
		return "{}"
	}
	return "{\n" + attributesText(v, indentation+"  ") + indentation + "}"
}

// attributesText writes the entries of a map. The "=" of entries that follow each other, one on a line, line up.
func attributesText(m *value.Value, indentation string) string {
	var text strings.Builder
	var names, texts []string
	flush := func() {
		width := 0
		for _, name := range names {
			width = max(width, utf8.RuneCountInString(name))
		}
		for i, name := range names {
			fmt.Fprintf(&text, "%s%-*s = %s\n", indentation, width, name, texts[i])
		}
		names = nil
		texts = nil
	}
	for _, entry := range sortedEntries(m) {
		name := entry.Name
		if !isIdentifier(name) {
			name = quoted(name)
		}
		written := expressionText(entry.Value, indentation)
		standsAlone := strings.Contains(written, "\n")
		if standsAlone {
			flush()
		}
		names = append(names, name)
		texts = append(texts, written)
		if standsAlone {
			flush()
		}
	}
	flush()
	return text.String()
}

func quoted(s string) string {
	var text strings.Builder
	for i, r := range s {
		switch short := strings.IndexRune("\"\\\n\r\t", r); {
		case short >= 0:
			text.WriteString(`\` + `"\nrt`[short:short+1])
		case (r == '$' || r == '%') && strings.HasPrefix(s[i+1:], "{"):
			text.WriteString(string([]rune{r, r}))
		case unicode.IsPrint(r):
			text.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&text, `\u%04x`, r)
		default:
			fmt.Fprintf(&text, `\U%08x`, r)
		}
	}
	return `"` + text.String() + `"`
}
