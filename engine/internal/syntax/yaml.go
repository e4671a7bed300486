package syntax

import (
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"stack-lint/engine/internal/source"
)

func parseYAML(f *source.File, start, end int) *Document {
	if problem := checkCharacters(f, start, end, false); problem != nil {
		return failed(f, problem)
	}
	root, fault := decode(f.Text[start:end])
	if fault != nil {
		return failed(f, explain(f, start, end, fault))
	}
	c := converter{builder: newBuilder(f, end), anchors: map[string]*anchored{}}
	c.grid = grid{text: c.text, start: start}
	return c.finish(func() *Node {
		if root == nil || isEmpty(root) {
			return c.node(Null, Plain, start, start)
		}
		return c.value(root)
	})
}

// fault is a refusal by yaml.v3.
type fault struct {
	message string
	// read is how much text it had taken, which is a little more than it needed to refuse.
	read int
}

const secondDocument = "a second document"

// decode returns the root of the only document in text, or nil if there is none.
func decode(text string) (*yaml.Node, *fault) {
	reader := &lineReader{text: text}
	decoder := yaml.NewDecoder(reader)
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		if err = decoder.Decode(&second); err == nil {
			g := grid{text: text}
			return nil, &fault{secondDocument, lineEnd(text, g.offset(second.Line, 1))}
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, &fault{err.Error(), reader.at}
	case len(first.Content) == 0:
		return nil, nil
	}
	return first.Content[0], nil
}

// lineReader gives out a line at a time, so that it knows how far a parser came.
type lineReader struct {
	text string
	at   int
}

func (r *lineReader) Read(p []byte) (int, error) {
	rest := r.text[r.at:min(r.at+len(p), len(r.text))]
	if r.at == len(r.text) {
		return 0, io.EOF
	}
	if i := strings.IndexByte(rest, '\n'); i >= 0 {
		rest = rest[:i+1]
	}
	r.at += len(rest)
	return copy(p, rest), nil
}
