package hcl

import (
	"slices"
	"strings"

	"stack-lint/internal/syntax/patch"
	"stack-lint/internal/syntax/tree"
)

// placeholder is put where a name or a value is missing. It becomes an Invalid node.
const placeholder = "_missing"

// repair returns the Invalid node for a value that the library refuses, with a guess at its tree if there is one.
func (r *looseReader) repair(start, end int) *tree.Node {
	text := strings.TrimRight(r.Text[start:end], "\r")
	r.unclosed -= max(0, openBraces(text))
	n := r.nodeAt(tree.Null, Invalid, start, start+len(text))
	patched := patch.Apply(text, completions(text))
	r.place = func(offset int) int { return start + min(patched.Original(offset), len(text)) }
	if guess, f := r.attempt(patched.Text, expressionText); f == nil && guess.Tag != Invalid {
		n.Items = []*tree.Node{guess}
	}
	return n
}

func openBraces(text string) int {
	s := scanner{text: text + "\n"}
	for t := s.next(); t.kind != endToken; {
		t = s.next()
	}
	return s.braces
}

// completions returns the insertions that may make an expression whole.
func completions(text string) (edits []patch.Edit) {
	s := scanner{text: text}
	// last is the token before the one at hand, and beforeLast the one before that.
	var last, beforeLast token
	for {
		open := s.open[max(0, len(s.open)-1):]
		inObject := len(open) > 0 && text[open[0].start] == '{'
		t := s.nextCode()
		written := s.textOf(t)
		endsValue := t.kind == endToken || t.kind == closeToken || written == "," || t.kind == newlineToken && inObject
		startsEntry := beforeLast.kind == newlineToken || s.textOf(beforeLast) == "{" || s.textOf(beforeLast) == ","
		switch before := s.textOf(last); {
		case before == "." && t.kind != wordToken && t.kind != numberToken && written != "*":
			edits = append(edits, patch.Insert(last.end, placeholder))
		case endsValue && (needsOperand(before) || before == "[" && beforeLast.kind == wordToken):
			edits = append(edits, patch.Insert(len(strings.TrimRight(text[:t.start], "\r")), " "+placeholder))
		case endsValue && inObject && last.kind == wordToken && startsEntry:
			edits = append(edits, patch.Insert(last.end, " = "+placeholder))
		}
		if t.kind == endToken {
			break
		}
		beforeLast = last
		last = t
	}
	var missing strings.Builder
	for _, o := range slices.Backward(s.open) {
		if o.heredoc {
			missing.WriteString("\n" + o.closer + "\n")
		} else {
			missing.WriteString(o.closer)
		}
	}
	return append(edits, patch.Insert(len(text), missing.String()))
}

// needsOperand reports whether a value must follow a token.
func needsOperand(written string) bool {
	return slices.Contains(strings.Fields("= : ? => + - / % ! == != < > <= >= & | ${"), written)
}
