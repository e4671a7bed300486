// Package yaml reads YAML 1.1 into a tree, as PyYAML reads it. It is the only package that imports yaml.v3.
//
// The library does the parsing, and this package makes up for three things. Where the library and PyYAML disagree,
// the text is patched before it is parsed (adapt.go). The library's nodes know only where they start, so their ends
// are found in the text (convert.go). Its errors name neither the right line nor the cause, so they are classified
// (refusal.go) and the cause is looked for (explain.go).
//
// The library is slow, so a text in the everyday style gets its nodes by a shortcut (shortcut.go).
package yaml

import (
	"errors"
	"io"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/patch"
	"stack-lint/internal/syntax/scan"
	"stack-lint/internal/syntax/tree"
)

// Parse reads the decoded text of a file from start up to end. The text may hold at most one document.
// With isVersion12, plain scalars mean what they do in YAML 1.2.
func Parse(f *source.File, start, end int, isVersion12 bool) *tree.Document {
	s := shortcuts.Get().(*shortcut)
	defer shortcuts.Put(s)
	return parse(f, start, end, isVersion12, s)
}

// parse is Parse. Given no shortcut, it leaves every text to the library.
func parse(f *source.File, start, end int, isVersion12 bool, s *shortcut) *tree.Document {
	problem, hasFalseSpace := scan.CheckCharacters(f, start, end, false)
	if problem != nil {
		return tree.Failed(f, problem)
	}
	text := f.Text[:end]
	tokens := sync.OnceValue(func() []scan.Token { return scan.Tokens(text, start, false) })
	// yaml.v3 has no limit of its own, and takes some 200 bytes for each node.
	if len(text) > limits.Nodes && mostNodes(text) > limits.Nodes && len(tokens()) > limits.Nodes {
		return tree.Failed(f, tree.TooLarge(tokens()[limits.Nodes].Span(f)))
	}
	patched := patch.Result{Text: text}
	var root *yaml.Node
	var refused *refusal
	if s != nil {
		root = s.read(text, start)
	}
	if root == nil {
		root, patched, refused = decodeAdapted(text, start, tokens)
	}
	if refused != nil {
		line := patched.Original(start + faultyLine(patched.Text[start:], refused, len(tokens())))
		return tree.Failed(f, explain(f, text, tokens(), line, refused))
	}
	c := converter{
		Builder: tree.NewBuilder(f, end),
		patched: patched,
		lines:   lineIndex{text: patched.Text, start: start},
		anchors: map[string]*anchored{},

		isVersion12: isVersion12,
	}
	if hasFalseSpace {
		c.Doc.Problems = falseSpaces(f, tokens())
	}
	return c.Finish(func() *tree.Node {
		if root == nil || isEmpty(root) {
			return c.NewNode(tree.Null, tree.Plain, start, start)
		}
		return c.value(root)
	})
}

// decodeAdapted has the library read a text from start on, patched if it needs that.
func decodeAdapted(text string, start int, tokens func() []scan.Token) (*yaml.Node, patch.Result, *refusal) {
	patched := patch.Result{Text: text}
	root, refused := decode(text[start:])
	if refused != nil || root != nil && misread(root, false) {
		// Few files need adapting, so the others are spared the lexer.
		if edits := adaptations(text, tokens()); edits != nil {
			patched = patch.Apply(text, edits)
			root, refused = decode(patched.Text[start:])
			if root != nil {
				unmask(root, questionMask, "?")
			}
		}
	}
	return root, patched, refused
}

// Comments returns the "#" comments from an offset on, each from its "#" to the end of its line.
func Comments(f *source.File, start int) (comments []source.Span) {
	if !strings.Contains(f.Text, "#") {
		return nil
	}
	for _, token := range scan.Tokens(f.Text, start, false) {
		if token.Kind == scan.Comment {
			comments = append(comments, token.Span(f))
		}
	}
	return comments
}

// mostNodes is a quick bound: each node but the root needs an indicator, and none opens more than three.
func mostNodes(text string) int {
	nodes := 1
	for _, indicator := range []string{":", ",", "-", "?", "[", "{"} {
		nodes += 3 * strings.Count(text, indicator)
	}
	return nodes
}

// decode returns the root of the only document in text, or nil if there is none.
func decode(text string) (*yaml.Node, *refusal) {
	reader := &lineReader{text: strings.ReplaceAll(text, byteOrderMark, byteOrderMask)}
	decoder := yaml.NewDecoder(reader)
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		if err = decoder.Decode(&second); err == nil {
			g := lineIndex{text: text}
			return nil, refuseSecondDocument(scan.LineEnd(text, g.offset(second.Line, 1)))
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return nil, classify(err, reader.at)
	case len(first.Content) == 0:
		return nil, nil
	case reader.text != text:
		unmask(&first, byteOrderMask, byteOrderMark)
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

// faultyLine returns the start of the line that made the parser refuse a text. The line that the parser itself names is
// that of the enclosing block, so this searches for the fewest leading lines that are refused in the same way.
func faultyLine(text string, whole *refusal, tokens int) int {
	ends := []int{0}
	for at := 0; at < whole.read; {
		at = scan.NextLineStart(text, at)
		ends = append(ends, at)
	}
	// The fault is near where the parser stopped, so go back from there in growing steps.
	good := 0
	bad := len(ends) - 1
	step := 1
	// A huge file gets few probes, and so a nearby line in good time.
	for probes := 2 * limits.Nodes / (1 + tokens + len(text)/16); bad-good > 1 && probes > 0; probes-- {
		probe := max(bad-step, (good+bad)/2)
		if _, part := decode(text[:ends[probe]]); whole.sameAs(part) {
			bad = probe
		} else {
			good = probe
		}
		step = min(2*step, bad)
	}
	return ends[max(bad-1, 0)]
}
