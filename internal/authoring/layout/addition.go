package layout

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// An Entry is a key that a fix adds to a map. It has either a value, which is already quoted as needed, or further entries.
type Entry struct {
	Name, Value string
	Entries     []Entry
}

// LineBreak returns the line break that the file has.
func (f File) LineBreak() string {
	if strings.Contains(f.Doc.File.Text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// IndentStep returns one level of the file's indentation, going by its first section in block style.
func (f File) IndentStep() string {
	for _, pair := range f.Doc.Root.Pairs {
		if node := pair.Value; node.Style == syntax.Block && len(node.Pairs) > 0 {
			return strings.Repeat(" ", max(len(LineBefore(node.Span))-len(LineBefore(pair.Key)), 1))
		}
	}
	return "  "
}

// BlockText writes entries in YAML's block style: one a line, with a line break before each.
func (f File) BlockText(entries []Entry, margin string) string {
	var out strings.Builder
	for _, e := range entries {
		out.WriteString(strings.TrimRight(f.LineBreak()+margin+Scalar(e.Name, false)+": "+e.Value, " "))
		out.WriteString(f.BlockText(e.Entries, margin+f.IndentStep()))
	}
	return out.String()
}

// FlowText writes entries as they stand between the braces of JSON, or of YAML's flow style.
func (f File) FlowText(entries []Entry, separator string) string {
	parts := make([]string, len(entries))
	for i, e := range entries {
		if e.Entries != nil {
			e.Value = "{" + f.FlowText(e.Entries, ", ") + "}"
		}
		parts[i] = Scalar(e.Name, f.Doc.JSON) + ": " + e.Value
	}
	return strings.Join(parts, separator)
}

// Separator returns what goes between entries in braces: a comma, and a new line if the given key starts one.
func (f File) Separator(key source.Span) string {
	if before := LineBefore(key); strings.TrimSpace(before) == "" {
		return "," + f.LineBreak() + before
	}
	return ", "
}

// MarginOf returns the spaces that align a new line with a span.
func MarginOf(span source.Span) string { return strings.Repeat(" ", len(LineBefore(span))) }

// EndOfLine returns the empty span before the line break that follows an offset.
func (f File) EndOfLine(offset int) source.Span {
	text := f.Doc.File
	end := int(text.Line(text.LineOf(offset)).End)
	return text.Span(end, end)
}

// AddEntries returns an edit that adds entries to the map at a path, in the style
// of what is there. The map may still be null. If the entries cannot be added
// cleanly, the edit is the zero value.
func (f File) AddEntries(path []syntax.Step, entries []Entry) model.Edit {
	last := path[len(path)-1]
	text := f.Doc.File
	node := last.Target()
	end := int(node.Span.End)
	var edit model.Edit
	switch {
	case node.Is(syntax.Map) && node.Style == syntax.Block:
		written := strings.TrimRight(text.Text[:end], " \t\r\n")
		edit = model.Edit{Span: f.EndOfLine(len(written)), Text: f.BlockText(entries, MarginOf(node.Span))}
	case node.Is(syntax.Map) && len(node.Pairs) > 0: // {a: 1}
		at := len(strings.TrimRight(text.Text[:end-1], " \t\r\n,"))
		separator := f.Separator(node.Pairs[0].Key)
		edit = model.Edit{Span: text.Span(at, at), Text: separator + f.FlowText(entries, separator)}
	case node.Span.Text() == "" && last.Pair != nil && last.Node.Style == syntax.Block: // "key:" alone
		key := last.Pair.Key
		edit = model.Edit{Span: f.EndOfLine(int(key.End)), Text: f.BlockText(entries, MarginOf(key)+f.IndentStep())}
	case node.Is(syntax.Map) || node.Is(syntax.Null): // {} or null
		edit = model.Edit{Span: node.Span, Text: "{" + f.FlowText(entries, ", ") + "}"}
	default:
		return model.Edit{}
	}
	return f.VerifyAddition(edit, syntax.Names(path), entries[0].Name)
}

// AddSection adds a top-level entry before another, and before the comments on that.
func (f File) AddSection(before syntax.Pair, section Entry) model.Edit {
	text := f.Doc.File
	key := before.Key
	if f.Doc.Root.Style != syntax.Block {
		at := text.Span(int(key.Start), int(key.Start))
		added := f.FlowText([]Entry{section}, "") + f.Separator(key)
		return f.VerifyAddition(model.Edit{Span: at, Text: added}, nil, section.Name)
	}
	line := text.LineOf(int(key.Start))
	for line > 1 && strings.HasPrefix(text.Line(line-1).Text(), "#") {
		line--
	}
	at := int(text.Line(line).Start)
	lineBreak := f.LineBreak()
	added := strings.TrimPrefix(f.BlockText([]Entry{section}, MarginOf(key)), lineBreak) + lineBreak
	if line > 1 && strings.TrimSpace(text.Line(line-1).Text()) == "" {
		added += lineBreak
	}
	return f.VerifyAddition(model.Edit{Span: text.Span(at, at), Text: added}, nil, section.Name)
}

// ParseWith returns the root that the file would have after an edit, or nil if it would not parse.
func (f File) ParseWith(edit model.Edit) *syntax.Node {
	text := f.Doc.File.Text
	edited := text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	return syntax.Parse(source.NewFile(f.Doc.File.Path, edited), f.Mode).Root
}

// VerifyAddition tries an edit out. It returns the edit if the map at a path then has the named key, and otherwise no edit.
func (f File) VerifyAddition(edit model.Edit, path []string, name string) model.Edit {
	if root := f.ParseWith(edit); root == nil || root.Lookup(path).Pair(name) == nil {
		return model.Edit{}
	}
	return edit
}

// AddComment adds a comment that covers an offset: at the end of its line, or else above the entry that holds it.
func (f File) AddComment(offset int, comment string) model.Edit {
	text := f.Doc.File
	end := f.EndOfLine(offset)
	var edits []model.Edit
	if !slices.ContainsFunc(f.Doc.Comments(), func(c source.Span) bool { return c.End == end.End }) {
		edits = append(edits, model.Edit{Span: end, Text: "  # " + comment})
	}
	for _, step := range slices.Backward(f.Doc.PathAt(offset)) {
		if step.Pair != nil {
			line := text.Line(text.LineOf(int(step.Pair.Key.Start)))
			margin := strings.TrimSuffix(line.Text(), strings.TrimLeft(line.Text(), " "))
			start := text.Span(int(line.Start), int(line.Start))
			edits = append(edits, model.Edit{Span: start, Text: margin + "# " + comment + f.LineBreak()})
			break
		}
	}
	for _, edit := range edits {
		// Inside a text of several lines it would be no comment, but part of the value.
		if syntax.Equal(f.ParseWith(edit), f.Doc.Root) {
			return edit
		}
	}
	return model.Edit{}
}
