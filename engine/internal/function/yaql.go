package function

import (
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// Yaql evaluates a query.
var Yaql = &model.Function{
	Doc: "The result of a YAQL query over data, which the query reads as $.data.", Usage: "{expression: query, data: value}",
	Takes: Map, Required: []string{"expression"}, Optional: []string{"data"},
	Eval: func(c *model.Call) *value.Value {
		expression := c.Args.Get("expression")
		if expression == nil {
			return c.Fail(nil, "the expression is missing")
		}
		if !expression.MayBe(schema.String) {
			return c.Refuse(expression, "the expression must be a string, not %s", expression.Describe())
		}
		return c.Unknown(schema.Any)
	},
}
