package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

const textPart = "what is put into a text"

// template puts the parts of a quoted text, a heredoc or a template file together.
func template(c *model.Call) *value.Value {
	parts := make([]*value.Value, len(c.Expr.Items))
	for i, item := range c.Expr.Items {
		parts[i] = operand(c.Scope, item, schema.String, textPart)
	}
	return concatenate(c, parts)
}

func concatenate(c *model.Call, parts []*value.Value) *value.Value {
	size := 0
	for _, part := range parts {
		size += part.Size()
	}
	if slices.ContainsFunc(parts, (*value.Value).HoldsFailed) || !stackOf(c.Scope).Spend(size, c.Span()) {
		return value.Of(value.Failed).At(c.Span())
	}
	return made(value.Concat(parts), c.Span(), parts...)
}

// join puts together the results of a %{for} directive.
func join(c *model.Call) *value.Value {
	results := c.Eval(c.Expr.Items[0], model.Reached)
	return eachBranch(c.Scope, results, func(scope model.Scope, results *value.Value) *value.Value {
		if results.HoldsFailed() {
			return value.Of(value.Failed).At(c.Span())
		}
		if results.Kind != value.List {
			return made(value.NewCall(schema.String, "join", results), c.Span(), results)
		}
		parts := results.Parts()
		for i, part := range parts {
			parts[i] = scalar(scope, part, schema.String, c.Span(), textPart)
		}
		return made(concatenate(c, parts), c.Span(), results)
	})
}
