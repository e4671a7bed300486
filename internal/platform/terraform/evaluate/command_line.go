package evaluate

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// fromCommandLine reads the text of a --var: as it is for a scalar or a variable with no type, and else as an
// expression. It returns nil if that is faulty. Usual is the variable's default, or nil.
//
// It goes beyond Terraform where only a caller or a file could give a value, so that any witness can be replayed:
// "null" is null, and a variable with no type whose default is a list or a map takes one.
func fromCommandLine(t *convert.Type, typed bool, usual, text *value.Value) *value.Value {
	isCollection := (usual.Is(value.List) || usual.Is(value.Map)) && strings.IndexAny(text.Str, "[{") == 0
	switch {
	case text.Str == "null":
		return value.Of(value.Null).From(text)
	case !typed && !isCollection, typed && t.Kind != schema.Any && t.Kind != schema.List && t.Kind != schema.Map:
		return text
	}
	doc := hcl.ParseExpression(source.NewFile("", text.Str))
	if doc.Root == nil {
		return nil
	}
	v, findings := Constant(doc.Root)
	if len(findings) > 0 {
		return nil
	}
	return value.FromPlain(v.Plain(), text.Span).From(text)
}

// ToCommandLine returns the text that gives a known value to a variable. It is not ok if there is none.
func ToCommandLine(p *model.Parameter, v *value.Value) (text string, ok bool) {
	details := config.VariableOf(p)
	text = functions.OneLine(v)
	if v.Kind == value.String && (!details.Typed || details.Type != nil && details.Type.Kind != schema.Any) {
		text = v.Str
	}
	read := fromCommandLine(details.Type, details.Typed, p.Default, value.NewString(text))
	return text, read != nil && (read.Kind == v.Kind || read.Scalar() && v.Scalar())
}
