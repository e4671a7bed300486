package yaml

import (
	"strings"

	"gopkg.in/yaml.v3"

	"stack-lint/internal/syntax/scan"
)

// inlineScalar reads a quoted scalar, or the first line of a plain one.
func (s *shortcut) inlineScalar(n *yaml.Node, inBrackets bool) {
	start := s.at
	switch s.peek(start) {
	case '"':
		n.Style |= yaml.DoubleQuotedStyle
		n.Value = s.quoted()
	case '\'':
		n.Style |= yaml.SingleQuotedStyle
		n.Value = s.quoted()
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`', '\n':
		giveUpUnless(false)
	default:
		giveUpUnless(!s.atDash() && (start > s.lineStart || !s.atDocumentMarker(start)))
		s.at = s.plainEnd(start, inBrackets)
		n.Value = s.text[start:s.at]
	}
}

func (s *shortcut) atDocumentMarker(lineStart int) bool {
	return strings.HasPrefix(s.text[lineStart:], "---") || strings.HasPrefix(s.text[lineStart:], "...")
}

// mayEndPlain marks the bytes at which plainEnd must look twice.
var mayEndPlain = [256]bool{
	' ': true, '\t': true, '\n': true, ':': true, '?': true, ',': true, '[': true, ']': true, '{': true, '}': true,
}

// plainEnd returns the end of a plain scalar's last word on this line.
func (s *shortcut) plainEnd(start int, inBrackets bool) int {
	end := start
	for at := start; at < len(s.text); at++ {
		c := s.text[at]
		switch {
		case !mayEndPlain[c]:
		case c == '\n', c == ' ' && s.peek(at+1) == '#', c == ':' && s.endsWord(at+1):
			return end
		case c == ' ':
			continue
		case inBrackets && scan.IsFlowIndicator(c):
			return end
		default:
			// Between brackets, the library and PyYAML disagree on these.
			isDisputed := c == '?' || c == ':' && scan.IsFlowIndicator(s.peek(at+1))
			giveUpUnless(c != '\t' && (!inBrackets || !isDisputed))
		}
		end = at + 1
	}
	return end
}

// continuePlain adds to a plain scalar the lines after it that stand to the right of indent.
func (s *shortcut) continuePlain(n *yaml.Node, indent int) {
	s.buffer = s.buffer[:0]
	for {
		next, lineStart, breaks := s.nextWord(s.at)
		if breaks == 0 || next == len(s.text) || next-lineStart <= indent || s.text[next] == '#' {
			break
		}
		s.lineStart = lineStart
		s.at = s.plainEnd(next, false)
		giveUpUnless(s.at > next)
		s.fold(breaks)
		s.buffer = append(s.buffer, s.text[next:s.at]...)
	}
	if len(s.buffer) > 0 {
		n.Value += string(s.buffer)
	}
}

// nextWord looks past spaces and line feeds. It returns where they end, the start of that line, and the line feeds' number.
func (s *shortcut) nextWord(at int) (next, lineStart, breaks int) {
	lineStart = s.lineStart
	for next = s.spacesEnd(at); next < len(s.text) && s.text[next] == '\n'; next = s.spacesEnd(lineStart) {
		breaks++
		lineStart = next + 1
	}
	return next, lineStart, breaks
}

// fold writes what stands for the line feeds between two lines: a space for one, and otherwise all but one.
func (s *shortcut) fold(breaks int) {
	if breaks == 1 {
		s.buffer = append(s.buffer, ' ')
	}
	s.writeBreaks(breaks - 1)
}

func (s *shortcut) writeBreaks(count int) {
	for range count {
		s.buffer = append(s.buffer, '\n')
	}
}

// escapes gives the characters that the everyday escapes stand for.
var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', '"': '"', '\\': '\\'}

// quoted reads a scalar in either kind of quotes, and returns its value.
func (s *shortcut) quoted() string {
	start := s.at
	quote := s.text[start]
	end, closed := scan.QuoteEnd(s.text, start)
	giveUpUnless(closed)
	s.at = end
	s.buffer = s.buffer[:0]
	for at := start + 1; at < end-1; at++ {
		switch c := s.text[at]; {
		case c == ' ' || c == '\n':
			next, lineStart, breaks := s.nextWord(at)
			if breaks == 0 {
				s.buffer = append(s.buffer, s.text[at:next]...)
			} else {
				giveUpUnless(!s.atDocumentMarker(lineStart))
				s.lineStart = lineStart
				s.fold(breaks)
			}
			at = next - 1
		case c == '\\' && quote == '"':
			at++
			giveUpUnless(escapes[s.text[at]] != 0)
			s.buffer = append(s.buffer, escapes[s.text[at]])
		case c == quote: // it is doubled
			at++
			s.buffer = append(s.buffer, c)
		default:
			giveUpUnless(c != '\t')
			s.buffer = append(s.buffer, c)
		}
	}
	if written := s.text[start+1 : end-1]; written == string(s.buffer) {
		return written
	}
	return string(s.buffer)
}

// blockScalar reads a scalar that starts with "|" or ">", and whose lines stand to the right of indent.
func (s *shortcut) blockScalar(n *yaml.Node, indent int) {
	isFolded := s.text[s.at] == '>'
	if isFolded {
		n.Style |= yaml.FoldedStyle
	} else {
		n.Style |= yaml.LiteralStyle
	}
	s.at++
	chomping := s.peek(s.at)
	if chomping == '-' || chomping == '+' {
		s.at++
	}
	firstWord, firstLine, breaks := s.nextWord(s.at)
	margin := firstWord - firstLine
	giveUpUnless(breaks > 0 && margin > indent && firstWord < len(s.text) && s.text[firstWord] != '\t')
	s.at = s.lineEnd(s.at) + 1
	s.buffer = s.buffer[:0]
	breaks = s.blockLines(margin, isFolded)
	switch chomping {
	case '-':
	case '+':
		s.writeBreaks(breaks)
	default:
		s.writeBreaks(min(breaks, 1))
	}
	n.Value = string(s.buffer)
}

// blockLines writes the lines of a block scalar without their margin. It returns the number of line feeds after the last.
func (s *shortcut) blockLines(margin int, isFolded bool) (breaks int) {
	// Only the break between two lines that start at the margin is folded.
	lastAtMargin := false
	for s.at < len(s.text) {
		s.lineStart = s.at
		start := min(s.spacesEnd(s.at), s.at+margin)
		end := s.lineEnd(start)
		if line := s.text[start:end]; line != "" {
			if start < s.at+margin {
				break
			}
			atMargin := !scan.IsBlank(line[0])
			giveUpUnless(atMargin || len(s.buffer) > 0)
			if isFolded && lastAtMargin && atMargin {
				s.fold(breaks)
			} else {
				s.writeBreaks(breaks)
			}
			s.buffer = append(s.buffer, line...)
			lastAtMargin = atMargin
			breaks = 0
		}
		s.at = end
		if end < len(s.text) {
			s.at++
			breaks++
		}
	}
	return breaks
}
