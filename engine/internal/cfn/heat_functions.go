package cfn

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/engine/internal/function"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// HeatFunctions returns the CloudFormation-style functions as Heat has them. The first version of HOT has most of them too.
func HeatFunctions() map[string]*model.Function {
	return map[string]*model.Function{
		"Ref":                 function.Ref,
		"Fn::GetAtt":          function.GetAttr(2, 2, false),
		"Fn::FindInMap":       findInMap,
		"Fn::GetAZs":          getAZs,
		"Fn::Select":          heatSelect,
		"Fn::Join":            function.Join(function.OnlyStrings, false),
		"Fn::Split":           split,
		"Fn::Replace":         replace,
		"Fn::Base64":          heatBase64,
		"Fn::MemberListToMap": memberListToMap,
		"Fn::ResourceFacade":  function.Facade("Metadata", "DeletionPolicy", "UpdatePolicy"),
	}
}

// written gives a function's Eval its arguments, once it is sure that none of them was dropped.
func written(count int, eval func(c *model.Call, args []*value.Value) *value.Value) func(*model.Call) *value.Value {
	return func(c *model.Call) *value.Value {
		if len(c.Args.Items) < count {
			return c.Fail(nil, "an argument is missing")
		}
		return eval(c, c.Args.Parts())
	}
}

var findInMap = &model.Function{
	Doc: "A value from the Mappings section.", Usage: "[mapping, key, key]",
	Takes: function.List, Min: 3, Max: 3, Names: []model.NameKind{model.MappingName},
	Eval: written(3, func(c *model.Call, args []*value.Value) *value.Value { return lookUp(c, args, nil) }),
}

// lookUp follows keys into the mappings. A fallback, if not nil, is the result where a key is missing.
func lookUp(c *model.Call, keys []*value.Value, fallback *value.Value) *value.Value {
	t := c.Template()
	table := t.Mappings
	if table == nil {
		table = value.NewMap()
	}
	for i, key := range keys {
		noun := [...]string{"mapping", "key", "key"}[i]
		switch {
		case key.Shape() == schema.List || key.Shape() == schema.Map:
			return c.Want(key, "each key", "a string")
		case key.Opaque():
			return undecidedLookUp(c, table, keys[i:], fallback)
		case table.Field(key.JSONText()) != nil:
			table = table.Get(key.JSONText())
		case fallback != nil && i > 0:
			return fallback.Via(value.Hop{Span: c.Span(), Because: c.Args})
		case t.Incomplete || t.Transform == model.RewritesAll || table.Field("Fn::Transform") != nil:
			return c.Unknown(schema.Any)
		default:
			d := model.Errorf(model.RuleFunction, key.Span, "%s: there is no %s %s", c.Expr.Name, noun, key.Brief())
			if key.Quotable() {
				d = d.Suggest(key.Str, slices.Values(table.Names()))
			}
			c.Report(model.Fault{Diagnostic: d.Note(table.Span, "it is looked for here"), Value: key})
			return value.Of(value.Failed)
		}
	}
	return table.Via(value.Hop{Span: c.Span(), Because: c.Args})
}

// undecidedLookUp keeps only the entries that the known keys allow, so that an edit of any other changes nothing.
func undecidedLookUp(c *model.Call, table *value.Value, keys []*value.Value, fallback *value.Value) *value.Value {
	var leaves []*value.Value
	var narrow func(table *value.Value, keys []*value.Value) *value.Value
	narrow = func(table *value.Value, keys []*value.Value) *value.Value {
		if len(keys) == 0 {
			leaves = append(leaves, table)
			return table
		}
		var fields []value.Field
		for _, field := range table.Fields {
			if keys[0].Opaque() || keys[0].JSONText() == field.Name {
				field.Value = narrow(field.Value, keys[1:])
				fields = append(fields, field)
			}
		}
		return value.NewMap(fields...).At(table.Span)
	}
	args := append([]*value.Value{narrow(table, keys)}, keys...)
	if fallback != nil {
		args, leaves = append(args, fallback), append(leaves, fallback)
	}
	c.Args = value.NewList(args...)
	as := schema.Any
	if len(leaves) > 0 && !slices.ContainsFunc(leaves, func(leaf *value.Value) bool { return leaf.Shape() != leaves[0].Shape() }) {
		as = leaves[0].Shape()
	}
	found := value.NewCall(as, "look up", args...)
	found.Term.Table = fallback == nil
	return c.Result(found)
}

var getAZs = &model.Function{
	Doc: "The availability zones of a region.", Usage: `""`,
	Eval: func(c *model.Call) *value.Value { return c.Result(value.NewCall(schema.List, "zones")) },
}

var heatSelect = &model.Function{
	Doc: "An item of a list or a map.", Usage: "[index, list]", Takes: function.List, Min: 2, Max: 2,
	Eval: written(2, func(c *model.Call, args []*value.Value) *value.Value {
		index, from := args[0], args[1]
		if from.Kind == value.String && from.Str != "" {
			if from = value.ParseJSON(from); from == nil {
				return c.Fail(args[1], "a string to select from must be JSON")
			}
		}
		switch {
		case from.Missing() || from.Is(value.String) && from.Str == "":
			return c.Result(value.NewString(""))
		case from.Kind == value.Map && !index.MayBe(schema.String):
			return c.Want(index, "the key", "a string")
		case from.Shape() == schema.List && function.Integer(index) == nil:
			return c.Want(index, "the index", "an integer")
		case from.Scalar():
			return c.Want(from, "the second item", "a list or a map")
		case from.Shape() == schema.List:
			index = function.Integer(index)
		}
		if item := from.Select(index); item != nil {
			return item.Via(value.Hop{Span: c.Span(), Because: c.Args})
		}
		return c.Result(value.NewString(""))
	}),
}

var split = &model.Function{
	Doc: "A text cut at a delimiter.", Usage: "[delimiter, text]", Takes: function.List, Min: 2, Max: 2,
	Eval: written(2, func(c *model.Call, args []*value.Value) *value.Value {
		if !c.Expr.Arg.Index(0).Const.Is(value.String) {
			return c.Fail(args[0], "the delimiter must be written as a string")
		}
		return function.Split(c, args[0], args[1])
	}),
}

var replace = &model.Function{
	Doc: "A text with each placeholder replaced by its value.", Usage: "[{placeholder: value}, text]", Takes: function.List, Min: 2, Max: 2,
	Eval: written(2, func(c *model.Call, args []*value.Value) *value.Value {
		return function.Replace(c, args[1], args[0], function.Scalars, function.Lenient)
	}),
}

var heatBase64 = &model.Function{
	Doc: "A text as it is: Heat encodes nothing.", Usage: "text",
	Eval: func(c *model.Call) *value.Value {
		if !c.Args.MayBe(schema.String) {
			return c.Want(c.Args, "the argument", "a string")
		}
		return c.Args
	},
}

var memberEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^\.member\.([0-9]+)\.([^=]*)=(.*)`) })

var memberListToMap = &model.Function{
	Doc: "A map from a list of .member.N.key=value strings.", Usage: "[key name, value name, list]", Takes: function.List, Min: 3, Max: 3,
	Eval: written(3, func(c *model.Call, args []*value.Value) *value.Value {
		switch {
		case !c.Expr.Arg.Index(0).Const.Is(value.String) || !c.Expr.Arg.Index(1).Const.Is(value.String):
			return c.Malformed(nil, "the names of the key and the value must be written as strings")
		case !args[2].MayBe(schema.List):
			return c.Want(args[2], "the third item", "a list")
		case !args[2].Known():
			return c.Unknown(schema.Map)
		}
		var members []string
		entries := map[[2]string]string{}
		for _, item := range args[2].Parts() {
			if !strings.Contains(item.Str, "=") {
				return c.Want(item, "each item", "a string with a = in it")
			}
			if match := memberEntry().FindStringSubmatch(item.Str); match != nil {
				members, entries[[2]string{match[1], match[2]}] = append(members, match[1]), match[3]
			}
		}
		var result value.MapBuilder
		for _, member := range members {
			key, hasKey := entries[[2]string{member, args[0].Str}]
			if text, hasValue := entries[[2]string{member, args[1].Str}]; hasKey && hasValue {
				result.Set(value.Field{Name: key, Key: c.Span(), Value: c.Result(value.NewString(text))})
			}
		}
		return c.Result(result.Map())
	}),
}

// parameterRef is Ref in a condition, where no resource exists yet.
var parameterRef = &model.Function{
	Doc: "The value of a parameter.", Usage: "name", Takes: text, Calls: true, Names: []model.NameKind{model.ParameterName},
	Eval: func(c *model.Call) *value.Value {
		if !c.Args.MayBe(schema.String) {
			return c.Want(c.Args, "the name", "a string")
		}
		return c.Parameter(c.Args, c.Span())
	},
}
