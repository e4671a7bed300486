// Package evaluate is Terraform's expression language on the core's evaluator. Expression and Body turn a tree of HCL
// into a model.Expr, in which each operator, reference and loop is a lazy function; Link checks the names in a module.
//
// It does not use the HCL library's evaluator, whose unknowns have no identity. Here a value that the files do not
// decide is a term, so that it equals itself in the next version, and an unknown condition gives a choice between its
// results, so that the search for other variable values can follow it.
//
// What must stay true: a result records what it was made of, as that is how a loss is traced to the edited line. A
// fault that may never happen gives an Unknown and not a failed value, since a failed value equals anything.
package evaluate

import (
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// lazy returns a function whose operands are the Items of its expression.
func lazy(eval func(c *model.Call) *value.Value) *model.Function {
	return &model.Function{Lazy: true, Eval: func(c *model.Call) *value.Value { return compact(eval(c)) }}
}

// A compiler knows which names the loops around an expression give.
type compiler struct {
	bound []string
	// loops counts those loops.
	loops int
	// closed is set in a template file, which can read nothing but the values that it is given.
	closed bool
}

// Expression compiles an expression. It is nil for a nil node.
func Expression(n *syntax.Node) *model.Expr { return compiler{}.expression(n) }

// within returns the compiler for the inside of a loop that gives some names.
func (c compiler) within(names ...string) compiler {
	c.bound = slices.Concat(c.bound, names)
	c.loops++
	return c
}

func (c compiler) expression(n *syntax.Node) *model.Expr {
	if n == nil {
		return nil
	}
	switch n.Tag {
	case "":
		return c.data(n)
	case hcl.Invalid, hcl.Item:
		return &model.Expr{Node: n, Const: value.Of(value.Failed).At(n.Span)}
	case hcl.Name, hcl.Attribute, hcl.Index, hcl.Splat:
		return c.traversal(n)
	case hcl.Call, hcl.ExpandedCall:
		return &model.Expr{Node: n, Function: functionCall, Name: n.Items[0].Text, Items: c.all(n.Items[1:])}
	case hcl.For:
		return c.loop(n)
	}
	return &model.Expr{Node: n, Function: operations[n.Tag], Name: n.Tag, Items: c.all(n.Items)}
}

// operations has the function for each tag whose node is a list of operands.
var operations = map[string]*model.Function{
	hcl.Template: lazy(template), hcl.Join: lazy(join), hcl.If: lazy(conditional), hcl.Object: lazy(object),
	"&&": lazy(junction), "||": lazy(junction), "!": lazy(logicalNot), hcl.Negate: lazy(negate),
	"==": lazy(equality), "!=": lazy(equality),
	"<": lazy(ordering), "<=": lazy(ordering), ">": lazy(ordering), ">=": lazy(ordering),
	"+": lazy(arithmetic), "-": lazy(arithmetic), "*": lazy(arithmetic), "/": lazy(arithmetic), "%": lazy(arithmetic),
}

func (c compiler) all(nodes []*syntax.Node) []*model.Expr {
	compiled := make([]*model.Expr, len(nodes))
	for i, n := range nodes {
		compiled[i] = c.expression(n)
	}
	return compiled
}

// data compiles a literal, a tuple or an object with written keys. It is a constant if all its parts are.
func (c compiler) data(n *syntax.Node) *model.Expr {
	e := &model.Expr{Node: n}
	switch {
	case isLiteral(n):
		e.Const = value.FromNode(n)
	case n.Kind == syntax.List:
		e.Items = c.all(n.Items)
	default:
		e.Items = make([]*model.Expr, len(n.Pairs))
		for i := range n.Pairs {
			e.Items[i] = c.expression(n.Pairs[i].Value)
		}
	}
	return e
}

func isLiteral(n *syntax.Node) bool {
	return n.Tag == "" &&
		!slices.ContainsFunc(n.Items, func(item *syntax.Node) bool { return !isLiteral(item) }) &&
		!slices.ContainsFunc(n.Pairs, func(pair syntax.Pair) bool { return !isLiteral(pair.Value) })
}

// loop compiles a for expression. Its Items are the collection, the key, the value and the filter; the key and the
// filter may be nil. Its Name is the number of loops around it.
func (c compiler) loop(n *syntax.Node) *model.Expr {
	inner := c.within(textOf(n.Get("key_name")), textOf(n.Get("value_name")))
	items := []*model.Expr{
		c.expression(n.Get("in")),
		inner.expression(n.Get("key")), inner.expression(n.Get("value")), inner.expression(n.Get("if")),
	}
	return &model.Expr{Node: n, Function: forLoop, Name: strconv.Itoa(c.loops), Items: items}
}

func textOf(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// malformed stands for what is written wrongly, with the message as its Name. Link reports it.
var malformed = lazy(func(c *model.Call) *value.Value { return value.Of(value.Failed).At(c.Span()) })

func newMalformed(n *syntax.Node, message string) *model.Expr {
	return &model.Expr{Node: n, Function: malformed, Name: message}
}

// Walk visits an expression and all that is inside it, outer ones first. It may be nil.
func Walk(e *model.Expr, visit func(*model.Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, item := range e.Items {
		Walk(item, visit)
	}
}
