// Package jsonscan finds the members of JSON objects, and decodes only those that are asked for. It is for schemas,
// which may have tens of megabytes and of which a check needs a few entries: encoding/json takes ten times as long just
// to pass over the rest.
package jsonscan

import (
	"encoding/json"
	"strings"
)

// A Scanner goes through a text once. It checks only the nesting: a value's own faults show when that is decoded.
type Scanner struct {
	text string
	at   int
	// failed is set at the first fault, where at then stays.
	failed bool
}

// New returns a scanner at the start of a text.
func New(text string) *Scanner { return &Scanner{text: text} }

// Offset returns how far the scanner has come, which after a fault is where that is.
func (s *Scanner) Offset() int { return s.at }

// Finished reports whether the whole text has been passed without a fault.
func (s *Scanner) Finished() bool { return !s.failed && s.Peek() == 0 }

// Members calls visit with the name of each member of the object that comes next. Visit must pass over the value.
func (s *Scanner) Members(visit func(name string)) {
	s.expect('{')
	if s.accept('}') {
		return
	}
	for !s.failed {
		name := s.DecodeString()
		s.expect(':')
		if s.failed {
			return
		}
		visit(name)
		if !s.accept(',') {
			s.expect('}')
			return
		}
	}
}

// Peek returns the next byte that is not white space, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.text) && !s.failed; s.at++ {
		if c := s.text[s.at]; c > ' ' {
			return c
		}
	}
	return 0
}

func (s *Scanner) accept(c byte) bool {
	found := s.Peek() == c
	if found {
		s.at++
	}
	return found
}

func (s *Scanner) expect(c byte) { s.failed = !s.accept(c) }

// DecodeString reads a value that must be a string.
func (s *Scanner) DecodeString() (text string) {
	if s.Peek() != '"' {
		s.failed = true
		return ""
	}
	raw := s.Value()
	switch {
	case s.failed:
	case !strings.Contains(raw, `\`):
		text = raw[1 : len(raw)-1]
	default:
		s.failed = json.Unmarshal([]byte(raw), &text) != nil
	}
	return text
}

// Value passes over a value, and returns its text.
func (s *Scanner) Value() string {
	s.Peek()
	start := s.at
	depth := 0
	for ; s.at < len(s.text) && !s.failed; s.at++ {
		switch c := s.text[s.at]; c {
		case '"':
			s.toClosingQuote()
		case '{', '[':
			depth++
		case '}', ']', ',':
			if depth == 0 {
				return strings.TrimSpace(s.text[start:s.at])
			}
			if c != ',' {
				depth--
			}
		default:
			continue
		}
		if depth == 0 && !s.failed {
			s.at++
			return s.text[start:s.at]
		}
	}
	s.at = min(s.at, len(s.text))
	s.failed = true
	return ""
}

// toClosingQuote moves from the quote that opens a string to the one that ends it.
func (s *Scanner) toClosingQuote() {
	for {
		length := strings.IndexByte(s.text[s.at+1:], '"')
		if length < 0 {
			s.failed = true
			return
		}
		s.at += length + 1
		backslashes := 0
		for s.text[s.at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return
		}
	}
}
