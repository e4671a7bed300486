package hcl

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax/scan"
	"stack-lint/internal/syntax/tree"
)

// A scanner splits text into tokens where the library's lexer does, but keeps none of them and is many times faster.
// It finds comments, passed limits, and quotes and brackets that do not pair up. The library is only ever given text
// in which they do, so the two agree on how deeply it nests.
type scanner struct {
	text string
	at   int
	// bare means that the text is a template with no quotes around it.
	bare bool
	// open holds the brackets, quotes and heredocs that are open, innermost last.
	open []opener
	// braces is the number of braces that were opened, less those that were closed.
	braces int
	// fault is the first quote, bracket or comment that does not pair up.
	fault *fault
	// cost counts what the limits are about.
	cost cost
}

// A fault is a syntax error, at offsets of the text that was read.
type fault struct {
	start, end int
	message    string
}

type opener struct {
	start, end int
	// closer is what closes it: a bracket, a quote, or the word that ends a heredoc.
	closer  string
	heredoc bool
	// pending counts the operators and directives in it for which the library may yet be recursing.
	pending int
	// hasFor is set once the word "for" has been seen directly in it.
	hasFor bool
}

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	newlineToken
	commentToken
	// openToken and closeToken are brackets, quotes, and the ends of heredocs and interpolations.
	openToken
	closeToken
	signToken
)

type token struct {
	kind       tokenKind
	start, end int
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return c == '_' || c == '-' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c)
}

func wordEnd(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

// lineEnd returns the offset of the next line feed, or the end of the text.
func lineEnd(text string, at int) int {
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

func (s *scanner) textOf(t token) string { return s.text[t.start:t.end] }

func (s *scanner) fail(start, end int, message string) {
	if s.fault == nil {
		s.fault = &fault{start, end, message}
	}
}

// take returns the token that runs from the scanner's offset to another.
func (s *scanner) take(kind tokenKind, end int) token {
	t := token{kind, s.at, end}
	s.at = end
	s.cost.tokens++
	return t
}

func (s *scanner) push(end int, closer string) token {
	s.open = append(s.open, opener{start: s.at, end: end, closer: closer})
	s.cost.run = run{}
	if closer == "}" {
		s.braces++
	}
	return s.take(openToken, end)
}

// popTo leaves only so many openers open.
func (s *scanner) popTo(count int) {
	for _, closed := range s.open[count:] {
		s.cost.pending -= closed.pending
	}
	s.open = s.open[:count]
	s.cost.run = run{}
}

func (o *opener) isText() bool { return o.heredoc || o.closer == `"` }

// inText reports whether the scanner is in the literal text of a template.
func (s *scanner) inText() bool {
	if len(s.open) == 0 {
		return s.bare
	}
	return s.open[len(s.open)-1].isText()
}

// next returns the next token. The literal text of a template is none.
func (s *scanner) next() token {
	if s.inText() {
		return s.afterText()
	}
	for s.at < len(s.text) && (s.text[s.at] == ' ' || s.text[s.at] == '\t' || s.text[s.at] == '\r') {
		s.at++
	}
	if s.at == len(s.text) {
		return s.end()
	}
	rest := s.text[s.at:]
	switch c := rest[0]; {
	case c == '\n':
		s.countNewline()
		return s.take(newlineToken, s.at+1)
	case isDigit(c):
		return s.number()
	case isWordByte(c) && c != '-':
		return s.word()
	case c == '#' || strings.HasPrefix(rest, "//"):
		return s.take(commentToken, s.at+len(strings.TrimSuffix(s.text[s.at:lineEnd(s.text, s.at)], "\r")))
	case strings.HasPrefix(rest, "/*"):
		return s.blockComment()
	case c == '"':
		return s.push(s.at+1, `"`)
	case c == '{' || c == '[' || c == '(':
		return s.push(s.at+1, closers[c])
	case c == '}' || c == ']' || c == ')':
		return s.closeBracket()
	case strings.HasPrefix(rest, "<<"):
		return s.heredoc()
	case len(rest) > 1 && (rest[1] == '=' && strings.IndexByte("=!<>", c) >= 0 || rest[:2] == "=>"):
		s.addPending(1)
		return s.take(signToken, s.at+2)
	case strings.HasPrefix(rest, "..."):
		return s.take(signToken, s.at+3)
	}
	s.countSign(rest[0])
	return s.take(signToken, s.at+1)
}

var closers = [...]string{'{': "}", '[': "]", '(': ")"}

// nextCode returns the next token that is no comment.
func (s *scanner) nextCode() token {
	for {
		if t := s.next(); t.kind != commentToken {
			return t
		}
	}
}

func (s *scanner) end() token {
	if len(s.open) > 0 {
		s.failUnclosed(s.open[len(s.open)-1])
	}
	return token{endToken, s.at, s.at}
}

func (s *scanner) failUnclosed(o opener) {
	message := fmt.Sprintf("this %q is never closed; add %q", s.text[o.start:o.end], o.closer)
	switch {
	case o.heredoc:
		message = "this heredoc is never closed; end it with its word on a line of its own, and a line break"
	case o.isText():
		message = `this string is not closed on its line; add the quote, or write line breaks as \n`
	}
	s.fail(o.start, o.end, message)
}

func (s *scanner) word() token {
	t := s.take(wordToken, wordEnd(s.text, s.at))
	if len(s.open) > 0 && s.textOf(t) == "for" {
		s.open[len(s.open)-1].hasFor = true
	}
	return t
}

func (s *scanner) number() token {
	end := s.at
	for end < len(s.text) && (isDigit(s.text[end]) || s.text[end] == '.' && end+1 < len(s.text) && isDigit(s.text[end+1])) {
		end++
	}
	s.cost.longestNumber = max(s.cost.longestNumber, end-s.at)
	return s.take(numberToken, end)
}

func (s *scanner) blockComment() token {
	length := strings.Index(s.text[s.at+2:], "*/")
	if length < 0 {
		s.fail(s.at, s.at+2, `this comment is never closed; add "*/"`)
		return s.take(commentToken, len(s.text))
	}
	return s.take(commentToken, s.at+2+length+2)
}

// closeBracket closes the nearest bracket that the one at hand fits, and those that were left open inside it.
func (s *scanner) closeBracket() token {
	closer := s.text[s.at : s.at+1]
	if closer == "}" {
		s.braces--
	}
	for i := len(s.open) - 1; i >= 0 && !s.open[i].isText(); i-- {
		if s.open[i].closer == closer {
			if i < len(s.open)-1 {
				s.failUnclosed(s.open[len(s.open)-1])
			}
			s.popTo(i)
			return s.take(closeToken, s.at+1)
		}
	}
	s.fail(s.at, s.at+1, fmt.Sprintf("this %q closes nothing; remove it, or add what it should close", closer))
	return s.take(signToken, s.at+1)
}

// heredoc reads what starts with "<<".
func (s *scanner) heredoc() token {
	start := len(s.text) - len(strings.TrimPrefix(s.text[s.at+2:], "-"))
	end := wordEnd(s.text, start)
	endsLine := strings.HasPrefix(s.text[end:], "\n") || strings.HasPrefix(s.text[end:], "\r\n")
	switch {
	case scan.IsConflictMarker(s.text[s.at:]):
		s.fail(s.at, s.at+len("<<<<<<<"), scan.ConflictMessage)
		return s.take(commentToken, lineEnd(s.text, s.at))
	case !endsLine || !IsName(s.text[start:end]):
		s.fail(s.at, end, `a heredoc starts with "<<" or "<<-", a word and a line break, with nothing between them`)
		return s.take(signToken, end)
	}
	t := s.push(end, s.text[start:end])
	s.open[len(s.open)-1].heredoc = true
	return t
}

// afterText skips literal text, and returns the token that ends it.
func (s *scanner) afterText() token {
	var in opener
	if len(s.open) > 0 {
		in = s.open[len(s.open)-1]
	}
	quoted := in.closer == `"`
	for ; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; {
		case c == '$' || c == '%':
			if t, ok := s.sequence(); ok {
				return t
			}
		case quoted && c == '\\' && s.at+1 < len(s.text) && !scan.IsBreak(s.text[s.at+1]):
			s.at++
		case quoted && c == '"':
			s.popTo(len(s.open) - 1)
			return s.take(closeToken, s.at+1)
		case quoted && scan.IsBreak(c):
			s.abandonString()
			return s.take(closeToken, s.at)
		case c == '\n':
			s.countPiece()
			end := lineEnd(s.text, s.at+1)
			if in.heredoc && end < len(s.text) && strings.TrimSpace(s.text[s.at+1:end]) == in.closer {
				s.popTo(len(s.open) - 1)
				return s.take(closeToken, end)
			}
		}
	}
	return s.end()
}

// sequence reads a "$" or a "%" in literal text. It is ok if that opens an interpolation or a directive.
func (s *scanner) sequence() (t token, ok bool) {
	rest := s.text[s.at+1:]
	switch {
	case strings.HasPrefix(rest, "{"):
		if s.text[s.at] == '%' {
			s.countDirective(strings.TrimLeft(rest[1:], "~ \t\r\n"))
		}
		return s.push(s.at+2, "}"), true
	case len(rest) > 1 && rest[0] == s.text[s.at] && rest[1] == '{':
		s.at += 2 // an escape
	}
	s.countPiece()
	return token{}, false
}

// abandonString closes a string at the end of its line. If it is inside an interpolation that was opened on that line,
// its quote was meant to end the outer string, and it is the brace that is missing.
func (s *scanner) abandonString() {
	outermost := len(s.open) - 1
	blamed := s.open[outermost]
	for i := outermost - 1; i >= 0 && !strings.Contains(s.text[s.open[i].start:s.open[i+1].start], "\n"); i-- {
		if s.open[i].closer == `"` {
			outermost = i
			blamed = s.open[i+1]
		}
	}
	s.failUnclosed(blamed)
	for _, abandoned := range s.open[outermost:] {
		if abandoned.closer == "}" {
			s.braces--
		}
	}
	s.popTo(outermost)
}

// comments returns the comments of a file in the native syntax.
func comments(f *source.File) (spans []source.Span) {
	s := scanner{text: f.Text}
	for t := s.next(); t.kind != endToken && s.overLimit(f) == nil; t = s.next() {
		if t.kind == commentToken {
			spans = append(spans, f.Span(t.start, t.end))
		}
	}
	return spans
}

// scanAll reads the rest of the text, and calls visit, which may be nil, for each token. It stops the document if the
// text is over a limit.
func (s *scanner) scanAll(l *lowerer, visit func(token)) {
	for {
		t := s.next()
		if problem := s.overLimit(l.File); problem != nil {
			problem.Span = l.File.Span(l.offset(t.start), l.offset(t.end))
			tree.Stop(problem)
		}
		if t.kind == endToken {
			return
		}
		if visit != nil {
			visit(t)
		}
	}
}
