package assist

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// This file makes the edits that add text. In what they are given, a tab is one level of indentation.

// laidOut converts text to a file's line breaks and indentation. Each line but the first starts with the margin.
func laidOut(file *source.File, text, margin string) string {
	step := "  "
	if strings.Contains(file.Text, "{\n\t") || strings.Contains(file.Text, "{\r\n\t") {
		step = "\t"
	}
	lineBreak := "\n"
	if strings.Contains(file.Text, "\r\n") {
		lineBreak = "\r\n"
	}
	return strings.NewReplacer("\t", step, "\n", lineBreak+margin).Replace(text)
}

func insertAt(file *source.File, offset int, text string) model.Edit {
	return model.Edit{Span: file.Span(offset, offset), Text: text}
}

func lineAt(file *source.File, offset int) source.Span { return file.Line(file.LineOf(offset)) }

// marginAt returns the indentation of the line at an offset.
func marginAt(file *source.File, offset int) string {
	line := lineAt(file, offset).Text()
	return strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
}

// insertBlockAfter adds a top-level block after another, and after the comment on its last line.
func insertBlockAfter(other source.Span, block string) model.Edit {
	file := other.File
	end := int(lineAt(file, int(other.End)).End)
	if strings.Contains(file.Text[other.End:end], "/*") {
		end = int(other.End) // That comment may go on.
	}
	return insertAt(file, end, laidOut(file, "\n\n"+block, ""))
}

// appendBlock adds a block at the end of a file.
func appendBlock(file *source.File, block string) model.Edit {
	end := len(strings.TrimRight(file.Text, " \t\r\n"))
	if end > 0 {
		block = "\n\n" + block
	}
	return model.Edit{Span: file.Span(end, len(file.Text)), Text: laidOut(file, block+"\n", "")}
}

// addEntries adds lines at the end of a body. A body on one line is opened up, since it may hold only one argument.
func addEntries(body *syntax.Node, entries string) model.Edit {
	file := body.Span.File
	start, end := int(body.Span.Start)+1, int(body.Span.End)-1
	margin := marginAt(file, start)
	if file.LineOf(start) != file.LineOf(end) {
		last := len(strings.TrimRight(file.Text[:end], " \t\r\n"))
		return insertAt(file, last, laidOut(file, strings.ReplaceAll("\n"+entries, "\n", "\n\t"), margin))
	}
	text := laidOut(file, strings.ReplaceAll("\n"+entries, "\n", "\n\t")+"\n", margin)
	if written := strings.TrimSpace(file.Text[start:end]); written != "" {
		text = laidOut(file, "\n\t", margin) + written + text
	}
	return model.Edit{Span: file.Span(start, end), Text: text}
}

// nativeFile returns the first of the module's files that is not JSON, or nil.
func (m *module) nativeFile() *source.File {
	for _, doc := range m.Docs {
		if !isJSON(doc.File.Path) {
			return doc.File
		}
	}
	return nil
}
