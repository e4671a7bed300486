package hcl

import (
	"strings"

	"stack-lint/internal/syntax/tree"
)

// A looseReader makes a tree of a file that has a syntax error, as one that is being typed mostly has. It finds the
// blocks and arguments itself, by the indentation where the brackets do not pair up, and gives the library one value
// at a time. So a fault spoils only the argument that it is in, which becomes Invalid.
type looseReader struct {
	*lowerer
	at int
	// unpaired is set if the file has a quote or a bracket that does not pair up, and unclosed counts the braces that
	// it lacks and that have not been placed yet.
	unpaired bool
	unclosed int
	// repairs counts the values that could not be read.
	repairs int
}

// mostRepairs is where reading ends, since each repair may have to look at all the rest of the file.
const mostRepairs = 20

// readLoosely fills in the root. The scanner has been through the whole file.
func (l *lowerer) readLoosely(root *tree.Node, whole *scanner) {
	r := looseReader{lowerer: l, unpaired: whole.fault != nil, unclosed: whole.braces}
	r.body(root, -1)
}

// peek returns the next token, without moving on.
func (r *looseReader) peek() token {
	s := scanner{text: r.Text, at: r.at}
	return s.nextCode()
}

func (r *looseReader) is(t token, text string) bool { return r.Text[t.start:t.end] == text }

// margin returns the number of blanks before an offset, or -1 if it does not start its line.
func margin(text string, at int) int {
	start := len(strings.TrimRight(text[:at], " \t"))
	if start > 0 && text[start-1] != '\n' {
		return -1
	}
	return at - start
}

// body reads entries up to the closing brace of a block whose header has the given margin.
func (r *looseReader) body(body *tree.Node, headerMargin int) {
	r.descend(1, r.at)
	var pairs []tree.Pair
	var names blockNames
	for {
		t := r.peek()
		if t.kind == newlineToken {
			r.at = t.end
			continue
		}
		if r.ends(body, t, headerMargin) {
			break
		}
		if t.kind != wordToken {
			r.skipStray(t)
			continue
		}
		r.at = t.end
		if pair, ok := r.entry(t, &names); ok {
			pairs = append(pairs, pair)
		}
	}
	r.setBody(body, pairs)
	r.depth--
}

// ends reports whether a body ends at a token, and if so closes it.
func (r *looseReader) ends(body *tree.Node, t token, headerMargin int) bool {
	atEnd := t.kind == endToken || r.repairs > mostRepairs
	if body.Tag != Block {
		return atEnd
	}
	own := margin(r.Text, t.start)
	isOutside := own >= 0 && (own < headerMargin || own == headerMargin && t.kind == wordToken)
	switch {
	case atEnd || r.unclosed > 0 && isOutside:
		r.unclosed--
		r.report(&fault{int(body.Span.Start), int(body.Span.Start) + 1, `this "{" is never closed; add "}"`})
		// The blank lines are its own, since the next argument may be typed there.
		body.Span.End = int32(max(t.start-max(own, 0)-1, int(body.Span.Start)+1, len(strings.TrimRight(r.Text[:r.at], " \t\r\n"))))
		if t.kind == endToken {
			body.Span.End = int32(t.start)
		}
	case r.is(t, "}"):
		r.at = t.end
		body.Span.End = int32(t.end)
	default:
		return false
	}
	return true
}

// skipStray reports a token with which no entry starts, and skips its line.
func (r *looseReader) skipStray(t token) {
	s := scanner{text: r.Text, at: r.at}
	s.nextCode()
	if s.fault == nil {
		s.fail(t.start, t.end, needsEntry)
	}
	r.report(s.fault)
	r.at = max(t.end, r.indentedEnd(t.start, margin(r.Text, t.start)))
}

// entry reads an argument or a block after its first word.
func (r *looseReader) entry(first token, names *blockNames) (pair tree.Pair, ok bool) {
	indent := margin(r.Text, first.start)
	pair = tree.Pair{Name: r.Text[first.start:first.end], Key: r.File.Span(first.start, first.end)}
	if t := r.peek(); r.is(t, "=") || r.is(t, ":") {
		r.at = t.end
		pair.Value = r.value(indent)
		return pair, true
	}
	header := r.header(first)
	brace := r.peek()
	if brace.kind == newlineToken || r.is(brace, "=") {
		after := scanner{text: r.Text, at: brace.end}
		if next := after.nextCode(); r.is(next, "{") {
			r.report(&fault{first.start, r.at, needsBrace})
			brace = next
		}
	}
	if !r.is(brace, "{") {
		r.report(&fault{first.start, first.end, needsEquals})
		if !r.is(brace, "}") {
			r.at = max(r.at, r.indentedEnd(r.at, indent))
		}
		pair.Value = r.nodeAt(tree.Null, Invalid, first.end, r.at)
		// At the top of a file, a word with labels is no argument.
		return pair, len(header) == 1 || r.depth > 1
	}
	r.at = brace.end
	body := r.nodeAt(tree.Map, Block, brace.start, brace.end)
	body.Style = tree.Block
	body.Items = header
	r.body(body, indent)
	return r.blockPair(body, names), true
}

// header returns the type of a block, and the labels that follow it.
func (r *looseReader) header(first token) (header []*tree.Node) {
	for t := first; t.kind == wordToken || r.is(t, `"`); t = r.peek() {
		label := r.nodeAt(tree.String, "", t.start, t.end)
		label.Text = label.Span.Text()
		if t.kind != wordToken {
			length := strings.IndexAny(r.Text[t.end:], "\"{\n")
			if length < 0 {
				length = len(r.Text) - t.end
			}
			label.Style = tree.Quoted
			label.Text = strings.TrimRight(r.Text[t.end:t.end+length], " \r")
			label.Span.End = int32(t.end + len(label.Text))
			if strings.HasPrefix(r.Text[label.Span.End:], `"`) {
				label.Span.End++
			} else {
				r.report(&fault{t.start, t.end, "this quote is never closed; add the closing quote"})
			}
		}
		r.at = int(label.Span.End)
		header = append(header, label)
	}
	return header
}

// value reads the value of an argument whose name has the given margin.
func (r *looseReader) value(indent int) *tree.Node {
	start := r.at
	end, isPaired := r.pairedEnd(indent)
	if !isPaired {
		end = r.indentedEnd(start, indent)
	}
	r.at = end
	r.place = func(offset int) int { return min(start+offset, end) }
	defer func() { r.place = nil }()
	// A heredoc needs the line break after it.
	n, f := r.attempt(r.Text[start:lineEndAfter(r.Text, end)], expressionText)
	if f == nil {
		if !isPaired {
			r.repairs++
		}
		return n
	}
	r.repairs++
	r.report(f)
	return r.repair(start, end)
}

// lineEndAfter returns the offset after the line feed at an offset, or the offset itself if there is none.
func lineEndAfter(text string, at int) int {
	if strings.HasPrefix(text[at:], "\n") {
		return at + 1
	}
	return at
}

// pairedEnd returns where a value ends by its brackets. It is not ok if they do not pair up, or only by taking the
// closing brace of a block.
func (r *looseReader) pairedEnd(indent int) (end int, ok bool) {
	s := scanner{text: r.Text, at: r.at}
	for {
		outside := len(s.open) == 0
		t := s.next()
		switch {
		case outside && (t.kind == newlineToken || t.kind == endToken || r.is(t, "}")):
			return t.start, true
		case s.fault != nil || s.overLimit(r.File) != nil:
			return 0, false
		case r.unpaired && r.is(t, "}"):
			if own := margin(r.Text, t.start); own >= 0 && own < indent {
				return 0, false
			}
		}
	}
}

// indentedEnd returns the end of the line at an offset and of the lines that belong to it: those with a wider margin,
// and a last one that starts with a closing bracket at the same margin.
func (r *looseReader) indentedEnd(at, indent int) int {
	end := lineEnd(r.Text, at)
	for indent >= 0 {
		next := len(r.Text) - len(strings.TrimLeft(r.Text[end:], " \t\r\n"))
		if next == len(r.Text) {
			break
		}
		own := margin(r.Text, next)
		if own < indent || own == indent && strings.IndexByte("}])", r.Text[next]) < 0 {
			break
		}
		end = lineEnd(r.Text, next)
	}
	return end
}
