package query

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// parameterValues returns the values to offer for a parameter. A secret has none, since the list would give it away.
func parameterValues(p *model.Parameter) nameSet {
	if p == nil || p.Type == nil || authoring.IsSecret(p) {
		return nameSet{}
	}
	property := schema.Property{Kind: p.Type.Kind}
	for _, c := range p.Constraints {
		property.Constraints = append(property.Constraints, c.Constraint)
	}
	return allowedValues(&property)
}

// literals returns the scalars among some values, with numbers and booleans marked to go without quotes.
func literals(values ...any) nameSet {
	var list []string
	bare := map[string]bool{}
	for _, plain := range values {
		if v := authoring.FromPlain(plain); v.Scalar() {
			name := v.JSONText()
			list = append(list, name)
			bare[name] = v.Kind != value.String
		}
	}
	return setOf(answer.Value, list...).with(func(found *meaning) { found.literal = bare[found.name] })
}

func allowedValues(p *schema.Property) nameSet { return literals(authoring.AllowedValues(p)...) }
