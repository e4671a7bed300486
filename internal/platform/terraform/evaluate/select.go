package evaluate

import (
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file takes the steps of a traversal through values. Those through resources and modules are in block.go.

var traverse = lazy(func(c *model.Call) *value.Value {
	t := &traversal{at: c.Span()}
	start, steps := c.Expr.Items[0], c.Expr.Items[1:]
	var v *value.Value
	if start.Function == blockReference {
		v = t.fromBlock(c.Scope, start, steps)
	} else {
		v = t.follow(c.Scope, c.Eval(start, model.Reached), steps)
	}
	if isCall(v, "select") {
		noteRisk(c.Scope, v)
	}
	if v.Span == t.at && t.keys == nil {
		return v
	}
	hop := value.Hop{Kind: value.Through, Span: t.at}
	if t.keys != nil {
		hop.Because = value.NewList(t.keys...)
	}
	v = v.Via(hop)
	v.Declared = false
	return v
})

// A traversal is one evaluation of a chain of attributes, indexes and splats.
type traversal struct {
	at source.Span
	// keys are those on the way that were computed, and so may be why the result is another.
	keys []*value.Value
}

// key evaluates the key of an index step.
func (t *traversal) key(scope model.Scope, step *model.Expr) *value.Value {
	key := scope.Eval(step.Items[0], model.Reached)
	if step.Items[0].Const == nil {
		t.keys = append(t.keys, key)
	}
	return key
}

// follow takes some steps from a value.
func (t *traversal) follow(scope model.Scope, v *value.Value, steps []*model.Expr) *value.Value {
	if len(steps) == 0 || v.Kind == value.Failed {
		return v
	}
	step := steps[0]
	return eachBranch(scope, v, func(scope model.Scope, v *value.Value) *value.Value {
		switch {
		case v.Kind == value.Failed:
		case step.Function == attributeStep:
			v = t.attribute(scope, v, step)
		case step.Function == splatStep:
			v = t.splat(scope, v, step.Items)
		default:
			return eachBranch(scope, t.key(scope, step), func(scope model.Scope, key *value.Value) *value.Value {
				return t.follow(scope, t.index(scope, v, key, step), steps[1:])
			})
		}
		return t.follow(scope, v, steps[1:])
	})
}

func nameSpan(step *model.Expr) source.Span { return step.Node.Items[1].Span }

// writtenBefore is the text of what a step is taken from, for a message. A long one may hold any literal.
func writtenBefore(step *model.Expr) string {
	const longest = 60
	text := step.Node.Items[0].Span.Text()
	isPlain := func(r rune) bool { return r != '"' && r != '(' && r != '{' && r != '\n' }
	if text == "" || len(text) > longest || slices.ContainsFunc([]rune(text), func(r rune) bool { return !isPlain(r) }) {
		return "the value"
	}
	return text
}

func (t *traversal) attribute(scope model.Scope, v *value.Value, step *model.Expr) *value.Value {
	switch {
	case v.MayBe(schema.Map):
		return t.field(scope, v, value.NewString(step.Name), step)
	case v.Shape() == schema.List:
		return t.misread(scope, v, model.Errorf(model.RuleExpression, nameSpan(step),
			"%s is a list, which has no attribute %s; take one item with [0], or all with [*]",
			writtenBefore(step), model.Quote(step.Name)))
	}
	return t.misread(scope, v, model.Errorf(model.RuleExpression, nameSpan(step),
		"%s is %s, which has no attribute %s", writtenBefore(step), v.Describe(), model.Quote(step.Name)))
}

// misread reports a step that the shape of a value does not allow. That is no fault if the shape is from a schema
// that may not be the provider's.
func (t *traversal) misread(scope model.Scope, v *value.Value, d model.Diagnostic) *value.Value {
	if runOf(stackOf(scope)).hasUncertainTypes && (v.IsTerm(value.Attribute) || v.HasHop(value.ReadAttribute)) {
		return value.NewCall(schema.Any, "select", v, value.NewString(d.Span.Text())).At(t.at)
	}
	return failWith(scope, d, v)
}

// field reads a map, known or not, by a name.
func (t *traversal) field(scope model.Scope, v, name *value.Value, step *model.Expr) *value.Value {
	if isCall(v, retyped) {
		return withinRetyped(v, name, func(inner *value.Value) *value.Value { return t.field(scope, inner, name, step) })
	}
	if unset := addedAttribute(stackOf(scope), v, name.Str); unset != nil {
		return unset.Via(value.Hop{Span: t.at})
	}
	names := slices.Values(v.Names())
	if v.Kind == value.Map {
		if found := v.Get(name.Str); found != nil {
			return found
		}
	} else if p := v.Term.Schema; p == nil || p.Fields == nil || p.Open {
		return t.unknownItem(v, name)
	} else if p.Fields[name.Str] != nil {
		return withDefault(unknownPart(v, name, p.Fields[name.Str], t.at))
	} else {
		names = maps.Keys(p.Fields)
	}
	noun, rule := "key", model.RuleExpression
	if step.Function == attributeStep {
		noun, rule = "attribute", model.RuleUnknownAttribute
	}
	d := model.Errorf(rule, nameSpan(step), "%s has no %s %s", writtenBefore(step), noun, model.QuoteKey(name, name.Str))
	if !scope.Attempting() && !v.Secret && !name.Secret {
		d = d.Suggest(name.Str, names)
	}
	if v.Kind == value.Map && !v.HasHop(value.ReadAttribute) {
		return failWith(scope, d, v)
	}
	return t.misread(scope, v, d)
}

// withDefault returns an optional attribute of an unknown variable as the choice between its default and what is given,
// so that an edit of the default shows.
func withDefault(part *value.Value) *value.Value {
	if part.Term.Schema.Default == nil || part.IsTerm(value.Attribute) {
		return part
	}
	isUnset := value.NewCall(schema.Boolean, "equals", part, value.Of(value.Null))
	return value.Choose(isUnset, value.FromPlain(part.Term.Schema.Default, source.Span{}), part).From(part)
}

// unknownItem returns the item of an unknown collection.
func (t *traversal) unknownItem(collection, key *value.Value) *value.Value {
	if isCall(collection, uniformCollection) && isGenericKey(key) {
		return collection.Part(collection.Term.Args[1])
	}
	return unknownPart(collection, key, elementOf(collection), t.at)
}

// isGenericKey reports whether a key stands for each key of a loop.
func isGenericKey(key *value.Value) bool { return key.IsTerm(value.Call) && len(key.Term.Args) == 0 }

func (t *traversal) index(scope model.Scope, v, key *value.Value, step *model.Expr) *value.Value {
	at := nameSpan(step)
	switch {
	case key.HoldsFailed():
		return value.Of(value.Failed)
	case !mayBeCollection(v):
		return t.misread(scope, v, model.Errorf(model.RuleExpression, at,
			"%s is %s, which has no items", writtenBefore(step), v.Describe()))
	case convert.IsSet(v):
		return t.misread(scope, v, model.Errorf(model.RuleExpression, at,
			"%s is a set, whose items have no index; use tolist() or one()", writtenBefore(step)))
	case v.Shape() == schema.List:
		key = scalar(scope, key, schema.Number, at, "the index of a list")
	case v.Shape() == schema.Map:
		key = scalar(scope, key, schema.String, at, "the key of a map")
	}
	switch {
	case key.Kind == value.Failed:
		return key
	case key.Kind == value.String && v.Shape() == schema.Map:
		return t.field(scope, v, key, step)
	case v.Kind == value.Unknown:
		return t.unknownItem(v, key)
	case key.Kind == value.Unknown:
		return lookUp(scope, v, key, t.at)
	case key.Kind != value.Int || key.Int < 0 || key.Int >= int64(len(v.Items)):
		return fail(scope, at, v, "%s has %s, so there is none at index %s",
			writtenBefore(step), value.Count(len(v.Items), "item"), key.Brief())
	}
	return v.Index(int(key.Int))
}

// lookUp returns the item of a known collection at a key that is not known.
func lookUp(scope model.Scope, collection, key *value.Value, at source.Span) *value.Value {
	term := value.Term{Op: value.Call, Name: "select", Args: []*value.Value{collection, key}}
	// Within try a deployment may well use a key that is missing, so a new entry is a change.
	term.Table = collection.Kind == value.Map && !isTrying(scope)
	return made(value.NewUnknown(schema.Any, term), at, collection, key)
}

// splat takes some steps from each item of a list. Any other value counts as a list of itself, and null as an empty one.
func (t *traversal) splat(scope model.Scope, v *value.Value, steps []*model.Expr) *value.Value {
	items := []*value.Value{v}
	switch {
	case v.Kind == value.Unknown && v.MayBe(schema.List):
		item := t.follow(scope, anyEntry(v, "*", t.at).item, steps)
		return made(newUniform(schema.List, keysOf(v), item), t.at, v)
	case v.Kind == value.Unknown && !isNeverNull(v):
		one := value.NewList(t.follow(scope, v, steps)).At(t.at)
		return choose(equal(v, value.Of(value.Null)), value.NewList().At(t.at), one, one)
	case v.Kind == value.Null:
		items = nil
	case v.Kind == value.List:
		items = v.Parts()
	}
	for i, item := range items {
		items[i] = t.follow(scope, item, steps)
	}
	all := made(value.NewList(items...), t.at, v)
	if v.Kind == value.List && convert.IsTyped(v) {
		return convert.Typed(all)
	}
	return all
}
