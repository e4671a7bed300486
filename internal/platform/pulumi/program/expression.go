package program

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// expression compiles a node, reports the faults of its form, and notes the names that it has.
func (r *reader) expression(n *syntax.Node) *model.Expr {
	switch {
	case n.Kind == syntax.String && strings.Contains(n.Text, "$"):
		return r.interpolation(n)
	case n.Kind == syntax.List:
		return r.list(n)
	case n.Kind == syntax.Map:
		if call := r.call(n); call != nil {
			return call
		}
		return r.object(n)
	}
	return &model.Expr{Node: n, Const: value.FromNode(n)}
}

func failed(n *syntax.Node) *model.Expr {
	return &model.Expr{Node: n, Const: value.Of(value.Failed).At(n.Span)}
}

func (r *reader) refer(ref model.Reference) { r.module.References = append(r.module.References, ref) }

func (r *reader) interpolation(n *syntax.Node) *model.Expr {
	parts, err := Interpolation(n)
	if err != nil {
		r.errorf(model.RuleFunction, n.Span, "%v", err)
		return failed(n)
	}
	if len(parts) == 1 && parts[0].Access == nil {
		return &model.Expr{Node: n, Const: value.NewString(parts[0].Text).At(n.Span)}
	}
	for _, part := range parts {
		if part.Access == nil || part.Access[0].Name == builtInName {
			continue
		}
		root := part.Access[0]
		r.refer(model.Reference{Kind: model.ParameterOrResourceName, Name: root.Name, Span: root.Span})
		if len(part.Access) > 1 {
			step := part.Access[1]
			r.refer(model.Reference{Kind: model.AttributeName, Name: step.Name, Span: step.Span, Resource: root.Name})
		}
	}
	evaluate := func(c *model.Call) *value.Value { return interpolate(c, parts) }
	return &model.Expr{Node: n, Name: "${...}", Function: &model.Function{Lazy: true, Eval: evaluate}}
}

func isComputed(e *model.Expr) bool { return e.Const == nil }

func (r *reader) list(n *syntax.Node) *model.Expr {
	items := make([]*model.Expr, len(n.Items))
	for i, item := range n.Items {
		items[i] = r.expression(item)
	}
	if slices.ContainsFunc(items, isComputed) {
		return &model.Expr{Node: n, Items: items}
	}
	values := make([]*value.Value, len(items))
	for i, item := range items {
		values[i] = item.Const
	}
	return &model.Expr{Node: n, Const: value.NewList(values...).At(n.Span)}
}

func (r *reader) object(n *syntax.Node) *model.Expr {
	items := make([]*model.Expr, len(n.Pairs))
	for i, pair := range n.Pairs {
		items[i] = r.expression(pair.Value)
	}
	if slices.ContainsFunc(n.Pairs, func(pair syntax.Pair) bool { return strings.Contains(pair.Name, "$") }) {
		computed := &model.Expr{Node: n, Name: "map", Function: computedKeys}
		for i := range n.Pairs {
			computed.Items = append(computed.Items, r.expression(n.Pairs[i].KeyNode()), items[i])
		}
		return computed
	}
	if slices.ContainsFunc(items, isComputed) {
		return &model.Expr{Node: n, Items: items}
	}
	fields := make([]value.Field, len(items))
	for i, pair := range n.Pairs {
		fields[i] = value.Field{Name: pair.Name, Key: pair.Key, Value: items[i].Const}
	}
	return &model.Expr{Node: n, Const: value.NewMap(fields...).At(n.Span)}
}

const functionPrefix = "fn::"

func isFunctionName(key string) bool {
	return len(key) > len(functionPrefix) && strings.EqualFold(key[:len(functionPrefix)], functionPrefix)
}

// functionNames maps the name of each function, in lower case, to its usual spelling.
var functionNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for name := range Language().Functions {
		names[strings.ToLower(name)] = name
	}
	return names
})

// call compiles a map that is the call of a function, and returns nil for any other.
func (r *reader) call(n *syntax.Node) *model.Expr {
	at := slices.IndexFunc(n.Pairs, func(pair syntax.Pair) bool { return isFunctionName(pair.Name) })
	if at < 0 {
		return nil
	}
	pair := &n.Pairs[at]
	name := functionNames()[strings.ToLower(pair.Name)]
	switch token := pair.Name[len(functionPrefix):]; {
	case len(n.Pairs) > 1:
		d := model.Errorf(model.RuleNotACall, pair.Key,
			"%s is no call, since its map has other keys", model.Quote(pair.Name))
		if !isAssetFunction(name) {
			d.Severity = model.Warning
		}
		r.report(d)
		return nil
	case name == "" && strings.Contains(token, ":"):
		return r.shortInvoke(n, token)
	case name == "":
		d := model.Errorf(model.RuleNotACall, pair.Key,
			"there is no function %s, so this is plain data", model.Quote(pair.Name))
		d = d.As(model.Warning).Suggest(pair.Name, maps.Keys(Language().Functions))
		d.Explains = n.Span
		r.report(d)
		return nil
	case name == "fn::invoke":
		return r.invoke(n)
	case name == "fn::secret":
		r.keepSecret(pair.Value)
	case name == "fn::stackReference":
		d := model.Errorf(model.RuleDeprecated, pair.Key,
			"%s is deprecated; use a resource of type %s", name, StackReference)
		r.report(d.As(model.Info))
	}
	return &model.Expr{Node: n, Name: name, Function: Language().Functions[name], Arg: r.expression(pair.Value)}
}

// keepSecret notes where the parts of a secret are written. A lone "${name}" gives nothing away.
func (r *reader) keepSecret(n *syntax.Node) {
	read.Walk(n, func(part *syntax.Node) {
		isName := isAccess(part) && strings.Index(part.Text, "}") == len(part.Text)-1
		if part.Text != "" && !isName {
			r.project.secrets = append(r.project.secrets, part.Span)
		}
	})
}
