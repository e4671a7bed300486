package evaluate

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// A traversal such as aws_instance.web[*].id is compiled as its start and the steps from there, so that a step can be
// taken without making the whole object that it leads out of. These functions only mark the kinds of step.
var (
	// attributeStep has the attribute as its Name.
	attributeStep = &model.Function{}
	// indexStep has the key as its one item.
	indexStep = &model.Function{}
	// splatStep has as its Items the steps to take from each item.
	splatStep = &model.Function{}
)

// nameParts gives the number of names in a reference that starts with a word. For any other it is two: a resource's.
var nameParts = map[string]int{"data": 3, "ephemeral": 3, "resource": 3, "count": 1, "each": 1, "self": 1}

// examples show a whole reference, for one that stops short.
var examples = map[string]string{
	"var": "var.name", "local": "local.name", "module": "module.name", "data": "data.type.name",
	"ephemeral": "ephemeral.type.name", "resource": "resource.type.name", "path": "path.module",
	"terraform": "terraform.workspace", "tofu": "tofu.workspace",
}

func (c compiler) traversal(n *syntax.Node) *model.Expr {
	root, steps := c.steps(n)
	var start *model.Expr
	switch {
	case root.Tag != hcl.Name:
		start = c.expression(root)
	case c.closed || slices.Contains(c.bound, root.Text):
		start = &model.Expr{Node: root, Function: boundName, Name: root.Text}
	default:
		start, steps = reference(root, steps)
	}
	if len(steps) == 0 && start.Function != blockReference {
		return start
	}
	return &model.Expr{Node: n, Function: traverse, Items: append([]*model.Expr{start}, steps...)}
}

// steps takes a traversal apart.
func (c compiler) steps(n *syntax.Node) (root *syntax.Node, steps []*model.Expr) {
	for ; ; n = n.Items[0] {
		step := &model.Expr{Node: n}
		switch n.Tag {
		case hcl.Attribute:
			step.Function = attributeStep
			step.Name = n.Items[1].Text
		case hcl.Index:
			step.Function = indexStep
			step.Items = []*model.Expr{c.expression(n.Items[1])}
		case hcl.Splat:
			step.Function = splatStep
			_, step.Items = c.steps(n.Items[1])
		default:
			slices.Reverse(steps)
			return n, steps
		}
		steps = append(steps, step)
	}
}

// reference compiles the names at the start of a traversal, and returns the steps that are left.
func reference(root *syntax.Node, steps []*model.Expr) (*model.Expr, []*model.Expr) {
	word := root.Text
	parts, listed := nameParts[word]
	if !listed {
		parts = 2
	}
	e := &model.Expr{Node: root, Function: blockReference, Name: word}
	for range parts - 1 {
		if len(steps) == 0 || steps[0].Function != attributeStep {
			return newMalformed(e.Node, incompleteReference(word)), nil
		}
		e.Node = steps[0].Node
		e.Name += "." + steps[0].Name
		steps = steps[1:]
	}
	switch word {
	case "count", "each", "self":
		e.Function = instanceName
	case "var":
		e.Function, e.Name = variableReference, e.Name[len("var."):]
	case "local":
		e.Function, e.Name = localReference, e.Name[len("local."):]
	case "path", "terraform", "tofu":
		e.Function = contextReference
	case "resource":
		e.Name = strings.TrimPrefix(e.Name, "resource.")
	}
	return e, steps
}

func incompleteReference(word string) string {
	if example := examples[word]; example != "" {
		return "this reference stops short; write it as " + example
	}
	return "a bare word is no value; put it in quotes if it is a text, or write a reference such as var.name"
}
