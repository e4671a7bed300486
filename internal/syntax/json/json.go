// Package json reads JSON into a tree. Parse takes what Python's json module takes, NaN and Infinity included, and
// says how to mend what it refuses. ParseLoose makes a tree of half-typed text, for the editor.
//
// The reader is our own because encoding/json gives no positions and does not tell of repeated keys.
package json

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/scalar"
	"stack-lint/internal/syntax/scan"
	"stack-lint/internal/syntax/tree"
)

// reader is a recursive descent parser. It stops at the first fault.
type reader struct {
	tree.Builder
	// start is where the document begins, and at is the next byte to read.
	start, at int
	depth     int
	// The entries of the open collections, innermost last.
	openItems []*tree.Node
	openPairs []tree.Pair
	// keepsRepeats leaves every pair in its map, though another has the same name.
	keepsRepeats bool
}

// Parse reads the decoded text of a file from start up to end.
func Parse(f *source.File, start, end int) *tree.Document {
	r := reader{Builder: tree.NewBuilder(f, end), start: start, at: start}
	return r.document()
}

// ParseWithRepeats reads a whole decoded file for a notation in which a key may be given several times.
// Its maps have a pair for each time, so they are to be walked, and not searched by name.
func ParseWithRepeats(f *source.File) *tree.Document {
	r := reader{Builder: tree.NewBuilder(f, len(f.Text)), keepsRepeats: true}
	return r.document()
}

func (r *reader) document() *tree.Document {
	doc := r.Finish(func() *tree.Node {
		if problem, _ := scan.CheckCharacters(r.File, r.start, len(r.Text), true); problem != nil {
			tree.Stop(problem)
		}
		root := r.value()
		r.peek()
		if r.at < len(r.Text) {
			r.unexpected(r.here(), `text follows the bracket that ends the document; look for a "}" too many above`)
		}
		return root
	})
	doc.JSON = true
	return doc
}

// peek skips white space and returns the next byte, or 0 at the end.
func (r *reader) peek() byte {
	for ; r.at < len(r.Text); r.at++ {
		if c := r.Text[r.at]; c > ' ' {
			return c
		}
	}
	return 0
}

// here returns the span of the next character.
func (r *reader) here() source.Span {
	_, size := utf8.DecodeRuneInString(r.Text[r.at:])
	return r.File.Span(r.at, r.at+size)
}

// unexpected stops with the given problem, unless there is a likelier cause: a comment, a wrong quote, or a bracket
// further up that was never closed.
func (r *reader) unexpected(span source.Span, message string) {
	rest := r.Text[r.at:]
	next, _ := utf8.DecodeRuneInString(rest)
	switch {
	case scan.IsConflictMarker(rest):
		span = r.File.Span(r.at, scan.LineEnd(r.Text, r.at))
		message = scan.ConflictMessage
	case next == '#' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		span = r.here()
		message = "JSON has no comments; remove this one"
	case next == '\'':
		span = r.here()
		message = "JSON strings take double quotes"
	case scan.IsFalseSpace(next):
		span = r.here()
		message = scan.FalseSpaceMessage(next)
	default:
		if opener, ok := r.unclosedBracket(); ok {
			tree.Stop(scan.UnclosedProblem(r.File, opener))
		}
	}
	tree.Stop(tree.NewMalformed(span, message))
}

// unclosedBracket returns a bracket whose closer should have come by now.
func (r *reader) unclosedBracket() (opener scan.Token, ok bool) {
	tokens := scan.Tokens(r.Text, r.start, true)
	found := scan.MissingClosers(r.Text, tokens)
	if len(found) == 0 {
		return scan.Token{}, false
	}
	first := found[0]
	isOverdue := first.Before < len(tokens) && int(tokens[first.Before].Start) <= r.at
	return first.Opener, isOverdue || r.at == len(r.Text)
}

func (r *reader) value() *tree.Node {
	c := r.peek()
	if r.Count > limits.Nodes {
		tree.Stop(tree.TooLarge(r.here()))
	}
	switch c {
	case '{', '[':
		return r.collection()
	case '"':
		return r.string()
	}
	return r.literal()
}

// collection reads an array or an object. Its entries are gathered on the reader's stacks, and copied once their
// number is known.
func (r *reader) collection() *tree.Node {
	n := r.NewNode(tree.List, tree.Flow, r.at, r.at+1)
	closer := byte(']')
	if r.Text[r.at] == '{' {
		n.Kind = tree.Map
		closer = '}'
	}
	r.depth++
	if r.depth > limits.Depth {
		tree.Stop(tree.TooDeep(n.Span))
	}
	items, pairs := len(r.openItems), len(r.openPairs)
	r.at++
	for more := r.peek() != closer; more; more = r.comma(closer) {
		if n.Kind == tree.Map {
			pair := r.pair()
			r.openPairs = append(r.openPairs, pair)
		} else {
			item := r.value()
			r.openItems = append(r.openItems, item)
		}
	}
	r.at++
	r.depth--
	n.Span.End = int32(r.at)
	if n.Kind == tree.Map {
		own := r.openPairs[pairs:]
		n.Pairs = append(r.NewPairs(len(own)), own...)
		if !r.keepsRepeats {
			r.SetPairs(n, n.Pairs, 0)
		}
	} else {
		n.Items = r.NewItems(len(r.openItems) - items)
		copy(n.Items, r.openItems[items:])
	}
	r.openItems = r.openItems[:items]
	r.openPairs = r.openPairs[:pairs]
	return n
}

// comma reads what follows an entry, and reports whether another entry comes.
func (r *reader) comma(closer byte) bool {
	last := r.File.Span(r.at-1, r.at)
	switch r.peek() {
	case closer:
		return false
	case ',':
		comma := r.here()
		r.at++
		if r.peek() == closer {
			tree.Stop(tree.NewMalformed(comma, "JSON allows no comma before a closing bracket; remove it"))
		}
		return true
	case '}', ']', ':':
		r.unexpected(r.here(), `expected "," or "`+string(closer)+`" here`)
	}
	r.unexpected(last, `expected "," or "`+string(closer)+`" after this value`)
	return false
}

func (r *reader) pair() tree.Pair {
	if r.peek() != '"' {
		r.unexpected(r.here(), `expected a key in double quotes; a file that starts with "{" is read as JSON`)
	}
	key := r.string()
	if r.peek() != ':' {
		r.unexpected(key.Span, `expected ":" after this key`)
	}
	r.at++
	pair := tree.Pair{Name: key.Text, Key: key.Span}
	r.ReuseKey(key)
	pair.Value = r.value()
	return pair
}

func (r *reader) string() *tree.Node {
	start := r.at
	escaped := false
	for r.at++; r.at < len(r.Text) && !scan.IsBreak(r.Text[r.at]); r.at++ {
		switch r.Text[r.at] {
		case '\t':
			tree.Stop(tree.NewMalformed(r.here(), `a JSON string cannot hold a tab; write \t`))
		case '\\':
			escaped = true
			r.escape()
		case '"':
			r.at++
			n := r.NewNode(tree.String, tree.Quoted, start, r.at)
			n.Text = r.Text[start+1 : r.at-1]
			if !escaped {
				return n
			}
			if err := json.Unmarshal([]byte(n.Span.Text()), &n.Text); err != nil {
				tree.Stop(tree.NewMalformed(n.Span, scan.EscapeMessage))
			}
			return n
		}
	}
	const message = `this string is not closed on its line; add the quote, or write line breaks as \n`
	tree.Stop(tree.NewMalformed(r.File.Span(start, r.at), message))
	return nil
}

// escape checks what follows the backslash at the reader's offset, and skips the backslash.
func (r *reader) escape() {
	rest := r.Text[r.at+1:]
	simple := rest != "" && strings.IndexByte(`"\/bfnrt`, rest[0]) >= 0
	numeric := len(rest) >= 5 && rest[0] == 'u' && scan.ConsistsOf(rest[1:5], "0123456789abcdefABCDEF")
	if !simple && !numeric {
		tree.Stop(tree.NewMalformed(r.here(), scan.EscapeMessage))
	}
	r.at++
}

// isLiteralByte reports whether c may be part of an unquoted word.
func isLiteralByte(c byte) bool {
	return c > ' ' && c < utf8.RuneSelf && strings.IndexByte(`,:[]{}"/#`, c) < 0
}

// literal reads a number, a boolean or null.
func (r *reader) literal() *tree.Node {
	end := r.at
	for end < len(r.Text) && isLiteralByte(r.Text[end]) {
		end++
	}
	n := r.NewNode(tree.Float, tree.Plain, r.at, end)
	n.Text = r.Text[r.at:end]
	switch n.Text {
	case "null":
		n.Kind = tree.Null
	case "true", "false":
		n.Kind = tree.Bool
		n.Bool = n.Text == "true"
	case "NaN":
		n.Float = math.NaN()
	case "Infinity", "-Infinity":
		scalar.SetFloat(n, n.Text)
	case "":
		r.unexpected(r.here(), "expected a value here")
	default:
		if !json.Valid([]byte(n.Text)) {
			r.unexpected(n.Span, "this is not a JSON value; put text in double quotes")
		}
		if number, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			n.Kind = tree.Int
			n.Int = number
		} else {
			scalar.SetFloat(n, n.Text)
		}
	}
	r.at = end
	return n
}
