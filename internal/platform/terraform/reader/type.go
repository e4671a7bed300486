package reader

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// simpleTypes are the types that are one word.
var simpleTypes = map[string]schema.Kind{
	"string": schema.String, "number": schema.Number, "bool": schema.Boolean, "any": schema.Any,
}

// typeExamples show how each of the other types is written.
var typeExamples = map[string]string{
	"list": "list(string)", "set": "set(string)", "map": "map(string)",
	"object": "object({ name = string })", "tuple": "tuple([string, number])",
}

// foreignTypes gives our name for what other languages call a type.
var foreignTypes = map[string]string{
	"boolean": "bool", "int": "number", "integer": "number", "float": "number", "num": "number", "str": "string",
	"array": "list", "dict": "map",
}

// A typeReader reads a type constraint. Its methods return nil for a faulty one, which they have reported.
type typeReader struct {
	*moduleReader
	// secret means that the defaults in it may not be shown.
	secret bool
}

// variableType reads the value of a "type" argument.
func (r *moduleReader) variableType(n *syntax.Node, secret bool) *convert.Type {
	switch {
	case n.Tag == hcl.Name && n.Text == "list":
		return &convert.Type{Kind: schema.List, Element: &convert.Type{Kind: schema.Any}}
	case n.Tag == hcl.Name && n.Text == "map":
		return &convert.Type{Kind: schema.Map, Element: &convert.Type{Kind: schema.Any}}
	}
	return typeReader{r, secret}.read(n)
}

func (r typeReader) read(n *syntax.Node) *convert.Type {
	switch {
	case n.Tag == hcl.Invalid:
	case n.Tag == hcl.Name:
		if kind, ok := simpleTypes[n.Text]; ok {
			return &convert.Type{Kind: kind}
		}
		r.reportName(n)
	case n.Tag == hcl.Call:
		return r.constructor(n)
	case isText(n):
		r.reportQuoted(n)
	default:
		r.errorf(model.RuleParameterDef, n.Span,
			"this is not a type; write one such as string, list(number) or %s", typeExamples["object"])
	}
	return nil
}

// reportName reports a word that is not a type as it stands.
func (r typeReader) reportName(n *syntax.Node) {
	_, isSimple := simpleTypes[n.Text]
	switch {
	case isSimple:
		r.errorf(model.RuleParameterDef, n.Span, "the type %s takes no parentheses", n.Text)
	case typeExamples[n.Text] != "":
		r.errorf(model.RuleParameterDef, n.Span, "the type %s takes one argument, as in %s", n.Text, typeExamples[n.Text])
	case n.Text == "optional":
		r.errorf(model.RuleParameterDef, n.Span,
			"optional is only for an attribute of an object, as in object({ name = optional(string) })")
	default:
		names := slices.AppendSeq(slices.Collect(maps.Keys(simpleTypes)), maps.Keys(typeExamples))
		d := model.Errorf(model.RuleParameterDef, n.Span, "unknown type %s", model.Quote(n.Text))
		if ours := foreignTypes[strings.ToLower(n.Text)]; ours != "" {
			d.Suggestion = ours
			r.report(d.Replacing(n.Text, ours, true))
			return
		}
		r.report(d.Suggest(n.Text, slices.Values(append(names, "optional"))))
	}
}

func (r typeReader) reportQuoted(n *syntax.Node) {
	d := model.Errorf(model.RuleParameterDef, n.Span, "a type is written without quotes")
	bare := map[string]string{"list": "list(string)", "map": "map(string)"}[n.Text]
	if _, ok := simpleTypes[n.Text]; ok {
		bare = n.Text
	}
	if bare != "" {
		d.Fixes = []model.Fix{{Title: "Change to " + bare, Edits: []model.Edit{{Span: n.Span, Text: bare}}, Sure: bare == n.Text}}
	}
	r.report(d)
}

func (r typeReader) constructor(call *syntax.Node) *convert.Type {
	name := call.Items[0]
	if typeExamples[name.Text] == "" || len(call.Items) != 2 {
		r.reportName(name)
		return nil
	}
	argument := call.Items[1]
	switch {
	case name.Text == "object" && isPlain(argument, syntax.Map):
		return r.object(argument)
	case name.Text == "tuple" && isPlain(argument, syntax.List):
		items := make([]*convert.Type, len(argument.Items))
		for i, item := range argument.Items {
			items[i] = r.read(item)
		}
		if slices.Contains(items, nil) {
			return nil
		}
		return &convert.Type{Kind: schema.List, Items: items}
	case name.Text == "object" || name.Text == "tuple":
		r.errorf(model.RuleParameterDef, argument.Span, "the type %s is written as in %s", name.Text, typeExamples[name.Text])
		return nil
	}
	element := r.read(argument)
	switch {
	case element == nil:
		return nil
	case name.Text == "map":
		return &convert.Type{Kind: schema.Map, Element: element}
	}
	return &convert.Type{Kind: schema.List, Set: name.Text == "set", Element: element}
}

func (r typeReader) object(attributes *syntax.Node) *convert.Type {
	fields := make(map[string]*convert.Type, len(attributes.Pairs))
	for _, pair := range attributes.Pairs {
		if pair.Key.Text() != pair.Name || !hcl.IsName(pair.Name) {
			// In JSON the type is inside a string, so a quote is written with a backslash, and is as wrong.
			r.errorf(model.RuleParameterDef, pair.Key, "an attribute of an object type is a name without quotes")
		}
		if field := r.attribute(pair.Value); field != nil {
			fields[pair.Name] = field
		}
	}
	if len(fields) < len(attributes.Pairs) {
		return nil
	}
	return &convert.Type{Kind: schema.Map, Fields: fields}
}

// attribute reads the type of an object's attribute, which alone may be optional.
func (r typeReader) attribute(n *syntax.Node) *convert.Type {
	if n.Tag != hcl.Call || n.Items[0].Text != "optional" {
		return r.read(n)
	}
	arguments := n.Items[1:]
	if len(arguments) == 0 || len(arguments) > 2 {
		r.errorf(model.RuleParameterDef, n.Span, `optional takes a type and perhaps a default, as in optional(string, "a")`)
		return nil
	}
	field := r.read(arguments[0])
	if field == nil {
		return nil
	}
	if len(arguments) == 2 {
		field.Default = r.defaultValue(arguments[1], field, r.secret)
	}
	field.Optional = true
	return field
}
