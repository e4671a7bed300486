package reader

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// reservedVariables are the names that mean something else in a module block.
var reservedVariables = []string{
	"source", "version", "providers", "count", "for_each", "depends_on", "lifecycle", "locals", "provider", escapeType,
}

func (r *moduleReader) variable(block *namedBlock) *model.Parameter {
	body := block.Body
	if slices.Contains(reservedVariables, block.name) {
		r.errorf(model.RuleParameterDef, block.nameSpan(),
			`a variable cannot be named %q, which has a meaning of its own in a "module" block`, block.name)
	}
	nullable := r.constant(body, "nullable", schema.Boolean)
	details := &config.Variable{
		Type:      &convert.Type{Kind: schema.Any},
		Nullable:  nullable == nil || nullable.Bool,
		Sensitive: r.flag(body, "sensitive"),
		Ephemeral: r.flag(body, "ephemeral"),
	}
	r.flag(body, "const")
	r.text(body, "deprecated")
	p := &model.Parameter{Declaration: block.declaration()}
	p.Details = details
	p.Description = r.text(body, "description")
	// A faulty or unreadable "sensitive" was still meant to hide the value.
	sensitive := body.Get("sensitive")
	p.Hidden = details.Sensitive || details.Ephemeral || sensitive != nil && sensitive.Tag != ""

	for _, validation := range blocksOf(body, "validation") {
		details.Validations = append(details.Validations, r.condition(validation))
		r.checkValidates(validation.Body.Get("condition"), block.name)
	}
	if written := body.Get("type"); written != nil {
		constraint := r.variableType(written, p.Hidden || value.Sensitive(p.Name))
		if constraint == nil {
			return p
		}
		details.Type = constraint
		details.Typed = true
	}
	p.Type = evaluate.VariableType(details.Type, details.Typed)
	p.TypeName = details.Type.String()
	if written := body.Get("default"); written != nil {
		p.Default = r.defaultValue(written, details.Type, p.Secret())
		if p.Default.Kind == value.Null && !details.Nullable {
			r.errorf(model.RuleParameterDef, written.Span, `the default cannot be null, as "nullable" is false`)
			p.Default = value.Of(value.Failed).At(written.Span)
		}
	}
	return p
}

// defaultValue converts the default of a variable or of an optional attribute. It is Failed if it does not fit.
func (r *moduleReader) defaultValue(n *syntax.Node, t *convert.Type, secret bool) *value.Value {
	written := r.evaluateConstant(n)
	converted, mismatch := convert.To(t, written)
	if mismatch == nil {
		return converted
	}
	if secret {
		_, mismatch = convert.To(t, written.Hidden())
	}
	at := n.Span
	if mismatch.Value != nil && mismatch.Value.Span.Valid() {
		at = mismatch.Value.Span
	}
	r.errorf(model.RuleParameterDef, at, "the default %s", mismatch.Message)
	return value.Of(value.Failed).At(n.Span)
}

// checkValidates reports a validation that has references, but none to its own variable.
func (r *moduleReader) checkValidates(condition *syntax.Node, variable string) {
	references := referencesIn(condition)
	readsIt := slices.ContainsFunc(references, func(t traversal) bool {
		// An undeclared name has its own finding, and may be this one misspelt.
		return t.name(0) == "var" && (t.name(1) == variable || r.blocks.Get("variable "+t.name(1)) == nil)
	})
	if len(references) > 0 && !readsIt {
		r.errorf(model.RuleParameterDef, condition.Span, "the condition must refer to var.%s, which it validates", variable)
	}
}

// condition reads a validation, a precondition, a postcondition or an assertion.
func (r *moduleReader) condition(block hcl.BlockOf) config.Condition {
	test := r.require(block, "condition")
	message := r.require(block, "error_message")
	if test != nil && test.Tag != hcl.Invalid && len(referencesIn(test)) == 0 {
		r.errorf(model.RuleCondition, test.Span, "the condition refers to nothing, so its result never changes")
	}
	return config.Condition{Test: evaluate.Expression(test), Message: evaluate.Expression(message), Span: block.Key}
}

func (r *moduleReader) conditions(body *syntax.Node, blockType string) (conditions []config.Condition) {
	for _, block := range blocksOf(body, blockType) {
		conditions = append(conditions, r.condition(block))
	}
	return conditions
}

func (r *moduleReader) output(block *namedBlock) *model.Output {
	body := block.Body
	o := &model.Output{Declaration: block.declaration(), Value: evaluate.Expression(r.require(block.BlockOf, "value"))}
	o.Description = r.text(body, "description")
	o.Details = &config.Output{
		Sensitive:     r.flag(body, "sensitive"),
		Ephemeral:     r.flag(body, "ephemeral"),
		Preconditions: r.conditions(body, "precondition"),
		DependsOn:     r.dependencies(body.Get("depends_on")),
	}
	r.text(body, "deprecated")
	if written := body.Get("type"); written != nil {
		r.variableType(written, false)
	}
	return o
}

// checkBlock reads the assertions of a check block. Its data block is a declaration of its own.
func (r *moduleReader) checkBlock(block *namedBlock) {
	assertions := r.conditions(block.Body, "assert")
	if len(assertions) == 0 && len(block.Body.Pairs) == len(blocksOf(block.Body, "data")) {
		r.errorf(model.RuleStructure, block.Key, `a "check" block needs at least one "assert" block`)
	}
	r.details.Checks = append(r.details.Checks, assertions...)
}
