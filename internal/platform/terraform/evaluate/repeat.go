package evaluate

import (
	"cmp"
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
	enabledValue = lazy(func(c *model.Call) *value.Value { return operand(c.Scope, c.Expr.Items[0], schema.Boolean, "enabled") })
)

func newRepeat(n *syntax.Node, check *model.Function, list func(over *value.Value, at source.Span) []model.Instance) *model.Repeat {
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
		isList := over.Kind == value.List && (len(over.Items) > 0 || over.Span == c.Span() || over.Declared) || over.IsTerm(value.Parameter) && over.As == schema.List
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

// faulty returns the one instance of a definition whose count or for_each has failed.
func faulty(name string) []model.Instance {
	failed := value.Of(value.Failed)
	return []model.Instance{{Exists: failed, Bound: []value.Field{{Name: name, Value: failed}}}}
}

// countInstances gives the instances up to the highest count that is known. Of an unknown count the first is told
// apart, since a resource that gains or loses count is paired with that one.
func countInstances(count *value.Value, at source.Span) (instances []model.Instance) {
	if count.HoldsFailed() {
		return faulty("count")
	}
	instance := func(key string, index, exists *value.Value) model.Instance {
		bound := value.NewMap(value.Field{Name: "index", Key: at, Value: index}).At(at)
		exists = made(exists.Copy(), at, count)
		return model.Instance{Key: key, Index: index, Exists: exists, Bound: []value.Field{{Name: "count", Value: bound}}}
	}
	var known int64
	open := false
	for _, result := range branches(count) {
		open = open || result.Kind == value.Unknown
		known = max(known, result.Int)
	}
	if open {
		known = max(known, 1)
	}
	for i := range known {
		// The index is written nowhere, so no edit can be found in it.
		index := value.NewInt(i)
		instances = append(instances, instance(InstanceKey(index), index, less(index, count)))
	}
	if open || known == 0 {
		rest := instance(restKey, value.NewCall(schema.Number, "count.index"), less(value.NewInt(known), count))
		rest.Rest = open
		rest.Sample = !open
		instances = append(instances, rest)
	}
	return instances
}

// hasKnownKeys reports whether a value of for_each says which instances there are.
func hasKnownKeys(over *value.Value) bool {
	return over.Kind == value.Map || over.Kind == value.List && over.Known()
}

func forEachInstances(over *value.Value, at source.Span) (instances []model.Instance) {
	if over.Kind == value.Failed || over.Kind != value.Map && over.HoldsFailed() {
		return faulty("each")
	}
	instance := func(key string, e entry, exists *value.Value) model.Instance {
		fields := []value.Field{{Name: "key", Key: at, Value: e.key}, {Name: "value", Key: at, Value: e.item}}
		bound := []value.Field{{Name: "each", Value: value.NewMap(fields...).At(at)}}
		return model.Instance{Key: key, Index: e.key, Exists: made(exists.Copy(), at, over), Bound: bound}
	}
	if hasKnownKeys(over) {
		for _, e := range entriesOf(over) {
			instances = append(instances, instance(InstanceKey(e.key), e, always))
		}
	}
	var open *value.Value
	seen := map[string]bool{}
	for _, result := range branches(over) {
		if !hasKnownKeys(result) {
			open = result
			continue
		}
		for _, e := range entriesOf(result) {
			if key := InstanceKey(e.key); result != over && !seen[key] {
				seen[key] = true
				exists, item := entryAt(over, e.key, at)
				instances = append(instances, instance(key, entry{e.key, item}, exists))
			}
		}
	}
	if open == nil && len(instances) > 0 {
		return instances
	}
	exists := mapBranches(over, func(result *value.Value) *value.Value {
		if hasKnownKeys(result) {
			return value.NewBool(false)
		}
		return value.NewCall(schema.Boolean, "has items", keysOf(result))
	})
	e := anyEntry(cmp.Or(open, value.NewCall(schema.Map, "sample")), "for_each", at)
	e.key = e.key.Typed(schema.String)
	rest := instance(restKey, e, exists)
	rest.Rest = open != nil
	rest.Sample = open == nil
	return append(instances, rest)
}

// entryAt says whether a choice between collections has a key, and what is there if it does.
func entryAt(over, key *value.Value, at source.Span) (exists, item *value.Value) {
	if isSmallChoice(over) {
		condition, yes, no := over.Branches()
		inYes, ifYes := entryAt(yes, key, at)
		inNo, ifNo := entryAt(no, key, at)
		if ifYes != nil && ifNo != nil {
			item = choose(condition, ifYes, ifNo, over)
		}
		return choose(condition, inYes, inNo, over), cmp.Or(item, ifYes, ifNo)
	}
	switch {
	case !hasKnownKeys(over):
		return value.NewCall(schema.Boolean, "has key", keysOf(over), key), value.NewCall(schema.Any, "select", over, key).At(at)
	case over.Kind == value.Map:
		item = over.Get(key.Str)
	case slices.ContainsFunc(over.Items, func(other *value.Value) bool { return other.Str == key.Str }):
		item = key
	}
	return value.NewBool(item != nil), item
}
