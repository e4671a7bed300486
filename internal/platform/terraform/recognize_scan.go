package terraform

import (
	"iter"
	"path/filepath"
	"strings"

	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
)

// This file finds the few things that discovery needs in a file without parsing it: a parse costs some fifty times as
// much, and gives up at a syntax error.

// scanCalls returns the folders that a file's module blocks name by a local source.
func scanCalls(file *source.File) (dirs []string) {
	if !strings.Contains(file.Text, `".`) || !strings.Contains(file.Text, "module") {
		return nil
	}
	for item := range itemsOf(file) {
		if item.depth != 1 || item.block != "module" || item.name != "source" {
			continue
		}
		name := strings.ReplaceAll(item.text, `\`, "/")
		if first, _, _ := strings.Cut(name, "/"); first == "." || first == ".." {
			dirs = append(dirs, filepath.Join(filepath.Dir(file.Path), filepath.FromSlash(name)))
		}
	}
	return dirs
}

func scanOutline(file *source.File) (outline stack.Outline) {
	setsValues := !reader.IsModuleFile(file.Path)
	for item := range itemsOf(file) {
		switch {
		case item.depth == 0 && setsValues:
			outline.Names = append(outline.Names, item.name)
		case item.depth == 0 && item.name == "variable":
			outline.Names = append(outline.Names, item.text)
		case item.depth == 1 && item.block == "terraform" && (item.name == "backend" || item.name == "cloud"):
			outline.Deployed = true
		}
	}
	return outline
}

// A scannedItem is an argument or a block, at the top of a file or directly in one of its blocks.
type scannedItem struct {
	depth int
	// block is the type of the block around it.
	block, name string
	// text is a block's first label, or the string with which an argument's value starts.
	text string
}

func itemsOf(file *source.File) iter.Seq[scannedItem] {
	if strings.HasSuffix(file.Path, ".json") {
		return jsonItems(file)
	}
	return scanItems(file.Text)
}

// jsonItems does parse, as few modules are written in JSON. It gives only what the scans ask for.
func jsonItems(file *source.File) iter.Seq[scannedItem] {
	var items []scannedItem
	for _, top := range jsonPairs(syntax.Parse(file, syntax.Verbatim).Root) {
		if !reader.IsModuleFile(file.Path) {
			items = append(items, scannedItem{name: top.Name})
			continue
		}
		for _, inner := range jsonPairs(top.Value) {
			items = append(items, scannedItem{name: top.Name, text: inner.Name})
			if top.Name == "terraform" {
				items = append(items, scannedItem{depth: 1, block: top.Name, name: inner.Name})
				continue
			}
			for _, argument := range jsonPairs(inner.Value) {
				items = append(items, scannedItem{depth: 1, block: top.Name, name: argument.Name, text: argument.Value.Text})
			}
		}
	}
	return func(yield func(scannedItem) bool) {
		for _, item := range items {
			if !yield(item) {
				return
			}
		}
	}
}

// jsonPairs returns the entries of an object, or of the objects in an array.
func jsonPairs(n *syntax.Node) (pairs []syntax.Pair) {
	if n == nil {
		return nil
	}
	pairs = append(pairs, n.Pairs...)
	for _, item := range n.Items {
		pairs = append(pairs, item.Pairs...)
	}
	return pairs
}

// scanItems goes through native syntax, passing over comments, strings and heredocs.
func scanItems(text string) iter.Seq[scannedItem] {
	return func(yield func(scannedItem) bool) {
		depth := 0
		block := ""
		startsItem := true
		for at := 0; at < len(text); {
			c := text[at]
			next := at + 1
			switch {
			case c == '\n':
				startsItem = true
			case c == '{' || c == '[' || c == '(':
				depth++
				startsItem = c == '{'
			case c == '}' || c == ']' || c == ')':
				depth = max(depth-1, 0)
			case isNameByte(c):
				next = nameEnd(text, at)
				if depth > 0 && (at == 0 || text[at-1] == '\n') && isBlockHeader(text[at:next], text[next:]) {
					depth = 0 // a bracket above is not closed
				}
				if startsItem && depth == 0 {
					block = text[at:next]
				}
				if startsItem && depth <= 1 && !yield(scannedItem{depth, block, text[at:next], firstText(text[next:])}) {
					return
				}
				startsItem = false
			case c == '"' || c == '#' || c == '/' || c == '<':
				next = skipOpaque(text, at)
			}
			at = next
		}
	}
}

func isBlockHeader(name, rest string) bool {
	return (name == "module" || name == "variable") && strings.HasPrefix(rest, ` "`)
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c >= 0x80
}

func nameEnd(text string, at int) int {
	for at < len(text) && isNameByte(text[at]) {
		at++
	}
	return at
}

// firstText returns the label or the string that follows a name.
func firstText(rest string) string {
	rest = strings.TrimLeft(rest, " \t=")
	if quoted, ok := strings.CutPrefix(rest, `"`); ok {
		return quoted[:max(strings.IndexAny(quoted, "\"\n"), 0)]
	}
	return rest[:nameEnd(rest, 0)]
}

// skipOpaque returns the end of the comment, string or heredoc that starts at an offset, or else the next offset.
func skipOpaque(text string, at int) int {
	rest := text[at:]
	switch {
	case rest[0] == '"':
		return stringEnd(text, at)
	case rest[0] == '#' || strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		return at + len(line)
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		return len(text) - len(after)
	case strings.HasPrefix(rest, "<<"):
		return heredocEnd(text, at)
	}
	return at + 1
}

// stringEnd follows the strings within interpolations. One that is not closed ends with its line.
func stringEnd(text string, at int) int {
	open := []byte{'"'}
	for at++; at < len(text) && len(open) > 0; at++ {
		c := text[at]
		inString := open[len(open)-1] == '"'
		switch {
		case inString && c == '\n':
			return at
		case inString && (c == '\\' || (c == '$' || c == '%') && at+1 < len(text) && text[at+1] == c):
			at++
		case inString && c == '"', !inString && c == '}':
			open = open[:len(open)-1]
		case inString && c == '{' && (text[at-1] == '$' || text[at-1] == '%') && text[at-2] != text[at-1]:
			open = append(open, c)
		case !inString && (c == '"' || c == '{'):
			open = append(open, c)
		}
	}
	return min(at, len(text))
}

func heredocEnd(text string, at int) int {
	first, rest, _ := strings.Cut(text[at:], "\n")
	marker := strings.TrimSpace(strings.TrimLeft(first, "<-"))
	if marker == "" || nameEnd(marker, 0) < len(marker) {
		return at + len(first)
	}
	end := len(text) - len(rest)
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) == marker {
			return end + len(strings.TrimRight(line, "\n"))
		}
		end += len(line)
	}
	return end
}
