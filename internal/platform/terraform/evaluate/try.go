package evaluate

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// attempt evaluates an argument of try or can. It returns whether that works, which may be unknown, and the value
// where it does. That is nil if it never does.
func attempt(c *model.Call, e *model.Expr, reach model.Reach) (works, v *value.Value) {
	run := runOf(stackOf(c.Scope))
	outer := run.risks
	run.risks = nil
	defer func() { run.risks = outer }()
	var failed bool
	v = c.Bind(functions.TryMark, always).Attempt(&failed).Eval(e, reach)
	if v.HoldsFailed() && !failed {
		// The fault lies elsewhere, and has its own finding.
		return value.Of(value.Failed), nil
	}
	works, result := risks(run.risks).withoutFailures(v, failed)
	if result != nil && result.Known() && !v.IsTerm(value.Choice) {
		// Nothing of them is left in the value, as in the length of a list of them.
		for _, risk := range run.risks {
			works = allOf(works, canEvaluate(risk))
		}
	}
	return works, result
}

// risks are the look-ups and calls that an argument makes itself, and that the real values may make fail.
type risks []*value.Value

func noteRisk(scope model.Scope, v *value.Value) {
	if isTrying(scope) {
		run := runOf(stackOf(scope))
		run.risks = append(run.risks, v)
	}
}

// areIn reports whether a value holds one of the risks, or is computed from one.
func (all risks) areIn(v *value.Value) bool {
	switch {
	case len(all) == 0 || v.Known() || isCall(v, "can"):
		return false
	case v.Kind == value.Unknown:
		isIt := func(risk *value.Value) bool {
			// An operator copies the term that it passes on.
			return risk.Term.Name == v.Term.Name && slices.Equal(risk.Term.Args, v.Term.Args)
		}
		return slices.ContainsFunc(all, isIt) || slices.ContainsFunc(v.Term.Args, all.areIn)
	}
	return slices.ContainsFunc(v.Items, all.areIn) ||
		slices.ContainsFunc(v.Fields, func(field value.Field) bool { return all.areIn(field.Value) })
}

// canEvaluate is the condition that an unknown does not fail. For an item of a loop's map that is a matter of its keys,
// and for an instance of the count, which are known though the item is not.
func canEvaluate(v *value.Value) *value.Value {
	if isCall(v, "select") && isCall(v.Term.Args[0], uniformCollection) {
		whole, key := v.Term.Args[0], v.Term.Args[1]
		item := whole.Term.Args[1]
		if whole.As == schema.Map && key.Kind == value.String && !mayFail(item) {
			return value.NewCall(schema.Boolean, "has key", keysOf(whole), key)
		}
		ofInstances := isCall(item, "one of") && !slices.ContainsFunc(item.Term.Args, mayFail)
		if whole.As == schema.List && key.Kind == value.Int && key.Int >= 0 && ofInstances && keysOf(whole).MayBe(schema.Number) {
			return less(key, keysOf(whole))
		}
	}
	return value.NewCall(schema.Boolean, "can", v)
}

func (all risks) withoutFailures(v *value.Value, failed bool) (works, result *value.Value) {
	switch {
	case v.IsTerm(value.Choice) && (v.HoldsFailed() || isSmallChoice(v)):
		condition, yes, no := v.Branches()
		yesWorks, ifYes := all.withoutFailures(yes, false)
		noWorks, ifNo := all.withoutFailures(no, false)
		if ifYes != nil && ifNo != nil {
			result = choose(condition, ifYes, ifNo, v)
		}
		works = choose(condition, yesWorks, noWorks, v)
		if all.areIn(condition) {
			works = allOf(canEvaluate(condition), works)
		}
		return works, cmp.Or(result, ifYes, ifNo)
	case v.HoldsFailed() && holdsChoice(v):
		// Some part fails under some condition, and the rest is not taken apart for it.
		unknown := value.NewCall(schema.Any, "fault", withFailuresAsNull(v))
		return canEvaluate(unknown), unknown
	case v.HoldsFailed() || failed && v.Known():
		return value.NewBool(false), nil
	case mayFail(v) || all.areIn(v):
		return canEvaluate(v), v
	}
	return always, v
}

// holdsChoice reports whether all the failures in a list or a map lie within choices.
func holdsChoice(v *value.Value) bool {
	if v.Kind == value.Failed {
		return false
	}
	isCertain := func(part *value.Value) bool { return part.HoldsFailed() && !holdsChoice(part) }
	return !slices.ContainsFunc(v.Items, isCertain) &&
		!slices.ContainsFunc(v.Fields, func(field value.Field) bool { return isCertain(field.Value) })
}

func withFailuresAsNull(v *value.Value) *value.Value {
	switch {
	case !v.HoldsFailed():
		return v
	case v.Kind == value.Failed:
		return value.Of(value.Null)
	}
	parts := slices.Clone(v.Items)
	if v.Kind == value.Unknown {
		parts = slices.Clone(v.Term.Args)
	}
	for _, field := range v.Fields {
		parts = append(parts, value.NewString(field.Name), field.Value)
	}
	for i, part := range parts {
		parts[i] = withFailuresAsNull(part)
	}
	return value.NewList(parts...)
}

// mayFail reports whether an unknown comes of a look-up or a function that the real values may make fail.
func mayFail(v *value.Value) bool {
	switch {
	case v.IsTerm(value.Concatenation):
		return slices.ContainsFunc(v.Term.Args, mayFail)
	case v.IsTerm(value.Attribute):
		return len(v.Term.Args) > 1
	}
	return v.IsTerm(value.Call) && !isGenericKey(v) || v.IsTerm(value.Choice)
}

func can(c *model.Call) *value.Value {
	works, v := attempt(c, c.Expr.Items[0], model.Reached)
	tested := cmp.Or(v, works)
	return computed(works, c, tested).Awaiting(tested)
}

func try(c *model.Call) *value.Value {
	v := tryFrom(c, c.Expr.Items, model.Reached)
	if v == nil {
		return fail(c.Scope, c.Span(), value.Of(value.Null), "none of the arguments of try can be evaluated")
	}
	if v.Kind == value.List || v.Kind == value.Map {
		// No part of the result is known to the plan until all of it is.
		v = v.Awaiting(v)
	}
	return v.Via(value.Hop{Span: c.Span()})
}

// tryFrom returns the first of some expressions that works, or nil.
func tryFrom(c *model.Call, arguments []*model.Expr, reach model.Reach) *value.Value {
	if len(arguments) == 0 {
		return nil
	}
	works, v := attempt(c, arguments[0], reach)
	switch {
	case works.Kind == value.Unknown:
		if otherwise := tryFrom(c, arguments[1:], model.Perhaps); otherwise != nil {
			return choose(works, v, otherwise, value.Of(value.Null).At(c.Span()))
		}
		return v
	case works.Kind == value.Bool && !works.Bool:
		return tryFrom(c, arguments[1:], reach)
	}
	for _, unused := range arguments[1:] {
		quietly(c.Scope, unused, model.Dormant)
	}
	return cmp.Or(v, works)
}
