package combinator

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stack-lint/internal/jsonpointer"
	"stack-lint/internal/jsonscan"
)

// object is a JSON object: a schema, or a value.
type object = map[string]any

// A document is a decoded schema file.
type document struct {
	root object
	// definitions are left out of root, and each is decoded on first use. They are most of a file, and a resource
	// reaches few of them.
	definitions map[string]func() any
}

const definitionsKey = "definitions"

// decodeDocument returns nil for a text that is no JSON object.
func decodeDocument(text string) *document {
	d := &document{root: object{}, definitions: map[string]func() any{}}
	s := jsonscan.New(text)
	s.Members(func(key string) {
		if key != definitionsKey || s.Peek() != '{' {
			d.root[key] = decodeValue(s.Value())
			return
		}
		s.Members(func(name string) {
			written := s.Value()
			d.definitions[name] = sync.OnceValue(func() any { return decodeValue(written) })
		})
	})
	if !s.Finished() {
		return nil
	}
	return d
}

// decodeValue need not look for faults, as the file has been read as a type already.
func decodeValue(text string) any {
	return jsonscan.Decode(text, func(written json.Number) any {
		number, _ := written.Float64() // one that is out of range is infinite
		return number
	})
}

// target returns the schema that a reference within the file leads to, or nil.
func (d *document) target(ref string) any {
	pointer, err := url.PathUnescape(ref)
	if err != nil || !strings.HasPrefix(pointer, "#") {
		return nil
	}
	var node any = d.root
	steps := jsonpointer.Split(pointer)
	if len(steps) > 1 && steps[0] == definitionsKey && d.definitions[steps[1]] != nil {
		node, steps = d.definitions[steps[1]](), steps[2:]
	}
	for _, step := range steps {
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
