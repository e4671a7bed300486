package terraform

import (
	"slices"
	"strings"

	"stack-lint/internal/source"
)

// This file finds by the text alone where a file may have a secret, so that excerpts are masked where no evaluation
// came by: in a file with a syntax error, in a branch that is not taken, or in a value that another overrides.

// findSecrets implements stack.Platform.FindSecrets.
func findSecrets(file *source.File, guess bool, isSecretName func(string) bool) []source.Span {
	s := &secretSearch{file: file, tokens: splitTokens(file.Text), isSecretName: isSecretName, guess: guess}
	switch {
	case guess && isVariablesFile(file.Path):
		s.hideAllValues()
	case guess:
		s.hideAllLiterals()
	}
	s.hideByName()
	s.hideInMarkedBlocks()
	return s.found
}

type tokenKind uint8

const (
	nameToken tokenKind = iota
	// literalToken is a string, a heredoc or a number.
	literalToken
	openToken
	closeToken
	assignToken
	// endToken is a comma or the end of a line.
	endToken
	otherToken
)

// A token's depth counts the brackets around it. Those of a pair have the same.
type token struct {
	kind              tokenKind
	start, end, depth int
}

// splitTokens takes both native syntax and JSON, however broken.
func splitTokens(text string) (tokens []token) {
	depth := 0
	for at := 0; at < len(text); {
		c := text[at]
		t := token{kind: otherToken, start: at, end: at + 1, depth: depth}
		switch {
		case c == ' ' || c == '\t' || c == '\r':
			at++
			continue
		case c == '\n' || c == ',':
			t.kind = endToken
		case c == '{' || c == '[' || c == '(':
			t.kind = openToken
			depth++
		case c == '}' || c == ']' || c == ')':
			depth = max(depth-1, 0)
			t.kind = closeToken
			t.depth = depth
		case strings.HasPrefix(text[at:], "=="):
			t.end++
		case c == '=' || c == ':':
			t.kind = assignToken
		case isNameByte(c):
			t.end = nameEnd(text, at)
			t.kind = nameToken
			if c <= '9' && t.end > at+1 || '0' <= c && c <= '9' {
				t.kind = literalToken
			}
		case c == '\'':
			line, _, _ := strings.Cut(text[at:], "\n")
			t.kind = literalToken
			t.end = at + len(line)
		case c == '"' || c == '#' || c == '/' || c == '<':
			t.end = skipOpaque(text, at)
			if c == '"' || strings.HasPrefix(text[at:], "<<") {
				t.kind = literalToken
			}
		}
		tokens = append(tokens, t)
		at = t.end
	}
	return tokens
}

type secretSearch struct {
	file         *source.File
	tokens       []token
	guess        bool
	isSecretName func(string) bool
	found        []source.Span
}

// textAt returns a token without its quotes, or "" if there is none.
func (s *secretSearch) textAt(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return strings.Trim(s.file.Text[s.tokens[i].start:s.tokens[i].end], `"`)
}

func (s *secretSearch) is(i int, kind tokenKind) bool {
	return i >= 0 && i < len(s.tokens) && s.tokens[i].kind == kind
}

func (s *secretSearch) startsEntry(i int) bool {
	return i == 0 || s.is(i-1, endToken) || s.is(i-1, openToken)
}

func (s *secretSearch) isKey(i int) bool { return s.startsEntry(i) && s.is(i+1, assignToken) }

// valueEnd returns the index of the token after the expression that starts at one.
func (s *secretSearch) valueEnd(first int) int {
	for i := first; i < len(s.tokens); i++ {
		t := s.tokens[i]
		if t.depth < s.tokens[first].depth || t.kind == endToken && t.depth == s.tokens[first].depth {
			return i
		}
	}
	return len(s.tokens)
}

// hideValue hides the literals of an expression, and returns its end. Where it must be a constant, or the file does
// not parse, any other word may be a literal that has lost its quotes.
func (s *secretSearch) hideValue(first int, isConstant bool) int {
	for s.is(first, endToken) {
		first++
	}
	end := s.valueEnd(first)
	for i := first; i < end; i++ {
		isWord := !s.is(i, endToken) && !s.is(i, openToken) && !s.is(i, closeToken)
		namesFile := s.is(i-1, openToken) && slices.Contains([]string{"file", "filebase64", "templatefile"}, s.textAt(i-2))
		if s.is(i, literalToken) && !namesFile || isWord && (s.guess || isConstant) {
			s.hide(i)
		}
	}
	return end
}

func (s *secretSearch) hide(i int) {
	s.found = append(s.found, s.file.Span(s.tokens[i].start, s.tokens[i].end))
}

// hideAllValues leaves of a variables file only the names that it sets.
func (s *secretSearch) hideAllValues() {
	top := 0
	if strings.HasSuffix(s.file.Path, ".json") {
		top = 1
	}
	for i, t := range s.tokens {
		isName := t.depth == top && (s.isKey(i) || s.isKey(i-1) || s.opensBlock(i))
		if !isName && t.kind != endToken && t.kind != openToken && t.kind != closeToken {
			s.hide(i)
		}
	}
}

var labelledBlocks = []string{"resource", "data", "ephemeral", "module", "variable", "output", "provider", "dynamic"}

func (s *secretSearch) opensBlock(i int) bool {
	return s.is(i, nameToken) && s.startsEntry(i) && slices.Contains(labelledBlocks, s.textAt(i))
}

// hideAllLiterals spares labels and keys. Any other may go to a sensitive argument, or to such a variable of a module.
func (s *secretSearch) hideAllLiterals() {
	for i := range s.tokens {
		isLabel := s.opensBlock(i-1) || s.opensBlock(i-2) && s.is(i-1, literalToken)
		if s.is(i, literalToken) && !isLabel && !s.isKey(i) {
			s.hide(i)
		}
	}
}

// hideByName hides what is given to a name that speaks of a secret, or to the function "sensitive".
func (s *secretSearch) hideByName() {
	// A variable is no block in JSON, so there one that is marked makes all the defaults suspect.
	text := s.file.Text
	hidesDefaults := strings.HasSuffix(s.file.Path, ".json") &&
		(strings.Contains(text, `"sensitive"`) || strings.Contains(text, `"ephemeral"`))
	for i := 0; i < len(s.tokens); i++ {
		name := s.textAt(i)
		switch {
		case name == "sensitive" && s.is(i+1, openToken):
			i = s.hideValue(i+2, false) - 1
		case s.isKey(i) && (s.isSecretName(name) || name == "default" && (hidesDefaults || s.guess)):
			i = s.hideValue(i+2, isVariablesFile(s.file.Path)) - 1
		}
	}
}

// hideInMarkedBlocks hides the default of a variable, or the value of an output, that is marked or named as a secret.
func (s *secretSearch) hideInMarkedBlocks() {
	for i := 0; i < len(s.tokens); i++ {
		kind := s.textAt(i)
		if kind != "variable" && kind != "output" || !s.startsEntry(i) || !s.is(i+2, openToken) {
			continue
		}
		isMarked := s.isSecretName(s.textAt(i + 1))
		var values []int
		end := s.valueEnd(i)
		for at := i + 3; at < end; at++ {
			if !s.isKey(at) || s.tokens[at].depth != s.tokens[i].depth+1 {
				continue
			}
			switch s.textAt(at) {
			case "sensitive", "ephemeral":
				isMarked = isMarked || s.textAt(at+2) != "false"
			case "type", "description", "nullable", "depends_on":
			default: // a misspelt name too
				values = append(values, at+2)
			}
		}
		for _, first := range values {
			if isMarked {
				s.hideValue(first, kind == "variable")
			}
		}
		i = end
	}
}
