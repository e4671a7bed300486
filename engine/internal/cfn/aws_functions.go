package cfn

import (
	"encoding/base64"
	"slices"
	"strings"

	"stack-lint/engine/internal/function"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

var getAtt = &model.Function{
	Doc: "An attribute of a resource.", Usage: "[resource, attribute]",
	Takes: []syntax.Kind{syntax.List, syntax.String}, Min: 2, Max: 2,
	Names: []model.NameKind{model.ResourceName, model.AttributeName},
	References: func(arg *model.Expr) (refs []model.Reference) {
		names := []*value.Value{}
		if arg.Is(syntax.String) {
			names = dotted(arg.Const)
		} else if arg.Is(syntax.List) {
			for i := range min(len(arg.Node.Items), 2) {
				names = append(names, arg.Index(i).Const)
			}
		}
		return attributeReferences(names)
	},
	Eval: func(c *model.Call) *value.Value {
		names := c.Args.Parts()
		if c.Args.Kind == value.String {
			names = dotted(c.Args)
		}
		if len(names) != 2 {
			return c.Refuse(c.Args, "it needs a resource and an attribute, as in Resource.Attribute")
		}
		for _, name := range names {
			if !name.MayBe(schema.String) {
				return c.Want(name, "each name", "a string")
			}
		}
		return c.Attribute(names[0], names[1:], c.Span())
	},
}

// dotted cuts "Resource.Attribute" at its first dot, and places each part where it is written.
func dotted(spelling *value.Value) []*value.Value {
	whole := model.Within(spelling.Span, spelling.Str)
	resource, attribute, found := strings.Cut(spelling.Str, ".")
	first, second := whole, whole
	if whole.Valid() && whole.Text() == spelling.Str && found {
		first.End = first.Start + int32(len(resource))
		second.Start = first.End + 1
	}
	names := []*value.Value{value.NewString(resource).At(first), value.NewString(attribute).At(second)}
	if !found {
		return names[:1]
	}
	return names
}

func attributeReferences(names []*value.Value) (refs []model.Reference) {
	for i, name := range names {
		if !name.Is(value.String) {
			break
		}
		ref := model.Reference{Kind: model.ResourceName, Name: name.Str, Span: model.Within(name.Span, name.Str)}
		if i > 0 {
			ref.Kind, ref.Resource = model.AttributeName, names[0].Str
		}
		refs = append(refs, ref)
	}
	return refs
}

var awsIf = func() *model.Function {
	f := *function.If(3)
	choose := f.Eval
	f.Eval = func(c *model.Call) *value.Value {
		if arg := c.Expr.Arg; arg.Is(syntax.List) && !arg.Index(0).Is(syntax.String) {
			return c.Refuse(value.Of(value.Null).At(arg.Node.Items[0].Span), "the first item must be the name of a condition")
		}
		return choose(c)
	}
	return &f
}()

var namedCondition = &model.Function{
	Doc: "The value of a named condition.", Usage: "name", Takes: text, Names: []model.NameKind{model.ConditionName},
	Eval: func(c *model.Call) *value.Value { return c.Condition(c.Args, model.Reached) },
}

// onConditions restricts a function of conditions to booleans: a name must be wrapped in Condition.
func onConditions(lenient *model.Function, most int) *model.Function {
	f := *lenient
	f.Max, f.Names, f.Variadic = most, nil, false
	f.Eval = func(c *model.Call) *value.Value {
		operands := c.Args.Parts()
		for i, operand := range operands {
			if word := strings.ToLower(operand.Str); word == "true" || word == "false" {
				operands[i] = value.NewBool(word == "true").From(operand)
			} else if operand.Kind == value.String {
				return c.Refuse(operand, "each item must be a condition; to use a named one, write {Condition: name}")
			}
		}
		c.Args = value.NewList(operands...)
		return lenient.Eval(c)
	}
	return &f
}

// readsResource reports whether a value is only there once a resource has been created.
func readsResource(c *model.Call, e *model.Expr) bool {
	switch {
	case e == nil:
		return false
	case e.Name == "Fn::GetAtt":
		return true
	case e.Name == "Ref":
		return c.Template().Resources.Get(e.Arg.Node.Text) != nil
	}
	return readsResource(c, e.Arg) || slices.ContainsFunc(e.Items, func(item *model.Expr) bool { return readsResource(c, item) })
}

var awsFindInMap = &model.Function{
	Doc: findInMap.Doc, Usage: findInMap.Usage, Takes: function.List, Min: 3, Max: 4, Names: findInMap.Names,
	Eval: written(3, func(c *model.Call, args []*value.Value) *value.Value {
		for i := range 3 {
			if readsResource(c, c.Expr.Arg.Index(i)) {
				return c.Refuse(nil, "a key cannot depend on a resource")
			}
		}
		if len(args) == 3 {
			return lookUp(c, args, nil)
		}
		fallback := args[3].Get("DefaultValue")
		if fallback == nil && args[3].Dropped != nil {
			fallback = value.Of(value.Absent)
		}
		if fallback == nil {
			return c.Refuse(args[3], "a fourth item must be a map with a DefaultValue")
		}
		return extension(c, "a DefaultValue", func() *value.Value { return lookUp(c, args[:3], fallback) })
	}),
}

// extension evaluates something that only exists under the language extensions.
func extension(c *model.Call, what string, eval func() *value.Value) *value.Value {
	if !slices.Contains(transformsOf(c.Template().Doc.Root), extensionsTransform) {
		return c.Refuse(nil, "%s needs \"Transform: %s\" in the template", what, extensionsTransform)
	}
	return eval()
}

var awsSelect = &model.Function{
	Doc: "An item of a list.", Usage: "[index, list]", Takes: function.List, Min: 2, Max: 2,
	Eval: written(2, func(c *model.Call, args []*value.Value) *value.Value {
		index, list := function.Integer(args[0]), args[1]
		switch {
		case index == nil || index.Int < 0:
			return c.Want(args[0], "the index", "an integer from 0 on")
		case !list.MayBe(schema.List):
			return c.Want(list, "the second item", "a list")
		}
		if item := list.Select(index); item != nil {
			return item.Via(value.Hop{Span: c.Span(), Because: c.Args})
		}
		if list.Dropped != nil {
			return c.Unknown(schema.Any)
		}
		return c.Fail(function.Culprit(args[0].Span, args...), "there is no item %s: the list has %s", index.Brief(), value.Count(len(list.Items), "item"))
	}),
}

// isText reports whether CloudFormation would take a value as a string.
func isText(v *value.Value) bool {
	return !v.Missing() && v.Shape() != schema.List && v.Shape() != schema.Map
}

var awsBase64 = &model.Function{
	Doc: "A text in Base64.", Usage: "text",
	Eval: func(c *model.Call) *value.Value {
		switch {
		case !isText(c.Args):
			return c.Want(c.Args, "the argument", "a string")
		case c.Args.Opaque():
			return c.Result(value.NewEncoding("base64", c.Args))
		}
		return c.Result(value.NewString(base64.StdEncoding.EncodeToString([]byte(c.Args.JSONText()))))
	},
}

var cidr = &model.Function{
	Doc: "A list of subnets cut from a block.", Usage: "[block, count, host bits]", Takes: function.List, Min: 2, Max: 3,
	Eval: written(2, func(c *model.Call, args []*value.Value) *value.Value {
		if !args[0].MayBe(schema.String) {
			return c.Want(args[0], "the block", "a string")
		}
		for i, arg := range args[1:] {
			if args[i+1] = function.Integer(arg); args[i+1] == nil {
				return c.Want(arg, "the count and the bits", "integers")
			}
		}
		count := args[1]
		switch {
		case count.Opaque():
			return c.Unknown(schema.List)
		case count.Int < 1 || count.Int > 256:
			return c.Fail(count, "the count must be from 1 to 256")
		}
		// A subnet does not depend on how many follow it.
		subnets := make([]*value.Value, count.Int)
		for i := range subnets {
			subnets[i] = c.Result(value.NewEncoding("subnet", slices.Concat(args[:1], args[2:], []*value.Value{value.NewInt(int64(i))})...))
		}
		return c.Result(value.NewList(subnets...))
	}),
}

var importValue = &model.Function{
	Doc: "A value that another stack exports.", Usage: "name",
	Eval: func(c *model.Call) *value.Value {
		switch {
		case !isText(c.Args):
			return c.Want(c.Args, "the name", "a string")
		case readsResource(c, c.Expr.Arg):
			return c.Refuse(c.Args, "the name cannot depend on a resource")
		}
		return c.Result(value.NewCall(schema.String, "import", c.Args))
	},
}

var stackOutput = &model.Function{
	Doc: "An output of another stack.", Usage: "{StackName: name, OutputName: name}", Takes: function.Map,
	Eval: func(c *model.Call) *value.Value { return c.Unknown(schema.String) },
}

var length = &model.Function{
	Doc: "The number of items in a list.", Usage: "list",
	Eval: func(c *model.Call) *value.Value {
		return extension(c, "it", func() *value.Value {
			switch {
			case !c.Args.MayBe(schema.List):
				return c.Want(c.Args, "the argument", "a list")
			case c.Args.Opaque():
				return c.Unknown(schema.Integer)
			}
			return c.Result(value.NewInt(int64(len(c.Args.Items))))
		})
	},
}

var toJSONString = &model.Function{
	Doc: "A list or a map as JSON text.", Usage: "value",
	Eval: func(c *model.Call) *value.Value {
		return extension(c, "it", func() *value.Value { return c.Result(value.NewEncoding("json", c.Args)) })
	},
}

// transform stands for a part of the template that a macro rewrites. The part is not evaluated, since the macro may change any of it.
var transform = &model.Function{
	Doc: "A macro that rewrites the map that holds it.", Usage: "{Name: macro, Parameters: {name: value}}", Lazy: true,
	Eval: func(c *model.Call) *value.Value {
		c.Args = value.FromNode(c.Expr.Arg.Node)
		return c.Unknown(schema.Any)
	},
}
