package plan

import (
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// keyOf is the nearest key on a path, or the first line.
func keyOf(doc *syntax.Document, path []string) source.Span {
	if len(doc.Root.Pairs) > 0 {
		return keyWithin(doc.Root, path, doc.Root.Pairs[0].Key)
	}
	return keyWithin(doc.Root, path, doc.File.Line(1))
}

// keyWithin is the nearest key on a path from a node, if there is one.
func keyWithin(node *syntax.Node, path []string, otherwise source.Span) source.Span {
	for length := len(path); length > 0; length-- {
		if pair := node.Lookup(path[:length-1]).Pair(path[length-1]); pair != nil {
			return pair.Key
		}
	}
	return otherwise
}

// narrow finds the first place in a node that differs from its old version; key is the place to use if something was only removed.
func narrow(old, node *syntax.Node, key source.Span) source.Span {
	switch {
	case node.Kind == syntax.Null:
		return key
	case old.Kind != node.Kind || old.Tag != node.Tag:
	case node.Kind == syntax.Map:
		for _, pair := range node.Pairs {
			if before := old.Get(pair.Name); before == nil && len(node.Pairs) == 1 {
				return node.Span
			} else if before == nil {
				return pair.Key
			} else if !syntax.Equal(before, pair.Value) {
				return narrow(before, pair.Value, pair.Key)
			}
		}
		return key
	case node.Kind == syntax.List:
		for i, item := range node.Items {
			before := old.Lookup([]string{strconv.Itoa(i)})
			switch {
			case before != nil && syntax.Equal(before, item):
			case len(node.Items) == len(old.Items):
				return narrow(before, item, key)
			case len(node.Items) > len(old.Items) || !slices.ContainsFunc(old.Items, func(n *syntax.Node) bool { return syntax.Equal(n, item) }):
				return item.Span
			}
		}
		return key
	case strings.Contains(node.Span.Text(), "\n"):
		return firstOtherLine(old.Span, node.Span, strings.TrimSpace)
	}
	return node.Span
}

// firstOtherLine returns the first line of a text that is not as in its old version.
func firstOtherLine(old, text source.Span, significant func(line string) string) source.Span {
	rest, more := old.Text(), true
	line, at := text, int(text.Start)
	for content := range strings.SplitSeq(strings.TrimSuffix(text.Text(), "\n"), "\n") {
		trimmed := strings.TrimSpace(content)
		start := at + strings.Index(content, trimmed)
		line = text.File.Span(start, start+len(trimmed))
		at += len(content) + 1
		if !more {
			break
		}
		var oldLine string
		oldLine, rest, more = strings.Cut(rest, "\n")
		if significant(oldLine) != significant(content) {
			break
		}
	}
	return line
}
