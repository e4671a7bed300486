package cfn

import (
	"encoding/base64"
	"net/netip"
	"slices"
	"strings"

	"stack-lint/engine/internal/function"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/read"
	"stack-lint/engine/internal/source"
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
		if arg.Const.Is(value.String) {
			names = dotted(arg.Const)
		} else if isList(arg) {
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
		if arg := c.Expr.Arg; isList(arg) && arg.Index(0).IsCall() && !mayBeRewritten(c) {
			return c.Refuse(nil, "%s", needsTransform("a call as the resource's name", extensionsTransform))
		}
		return attribute(c, names[0], names[1], c.Span())
	},
}

// stackAttributes are those that a nested stack has besides its outputs.
var stackAttributes = []string{"ChangeSetId", "CreationTime", "LastUpdateTime", "ParentId", "RootId", "StackId", "StackStatus"}

func attribute(c *model.Call, resource, name *value.Value, at source.Span) *value.Value {
	r := c.Template().Resources.Get(resource.Str)
	if r != nil && r.Type.Str == "AWS::CloudFormation::Stack" && name.Quotable() &&
		!strings.HasPrefix(name.Str, "Outputs.") && !slices.Contains(stackAttributes, name.Str) {
		d := model.Errorf(model.RuleUnknownAttribute, name.Span, "a nested stack has no attribute %s; its outputs are read as Outputs.Name", name.Brief())
		c.Report(model.Fault{Diagnostic: d})
		return value.Of(value.Failed)
	}
	return c.Attribute(resource, []*value.Value{name}, at)
}

// mayBeRewritten reports whether a transform may resolve a call before CloudFormation sees where it stands.
func mayBeRewritten(c *model.Call) bool { return c.Template().Doc.Root.Get("Transform") != nil }

// isList reports whether an expression is written as a list whose items could be read.
func isList(e *model.Expr) bool { return e.Is(syntax.List) && !e.Const.Is(value.Failed) }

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

// readsResource reports whether a value is only there once a resource has been created.
func readsResource(c *model.Call, e *model.Expr) bool {
	switch {
	case e == nil:
		return false
	case e.Name == "Fn::GetAtt":
		return true
	case e.Name == "Ref":
		return c.Template().Resources.Get(e.Arg.Node.Text) != nil
	case e.Name == "Fn::Sub" && slices.ContainsFunc(subReferences(e.Arg), func(ref model.Reference) bool {
		return ref.Kind != model.AttributeName && c.Template().Resources.Get(ref.Name) != nil
	}):
		return true
	}
	return readsResource(c, e.Arg) || slices.ContainsFunc(e.Items, func(item *model.Expr) bool { return readsResource(c, item) })
}

var awsFindInMap = &model.Function{
	Doc: findInMap.Doc, Usage: findInMap.Usage, Takes: function.List, Min: 3, Max: 4, Names: findInMap.Names,
	Eval: written(3, func(c *model.Call, args []*value.Value) *value.Value {
		for i := range 3 {
			if key := c.Expr.Arg.Index(i); readsResource(c, key) {
				d := model.Errorf(model.RuleFunction, c.Span(), "%s: a key cannot depend on a resource", c.Expr.Name)
				if key.Name != "Fn::GetAtt" {
					d.Severity = model.Warning
				}
				c.Report(model.Fault{Diagnostic: d, Early: true})
				return c.Unknown(schema.Any)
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
	if !extended(c.Template()) {
		return c.Refuse(nil, "%s", needsTransform(what, extensionsTransform))
	}
	return eval()
}

var awsSelect = &model.Function{
	Doc: "An item of a list.", Usage: "[index, list]", Takes: function.List, Min: 2, Max: 2,
	Eval: written(2, func(c *model.Call, args []*value.Value) *value.Value {
		index, list := function.Integer(args[0]), args[1]
		switch {
		case index == nil || index.Int < 0 || args[0].Is(value.Bool):
			return c.Want(args[0], "the index", "an integer from 0 on")
		case !list.MayBe(schema.List):
			return c.Want(list, "the second item", "a list")
		}
		item := list.Select(index)
		if item.IsTerm(value.Choice) {
			// The list of one branch may be too short, and never be read.
			item = item.MapBranches(func(branch *value.Value) *value.Value {
				if branch.Missing() {
					return c.Unknown(schema.Any)
				}
				return branch
			})
		}
		if item != nil {
			return item.Via(value.Hop{Span: c.Span(), Because: c.Args})
		}
		if list.Dropped != nil {
			return c.Unknown(schema.Any)
		}
		d := model.Errorf(model.RuleFunction, args[0].Span, "%s: there is no item %s: the list has %s", c.Expr.Name, index.Brief(), value.Count(len(list.Items), "item"))
		if index.Travelled() || len(list.Hops()) > 0 || list.Came(value.ReadParameter) {
			// Such a call is often guarded by a condition on the length of the list.
			c.Report(model.Fault{Diagnostic: d.As(model.Warning), Value: function.Culprit(args[0].Span, args...)})
			return c.Unknown(schema.Any)
		}
		c.Report(model.Fault{Diagnostic: d})
		return value.Of(value.Failed)
	}),
}

var (
	awsJoin  = delimited(function.Join(function.Scalars|function.Lowercase, false), nil)
	awsSplit = delimited(split, function.Split)
)

// delimited restricts a function to a delimiter that is written out, and lets it take any scalar as a text.
// If eval is not nil, it takes the place of the function's own.
func delimited(lenient *model.Function, eval func(c *model.Call, delimiter, text *value.Value) *value.Value) *model.Function {
	f := *lenient
	f.Eval = written(2, func(c *model.Call, args []*value.Value) *value.Value {
		if c.Expr.Arg.Index(0).IsCall() && !mayBeRewritten(c) {
			return c.Refuse(nil, "the delimiter must be written out")
		}
		for i, arg := range args {
			if arg.Scalar() && arg.Kind != value.String {
				args[i] = value.NewString(arg.JSONText()).From(arg)
			} else if arg.Is(value.Unknown) && isText(arg) && arg.Shape() != schema.Any {
				args[i] = arg.Typed(schema.String)
			}
		}
		if c.Args = value.NewList(args...).Rebuilt(c.Args); eval != nil {
			return eval(c, args[0], args[1])
		}
		return lenient.Eval(c)
	})
	return &f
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
		if _, err := netip.ParsePrefix(args[0].Str); err != nil && !args[0].Opaque() && !strings.Contains(args[0].Str, "{{") {
			return c.Want(args[0], "the block", "a CIDR such as 10.0.0.0/16")
		}
		for i, arg := range args[1:] {
			if args[i+1] = function.Integer(arg); args[i+1] == nil {
				return c.Want(arg, "the count and the bits", "integers")
			}
		}
		count := args[1]
		switch {
		case len(args) == 3 && !args[2].Opaque() && (args[2].Int < 1 || args[2].Int > 128):
			return c.Fail(args[2], "the host bits must be from 1 to 128")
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
			return c.Refuse(nil, "the name cannot depend on a resource")
		case c.Expr.Arg.Name == c.Expr.Name:
			return c.Refuse(nil, "the name cannot be imported itself")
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
		inputs := []*value.Value{value.FromNode(c.Expr.Arg.Node)}
		read.Walk(c.Expr.Arg.Node, func(n *syntax.Node) {
			for _, name := range namesRead(n) {
				if c.Template().Parameters.Get(name.Str) != nil {
					inputs = append(inputs, c.Parameter(name, n.Span))
				}
			}
		})
		c.Args = value.NewList(inputs...)
		return c.Unknown(schema.Any)
	},
}

var rainDirective = &model.Function{
	Doc: "A value that `rain pkg` puts in before the template is deployed.", Usage: "argument", Lazy: true, Eval: transform.Eval,
}

// namesRead lists the names in a node that is a call of Ref, or a text for Fn::Sub.
func namesRead(n *syntax.Node) (names []*value.Value) {
	if name := argument(n, "Ref"); name != nil {
		return []*value.Value{value.NewString(name.Text).At(name.Span)}
	}
	for _, s := range segments(value.NewString(n.Text).At(n.Span)) {
		if s.variable != nil {
			names = append(names, s.variable)
		}
	}
	return names
}

var awsGetAZs = &model.Function{
	Doc: getAZs.Doc, Usage: getAZs.Usage,
	Eval: func(c *model.Call) *value.Value {
		if !c.Args.Missing() && !isText(c.Args) {
			return c.Want(c.Args, "the region", "a string")
		}
		return getAZs.Eval(c)
	},
}
