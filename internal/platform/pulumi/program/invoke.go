package program

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// An invocation is the call of a package's function.
type invocation struct {
	token string
	at    source.Span
	// Each of these is nil if it is not written.
	arguments, options *model.Expr
	field              *syntax.Node
}

// invoke compiles the long form, "fn::invoke".
func (r *reader) invoke(n *syntax.Node) *model.Expr {
	pair := &n.Pairs[0]
	keys := r.keys(pair.Value, InvokeKeys, pair.Name)
	function := keys.node("function")
	if function == nil && !keys.isFaulty("function") {
		r.errorf(model.RuleFunction, pair.Key, `fn::invoke needs a map that names the "function"`)
	}
	if function == nil || len(keys.faulty) > 0 || !r.isLiteral(function, "function") {
		return failed(n)
	}
	call := &invocation{token: function.Text, at: function.Span, field: keys.node("return")}
	if arguments := keys.node("arguments"); arguments != nil {
		call.arguments = r.expression(arguments)
	}
	if options := keys.node("options"); options != nil {
		call.options = r.expression(options)
	}
	return r.invocation(n, call)
}

// shortInvoke compiles "fn::package:module:name".
func (r *reader) shortInvoke(n *syntax.Node, token string) *model.Expr {
	pair := &n.Pairs[0]
	call := &invocation{token: token, at: model.Within(pair.Key, token)}
	if pair.Value.Kind == syntax.Map {
		call.arguments = r.expression(pair.Value)
	}
	return r.invocation(n, call)
}

func (r *reader) invocation(n *syntax.Node, call *invocation) *model.Expr {
	if _, ok := packages.ParseToken(call.token); !ok {
		r.errorf(model.RuleFunction, call.at, "%s is no function; write package:module:name", model.Quote(call.token))
		return failed(n)
	}
	function := *Language().Functions["fn::invoke"]
	function.Lazy = true
	function.Eval = call.evaluate
	return &model.Expr{Node: n, Name: "fn::invoke", Function: &function}
}

// evaluate gives an Unknown that is the same for as long as the function and its arguments are.
func (call *invocation) evaluate(c *model.Call) *value.Value {
	f := eval.FrameOf(c.Scope)
	types := f.Stack().Types
	c.Args = value.NewMap()
	if call.arguments != nil {
		c.Args = c.Eval(call.arguments, model.Reached)
	}
	if call.options != nil {
		c.Eval(call.options, model.Reached)
	}
	t, exists := packages.Function(types, call.token)
	if !exists {
		pkg := packages.PackageOf(call.token)
		d := model.Errorf(model.RuleFunction, call.at, "the package %s has no function %s", pkg, model.Quote(call.token))
		return fail(f, d.Suggest(call.token, slices.Values(packages.FunctionNames(types, pkg))))
	}
	Conform(t, call.token, c.Args, call.at, func(fault model.Fault) {
		if fault.Rule == model.RuleUnknownProperty && fault.Severity == model.Error {
			fault.Severity = model.Warning
			fault.Aside = "Pulumi only warns of it"
		}
		f.Report(fault)
	}, nil)
	if c.Args.HoldsFailed() {
		return value.Of(value.Failed)
	}
	token, _ := packages.ParseToken(call.token)
	p := packages.Result(types, t)
	result := withSchema(c.Result(value.NewCall(schema.Any, strings.ToLower(token.Short()), c.Args)), p)
	if call.field == nil {
		return result
	}
	return call.selectField(f, result, cmp.Or(p, &schema.Property{}))
}

func (call *invocation) selectField(f eval.Frame, result *value.Value, p *schema.Property) *value.Value {
	name := call.field.Text
	if p.Fields != nil && p.Fields[name] == nil {
		d := model.Errorf(model.RuleUnknownAttribute, call.field.Span, "%s gives no %s", call.token, model.Quote(name))
		return fail(f, d.Suggest(name, maps.Keys(p.Fields)))
	}
	return withSchema(result.Select(value.NewString(name)), p.Fields[name])
}
