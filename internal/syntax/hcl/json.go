package hcl

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/json"
	"stack-lint/internal/syntax/tree"
)

// commentKey names a property of a body that is a comment.
const commentKey = "//"

// ParseJSON reads a file in HCL's JSON syntax into the tree that Parse gives. What the shape does not know to be a
// block stays an argument, unless it holds a dynamic block.
func ParseJSON(f *source.File, shape *Shape) *syntax.Document {
	doc := read(f, func(l *lowerer) *tree.Node {
		written := json.ParseWithRepeats(l.File)
		if written.Root == nil {
			tree.Stop(&written.Problems[0])
		}
		root := l.nodeAt(tree.Map, "", 0, len(l.Text))
		l.jsonBody(root, l.properties(written.Root, "the file"), shape)
		return root
	})
	doc.JSON = true
	return doc
}

// objects returns the objects of a node that must be one, or a list of them. What names the node in a message.
func (l *lowerer) objects(n *tree.Node, what string) []*tree.Node {
	objects := []*tree.Node{n}
	if n.Kind == tree.List {
		objects = slices.Clone(n.Items)
	}
	return slices.DeleteFunc(objects, func(object *tree.Node) bool {
		if object.Kind != tree.Map && object.Kind != tree.Null {
			l.fault(object.Span, what+" must be an object, or a list of objects")
		}
		return object.Kind != tree.Map
	})
}

// properties returns the pairs of all the objects of a node.
func (l *lowerer) properties(n *tree.Node, what string) []tree.Pair {
	var pairs []tree.Pair
	for _, object := range l.objects(n, what) {
		pairs = append(pairs, object.Pairs...)
	}
	return pairs
}

// jsonBody fills a Map with the arguments and blocks that some properties stand for.
func (l *lowerer) jsonBody(body *tree.Node, properties []tree.Pair, shape *Shape) {
	var pairs []tree.Pair
	var names blockNames
	for _, property := range properties {
		inner := shape.Block(property.Name)
		if dynamic := shape.Block("dynamic"); inner == nil && dynamic != nil && holdsDynamic(property.Value) {
			inner = dynamic.Block("content")
		}
		switch {
		case property.Name == commentKey:
		case inner != nil:
			for _, block := range l.jsonBlocks([]*tree.Node{property.KeyNode()}, property.Value, inner) {
				pair := l.blockPair(block, &names)
				// The type and the labels are far apart, and shared with other blocks.
				pair.Key = block.Items[len(block.Items)-1].Span
				pairs = append(pairs, pair)
			}
		default:
			notation := shape.Other
			if argument := shape.Argument(property.Name); argument != nil {
				notation = argument.Notation
			}
			property.Value = l.jsonValue(property.Value, notation)
			pairs = append(pairs, property)
		}
	}
	body.Style = tree.Flow
	l.setBody(body, pairs)
}

// jsonBlocks returns the bodies of the blocks under a header, which may lack labels yet.
func (l *lowerer) jsonBlocks(header []*tree.Node, n *tree.Node, shape *Shape) (bodies []*tree.Node) {
	if labels := len(header) - 1; labels < len(shape.Labels) {
		what := fmt.Sprintf("what gives the %s of each %q block", shape.Labels[labels], shape.Type)
		for _, property := range l.properties(n, what) {
			longer := append(slices.Clip(header), property.KeyNode())
			bodies = append(bodies, l.jsonBlocks(longer, property.Value, shape)...)
		}
		return bodies
	}
	for _, object := range l.objects(n, fmt.Sprintf("a %q block", shape.Type)) {
		body := l.nodeAt(tree.Map, Block, int(object.Span.Start), int(object.Span.End))
		body.Items = header
		l.jsonBody(body, object.Pairs, shape)
		bodies = append(bodies, body)
	}
	return bodies
}

// holdsDynamic reports whether a value has a dynamic block in it, so that it must itself be a block.
func holdsDynamic(n *tree.Node) bool {
	return slices.ContainsFunc(n.Items, holdsDynamic) || slices.ContainsFunc(n.Pairs, func(pair tree.Pair) bool {
		return pair.Name == "dynamic" && slices.ContainsFunc(pair.Value.Pairs, isDynamic) || holdsDynamic(pair.Value)
	})
}

func isDynamic(labelled tree.Pair) bool {
	return labelled.Value.Get("for_each") != nil && labelled.Value.Get("content") != nil
}

// jsonValue makes the expression that a value stands for. It reuses the value's nodes.
func (l *lowerer) jsonValue(n *tree.Node, notation Notation) *tree.Node {
	switch n.Kind {
	case tree.String:
		return l.jsonString(n, notation)
	case tree.Float:
		if whole := int64(n.Float); float64(whole) == n.Float && max(n.Float, -n.Float) < 1<<53 {
			n.Kind = tree.Int
			n.Int = whole
		}
	case tree.List:
		for i, item := range n.Items {
			n.Items[i] = l.jsonValue(item, notation)
		}
	case tree.Map:
		n.Items = l.NewItems(2 * len(n.Pairs))
		for i, pair := range n.Pairs {
			n.Items[2*i] = l.jsonString(pair.KeyNode(), notation)
			n.Items[2*i+1] = l.jsonValue(pair.Value, notation)
		}
		n.Kind = tree.List
		n.Tag = Object
		n.Pairs = nil
		l.asMap(n)
	}
	return n
}

func (l *lowerer) jsonString(n *tree.Node, notation Notation) *tree.Node {
	switch {
	case notation == Expressions:
		return l.inString(n, expressionText)
	case notation == Templates && (strings.Contains(n.Text, "${") || strings.Contains(n.Text, "%{")):
		template := l.inString(n, templateText)
		if template.Tag == Template || template.Kind == tree.String && template.Tag == "" {
			template.Span = n.Span
			template.Style = tree.Quoted
		}
		return template
	}
	return n
}
