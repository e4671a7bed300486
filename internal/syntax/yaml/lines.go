package yaml

import (
	"stack-lint/internal/syntax/scan"
)

// lineIndex turns the YAML parser's lines and columns into offsets. It is quick
// when asked in the order of the text.
type lineIndex struct {
	text string
	// start is the offset of the first line.
	start int
	// line, column and at are the last question and its answer.
	line, column, at int
}

// offset converts a line and a column. Both count from 1, and columns count characters.
// Line 0 is a shortcut's, whose column is already an offset.
func (g *lineIndex) offset(line, column int) int {
	if line == 0 {
		return column
	}
	if line < g.line || g.line == 0 {
		g.line = 1
		g.column = 1
		g.at = g.start
	}
	for g.line < line && g.at < len(g.text) {
		g.at = scan.NextLineStart(g.text, g.at)
		g.line++
		g.column = 1
	}
	for ; g.column < column && g.at < len(g.text); g.column++ {
		g.at++
		for g.at < len(g.text) && scan.IsContinuation(g.text[g.at]) {
			g.at++
		}
	}
	for ; g.column > column; g.column-- {
		g.at--
		for scan.IsContinuation(g.text[g.at]) {
			g.at--
		}
	}
	return g.at
}
