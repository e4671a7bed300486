package evaluate

import (
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// Constant evaluates an expression that may read no name and call no function, such as a default.
// The value is Failed if there is a finding.
func Constant(n *syntax.Node) (*value.Value, []model.Diagnostic) {
	e := Expression(n)
	if e.Const != nil {
		return e.Const, nil
	}
	var findings []model.Diagnostic
	Walk(e, func(e *model.Expr) {
		switch e.Function {
		case functionCall:
			findings = append(findings, model.Errorf(model.RuleFunctionPlace, e.Node.Span, "no function can be called here"))
		case variableReference, localReference, contextReference, instanceName, blockReference:
			findings = append(findings, model.Errorf(model.RuleExpression, e.Node.Span,
				"this must be a constant, and cannot refer to anything"))
		case malformed:
			findings = append(findings, model.Errorf(model.RuleExpression, e.Node.Span,
				"this must be a constant; put it in quotes if it is a text"))
		}
	})
	if len(findings) > 0 {
		return value.Of(value.Failed).At(n.Span), findings[:1]
	}
	v, findings := eval.Alone(e, n.Span.File)
	if len(findings) > 0 {
		return value.Of(value.Failed).At(n.Span), findings
	}
	return v, nil
}
