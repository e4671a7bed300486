package evaluate

import (
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/spell"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// Body compiles the arguments and the nested blocks of a block to a map. The blocks of one type, dynamic or not, are one
// entry: the list of their bodies. At is the body that they are written in.
func Body(arguments []syntax.Pair, blocks []hcl.BlockOf, at *syntax.Node) *model.Expr {
	return compiler{}.body(arguments, blocks, at)
}

var (
	// blockList has as its Items the bodies and the dynamic blocks of one type.
	blockList = lazy(listBlocks)
	// dynamicBlock has as its Items what it goes through and its content. Its Name is that of its iterator.
	dynamicBlock = &model.Function{}
)

// NestedBodies returns the bodies that an entry of a compiled Body has, with that of each dynamic block. It is not ok
// for an argument.
func NestedBodies(entry *model.Expr) (bodies []*model.Expr, ok bool) {
	if entry.Function != blockList {
		return nil, false
	}
	for _, item := range entry.Items {
		switch item.Function {
		case nil:
			bodies = append(bodies, item)
		case dynamicBlock:
			bodies = append(bodies, item.Items[1])
		}
	}
	return bodies, true
}

func (c compiler) body(arguments []syntax.Pair, blocks []hcl.BlockOf, at *syntax.Node) *model.Expr {
	node := &syntax.Node{Kind: syntax.Map, Style: syntax.Block, Span: at.Span, Pairs: slices.Clip(arguments)}
	e := &model.Expr{Node: node, Items: make([]*model.Expr, len(arguments), len(arguments)+len(blocks))}
	for i, pair := range arguments {
		e.Items[i] = c.expression(pair.Value)
	}
	for _, block := range blocks {
		name, key, item := c.nested(block)
		i := slices.IndexFunc(node.Pairs, func(pair syntax.Pair) bool { return pair.Name == name })
		switch {
		case i < 0:
			list := &syntax.Node{Kind: syntax.List, Span: key}
			node.Pairs = append(node.Pairs, syntax.Pair{Name: name, Key: key, Value: list})
			entry := &model.Expr{Node: list, Function: blockList, Name: strconv.Itoa(c.loops), Items: []*model.Expr{item}}
			e.Items = append(e.Items, entry)
		case e.Items[i].Function == blockList:
			e.Items[i].Items = append(e.Items[i].Items, item)
		default:
			e.Items[i] = malformedAt(key, model.Quote(name)+" is written both as an argument and as a block")
		}
	}
	return e
}

func malformedAt(at source.Span, message string) *model.Expr {
	return newMalformed(&syntax.Node{Span: at}, message)
}

// nested compiles a nested block, and returns its type with the place where that is written.
func (c compiler) nested(block hcl.BlockOf) (name string, key source.Span, e *model.Expr) {
	switch {
	case block.Type == "dynamic" && len(block.Labels) == 1:
		label := block.Labels[0]
		return label.Text, model.Within(label.Span, label.Text), c.dynamic(label.Text, block)
	case block.Type == "dynamic":
		e = malformedAt(block.Key, `a dynamic block takes one label: the type of the blocks that it makes`)
	case len(block.Labels) > 0:
		// A map of blocks is a map of maps.
		inner := block
		inner.Type = block.Labels[0].Text
		inner.TypeSpan = block.Labels[0].Span
		inner.Labels = block.Labels[1:]
		e = c.body(nil, []hcl.BlockOf{inner}, block.Body)
	default:
		e = c.body(hcl.Arguments(block.Body), hcl.Blocks(block.Body), block.Body)
	}
	return block.Type, block.TypeSpan, e
}

var dynamicArguments = []string{"for_each", "iterator", "labels"}

func (c compiler) dynamic(name string, block hcl.BlockOf) *model.Expr {
	for _, pair := range hcl.Arguments(block.Body) {
		if !slices.Contains(dynamicArguments, pair.Name) {
			message := "a dynamic block has no argument " + model.Quote(pair.Name)
			if nearest := spell.Nearest(pair.Name, slices.Values(dynamicArguments)); nearest != "" {
				return malformedAt(pair.Key, message+"; did you mean "+model.Quote(nearest)+"?")
			}
			return malformedAt(pair.Key, message+"; those of the blocks that it makes go in its content block")
		}
	}
	over, iterator, content := block.Body.Get("for_each"), block.Body.Get("iterator"), hcl.Blocks(block.Body)
	switch {
	case over == nil:
		return malformedAt(block.Key, "a dynamic block needs for_each")
	case len(content) != 1 || content[0].Type != "content":
		return malformedAt(block.Key, "a dynamic block needs one content block, and no other")
	case iterator != nil && iterator.Tag != hcl.Name && iterator.Kind != syntax.String:
		return malformedAt(iterator.Span, "the iterator must be a single name")
	case iterator != nil:
		name = iterator.Text
	}
	body := content[0].Body
	items := []*model.Expr{c.expression(over), c.within(name).body(hcl.Arguments(body), hcl.Blocks(body), body)}
	return &model.Expr{Node: block.Body, Function: dynamicBlock, Name: name, Items: items}
}
