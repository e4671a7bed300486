package read

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/spell"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
)

// outOfPlace stands for a function in a condition, where it may not be used.
var outOfPlace = &model.Function{Lazy: true, Eval: func(c *model.Call) *value.Value {
	d := model.Errorf(model.RuleFunctionPlace, c.Span(), "%s cannot be used in a condition", c.Expr.Name)
	c.Report(model.Fault{Diagnostic: d, Early: true, Parsed: true})
	return value.Of(value.Failed)
}}

func (r *reader) function(name string, inCondition bool) *model.Function {
	f := r.Language.Functions[name]
	switch {
	case !inCondition:
		return f
	case r.Language.ConditionFunctions[name] != nil:
		return r.Language.ConditionFunctions[name]
	case f != nil && f.Removed == "":
		return outOfPlace
	}
	return f
}

func (r *reader) isCall(n *syntax.Node, role model.Role) bool {
	return n.Tag != "" || len(n.Pairs) == 1 && r.function(n.Pairs[0].Name, role == model.RoleCondition) != nil
}

func (r *reader) expression(n *syntax.Node, inCondition bool) *model.Expr {
	e := r.compile(n, inCondition)
	return &e
}

func (r *reader) compile(n *syntax.Node, inCondition bool) model.Expr {
	if n.Tag != "" {
		name, arg := r.Language.Tags[n.Tag], *n
		arg.Tag = ""
		if f := r.function(name, inCondition); f != nil {
			return r.call(n, name, f, &arg, inCondition)
		}
		if name != "" {
			r.report(model.Errorf(model.RuleFunctionPlace, n.Span, "%s cannot be used here", n.Tag))
		}
		return *failed(n)
	}
	if len(n.Pairs) == 1 {
		if f := r.function(n.Pairs[0].Name, inCondition); f != nil {
			return r.call(n, n.Pairs[0].Name, f, n.Pairs[0].Value, inCondition)
		}
	}
	if n.Kind == syntax.Map {
		r.suspectCall(n, inCondition)
	}
	return r.data(n, func(int) bool { return inCondition })
}

// data compiles a node that is not a call. What has no call in it is evaluated here, once for all stacks.
func (r *reader) data(n *syntax.Node, inCondition func(item int) bool) model.Expr {
	if n.Kind != syntax.List && n.Kind != syntax.Map {
		return model.Expr{Node: n, Const: value.FromNode(n)}
	}
	first, constant := len(r.pending), true
	for i := range len(n.Items) + len(n.Pairs) {
		var item model.Expr
		if n.Kind == syntax.List {
			item = r.compile(n.Items[i], inCondition(i))
		} else {
			item = r.compile(n.Pairs[i].Value, inCondition(i))
		}
		r.pending = append(r.pending, item)
		constant = constant && item.Const != nil
	}
	items := r.pending[first:]
	r.pending = r.pending[:first]

	e := model.Expr{Node: n}
	switch {
	case !constant:
		items = slices.Clone(items)
		e.Items = make([]*model.Expr, len(items))
		for i := range items {
			e.Items[i] = &items[i]
		}
	case n.Kind == syntax.List:
		values := make([]*value.Value, len(items))
		for i := range items {
			values[i] = items[i].Const
		}
		e.Const = value.NewList(values...).At(n.Span)
	default:
		fields := make([]value.Field, len(items))
		for i, pair := range n.Pairs {
			fields[i] = value.Field{Name: pair.Name, Key: pair.Key.Span, Value: items[i].Const}
		}
		e.Const = value.NewMap(fields...).At(n.Span)
	}
	return e
}

func (r *reader) call(n *syntax.Node, name string, f *model.Function, argument *syntax.Node, inCondition bool) model.Expr {
	var arg model.Expr
	if f.Lazy && len(f.Names) > 0 && argument.Kind == syntax.List && argument.Tag == "" {
		arg = r.data(argument, func(item int) bool { return inCondition || item == 0 })
	} else {
		arg = r.compile(argument, inCondition && f != outOfPlace)
	}
	if f.References != nil {
		r.References = append(r.References, f.References(&arg)...)
	} else {
		r.references(f, &arg)
	}
	return model.Expr{Node: n, Function: f, Name: name, Arg: &arg}
}

func (r *reader) references(f *model.Function, arg *model.Expr) {
	items := []*syntax.Node{arg.Node}
	if arg.Is(syntax.List) {
		items = arg.Node.Items
	}
	for i, item := range items {
		if i >= len(f.Names) && !f.Variadic {
			return
		}
		kind, resource := f.Names[min(i, len(f.Names)-1)], ""
		if kind == model.AttributeName {
			resource = items[0].Text
		}
		r.refer(kind, item, resource)
		r.ComputedNames = r.ComputedNames || kind == model.ParameterName && item.Kind == syntax.Map
	}
}

// listReferences notes the parameters that are read under an unknown key, so that they do not pass for unused.
func (r *reader) listReferences(n *syntax.Node) {
	findings, references := len(r.Findings), len(r.References)
	r.compile(n, false)
	added := slices.DeleteFunc(r.References[references:], func(ref model.Reference) bool {
		return ref.Kind != model.ParameterName && ref.Kind != model.ParameterOrResourceName
	})
	r.Findings, r.References = r.Findings[:findings], r.References[:references+len(added)]
}

// refer records a name, if the node spells one out.
func (r *reader) refer(kind model.NameKind, n *syntax.Node, resource string) {
	if kind != model.NoName && n.Kind == syntax.String && n.Tag == "" {
		r.References = append(r.References, model.Reference{Kind: kind, Name: n.Text, Span: model.Within(n.Span, n.Text), Resource: resource})
	}
}

// suspectCall warns of a map that is plain data, though it was surely meant as a call.
func (r *reader) suspectCall(n *syntax.Node, inCondition bool) {
	for i := range n.Pairs {
		pair := &n.Pairs[i]
		// Other tools' data is full of keys such as "filter" and "if", so a plain word proves little.
		distinctive := strings.ContainsAny(pair.Name, "_:")
		if !distinctive && len(n.Pairs) > 1 {
			continue
		}
		d := model.Diagnostic{Rule: model.RuleNotACall, Severity: model.Warning, Span: pair.Key.Span, Explains: n.Span}
		word, _, spaced := strings.Cut(pair.Name, " ")
		newer, isNewer := r.Language.Later[pair.Name]
		switch f := r.function(pair.Name, inCondition); {
		case f != nil && f.Removed == "":
			d.Message = fmt.Sprintf("%s is not called, because its map has other keys too; check their indentation", pair.Name)
		case len(n.Pairs) > 1:
			continue
		case spaced && distinctive && pair.Value.Kind == syntax.Null && n.Style == syntax.Flow && r.function(word, inCondition) != nil:
			d.Message = fmt.Sprintf("%s is not called, because no colon follows it", word)
			at := pair.Key.Span.File.Span(int(pair.Key.Span.Start)+len(word), int(pair.Key.Span.Start)+len(word))
			if pair.Key.Span.Text() == pair.Name {
				d.Fixes = []model.Fix{{Title: "Add the colon", Edits: []model.Edit{{Span: at, Text: ":"}}}}
			}
		case isNewer && (distinctive || inCondition || fits(newer.Function, pair.Value)):
			d = r.tooNew(d, "the function "+pair.Name, newer.Version)
			d.Message += "; here it is plain data"
		case !inCondition && r.Language.ConditionFunctions[pair.Name] != nil && (distinctive || fits(r.Language.ConditionFunctions[pair.Name], pair.Value)):
			d.Message = pair.Name + " only works in a condition; here it is plain data"
			d.OnlyExplains = !distinctive
		case distinctive && r.nearFunction(pair.Name):
			d.Message = fmt.Sprintf("there is no function %s, so this is plain data", model.Quote(pair.Name))
			d = d.Suggest(pair.Name, maps.Keys(r.Language.Functions))
		default:
			continue
		}
		r.report(d)
		return
	}
}

func (r *reader) nearFunction(name string) bool {
	for candidate := range r.Language.Functions {
		namespace, _, qualified := strings.Cut(candidate, "::")
		if qualified && r.Language.Functions[candidate].Removed == "" && strings.HasPrefix(name, namespace+"::") {
			return true
		}
		if candidate[0] == name[0] && candidate != name && spell.OneApart(name, candidate) {
			return true
		}
	}
	return false
}

// fits reports whether an argument is written in the form that a function takes.
func fits(f *model.Function, arg *syntax.Node) bool {
	return len(f.Takes) > 0 && FormFault(f, arg) == ""
}

// FormFault says what is wrong with the form of an argument that is not a call, or returns "".
func FormFault(f *model.Function, arg *syntax.Node) string {
	switch {
	case len(f.Takes) > 0 && !slices.Contains(f.Takes, arg.Kind):
		return fmt.Sprintf("takes %s, not %s", Nouns(f.Takes), Noun(arg.Kind))
	case arg.Kind == syntax.List && (len(arg.Items) < f.Min || f.Max > 0 && len(arg.Items) > f.Max):
		return "cannot take " + value.Count(len(arg.Items), "item")
	case arg.Kind != syntax.Map:
		return ""
	}
	for _, pair := range arg.Pairs {
		closed := len(f.Required)+len(f.Optional) > 0 && !f.Open
		if closed && !slices.Contains(f.Required, pair.Name) && !slices.Contains(f.Optional, pair.Name) {
			return "has no key " + model.Quote(pair.Name)
		}
	}
	for _, name := range f.Required {
		if arg.Pair(name) == nil {
			return fmt.Sprintf("needs the key %q", name)
		}
	}
	return ""
}
