package functions

import (
	"stack-lint/internal/value"
)

// typeFunctions convert a value. The type of the parameter does all the work.
func typeFunctions() []definition {
	return []definition{
		{"tobool(value bool?) bool", "A value as a boolean.", structural, converted},
		{"tolist(value list(any)?) list(any)", "A value as a list, with items of one type.", structural, converted},
		{"tomap(value map(any)?) map(any)", "A value as a map, with values of one type.", structural, converted},
		{"tonumber(value number?) number", "A value as a number.", structural, converted},
		{"toset(value set(any)?) set(any)", "A value as a set: in no order, and without repeats.", partial, converted},
		{"tostring(value string?) string", "A value as a string.", structural, converted},
	}
}

func converted(c *call) *value.Value {
	given := c.Args.Index(0)
	if given.Opaque() && given.Shape() != c.result.Kind && c.isTried() {
		// This is how a module tests a value's type, so the result must be one that may fail.
		return c.unknownOf(c.result, given)
	}
	return c.passed(c.args[0], nil)
}
