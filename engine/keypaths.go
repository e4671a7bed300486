package engine

import (
	"strconv"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/workspace/project"
)

// KeyPaths returns for each location the keys and list indexes that lead to it in its file, such as "resources", "db",
// "type". Unlike a line number, they stay the same when the text around them is edited. A location in the old
// version, or in a file that is not YAML, JSON or HCL, has none.
func (s *Snapshot) KeyPaths(locations []Location) [][]string {
	documents := map[string]*syntax.Document{}
	paths := make([][]string, len(locations))
	for i, at := range locations {
		if at.Old {
			continue
		}
		document, parsed := documents[at.Path]
		if !parsed {
			if file, err := s.checker.Snapshot.ProjectOf(at.Path).Files.Read(at.Path); err == nil {
				document = project.Parse(file)
			}
			documents[at.Path] = document
		}
		if document != nil && document.Root != nil {
			paths[i] = keysTo(document.Root, offsetOf(document.File, at.Start), offsetOf(document.File, at.End))
		}
	}
	return paths
}

// offsetOf converts a position to a byte offset.
func offsetOf(file *source.File, at Position) int32 {
	line := file.Line(at.Line)
	column := 1
	for offset := range line.Text() {
		if column == at.Column {
			return line.Start + int32(offset)
		}
		column++
	}
	return line.End
}

// keysTo returns the steps from a node to the smallest entry or item that holds a range.
func keysTo(node *syntax.Node, start, end int32) []string {
	holds := func(span source.Span) bool { return span.Start <= start && end <= span.End }
	for _, pair := range node.Pairs {
		if holds(pair.Value.Span) {
			return append([]string{pair.Name}, keysTo(pair.Value, start, end)...)
		}
		if holds(source.Span{Start: pair.Key.Start, End: max(pair.Key.End, pair.Value.Span.End)}) {
			return []string{pair.Name}
		}
	}
	for i, item := range node.Items {
		if holds(item.Span) {
			return append([]string{strconv.Itoa(i)}, keysTo(item, start, end)...)
		}
	}
	return nil
}
