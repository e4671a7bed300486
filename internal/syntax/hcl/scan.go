package hcl

import (
	"strings"
	"unicode/utf8"

	"stack-lint/internal/source"
)

type scanner struct {
	text string
	at   int
}

func isWordByte(c byte) bool {
	return c == '_' || c == '-' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

// nextWord skips to the next name, and past it.
func (s *scanner) nextWord() (start, end int) {
	for s.at < len(s.text) && !isWordByte(s.text[s.at]) {
		s.at++
	}
	start = s.at
	for s.at < len(s.text) && isWordByte(s.text[s.at]) {
		s.at++
	}
	return start, s.at
}

func comments(f *source.File) []source.Span {
	var spans []source.Span
	for _, token := range lex(f) {
		text := strings.TrimRight(string(token.Bytes), "\r\n")
		spans = append(spans, f.Span(token.Range.Start.Byte, token.Range.Start.Byte+len(text)))
	}
	return spans
}
