package program

import (
	"errors"
	"strconv"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// A Part is a piece of a string: literal Text, and then perhaps an Access, as in "port-${server.ports[0]}".
type Part struct {
	Text   string
	Access Access
}

// An Access is what stands between "${" and "}". Its first step is the name of a config key, a variable or a resource.
type Access []Step

// A Step is one name or subscript of an Access or of a property path.
type Step struct {
	// Name is a name, a quoted key, or an index in decimal.
	Name string
	Form Form
	// Span covers the Name without quotes or brackets. Where escapes hide its place, it is that of the whole string.
	Span source.Span
}

// A Form is how a step is written.
type Form uint8

// The forms: a.name, a["key"] and a[0]. In a property path a[*] is an Index too.
const (
	Dotted Form = iota
	Keyed
	Index
)

// Interpolation takes a string apart. "$$" stands for "$".
func Interpolation(n *syntax.Node) (parts []Part, err error) {
	place := placer{span: n.Span, written: n.Span.Text()}
	literal := ""
	for rest := n.Text; ; {
		before, after, found := strings.Cut(rest, "$")
		literal += before
		switch {
		case !found && literal == "":
			return parts, nil
		case !found:
			return append(parts, Part{Text: literal}), nil
		case !strings.HasPrefix(after, "{"):
			literal += "$"
			rest = strings.TrimPrefix(after, "$")
			if len(rest) < len(after) {
				place.find("$$")
			}
			continue
		}
		place.find("${")
		var access Access
		access, rest, err = parseSteps(after[1:], &place)
		switch {
		case err != nil:
			return nil, err
		case rest == "":
			return nil, errors.New(`"${" is not closed; write "$${" for that text itself`)
		case len(access) == 0 || access[0].Form == Index:
			return nil, errors.New(`"${" must be followed by a name`)
		}
		for _, step := range access {
			if step.Form == Index && step.Name == "*" {
				return nil, errIndex
			}
		}
		rest = rest[1:]
		parts = append(parts, Part{Text: literal, Access: access})
		literal = ""
	}
}

// PropertyPath reads a path as ignoreChanges has them, such as `rules[*].ports` or `tags["a.b"]`.
func PropertyPath(n *syntax.Node) ([]Step, error) {
	steps, rest, err := parseSteps(n.Text, &placer{span: n.Span, written: n.Span.Text()})
	if err == nil && (rest != "" || len(steps) == 0) {
		err = errors.New("this is not the path of a property")
	}
	return steps, err
}

var errIndex = errors.New(`a subscript must be a number or a key in double quotes, as in [0] or ["key"]`)

// parseSteps reads steps up to a closing brace or the end of the text, and returns what is left.
func parseSteps(text string, place *placer) (steps []Step, rest string, err error) {
	for text != "" && text[0] != '}' {
		var step Step
		switch {
		case text[0] == '.':
			text = text[1:]
			continue
		case strings.HasPrefix(text, `["`):
			step.Form = Keyed
			step.Name, text, err = parseKey(text[2:])
		case text[0] == '[':
			step.Form = Index
			step.Name, text, err = parseIndex(text[1:])
		default:
			end := strings.IndexAny(text, ".[}")
			if end < 0 {
				end = len(text)
			}
			step.Name = text[:end]
			text = text[end:]
		}
		if err != nil {
			return nil, "", err
		}
		step.Span = place.find(step.Name)
		steps = append(steps, step)
	}
	return steps, text, nil
}

func parseKey(text string) (key, rest string, err error) {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], `\"`):
			i++
		case strings.HasPrefix(text[i:], `"]`):
			return strings.ReplaceAll(text[:i], `\"`, `"`), text[i+2:], nil
		case text[i] == '"':
			return "", "", errors.New(`a quoted key must be followed by "]"`)
		}
	}
	return "", "", errors.New("a quoted key lacks its closing quote")
}

func parseIndex(text string) (index, rest string, err error) {
	index, rest, closed := strings.Cut(text, "]")
	if _, err := strconv.Atoi(index); !closed || err != nil && index != "*" {
		return "", "", errIndex
	}
	return index, rest, nil
}

// A placer finds where the pieces of a string's value are written, from left to right.
type placer struct {
	span    source.Span
	written string
	at      int
}

func (p *placer) find(piece string) source.Span {
	offset := strings.Index(p.written[p.at:], piece)
	if offset < 0 {
		return p.span
	}
	start := int(p.span.Start) + p.at + offset
	p.at += offset + len(piece)
	return p.span.File.Span(start, start+len(piece))
}
