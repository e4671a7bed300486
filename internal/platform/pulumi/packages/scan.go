package packages

import (
	"encoding/json"
	"strings"
)

// A scanner finds the members of JSON objects without decoding their values. A package's schema has tens of megabytes,
// of which a program needs a few entries, and encoding/json takes ten times as long just to pass over the rest.
// It checks only the nesting: an entry's own faults show when that is decoded.
type scanner struct {
	text string
	at   int
	// failed is set at the first fault, where at then stays.
	failed bool
}

// members calls visit with the name of each member of the object that comes next. Visit must pass over the value.
func (s *scanner) members(visit func(name string)) {
	s.expect('{')
	if s.accept('}') {
		return
	}
	for !s.failed {
		name := s.decodeString()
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

// peek returns the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text) && !s.failed; s.at++ {
		if c := s.text[s.at]; c > ' ' {
			return c
		}
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	found := s.peek() == c
	if found {
		s.at++
	}
	return found
}

func (s *scanner) expect(c byte) { s.failed = !s.accept(c) }

// decodeString reads a value that must be a string.
func (s *scanner) decodeString() (text string) {
	if s.peek() != '"' {
		s.failed = true
		return ""
	}
	raw := s.value()
	switch {
	case s.failed:
	case !strings.Contains(raw, `\`):
		text = raw[1 : len(raw)-1]
	default:
		s.failed = json.Unmarshal([]byte(raw), &text) != nil
	}
	return text
}

// value passes over a value, and returns its text.
func (s *scanner) value() string {
	s.peek()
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
func (s *scanner) toClosingQuote() {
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
