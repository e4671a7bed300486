package jsonscan

import "encoding/json"

// Decode returns what encoding/json makes of a text as an any, but sooner, since the strings are parts of
// the text. number converts each number as it is written. It is for a text that is known to be valid.
func Decode(text string, number func(json.Number) any) any { return New(text).decode(number) }

func (s *Scanner) decode(number func(json.Number) any) any {
	switch s.Peek() {
	case '"':
		return s.DecodeString()
	case '{':
		members := map[string]any{}
		s.Members(func(name string) { members[name] = s.decode(number) })
		return members
	case '[':
		s.at++
		items := []any{}
		for more := !s.accept(']'); more && !s.failed; more = !s.accept(']') {
			items = append(items, s.decode(number))
			s.accept(',')
		}
		return items
	}
	word := s.word()
	if constant, isConstant := constants[word]; isConstant {
		return constant
	}
	return number(json.Number(word))
}

var constants = map[string]any{"true": true, "false": false, "null": nil}

// word passes over a number or a constant.
func (s *Scanner) word() string {
	start := s.at
	for s.at < len(s.text) && s.text[s.at] > ' ' && s.text[s.at] != ',' && s.text[s.at] != ']' && s.text[s.at] != '}' {
		s.at++
	}
	s.failed = s.failed || s.at == start
	return s.text[start:s.at]
}
