package model

// The names of the rules for languages that have expressions and local values.
const (
	RuleExpression      = "expression"
	RuleUndefinedLocal  = "undefined-local"
	RuleAssertion       = "assertion"
	RuleSensitiveOutput = "sensitive-output"
)
