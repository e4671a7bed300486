package hcl

import (
	"fmt"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/tree"
)

// The bounds on what the library is given, beside those of package limits.
const (
	// mostPending keeps its stack small. The depth of our tree has the exact limit.
	mostPending = 10 * limits.Depth
	// mostDigits is there because reading a number takes time that grows with the square of its length.
	mostDigits = 1000
	// mostCopying is in bytes. The library joins the lines of a text one by one, copying all that it has each time.
	mostCopying = 4 << 30
)

// cost is what a text has come to so far, by each measure that has a limit.
type cost struct {
	tokens int
	// pending is the sum of the openers' counts, and of outside, which is that of the text outside all of them.
	pending, outside int
	longestNumber    int
	copying          int64
	run              run
}

// run is a stretch of literal text, which the library reads in pieces.
type run struct{ start, pieces int }

func (s *scanner) innermostPending() *int {
	if len(s.open) == 0 {
		return &s.cost.outside
	}
	return &s.open[len(s.open)-1].pending
}

func (s *scanner) addPending(count int) {
	pending := s.innermostPending()
	count = max(count, -*pending)
	*pending += count
	s.cost.pending += count
}

// countSign notes a sign that makes an expression deeper with no bracket, or one that ends an expression.
func (s *scanner) countSign(sign byte) {
	switch sign {
	case '?', '!', '-', '*', '+', '/', '%', '&', '|', '<', '>', '.':
		s.addPending(1)
	case ',', '=':
		s.addPending(-*s.innermostPending())
	}
}

// countNewline notes a line break, which ends an expression in a body, and in an object that is not made by "for".
func (s *scanner) countNewline() {
	if last := len(s.open) - 1; last >= 0 && s.text[s.open[last].start] == '{' && !s.open[last].hasFor {
		s.addPending(-s.open[last].pending)
	}
}

// countDirective notes a directive, given the text after its brace. Any but the closing ones may nest.
func (s *scanner) countDirective(text string) {
	switch {
	case strings.HasPrefix(text, "endif") || strings.HasPrefix(text, "endfor"):
		s.addPending(-1)
	case !strings.HasPrefix(text, "else"):
		s.addPending(1)
	}
}

// countPiece notes that a piece of literal text ends here.
func (s *scanner) countPiece() {
	const pieceSize = 16
	r := &s.cost.run
	if r.pieces == 0 {
		r.start = s.at
	}
	r.pieces++
	s.cost.tokens++
	s.cost.copying += int64(s.at - r.start + pieceSize*r.pieces)
}

// overLimit returns the problem of a text that has passed a limit by now, or nil.
func (s *scanner) overLimit(f *source.File) *tree.Problem {
	switch {
	case len(s.open) > limits.Depth || s.cost.pending > mostPending:
		return tooDeep(f.Span(0, 0))
	case s.cost.tokens > limits.Nodes:
		return tooLarge(f.Span(0, 0))
	case s.cost.longestNumber > mostDigits:
		return &tree.Problem{Kind: tree.OverLimit, Message: fmt.Sprintf("this number has more than %d digits", mostDigits)}
	case s.cost.copying > mostCopying:
		return &tree.Problem{Kind: tree.OverLimit, Message: "the text that ends here has too many lines; split it up"}
	}
	return nil
}

func tooDeep(span source.Span) *tree.Problem {
	return &tree.Problem{Kind: tree.OverLimit, Span: span,
		Message: fmt.Sprintf("blocks and expressions nest more than %d levels deep; flatten them", limits.Depth)}
}

func tooLarge(span source.Span) *tree.Problem {
	return &tree.Problem{Kind: tree.OverLimit, Span: span,
		Message: fmt.Sprintf("the file has more than %d names, values and signs; split it", limits.Nodes)}
}
