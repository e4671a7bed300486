package terraform

import (
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// CheckStack implements eval.StackChecker.
func (semantics) CheckStack(s *eval.Stack) {
	for _, p := range s.Template.Parameters.All {
		checkVariable(s, p)
	}
	for _, output := range s.Template.Outputs.All {
		checkConditions(s.Scope(), config.OutputOf(output).Preconditions, "the precondition")
		if s.Owner == nil {
			checkExposure(s, output)
		}
	}
	module := config.ModuleOf(s.Template)
	for _, assertion := range module.Checks {
		if failed, why := fails(s.Scope(), assertion); failed {
			d := model.Errorf(model.RuleAssertion, assertion.Test.Node.Span, "the assertion fails%s", why)
			s.Scope().Report(model.Fault{Diagnostic: d.As(model.Warning)})
		}
	}
	for _, block := range module.Imports {
		checkImport(s, block)
	}
	for _, move := range s.Template.Moves {
		checkMove(s, move)
	}
}

// fails reports whether a condition is certainly false. Why is its message, as the end of a sentence, if that may be shown.
func fails(scope model.Scope, condition config.Condition) (failed bool, why string) {
	if condition.Test == nil {
		return false, ""
	}
	test := scope.Eval(condition.Test, model.Reached)
	holds := convert.Scalar(test, schema.Boolean)
	if holds.Missing() {
		scope.Report(model.Fault{Diagnostic: model.Errorf(model.RuleExpression, condition.Test.Node.Span,
			"a condition must be a boolean, not %s", test.Describe())})
	}
	if !holds.Is(value.Bool) || holds.Bool {
		return false, ""
	}
	if condition.Message != nil {
		const longest = 200
		message := scope.Attempt(new(bool)).Eval(condition.Message, model.Reached)
		if message.Is(value.String) && !message.Secret && len(message.Str) <= longest {
			why = ": " + strconv.Quote(strings.Join(strings.Fields(message.Str), " "))
		}
	}
	return true, why
}

func checkConditions(scope model.Scope, conditions []config.Condition, subject string) {
	for _, condition := range conditions {
		if failed, why := fails(scope, condition); failed {
			scope.Report(model.Fault{Diagnostic: model.Errorf(model.RuleAssertion, condition.Test.Node.Span, "%s fails%s", subject, why)})
		}
	}
}

// checkVariable reports a value that a validation refuses, where the value is written.
func checkVariable(s *eval.Stack, p *model.Parameter) {
	for _, validation := range config.VariableOf(p).Validations {
		failed, why := fails(s.Scope(), validation)
		if !failed {
			continue
		}
		d := model.Errorf(model.RuleParameterValue, source.Span{}, "the value of variable %s fails its validation%s", model.Quote(p.Name), why)
		s.Scope().Report(model.Fault{Diagnostic: d.Note(validation.Test.Node.Span, "this is the condition"), Value: s.Parameter(p.Name)})
	}
}

// checkExposure reports an output of the root that gives a sensitive value away without saying so.
func checkExposure(s *eval.Stack, output *model.Output) {
	v := s.Output(output.Name)
	details := config.OutputOf(output)
	if !v.HoldsSecret() || details.Sensitive || details.Ephemeral || evaluate.UsesNonsensitive(s.Template) {
		return
	}
	var cause string
	if name := evaluate.SensitiveVariable(s.Template, v); name != "" {
		cause = "variable " + model.Quote(name)
	} else if isSensitiveAttribute(s, v) {
		cause = v.Brief()
	} else {
		return
	}
	d := model.Errorf(model.RuleSensitiveOutput, output.Key,
		"output %s gives away %s, which is sensitive; add sensitive = true to it", model.Quote(output.Name), cause)
	if !evaluate.IsDeployed(s.Template) && !v.HasHop(value.UseDefault) {
		d.Severity = model.Warning
		d.Aside = "only a root module is refused for it"
	}
	s.Scope().Report(model.Fault{Diagnostic: d, Early: true})
}

func isSensitiveAttribute(s *eval.Stack, v *value.Value) bool {
	if !v.IsTerm(value.Attribute) || v.Term.Schema == nil || !v.Term.Schema.Sensitive {
		return false
	}
	r := s.At(v.Term.Name)
	return r != nil && r.Stack == s && evaluate.TypeOf(r).Fits
}

// checkImport reports an import into a resource that the module does not declare.
func checkImport(s *eval.Stack, block config.Import) {
	var names []string
	for n := block.To; n != nil; n = firstItem(n) {
		switch n.Tag {
		case hcl.Name:
			names = append(names, n.Text)
		case hcl.Attribute:
			names = append(names, n.Items[1].Text)
		}
	}
	slices.Reverse(names)
	if len(names) < 2 || s.Template.Incomplete {
		return
	}
	name := names[0] + "." + names[1]
	if s.Template.Resources.Get(name) == nil {
		d := model.Errorf(model.RuleUndefinedResource, model.Within(block.To.Span, name), "there is no %s to import into", model.Quote(name))
		d = d.Suggest(name, s.Template.Resources.Names())
		if d.Suggestion == "" {
			d.Severity = model.Warning
			d.Aside = "a plan takes it only with -generate-config-out"
		}
		s.Scope().Report(model.Fault{Diagnostic: d, Early: true})
	}
}

func firstItem(n *syntax.Node) *syntax.Node {
	if len(n.Items) == 0 {
		return nil
	}
	return n.Items[0]
}
