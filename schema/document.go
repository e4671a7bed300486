package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// DecodeError is a fault in a schema file.
type DecodeError struct {
	// Pointer is the JSON pointer of the faulty value. It is empty for the whole
	// document and for a syntax error.
	Pointer string
	// Offset is the number of bytes read before a syntax error, or else zero.
	Offset  int
	Message string
}

func (e *DecodeError) Error() string {
	if e.Pointer == "" {
		return e.Message
	}
	return e.Pointer + ": " + e.Message
}

// node is a value in a schema file. Its value is nil if it is absent.
type node struct {
	pointer string
	value   any
}

// object is the members of a JSON object.
type object map[string]node

// document reads typed values from a schema file. It keeps the first fault and
// answers with zero values, so that callers need not check each read.
type document struct {
	root node
	err  *DecodeError
}

func parseDocument(data []byte) (*document, error) {
	body := bytes.TrimPrefix(data, []byte("\ufeff"))
	skipped := len(data) - len(body)
	in := json.NewDecoder(bytes.NewReader(body))
	in.UseNumber()
	var root any
	if err := in.Decode(&root); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, &DecodeError{Offset: skipped + int(syntax.Offset), Message: syntax.Error()}
		}
		return nil, &DecodeError{Offset: len(data), Message: "the JSON text ends too soon"}
	}
	if _, err := in.Token(); !errors.Is(err, io.EOF) {
		return nil, &DecodeError{Offset: skipped + int(in.InputOffset()), Message: "more text follows the schema"}
	}
	return &document{root: node{value: root}}, nil
}

func (d *document) fail(n node, format string, args ...any) {
	if d.err == nil {
		d.err = &DecodeError{Pointer: n.pointer, Message: fmt.Sprintf(format, args...)}
	}
}

func expect[T any](d *document, n node, what string) T {
	v, ok := n.value.(T)
	if !ok && n.value != nil {
		d.fail(n, "expected %s", what)
	}
	return v
}

func (d *document) text(n node) string { return expect[string](d, n, "a string") }
func (d *document) flag(n node) bool   { return expect[bool](d, n, "true or false") }

func (d *document) number(n node) *float64 {
	if n.value == nil {
		return nil
	}
	f, err := expect[json.Number](d, n, "a number").Float64()
	if err != nil {
		d.fail(n, "the number is out of range")
		return nil
	}
	return &f
}

func (d *document) integer(n node) int {
	if n.value == nil {
		return 0
	}
	i, err := strconv.Atoi(string(expect[json.Number](d, n, "an integer")))
	if err != nil {
		d.fail(n, "expected an integer")
	}
	return i
}

func (d *document) list(n node) []node {
	var items []node
	for i, v := range expect[[]any](d, n, "a list") {
		items = append(items, node{n.pointer + "/" + strconv.Itoa(i), v})
	}
	return items
}

func (d *document) texts(n node) []string {
	var texts []string
	for _, item := range d.list(n) {
		texts = append(texts, d.text(item))
	}
	return texts
}

func (d *document) object(n node) object {
	raw := expect[map[string]any](d, n, "an object")
	members := make(object, len(raw))
	for key, v := range raw {
		members[key] = node{n.pointer + "/" + escapeStep(key), v}
	}
	return members
}

// names are sorted so that the first fault is the same on every run.
func (o object) names() []string { return slices.Sorted(maps.Keys(o)) }

// choice returns the place of a word among the options.
func (d *document) choice(n node, options []string) int {
	i := slices.Index(options, d.text(n))
	if i < 0 {
		d.fail(n, "expected one of %s", strings.Join(options, ", "))
	}
	return max(i, 0)
}

// find follows a JSON pointer from the root.
func (d *document) find(pointer string) (node, bool) {
	v := d.root.value
	for _, step := range splitPointer(pointer) {
		v = child(v, step)
	}
	return node{pointer, v}, v != nil
}

// plain turns decoded JSON into plain data.
func plain(v any) any {
	switch v := v.(type) {
	case json.Number:
		if i, err := v.Int64(); err == nil {
			return i
		}
		if f, err := v.Float64(); err == nil {
			return f
		}
		return v.String()
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v))
		for key, member := range v {
			members[key] = plain(member)
		}
		return members
	}
	return v
}

func escapeStep(step string) string {
	return strings.ReplaceAll(strings.ReplaceAll(step, "~", "~0"), "/", "~1")
}

func splitPointer(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}
