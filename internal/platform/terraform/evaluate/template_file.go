package evaluate

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func templateFile(c *model.Call) *value.Value {
	s := stackOf(c.Scope)
	name := scalar(c.Scope, c.Args.Index(0), schema.String, c.Span(), "the path of a template")
	return eachBranch(c.Scope, name, func(scope model.Scope, name *value.Value) *value.Value {
		path, ok := functions.Locate(scope, name)
		if !ok {
			return functions.WithContents(scope, name, c.Unknown(schema.String))
		}
		doc, err := s.Files.Parse(path, hcl.ParseTemplate)
		switch {
		case err == nil:
			hop := value.Hop{Kind: value.ReadFile, Span: c.Span(), Name: filepath.Base(path), Because: name}
			return render(scope, c, doc).Via(hop)
		case errors.Is(err, source.ErrOutside) || name.Secret:
			return c.Unknown(schema.String)
		}
		shown := s.Relative(path)
		if name.Kind == value.String {
			shown = name.Str
		}
		d := load.Unreadable(shown, c.Expr.Items[0].Node.Span, err)
		if errors.Is(err, fs.ErrNotExist) {
			d.Message = "file " + model.Quote(shown) + " does not exist; the name is relative to the root module"
		}
		scope.Report(model.Fault{Diagnostic: d})
		return failure(scope, c.Span(), c.Args)
	})
}

func templateString(c *model.Call) *value.Value {
	text := scalar(c.Scope, c.Args.Index(0), schema.String, c.Span(), "a template")
	if text.Kind != value.String {
		return c.Unknown(schema.String)
	}
	// The text has no file of its own, so its faults are shown at the call.
	var failed bool
	doc := hcl.ParseTemplate(source.NewFile("", text.Str))
	rendered := render(c.Attempt(&failed), c, doc)
	switch {
	case failed || rendered.HoldsFailed():
		return c.Fail(nil, "the template is faulty, or reads a value that the map does not have")
	case rendered.Kind != value.String:
		return c.Unknown(schema.String)
	}
	return c.Result(value.NewString(rendered.Str))
}

// render fills in a template with the values that are the second argument of a call.
func render(scope model.Scope, c *model.Call, doc *syntax.Document) *value.Value {
	values := c.Args.Index(1)
	run := runOf(stackOf(scope))
	problem := func(d model.Diagnostic) *value.Value {
		scope.Report(model.Fault{Diagnostic: d.Note(c.Span(), "the template is used here")})
		return value.Of(value.Failed)
	}
	switch {
	case doc.Root == nil:
		return problem(model.Errorf(model.RuleSyntax, doc.Problems[0].Span, "%s", doc.Problems[0].Message))
	case !values.MayBe(schema.Map):
		return fail(scope, c.Span(), values, "the values of a template must be a map, not %s", values.Describe())
	case run.templateDepth >= limits.Nesting:
		return problem(model.Errorf(model.RuleIncludeLoop, doc.File.Line(1), "templates nest more than %d deep", limits.Nesting))
	case !stackOf(scope).Spend(len(doc.File.Text), c.Span()):
		return value.Of(value.Failed)
	}
	compiled := compiler{closed: true}.expression(doc.Root)
	var faults []model.Diagnostic
	Walk(compiled, func(e *model.Expr) {
		if d, faulty := callFault(e); faulty {
			faults = append(faults, d)
		}
	})
	if len(faults) > 0 {
		return problem(faults[0])
	}
	for _, name := range freeNames(compiled, nil) {
		v := values.Get(name.Name)
		if values.Kind == value.Unknown {
			v = unknownPart(values, value.NewString(name.Name), nil, name.Node.Span)
		}
		if v == nil {
			d := model.Errorf(model.RuleFunction, c.Expr.Items[1].Node.Span,
				"the template reads %s, which is not among these values", model.Quote(name.Name))
			scope.Report(model.Fault{Diagnostic: d.Note(name.Node.Span, "it is read here")})
			return value.Of(value.Failed)
		}
		scope = scope.Bind(name.Name, v)
	}
	run.templateDepth++
	defer func() { run.templateDepth-- }()
	return scope.Eval(compiled, model.Reached)
}

// freeNames returns the first use of each name in a template that no loop in it gives, nor is among some others.
func freeNames(e *model.Expr, bound []string) (free []*model.Expr) {
	if e == nil {
		return nil
	}
	if e.Function == boundName && !slices.Contains(bound, e.Name) {
		return []*model.Expr{e}
	}
	for i, item := range e.Items {
		inner := bound
		if e.Function == forLoop && i > 0 {
			inner = append(slices.Clip(bound), textOf(e.Node.Get("key_name")), textOf(e.Node.Get("value_name")))
		}
		for _, name := range freeNames(item, inner) {
			if !slices.ContainsFunc(free, func(other *model.Expr) bool { return other.Name == name.Name }) {
				free = append(free, name)
			}
		}
	}
	return free
}
