package project

import (
	"bytes"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// The verbs of a directive.
const (
	Ignore           = "ignore"
	IgnoreFile       = "ignore-file"
	AllowReplacement = "allow-replacement"
)

const directiveMark = "stack-lint:"

// A Directive is a comment of the form "# stack-lint: VERB TEXT", by which a user accepts a finding:
//
//	legacy: {type: string}  # stack-lint: ignore unused-parameter -- old environments still set it
//
// Verb is as it was written, so it need not be one of the known verbs.
type Directive struct {
	Span       source.Span
	Verb, Text string
	// Alone is set for a comment on a line of its own.
	Alone bool

	// first and last are the lines that it covers, and anchor names the entry that starts there.
	first, last int
	anchor      string
}

// Directives returns a file's directives. One at the end of a line covers that line; one on a line
// of its own covers the next. If that line opens a block, the block is covered too.
func Directives(f *source.File) (directives []*Directive) {
	f = syntax.Decode(f)
	if !strings.Contains(f.Text, directiveMark) {
		return nil
	}
	doc := Parse(f)
	marks := []string{"#"}
	lastLineOf := func(first int) int { return blockEnd(f, first) }
	isPassedOver := func(number int) bool { return indentation(f, number) < 0 }
	if ownFormat(f) != nil {
		marks = []string{"#", "//", "/*"}
		lastLineOf = blockEndsIn(doc)
		isPassedOver = withoutCode(doc)
	}
	for _, comment := range doc.Comments() {
		text := comment.Text()
		if strings.HasPrefix(text, "/*") {
			text, _, _ = strings.Cut(strings.TrimSuffix(text, "*/"), "\n")
		}
		before, rest, found := strings.Cut(text, directiveMark)
		before = strings.TrimRight(before, " \t")
		mark := slices.IndexFunc(marks, func(mark string) bool { return strings.HasSuffix(before, mark) })
		if !found || mark < 0 {
			continue
		}
		start := int(comment.Start) + len(before) - len(marks[mark])
		end := int(comment.Start) + len(strings.TrimRight(text, " \t\r"))
		d := &Directive{Span: f.Span(start, end), first: f.LineOf(start)}
		d.Verb, d.Text, _ = strings.Cut(strings.TrimSpace(strings.ReplaceAll(rest, "\t", " ")), " ")
		d.Text = strings.TrimSpace(d.Text)
		lines := f.LineOf(len(f.Text))
		for d.first <= lines && isPassedOver(d.first) {
			d.Alone = true
			d.first++
		}
		d.last = lastLineOf(d.first)
		if doc.Root != nil {
			offset := int(f.Line(d.first).Start) + max(indentation(f, d.first), 0)
			d.anchor = strings.Join(syntax.Names(doc.PathAt(offset)), "\x00")
		}
		directives = append(directives, d)
	}
	return directives
}

// withoutCode returns a function that tells the lines which hold nothing but comments.
func withoutCode(doc *syntax.Document) func(number int) bool {
	code := []byte(doc.File.Text)
	for _, comment := range doc.Comments() {
		copy(code[comment.Start:comment.End], strings.Repeat(" ", int(comment.End-comment.Start)))
	}
	return func(number int) bool {
		line := doc.File.Line(number)
		return len(bytes.TrimSpace(code[line.Start:line.End])) == 0
	}
}

// Ignores reports whether the directive is an ignore comment that names a finding's rule and covers its place.
func (d *Directive) Ignores(finding *model.Diagnostic) bool {
	isIgnore := d.Verb == Ignore || d.Verb == IgnoreFile
	return isIgnore && slices.Contains(d.Rules(), finding.Rule) && d.Covers(finding.Span)
}

// indentation counts the spaces before a line's text. It is -1 for a blank line or a comment.
func indentation(f *source.File, number int) int {
	line := f.Line(number).Text()
	text := strings.TrimLeft(line, " \t")
	if text == "" || text[0] == '#' {
		return -1
	}
	return len(line) - len(text)
}

// blockEnd returns the last line of the block that a line opens, with the comments that follow it.
func blockEnd(f *source.File, first int) int {
	depth := indentation(f, first)
	lines := f.LineOf(len(f.Text))
	isItem := func(number int) bool {
		return strings.HasPrefix(strings.TrimSpace(f.Line(number).Text())+" ", "- ")
	}
	last := first
	for ; last < lines; last++ {
		next := indentation(f, last+1)
		if next < 0 || next > depth {
			continue
		}
		// A list may stand at the same depth as its key.
		listOfKey := next == depth && !isItem(first) && isItem(last+1)
		if !listOfKey {
			break
		}
	}
	return last
}

// Rules returns the names in an ignore directive. A remark may follow them after "--" or "#".
func (d *Directive) Rules() []string {
	names, _, _ := strings.Cut(" "+d.Text, " --")
	names, _, _ = strings.Cut(names, "#")
	names, _, _ = strings.Cut(names, "//")
	return strings.Fields(strings.ReplaceAll(names, ",", " "))
}

// Covers reports whether a span starts in the lines that the directive applies to.
func (d *Directive) Covers(span source.Span) bool {
	if !span.Valid() || span.File.Path != d.Span.File.Path || span.File.Text != d.Span.File.Text {
		return false
	}
	line := span.File.LineOf(int(span.Start))
	return d.Verb == IgnoreFile || d.first <= line && line <= d.last
}

// AddedSince reports whether a directive, one of a file's, is not among those of the file's old
// version. One that has only moved, or whose entry was renamed, is not new.
func (d *Directive) AddedSince(old, all []*Directive) bool {
	count := func(directives []*Directive) (n int) {
		for _, other := range directives {
			if other.Verb == d.Verb && other.Text == d.Text {
				n++
			}
		}
		return n
	}
	return count(all) > count(old) && !slices.ContainsFunc(old, func(other *Directive) bool {
		return other.Verb == d.Verb && other.Text == d.Text && other.anchor == d.anchor
	})
}
