package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// This file takes the steps of a traversal that starts at a resource, a data source or a module call, as far as one of
// its instances. Only the instances and the attributes that the steps lead to are evaluated.

// A block is a definition as one traversal sees it.
type block struct {
	*traversal
	// reference is where it is named.
	reference  *model.Expr
	definition *model.Resource
	instances  []*eval.Resource
}

func (t *traversal) fromBlock(scope model.Scope, reference *model.Expr, steps []*model.Expr) *value.Value {
	b := block{traversal: t, reference: reference, definition: scope.Template().Resources.Get(reference.Name)}
	if b.definition != nil {
		b.instances = stackOf(scope).Instances(b.definition)
	}
	// Link reports a name that is not declared, and a cycle.
	if len(b.instances) == 0 || b.instances[0].Exists().Is(value.Failed) || !b.checkSteps(scope, steps) {
		return value.Of(value.Failed)
	}
	switch {
	case b.definition.Repeat == nil:
		return b.read(scope, b.instances[0], steps)
	case b.instances[0].Instance.Key == "":
		return b.switched(scope, steps)
	case len(steps) > 0 && steps[0].Function == splatStep && b.isCounted():
		all := b.collect(scope, steps[0].Items)
		return t.follow(scope, all, steps[1:])
	case len(steps) > 0 && steps[0].Function == attributeStep:
		return b.byKey(scope, value.NewString(steps[0].Name), steps)
	case len(steps) > 0 && steps[0].Function == indexStep:
		return eachBranch(scope, t.key(scope, steps[0]), func(scope model.Scope, key *value.Value) *value.Value {
			return b.byKey(scope, key, steps)
		})
	}
	all := b.collect(scope, nil)
	return t.follow(scope, all, steps)
}

func (b block) isCounted() bool { return b.definition.Repeat != nil && isCount(b.definition.Repeat) }

// checkSteps reports what Terraform refuses without evaluating anything, and so even within try. It returns whether
// the steps are sound.
func (b block) checkSteps(scope model.Scope, steps []*model.Expr) bool {
	if len(steps) == 0 {
		return true
	}
	first := steps[0]
	keyed := b.definition.Repeat != nil && b.instances[0].Instance.Key != ""
	isModule := config.BlockOf(b.definition).Mode == config.Call
	name := model.Quote(b.definition.Name)
	var d model.Diagnostic
	switch {
	case first.Function == attributeStep && b.isCounted():
		d = model.Errorf(model.RuleExpression, nameSpan(first),
			"%s has count, so it is a list; take one instance with [0] or [count.index], or all with [*]", name)
	case first.Function == indexStep && !keyed && first.Items[0].Const.Is(value.Int):
		d = model.Errorf(model.RuleExpression, nameSpan(first), "%s has no count or for_each, so it takes no index", name)
	case keyed && len(steps) > 1 && first.Function == indexStep && first.Items[0].Const != nil:
		return checkAttribute(scope, b.instances[0], steps[1])
	case !keyed:
		return checkAttribute(scope, b.instances[0], first)
	default:
		return true
	}
	scope.Report(model.Fault{Diagnostic: d, Early: !isModule})
	return false
}

// switched reads a definition that is either one resource or null.
func (b block) switched(scope model.Scope, steps []*model.Expr) *value.Value {
	r := b.instances[0]
	return eachBranch(scope, presence(r), func(scope model.Scope, present *value.Value) *value.Value {
		if present.Int == 1 {
			return b.read(scope, r, steps)
		}
		return b.follow(scope, made(value.Of(value.Null), b.at, r.Exists()), steps)
	})
}

// presence is 1 if a resource exists and 0 if it does not, or the choice between the two.
func presence(r *eval.Resource) *value.Value {
	if exists := r.Exists(); exists.Kind == value.Unknown {
		return value.Choose(exists, value.NewInt(1), value.NewInt(0))
	} else if exists.Bool {
		return value.NewInt(1)
	}
	return value.NewInt(0)
}

// byKey follows steps of which the first picks an instance.
func (b block) byKey(scope model.Scope, key *value.Value, steps []*model.Expr) *value.Value {
	kind := schema.String
	if b.isCounted() {
		kind = schema.Number
	}
	key = scalar(scope, key, kind, nameSpan(steps[0]), "the key of an instance")
	s := stackOf(scope)
	var r *eval.Resource
	if key.Scalar() {
		r = s.Resources.Get(b.definition.Name + InstanceKey(key))
	}
	switch last := b.instances[len(b.instances)-1]; {
	case key.Kind == value.Failed:
		return key
	case r == nil && (key.Kind == value.Unknown || last.Instance.Rest):
		all := b.collect(scope, steps[1:])
		return mapBranches(all, func(all *value.Value) *value.Value {
			if all.Opaque() && !all.HoldsFailed() {
				return b.unknownItem(all, key)
			}
			return lookUp(scope, all, key, b.at)
		})
	case r == nil:
		return b.noInstance(scope, key, steps[0])
	}
	return eachBranch(scope, presence(r), func(scope model.Scope, present *value.Value) *value.Value {
		if present.Int == 1 {
			return b.read(scope, r, steps[1:])
		}
		return b.noInstance(scope, key, steps[0])
	})
}

func (b block) noInstance(scope model.Scope, key *value.Value, step *model.Expr) *value.Value {
	over := stackOf(scope).RepeatValue(b.definition)
	d := model.Errorf(model.RuleExpression, nameSpan(step),
		"%s has no instance [%s]", model.Quote(b.definition.Name), key.Brief())
	if scope.Attempting() {
		return failWith(scope, d, over)
	}
	if key.Kind == value.String && !key.Secret && !over.HoldsSecret() {
		var keys []string
		for _, r := range b.instances {
			keys = append(keys, r.Instance.Index.Str)
		}
		d = d.Suggest(key.Str, slices.Values(keys))
	}
	scope.Report(model.Fault{Diagnostic: d.Note(b.definition.Repeat.Over.Node.Span, "this decides which instances there are")})
	return failure(scope, d.Span, over)
}

// collect returns the list or the map of what some steps lead to from each instance.
func (b block) collect(scope model.Scope, steps []*model.Expr) *value.Value {
	s := stackOf(scope)
	over := s.RepeatValue(b.definition)
	items := make(map[string]*value.Value, len(b.instances))
	for _, r := range b.instances {
		switch {
		case r.Exists().Kind == value.Unknown && !isTrying(scope):
			items[r.Instance.Key] = b.read(scope.Attempt(new(bool)), r, steps)
		case !r.Instance.Sample:
			items[r.Instance.Key] = b.read(scope, r, steps)
		}
	}
	return mapBranches(over, func(over *value.Value) *value.Value {
		var all *value.Value
		if b.isCounted() {
			all = counted(over, items)
		} else {
			all = keyed(over, items)
		}
		return made(all, b.at, over)
	})
}

// counted lists the items, by the keys of their instances, for one value of count.
func counted(over *value.Value, items map[string]*value.Value) *value.Value {
	count := convert.Scalar(over, schema.Number)
	if !count.Is(value.Int) {
		// The first instance is told apart, and the last stands for the rest.
		first, rest := items[InstanceKey(value.NewInt(0))], items[restKey]
		return newUniform(schema.List, over, value.NewCall(schema.Any, "one of", orFailed(first), orFailed(rest)))
	}
	list := make([]*value.Value, min(max(count.Int, 0), int64(len(items))))
	for i := range list {
		list[i] = orFailed(items[InstanceKey(value.NewInt(int64(i)))])
	}
	return value.NewList(list...)
}

// keyed is counted for one value of for_each.
func keyed(over *value.Value, items map[string]*value.Value) *value.Value {
	if !hasKnownKeys(over) {
		return newUniform(schema.Map, keysOf(over), orFailed(items[restKey]))
	}
	var fields []value.Field
	for _, e := range entriesOf(over) {
		fields = append(fields, value.Field{Key: e.key.Span, Value: orFailed(items[InstanceKey(e.key)])}.Named(e.key))
	}
	return value.NewMap(fields...)
}

// read takes some steps from one instance.
func (b block) read(scope model.Scope, r *eval.Resource, steps []*model.Expr) *value.Value {
	eval.FrameOf(scope).Need(r, b.reference.Node.Span)
	name := ""
	switch {
	case len(steps) == 0:
	case steps[0].Function == attributeStep:
		name = steps[0].Name
	case steps[0].Function == indexStep && steps[0].Items[0].Const.Is(value.String):
		name = steps[0].Items[0].Const.Str
	case steps[0].Function == splatStep:
		one := value.NewList(b.read(scope, r, steps[0].Items)).At(b.at)
		return b.follow(scope, one, steps[1:])
	}
	if name == "" {
		return b.follow(scope, Object(scope, r, b.at), steps)
	}
	v := attributeOf(scope, r, name, b.at)
	if v == nil {
		v = missingAttribute(scope, r, name, nameSpan(steps[0]), false)
	}
	return b.follow(scope, v, steps[1:])
}
