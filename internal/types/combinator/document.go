package combinator

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/jsonpointer"
)

// object is a JSON object: a schema, or a value.
type object = map[string]any

// A document is a decoded schema file.
type document struct {
	root object
}

// target returns the schema that a reference within the file leads to, or nil.
func (d *document) target(ref string) any {
	pointer, err := url.PathUnescape(ref)
	if err != nil || !strings.HasPrefix(pointer, "#") {
		return nil
	}
	var node any = d.root
	for _, step := range jsonpointer.Split(pointer) {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(asList(node)) {
			node = asList(node)[i]
		} else {
			node = asObject(node)[step]
		}
	}
	return node
}

// required returns the names that a schema, or the one it refers to, requires.
func (d *document) required(node any) []string {
	keywords := asObject(node)
	if ref, ok := keywords["$ref"].(string); ok {
		keywords = asObject(d.target(ref))
	}
	return asNames(keywords["required"])
}

func asObject(v any) object {
	o, _ := v.(object)
	return o
}

func asList(v any) []any {
	list, _ := v.([]any)
	return list
}

func asNames(v any) []string {
	var names []string
	for _, item := range asList(v) {
		if name, ok := item.(string); ok {
			names = append(names, name)
		}
	}
	return names
}

func sortedKeys(o object) []string {
	if len(o) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(o))
}

// quoted lists names: "a", "b" or "c".
func quoted(names []string, conjunction string) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = strconv.Quote(name)
	}
	return series(words, conjunction)
}

// series joins words as in "a, b or c". A long list ends in "5 others".
func series(words []string, conjunction string) string {
	const longest = 8
	if len(words) > longest {
		words = append(slices.Clone(words[:longest-2]), strconv.Itoa(len(words)-longest+2)+" others")
	}
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
