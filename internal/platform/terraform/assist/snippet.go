package assist

import (
	"fmt"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// A snippet writes text in the snippet syntax of LSP, and numbers its stops. A tab is one level of indentation.
type snippet struct {
	stops int
	// filled asks for plain text, with a blank value of the right type in the place of each stop.
	filled bool
	depth  int
}

// deepestSnippet ends the nesting of required blocks, since a schema may be recursive.
const deepestSnippet = 4

func (s *snippet) stop() string {
	if s.filled {
		return ""
	}
	s.stops++
	return fmt.Sprint("$", s.stops)
}

func (s *snippet) placeholder(text string) string {
	s.stops++
	return fmt.Sprintf("${%d:%s}", s.stops, text)
}

// entry writes an argument, or a nested block with what that requires.
func (s *snippet) entry(name string, p *schema.Property) string {
	if p.Block {
		return name + " " + s.block(requiredFields(place{property: p}.body().property))
	}
	return keyText(name) + " = " + s.value(p)
}

func (s *snippet) value(p *schema.Property) string {
	// What is typed next is as likely a reference as a literal, so a snippet brings no quotes or brackets.
	if !s.filled {
		return s.stop()
	}
	choices := place{property: p}.choices(false)
	if names := choices.all(""); len(names) > 0 && p.Kind != schema.Boolean {
		return choices.get(names[0]).insertion()
	}
	return [...]string{
		schema.Any: `""`, schema.String: `""`, schema.Integer: "0", schema.Number: "0", schema.Boolean: "false",
		schema.List: "[]", schema.Map: "{}",
	}[p.Kind]
}

// block writes braces around some entries.
func (s *snippet) block(fields []authoring.Field) string {
	s.depth++
	defer func() { s.depth-- }()
	if len(fields) == 0 || s.depth > deepestSnippet {
		if s.filled {
			return "{\n}"
		}
		return "{\n\t" + s.stop() + "\n}"
	}
	return "{\n\t" + strings.ReplaceAll(s.entries(fields), "\n", "\n\t") + "\n}"
}

func (s *snippet) entries(fields []authoring.Field) string {
	lines := make([]string, len(fields))
	for i, field := range fields {
		lines[i] = s.entry(field.Name, field.Property)
	}
	return strings.Join(lines, "\n")
}

// languageBlock writes a block that the language defines, with its labels and required arguments.
func (s *snippet) languageBlock(shape *hcl.Shape) string {
	text := shape.Type + " "
	for _, label := range shape.Labels {
		// Completion is to go on in an empty type.
		if label == "type" || shape.Type == "provider" {
			text += `"` + s.stop() + `" `
		} else {
			text += `"` + s.placeholder(label) + `" `
		}
	}
	var fields []authoring.Field
	for _, argument := range shape.Arguments {
		if argument.Required {
			fields = append(fields, authoring.Field{Name: argument.Name, Property: &schema.Property{}})
		}
	}
	if content := shape.Block("content"); content != nil {
		fields = append(fields, authoring.Field{Name: content.Type, Property: &schema.Property{Block: true}})
	}
	return text + s.block(fields)
}
