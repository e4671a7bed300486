package yaml

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/patch"
	"stack-lint/internal/syntax/scalar"
	"stack-lint/internal/syntax/scan"
	"stack-lint/internal/syntax/tree"
)

// converter turns yaml.v3's nodes, which know only where they start, into ours. It visits them in the order of the
// text, finds the end of each, and applies aliases, merge keys and standard tags on the way.
type converter struct {
	tree.Builder
	// patched is the text that yaml.v3 was given, and lines is an index of that text.
	patched patch.Result
	lines   lineIndex
	anchors map[string]*anchored
	// isVersion12 is as Parse has it.
	isVersion12 bool
	// end is where the text of the last converted node ends, be it an alias.
	end int
	// depth is the number of collections that are open.
	depth int
	// size is the number of nodes so far, and deepest the greatest depth. Both count as if aliases were written out.
	size, deepest int
}

// anchored is a node that aliases may repeat. Its node is nil while it is being read.
type anchored struct {
	node         *tree.Node
	size, height int
}

// bytesPerNode makes long text count as several nodes, so that aliases cannot multiply it freely.
const bytesPerNode = 64

// count adds nodes to the size, and stops if there are too many.
func (c *converter) count(nodes int, at source.Span) {
	c.size += nodes
	if c.size > limits.Nodes {
		tree.Stop(tree.TooLarge(at))
	}
}

// convert converts a key or a value, and records its anchor if it has one.
func (c *converter) convert(node *yaml.Node) *tree.Node {
	at := c.patched.Original(c.lines.offset(node.Line, node.Column))
	if node.Kind == yaml.AliasNode {
		return c.alias(node.Value, at)
	}
	if node.Anchor == "" {
		return c.content(node, at)
	}
	if c.anchors[node.Anchor] != nil {
		at += max(strings.Index(c.Text[at:], "&"+node.Anchor), 0)
		span := c.File.Span(at, scan.NameEnd(c.Text, at))
		tree.Stop(tree.NewMalformed(span, "this anchor is already defined above; give it another name"))
	}
	anchor := &anchored{}
	c.anchors[node.Anchor] = anchor
	size, deepest := c.size, c.deepest
	c.deepest = c.depth
	result := c.content(node, at)
	*anchor = anchored{node: result, size: c.size - size, height: c.deepest - c.depth}
	c.deepest = max(c.deepest, deepest)
	return result
}

// alias returns the node that an alias stands for, and counts it again.
func (c *converter) alias(name string, at int) *tree.Node {
	c.end = scan.NameEnd(c.Text, at)
	span := c.File.Span(at, c.end)
	anchor := c.anchors[name]
	if anchor == nil || anchor.node == nil {
		tree.Stop(tree.NewMalformed(span, "this alias is inside the value that it stands for, so the value never ends"))
	}
	c.count(anchor.size, span)
	c.deepest = max(c.deepest, c.depth+anchor.height)
	if c.deepest > limits.Depth {
		tree.Stop(tree.TooDeep(span))
	}
	return anchor.node
}

// properties reads a node's anchor and tag. It returns where the tag starts
// (or -1), where the two end, and where the content starts.
func (c *converter) properties(node *yaml.Node, at int) (tagAt, end, content int) {
	anchor := node.Anchor != ""
	tag := node.Style&yaml.TaggedStyle != 0
	tagAt = -1
	end = at
	for at < len(c.Text) {
		switch {
		case anchor && c.Text[at] == '&':
			anchor = false
			end = scan.NameEnd(c.Text, at)
		case c.Text[at] == '!' && (tag || tagAt < 0 && c.hasLoneTag(node, at)):
			tag = false
			tagAt = at
			end = scan.TagEnd(c.Text, at)
		default:
			return tagAt, end, at
		}
		at = scan.SkipSpace(c.Text, end)
	}
	return tagAt, end, at
}

// hasLoneTag reports whether a node has the tag "!", which leaves no trace in it.
func (c *converter) hasLoneTag(node *yaml.Node, at int) bool {
	// At the start of a block map, the tag may be that of the first key.
	startsWithKey := node.Kind == yaml.MappingNode && node.Style == 0 && node.Content[0].Line <= node.Line
	return scan.EndsWord(c.Text, at+1) && !startsWithKey
}

// content converts a node that is no alias, whose anchor or tag may start at the given offset.
func (c *converter) content(node *yaml.Node, at int) *tree.Node {
	tagAt, end, at := c.properties(node, at)
	result := c.NewNode(tree.Null, tree.Plain, at, at)
	c.count(1+len(node.Value)/bytesPerNode, result.Span)
	tag := ""
	if node.Style&yaml.TaggedStyle != 0 {
		tag = node.Tag
	}
	if tag != "" && !strings.HasPrefix(tag, "!!") {
		result.Tag = tag
		c.Doc.Tagged = append(c.Doc.Tagged, result)
	}
	if node.Kind == yaml.ScalarNode {
		c.scalar(node, result, end)
		// PyYAML works out the type of a plain scalar, and of any that has the lone tag "!".
		isImplicit := tagAt < 0 && result.Style == tree.Plain || tagAt >= 0 && result.Text != ""
		if tag == "" && isImplicit {
			scalar.Resolve(result)
			if c.isVersion12 {
				scalar.AsVersion12(result)
			}
		}
	} else {
		c.collection(node, result)
	}
	result.Span.End = int32(c.end)
	if result.Tag != "" && tagAt >= 0 {
		result.Span.Start = int32(tagAt)
	} else if tag != "" {
		c.applyTag(result, tag)
	}
	return result
}

// scalar finds the text of a scalar. An empty one lies at the given offset.
func (c *converter) scalar(node *yaml.Node, result *tree.Node, emptyAt int) {
	at := int(result.Span.Start)
	result.Kind = tree.String
	result.Text = node.Value
	switch {
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		result.Style = tree.Quoted
		c.end, _ = scan.QuoteEnd(c.Text, at)
		if inner := c.Text[at+1 : max(at+1, c.end-1)]; inner == node.Value {
			result.Text = inner
		} else if node.Style&yaml.DoubleQuotedStyle != 0 {
			c.checkEscapes(at)
		}
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		result.Style = tree.Block
		c.end = scan.HeaderEnd(c.Text, at)
		if strings.Trim(node.Value, " \t\n") != "" {
			c.end = c.foldedEnd(scan.LineEnd(c.Text, at), node.Value)
		}
	case node.Value == "":
		result.Span.Start = int32(emptyAt)
		c.end = emptyAt
	case strings.HasPrefix(c.Text[at:], node.Value):
		c.end = at + len(node.Value)
		result.Text = c.Text[at:c.end]
	default:
		c.end = c.foldedEnd(at, node.Value)
	}
}

// checkEscapes refuses \', which only yaml.v3 takes.
func (c *converter) checkEscapes(at int) {
	for ; at+1 < c.end; at++ {
		if c.Text[at] == '\\' {
			at++
			if c.Text[at] == '\'' {
				span := c.File.Span(at-1, at+1)
				tree.Stop(tree.NewMalformed(span, "a single quote needs no backslash in double quotes; remove it"))
			}
		}
	}
}

// foldedEnd finds the end of a scalar that differs from its text in white space only.
func (c *converter) foldedEnd(at int, value string) int {
	visible := 0
	for i := range len(value) {
		if value[i] > ' ' {
			visible++
		}
	}
	for ; visible > 0 && at < len(c.Text); at++ {
		if b := c.Text[at]; b == 0xc2 && scan.BreakSize(c.Text, at) > 0 {
			at++
		} else if b > ' ' {
			visible--
		}
	}
	return at
}

// collection converts the entries of a list or map, and moves past its closing bracket if it has one.
func (c *converter) collection(node *yaml.Node, result *tree.Node) {
	at := int(result.Span.Start)
	c.depth++
	c.deepest = max(c.deepest, c.depth)
	if c.depth > limits.Depth {
		tree.Stop(tree.TooDeep(c.File.Span(at, min(at+1, len(c.Text)))))
	}
	result.Style = tree.Block
	c.end = at
	bracketed := false
	if node.Style&yaml.FlowStyle != 0 {
		// The map in [a: b] has no brackets of its own.
		result.Style = tree.Flow
		bracketed = node.Kind == yaml.SequenceNode || strings.HasPrefix(c.Text[at:], "{")
		if bracketed {
			c.end++
		}
	}
	if node.Kind == yaml.MappingNode {
		result.Kind = tree.Map
		c.entries(result, node.Content)
	} else {
		result.Kind = tree.List
		result.Items = c.NewItems(len(node.Content))
		for i, item := range node.Content {
			result.Items[i] = c.value(item)
		}
	}
	for bracketed && c.end < len(c.Text) {
		c.end = min(scan.SkipSpace(c.Text, c.end)+1, len(c.Text))
		bracketed = c.Text[c.end-1] != '}' && c.Text[c.end-1] != ']'
	}
	c.depth--
}

// isEmpty reports whether nothing at all is written for a node.
func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0 && node.Anchor == ""
}

// isBare reports whether a node is the given text, without quotes or a tag.
func isBare(node *yaml.Node, text string) bool {
	return node.Kind == yaml.ScalarNode && node.Style == 0 && node.Value == text
}

// value converts a node that is not a key.
func (c *converter) value(node *yaml.Node) *tree.Node {
	result := c.convert(node)
	if !c.isVersion12 && (isBare(node, "=") || isBare(node, "<<")) {
		message := fmt.Sprintf("a bare %s has a special meaning in YAML; put it in quotes", node.Value)
		tree.Stop(tree.NewMalformed(result.Span, message))
	}
	return result
}

// entries converts the keys and values of a map, which alternate in content.
func (c *converter) entries(result *tree.Node, content []*yaml.Node) {
	pairs := c.NewPairs(len(content) / 2)
	var merged []tree.Pair
	for i := 0; i+1 < len(content); i += 2 {
		key := c.convert(content[i])
		if key.Kind == tree.Map || key.Kind == tree.List {
			const message = "a list or map cannot be a key; if this is text, such as {{ name }}, put it in quotes"
			tree.Stop(tree.NewMalformed(key.Span, message))
		}
		pair := tree.Pair{Name: scalar.KeyName(key), Key: key.Span}
		if c.isVersion12 {
			pair.Name = key.Text
		}
		if node := content[i]; node.Kind != yaml.AliasNode && node.Anchor == "" && key.Tag == "" {
			c.ReuseKey(key)
		}
		pair.Value = c.pairValue(content[i+1])
		if content[i].Tag == "!!merge" {
			merged = appendMerged(merged, pair)
		} else {
			pairs = append(pairs, pair)
		}
	}
	if merged != nil {
		c.count(len(merged), result.Span)
		pairs = append(merged, pairs...)
	}
	c.SetPairs(result, pairs, len(merged))
}

// pairValue converts the value of the key just read. The parser may place an
// empty one as late as the next key, so that is placed here.
func (c *converter) pairValue(node *yaml.Node) *tree.Node {
	if !isEmpty(node) {
		return c.value(node)
	}
	if colon := scan.SkipSpace(c.Text, c.end); strings.HasPrefix(c.Text[colon:], ":") {
		c.end = colon + 1
		if strings.HasPrefix(c.Text[scan.SkipBlanks(c.Text, c.end):], "!") {
			return c.value(node)
		}
	}
	c.count(1, c.File.Span(c.end, c.end))
	return c.NewNode(tree.Null, tree.Plain, c.end, c.end)
}

// appendMerged adds what a merge key brings, the pairs that win last.
func appendMerged(merged []tree.Pair, merge tree.Pair) []tree.Pair {
	maps := []*tree.Node{merge.Value}
	if merge.Value.Kind == tree.List {
		maps = merge.Value.Items
	}
	for _, m := range slices.Backward(maps) {
		if m.Kind != tree.Map {
			tree.Stop(tree.NewMalformed(merge.Key, "<< merges only a map or a list of maps"))
		}
		merged = append(merged, m.Pairs...)
	}
	return merged
}
