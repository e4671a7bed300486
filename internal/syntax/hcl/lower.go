package hcl

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"stack-lint/internal/limits"
	"stack-lint/internal/syntax/tree"
)

// lowerer turns the library's tree into ours.
type lowerer struct {
	tree.Builder
	// place gives the offset in the file of an offset in the text that the library read. It is nil if they are the same.
	place func(offset int) int
	depth int
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpNegate: Negate,
	hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

func (l *lowerer) offset(in int) int {
	if l.place != nil {
		in = l.place(in)
	}
	return min(max(in, 0), len(l.Text))
}

// node makes a node for a range of the text that the library read.
func (l *lowerer) node(kind tree.Kind, tag string, at hcl.Range) *tree.Node {
	return l.nodeAt(kind, tag, l.offset(at.Start.Byte), l.offset(at.End.Byte))
}

// nodeAt makes a node for a range of the file.
func (l *lowerer) nodeAt(kind tree.Kind, tag string, start, end int) *tree.Node {
	n := l.NewNode(kind, tree.Plain, start, max(start, end))
	n.Tag = tag
	if l.Count > limits.Nodes {
		tree.Stop(tooLarge(n.Span))
	}
	return n
}

func (l *lowerer) text(text, tag string, at hcl.Range) *tree.Node {
	n := l.node(tree.String, tag, at)
	n.Text = text
	if strings.HasPrefix(n.Span.Text(), `"`) {
		n.Style = tree.Quoted
	}
	if text == placeholder && n.Span.Start == n.Span.End {
		*n = tree.Node{Tag: Invalid, Span: n.Span}
	}
	return n
}

// list makes a List of the given expressions.
func (l *lowerer) list(tag string, at hcl.Range, items ...hclsyntax.Expression) *tree.Node {
	n := l.node(tree.List, tag, at)
	n.Items = l.NewItems(len(items))
	for i, item := range items {
		n.Items[i] = l.expression(item)
	}
	return n
}

// descend notes that the tree gets deeper, at the given offset of the file. The caller takes the levels off again.
func (l *lowerer) descend(levels, at int) {
	l.depth += levels
	if l.depth > limits.Depth {
		tree.Stop(tooDeep(l.File.Span(at, at)))
	}
}

// entries returns the arguments and blocks of a body, in the order of the text.
func (l *lowerer) entries(body *hclsyntax.Body, names *blockNames) []tree.Pair {
	l.descend(1, l.offset(body.SrcRange.Start.Byte))
	pairs := l.NewPairs(len(body.Attributes) + len(body.Blocks))
	// The library keeps arguments in a map, and our problems must come in the same order each time.
	arguments := make([]*hclsyntax.Attribute, 0, 16)
	for _, argument := range body.Attributes {
		arguments = append(arguments, argument)
	}
	slices.SortFunc(arguments, func(a, b *hclsyntax.Attribute) int {
		return a.NameRange.Start.Byte - b.NameRange.Start.Byte
	})
	for _, argument := range arguments {
		key := l.File.Span(l.offset(argument.NameRange.Start.Byte), l.offset(argument.NameRange.End.Byte))
		pairs = append(pairs, tree.Pair{Name: argument.Name, Key: key, Value: l.expression(argument.Expr)})
	}
	for _, block := range body.Blocks {
		inner := l.node(tree.Map, Block, hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange))
		inner.Items = l.header(block)
		inner.Style = tree.Block
		l.setBody(inner, l.entries(block.Body, &blockNames{}))
		pairs = append(pairs, l.blockPair(inner, names))
	}
	slices.SortFunc(pairs, func(a, b tree.Pair) int { return cmp.Compare(a.Key.Start, b.Key.Start) })
	l.depth--
	return pairs
}

// header returns the type and the labels of a block.
func (l *lowerer) header(block *hclsyntax.Block) []*tree.Node {
	header := l.NewItems(1 + len(block.Labels))
	header[0] = l.text(block.Type, "", block.TypeRange)
	for i, label := range block.Labels {
		header[i+1] = l.text(label, "", block.LabelRanges[i])
	}
	return header
}

// blockPair returns the pair for the body of a block, which has its header.
func (l *lowerer) blockPair(body *tree.Node, names *blockNames) tree.Pair {
	key := body.Items[0].Span
	key.End = body.Items[len(body.Items)-1].Span.End
	return tree.Pair{Name: names.next(body.Items), Key: key, Value: body}
}

func (l *lowerer) expression(e hclsyntax.Expression) *tree.Node {
	l.descend(1, l.offset(e.StartRange().Start.Byte))
	n := l.form(e)
	l.depth--
	return n
}

func (l *lowerer) form(e hclsyntax.Expression) *tree.Node {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return l.literal(e.Val, e.SrcRange)
	case *hclsyntax.ParenthesesExpr:
		return l.expression(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return l.expression(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return l.template(e)
	case *hclsyntax.TemplateJoinExpr:
		return l.list(Join, e.Range(), e.Tuple)
	case *hclsyntax.ScopeTraversalExpr:
		root := l.text(e.Traversal.RootName(), Name, e.Traversal[0].SourceRange())
		return l.traverse(root, int(root.Span.Start), e.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return l.traverse(l.expression(e.Source), l.offset(e.Source.Range().Start.Byte), e.Traversal)
	case *hclsyntax.IndexExpr:
		return l.list(Index, e.SrcRange, e.Collection, e.Key)
	case *hclsyntax.SplatExpr:
		return l.list(Splat, e.SrcRange, e.Source, e.Each)
	case *hclsyntax.AnonSymbolExpr:
		return l.node(tree.Null, Item, e.SrcRange)
	case *hclsyntax.FunctionCallExpr:
		return l.call(e)
	case *hclsyntax.ConditionalExpr:
		return l.list(If, e.SrcRange, e.Condition, e.TrueResult, e.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		return l.list(operators[e.Op], e.SrcRange, e.LHS, e.RHS)
	case *hclsyntax.UnaryOpExpr:
		if operand, ok := e.Val.(*hclsyntax.LiteralValueExpr); ok && e.Op == hclsyntax.OpNegate &&
			operand.Val.Type() == cty.Number {
			return l.literal(operand.Val.Negate(), e.SrcRange)
		}
		return l.list(operators[e.Op], e.SrcRange, e.Val)
	case *hclsyntax.TupleConsExpr:
		n := l.list("", e.SrcRange, e.Exprs...)
		n.Style = tree.Flow
		return n
	case *hclsyntax.ObjectConsExpr:
		return l.object(e)
	case *hclsyntax.ForExpr:
		return l.loop(e)
	}
	return l.node(tree.Null, Invalid, e.Range())
}

func (l *lowerer) literal(v cty.Value, at hcl.Range) *tree.Node {
	if !v.IsKnown() {
		return l.node(tree.Null, Invalid, at)
	}
	if v.Type() == cty.String {
		return l.text(v.AsString(), "", at)
	}
	n := l.node(tree.Null, "", at)
	n.Text = n.Span.Text()
	switch v.Type() {
	case cty.Bool:
		n.Kind = tree.Bool
		n.Bool = v.True()
	case cty.Number:
		setNumber(n, v.AsBigFloat())
	}
	return n
}

// setNumber makes a node an Int if the number is whole and fits, however it is written: HCL has one kind of number.
func setNumber(n *tree.Node, number *big.Float) {
	if whole, accuracy := number.Int64(); accuracy == big.Exact && number.IsInt() {
		n.Kind = tree.Int
		n.Int = whole
		return
	}
	n.Kind = tree.Float
	n.Float, _ = number.Float64()
	n.Float = min(max(n.Float, -math.MaxFloat64), math.MaxFloat64)
}

// template makes a String of a template that is only text.
func (l *lowerer) template(e *hclsyntax.TemplateExpr) *tree.Node {
	var n *tree.Node
	if text, ok := plainText(e.Parts); ok {
		n = l.text(text, "", e.SrcRange)
	} else {
		n = l.list(Template, e.SrcRange, e.Parts...)
	}
	switch written := n.Span.Text(); {
	case strings.HasPrefix(written, `"`):
		n.Style = tree.Quoted
	case strings.HasPrefix(written, "<<"):
		n.Style = tree.Block
	}
	return n
}

func plainText(parts []hclsyntax.Expression) (text string, ok bool) {
	var joined strings.Builder
	for _, part := range parts {
		literal, ok := part.(*hclsyntax.LiteralValueExpr)
		if !ok || literal.Val.Type() != cty.String || !literal.Val.IsKnown() {
			return "", false
		}
		if len(parts) == 1 {
			return literal.Val.AsString(), true
		}
		joined.WriteString(literal.Val.AsString())
	}
	return joined.String(), true
}

// traverse applies attributes and literal keys to a node. The expression begins at the given offset of the file.
func (l *lowerer) traverse(n *tree.Node, start int, steps hcl.Traversal) *tree.Node {
	l.descend(len(steps), start)
	l.depth -= len(steps)
	for _, step := range steps {
		at := step.SourceRange()
		outer := l.nodeAt(tree.List, Attribute, start, l.offset(at.End.Byte))
		outer.Items = l.NewItems(2)
		outer.Items[0] = n
		switch step := step.(type) {
		case hcl.TraverseAttr:
			at.Start.Byte = at.End.Byte - len(step.Name)
			outer.Items[1] = l.text(step.Name, "", at)
		case hcl.TraverseIndex:
			outer.Tag = Index
			outer.Items[1] = l.key(step.Key, at)
		}
		n = outer
	}
	return n
}

// key makes the node of a literal key, for which the library gives only the range of its brackets or its dot.
func (l *lowerer) key(key cty.Value, at hcl.Range) *tree.Node {
	n := l.literal(key, at)
	written := n.Span.Text()
	rest := strings.TrimLeft(written, ".[ \t\r\n")
	n.Span.Start += int32(len(written) - len(rest))
	written = strings.TrimRight(rest, "] \t\r\n")
	n.Span.End = n.Span.Start + int32(len(written))
	switch n.Kind {
	case tree.String:
		n.Style = tree.Quoted
	case tree.Int:
		n.Text = strconv.FormatInt(n.Int, 10)
	default:
		n.Text = written
	}
	return n
}

func (l *lowerer) call(e *hclsyntax.FunctionCallExpr) *tree.Node {
	n := l.node(tree.List, Call, e.Range())
	if e.ExpandFinal {
		n.Tag = ExpandedCall
	}
	n.Items = l.NewItems(1 + len(e.Args))
	n.Items[0] = l.text(e.Name, "", e.NameRange)
	for i, argument := range e.Args {
		n.Items[i+1] = l.expression(argument)
	}
	return n
}

// object makes a Map of an object whose keys are all written out, and an Object of any other.
func (l *lowerer) object(e *hclsyntax.ObjectConsExpr) *tree.Node {
	n := l.node(tree.List, Object, e.SrcRange)
	n.Style = tree.Flow
	n.Items = l.NewItems(2 * len(e.Items))
	for i, item := range e.Items {
		n.Items[2*i] = l.objectKey(item.KeyExpr)
		n.Items[2*i+1] = l.expression(item.ValueExpr)
	}
	l.asMap(n)
	return n
}

// asMap turns an Object into a Map, if its keys are all written out.
func (l *lowerer) asMap(n *tree.Node) {
	for i := 0; i < len(n.Items); i += 2 {
		if key := n.Items[i]; key.Tag != "" || key.Kind != tree.String && key.Kind != tree.Int {
			return
		}
	}
	pairs := l.NewPairs(len(n.Items) / 2)
	for i := 0; i < len(n.Items); i += 2 {
		key := n.Items[i]
		pair := tree.Pair{Name: key.Text, Key: key.Span, Value: n.Items[i+1]}
		if key.Kind == tree.Int {
			pair.Name = strconv.FormatInt(key.Int, 10)
		}
		pairs = append(pairs, pair)
	}
	n.Kind = tree.Map
	n.Tag = ""
	n.Items = nil
	l.SetPairs(n, pairs, 0)
}

// objectKey reads a bare word as text, unless it is in parentheses.
func (l *lowerer) objectKey(e hclsyntax.Expression) *tree.Node {
	key, ok := e.(*hclsyntax.ObjectConsKeyExpr)
	if !ok {
		return l.expression(e)
	}
	if !key.ForceNonLiteral {
		if word := hcl.ExprAsKeyword(key.Wrapped); word != "" {
			return l.text(word, "", key.Range())
		}
	}
	return l.expression(key.Wrapped)
}

// loop makes a For.
func (l *lowerer) loop(e *hclsyntax.ForExpr) *tree.Node {
	n := l.node(tree.Map, For, e.SrcRange)
	n.Style = tree.Flow
	n.Pairs = l.NewPairs(7)
	add := func(name string, value *tree.Node) {
		// The parts have no keys in the text, and no offset inside the expression leads to a key at its end.
		n.Pairs = append(n.Pairs, tree.Pair{Name: name, Key: l.File.Span(int(n.Span.End), int(n.Span.End)), Value: value})
	}
	// The library has no ranges for the names, which are the words that follow "for".
	words := scanner{text: l.Text[:n.Span.End], at: min(int(n.Span.Start)+1, int(n.Span.End))}
	name := func(text string) *tree.Node {
		t := words.next()
		for t.kind != endToken && words.textOf(t) != text {
			t = words.next()
		}
		name := l.nodeAt(tree.String, "", t.start, t.end)
		name.Text = text
		return name
	}
	if e.KeyVar != "" {
		add("key_name", name(e.KeyVar))
	}
	add("value_name", name(e.ValVar))
	add("in", l.expression(e.CollExpr))
	if e.KeyExpr != nil {
		add("key", l.expression(e.KeyExpr))
	}
	add("value", l.expression(e.ValExpr))
	if e.CondExpr != nil {
		add("if", l.expression(e.CondExpr))
	}
	if e.Group {
		grouped := l.nodeAt(tree.Bool, "", int(n.Span.End), int(n.Span.End))
		grouped.Bool = true
		add("grouped", grouped)
	}
	return n
}
