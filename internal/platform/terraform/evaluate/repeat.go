package evaluate

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// restKey is the key of the instance that stands for those that are not known, and of a sample.
const restKey = "[*]"

// InstanceKey writes a known key as it ends an address: [0] or ["a"]. A secret one gets a digest in its place.
func InstanceKey(key *value.Value) string {
	switch {
	case key.Kind != value.String:
		return "[" + convert.Text(key) + "]"
	case key.Secret:
		sum := sha256.Sum256([]byte(key.Str))
		return fmt.Sprintf("[(hidden %x)]", sum[:3])
	}
	return "[" + strconv.Quote(key.Str) + "]"
}

// These mark what a Repeat goes over. Each checks the value of its one item, and gives Failed if that is faulty.
var (
	countValue   = lazy(checkCount)
	forEachValue = lazy(checkForEach)
	enabledValue = lazy(func(c *model.Call) *value.Value {
		return operand(c.Scope, c.Expr.Items[0], schema.Boolean, "enabled")
	})
)

func newRepeat(
	n *syntax.Node, check *model.Function, list func(over *value.Value, at source.Span) []model.Instance,
) *model.Repeat {
	return &model.Repeat{
		Over:      &model.Expr{Node: n, Function: check, Items: []*model.Expr{Expression(n)}},
		Instances: func(_ model.Scope, over *value.Value) []model.Instance { return list(over, n.Span) },
	}
}

// Count returns the Repeat for the value of a count argument.
func Count(n *syntax.Node) *model.Repeat { return newRepeat(n, countValue, countInstances) }

// ForEach returns the Repeat for the value of a for_each argument.
func ForEach(n *syntax.Node) *model.Repeat { return newRepeat(n, forEachValue, forEachInstances) }

// Enabled returns the Repeat for the value of OpenTofu's enabled argument.
func Enabled(n *syntax.Node) *model.Repeat {
	return newRepeat(n, enabledValue, func(over *value.Value, _ source.Span) []model.Instance {
		return []model.Instance{{Exists: over, Sample: over.Kind == value.Bool && !over.Bool}}
	})
}

func isCount(repeat *model.Repeat) bool { return repeat != nil && repeat.Over.Function == countValue }
func isForEach(repeat *model.Repeat) bool {
	return repeat != nil && repeat.Over.Function == forEachValue
}

// RepeatWord returns the argument that a Repeat is written with.
func RepeatWord(repeat *model.Repeat) string {
	switch {
	case isCount(repeat):
		return "count"
	case isForEach(repeat):
		return "for_each"
	}
	return "enabled"
}

func checkCount(c *model.Call) *value.Value {
	count := operand(c.Scope, c.Expr.Items[0], schema.Number, "count")
	return eachBranch(c.Scope, count, func(scope model.Scope, count *value.Value) *value.Value {
		switch {
		case count.Kind == value.Float || count.Int < 0:
			return fail(scope, c.Span(), count, "count must be a whole number that is not negative, but is %s", count.Brief())
		case count.Int > limits.Resources:
			scope.Report(model.Fault{Early: true, Diagnostic: model.Errorf(model.RuleInputLimit, c.Span(),
				"count is more than %d, so this is not checked", limits.Resources)})
			return value.Of(value.Failed)
		}
		return count
	})
}

func checkForEach(c *model.Call) *value.Value {
	over := c.Eval(c.Expr.Items[0], model.Reached)
	if name := SensitiveVariable(c.Template(), over); name != "" && over.Secret {
		return fail(c.Scope, c.Span(), over,
			"for_each cannot go through the sensitive variable %s, as its keys would be shown", model.Quote(name))
	}
	return eachBranch(c.Scope, over, func(scope model.Scope, over *value.Value) *value.Value {
		isNoString := func(item *value.Value) bool { return !item.Opaque() && item.Kind != value.String }
		// An unknown list may be a set that a function has made.
		// So may an empty one that a condition gives, by the type of its other result.
		isList := over.Kind == value.List && (len(over.Items) > 0 || over.Span == c.Span() || over.Declared) ||
			over.IsTerm(value.Parameter) && over.As == schema.List
		switch {
		case isList && !convert.IsSet(over):
			return fail(scope, c.Span(), over, "for_each must be a map or a set of strings, not a list; use toset()")
		case !mayBeCollection(over):
			return fail(scope, c.Span(), over, "for_each must be a map or a set of strings, not %s", over.Describe())
		case slices.ContainsFunc(over.Items, isNoString):
			item := over.Index(slices.IndexFunc(over.Items, isNoString))
			return fail(scope, c.Span(), item, "the set of for_each may hold only strings, not %s", item.Describe())
		}
		return over
	})
}
