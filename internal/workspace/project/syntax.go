package project

import (
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
)

// PlatformByName returns the platform with folders for modules that a file belongs to, or nil.
func PlatformByName(f *source.File) *stack.Platform {
	p, _ := classifyByName(f)
	return p
}

// ownFormat returns the format of a file that is neither YAML nor JSON by its platform's word, or else nil.
func ownFormat(f *source.File) syntax.Format {
	if p := PlatformByName(f); p != nil && p.FormatOf != nil {
		return p.FormatOf(f.Path)
	}
	return nil
}

// Parse reads a template or an environment as it is written, for what is asked of its text and not of its meaning.
func Parse(f *source.File) *syntax.Document {
	if format := ownFormat(f); format != nil {
		return format(f)
	}
	return syntax.Parse(f, syntax.Verbatim)
}

// BlockEnds returns a function that gives the last line of the block that a line opens. In YAML indentation says so,
// and in a format with brackets only a parse can.
func BlockEnds(f *source.File) func(first int) int {
	if ownFormat(f) == nil {
		return func(first int) int { return blockEnd(f, first) }
	}
	return blockEndsIn(Parse(f))
}

func blockEndsIn(doc *syntax.Document) func(first int) int {
	ends := map[int]int{}
	note := func(start, end int32) {
		first := doc.File.LineOf(int(start))
		ends[first] = max(ends[first], doc.File.LineOf(int(max(end-1, start))))
	}
	var walk func(n *syntax.Node)
	walk = func(n *syntax.Node) {
		for _, pair := range n.Pairs {
			note(pair.Key.Start, pair.Value.Span.End)
			walk(pair.Value)
		}
		for _, item := range n.Items {
			note(item.Span.Start, item.Span.End)
			walk(item)
		}
	}
	if doc.Root != nil {
		walk(doc.Root)
	}
	return func(first int) int { return max(first, ends[first]) }
}
