package update

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// Uncompared implements stack.PartlyCompared. A plan takes the old version for what the state holds, which is no longer
// so if the backend now leads to another state.
func (Semantics) Uncompared(before, after *eval.Stack) []model.Unexamined {
	was, is := config.ModuleOf(before.Template), config.ModuleOf(after.Template)
	if after.Template.Incomplete || before.Template.Incomplete {
		return nil
	}
	const local = "backend local"
	comparer := Updates{}.Comparer()
	if cmp.Or(was.BackendType, local) == cmp.Or(is.BackendType, local) &&
		comparer.Compare(stateLocation(before, was.BackendBody), stateLocation(after, is.BackendBody)) == value.Same {
		return nil
	}
	const why = "the backend may now lead to another state, and the plan holds only if the old state is moved there"
	return []model.Unexamined{model.UnexaminedAt(cmp.Or(is.Backend, after.Template.Doc.File.Line(1)), "", why)}
}

// accessSettings start the names of the settings that say how a state is locked, encrypted or reached, and not which it is.
var accessSettings = []string{
	"acl", "dynamodb_", "encrypt", "kms_", "lock", "max_retries", "retry_", "skip_", "sse_", "unlock_", "use_",
}

// stateLocation evaluates the settings in the body of a backend, which may be nil, that can choose the state.
func stateLocation(s *eval.Stack, body *syntax.Node) *value.Value {
	var settings value.MapBuilder
	for _, argument := range hcl.Arguments(body) {
		if !slices.ContainsFunc(accessSettings, func(start string) bool { return strings.HasPrefix(argument.Name, start) }) {
			setting := s.Scope().Attempt(new(bool)).Eval(evaluate.Expression(argument.Value), model.Reached)
			settings.Set(value.Field{Name: argument.Name, Value: setting})
		}
	}
	for _, block := range hcl.Blocks(body) {
		settings.Set(value.Field{Name: block.Type, Value: stateLocation(s, block.Body)})
	}
	return settings.Map()
}
