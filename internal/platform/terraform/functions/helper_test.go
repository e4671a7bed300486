package functions_test

import (
	"os"
	"strings"
	"testing"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A console evaluates literals, templates, conditionals and calls, with no module around them. A bare name is an
// unknown, whose first letter gives its type: s, n, b, l (a list of strings), m (a map of strings), or i for the id of a
// resource. Any other is of no known type.
type console struct {
	model.Scope
	t      *testing.T
	faults []model.Fault
	called map[string]bool
	// tried evaluates as within try.
	tried bool
}

func newConsole(t *testing.T) *console { return &console{t: t, called: map[string]bool{}} }

func (c *console) Report(f model.Fault) { c.faults = append(c.faults, f) }

func (c *console) Bound(name string) *value.Value {
	if c.tried && name == functions.TryMark {
		return value.NewBool(true)
	}
	return nil
}

func (c *console) run(text string) *value.Value {
	c.t.Helper()
	c.faults = nil
	root := hcl.ParseExpression(source.NewFile("main.tf", text)).Root
	if root == nil {
		c.t.Fatalf("%s is no expression", text)
	}
	return c.eval(root)
}

func (c *console) eval(n *syntax.Node) *value.Value {
	switch {
	case n.Tag == hcl.Name:
		return unknownNamed(n.Text).At(n.Span)
	case n.Tag == hcl.Call:
		return c.call(n)
	case n.Tag == hcl.If:
		return value.Choose(c.eval(n.Items[0]), c.eval(n.Items[1]), c.eval(n.Items[2])).At(n.Span)
	case n.Tag == hcl.Template:
		text := func(part *syntax.Node) *value.Value { return convert.Scalar(c.eval(part), schema.String) }
		return value.Concat(moreslices.Map(n.Items, text)).At(n.Span)
	case n.Tag != "":
		c.t.Fatalf("the console cannot evaluate %s", n.Span.Text())
	case n.Kind == syntax.List:
		return value.NewList(moreslices.Map(n.Items, c.eval)...).At(n.Span)
	case n.Kind == syntax.Map:
		return value.NewMap(moreslices.Map(n.Pairs, func(pair syntax.Pair) value.Field {
			return value.Field{Name: pair.Name, Key: pair.Key, Value: c.eval(pair.Value)}
		})...).At(n.Span)
	}
	return value.FromNode(n)
}

func unknownNamed(name string) *value.Value {
	if name[0] == 'i' {
		return value.NewUnknown(schema.String, value.Term{Op: value.ID, Name: name})
	}
	kind := map[byte]schema.Kind{
		's': schema.String, 'n': schema.Number, 'b': schema.Boolean, 'l': schema.List, 'm': schema.Map,
	}[name[0]]
	term := value.Term{Op: value.Parameter, Name: name}
	if kind == schema.List || kind == schema.Map {
		term.Schema = &schema.Property{Kind: kind, Element: &schema.Property{Kind: schema.String}}
	}
	return value.NewUnknown(kind, term)
}

func (c *console) call(n *syntax.Node) *value.Value {
	name := n.Items[0].Text
	c.called[name] = true
	args := value.NewList(moreslices.Map(n.Items[1:], c.eval)...)
	if args.HoldsFailed() {
		return value.Of(value.Failed)
	}
	return functions.All()[name].Eval(&model.Call{Scope: c, Expr: &model.Expr{Node: n, Name: name}, Args: args})
}

// linesOf returns the lines of a file in testdata, but for empty ones and comments.
func linesOf(t *testing.T, name string) (lines []string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line[0] != '#' && strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}

// hclCall returns a call to stand for any.
func hclCall(t *testing.T) *syntax.Node {
	t.Helper()
	return hcl.ParseExpression(source.NewFile("main.tf", "f()")).Root
}
