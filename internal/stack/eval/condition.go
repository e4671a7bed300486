package eval

import (
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// condition is the remembered result of a named condition.
type condition struct {
	// value is nil while the condition is being evaluated.
	value *value.Value
	// reach says how surely the engine got to the use that evaluated it. The severity of a fault depends on that,
	// so a use that is reached more surely evaluates the condition again.
	reach model.Reach
}

// reachOf says whether the engine gets to what a condition guards.
func reachOf(enabled *value.Value) model.Reach {
	switch {
	case enabled.Opaque():
		return model.Perhaps
	case enabled.Bool:
		return model.Reached
	}
	return model.Dormant
}

var always = value.NewBool(true)

// Decide implements model.Scope. The engine decides conditions as it parses, so also
// in an output, and in a resource that is disabled.
func (f *frame) Decide(e *model.Expr) *value.Value {
	if e == nil {
		return always
	}
	parsing := &frame{stack: f.stack, resource: f.resource, inCondition: true, reach: f.branch, branch: f.branch}
	return parsing.Condition(parsing.eval(e), model.Reached)
}

// Condition implements model.Scope.
func (f *frame) Condition(v *value.Value, reach model.Reach) *value.Value {
	f = f.within(reach)
	if index := f.index(); index != nil {
		index.ConsultIfIn(v)
	}
	switch {
	case v.Kind == value.Null:
		return always
	case v.Kind == value.Bool || v.Kind == value.Failed:
		return v
	case v.Kind == value.Unknown:
		return v.Typed(schema.Boolean)
	case v.Kind != value.String:
		d := model.Errorf(model.RuleCondition, source.Span{},
			"a condition must be a boolean or the name of a condition, not %s", v.Describe())
		f.Report(model.Fault{Diagnostic: d, Value: v, OfType: true, Early: true})
		return value.Of(value.Failed)
	}
	t := f.stack.Template
	declared := t.Conditions.Get(v.Str)
	switch {
	case declared != nil:
		hop := value.Hop{Kind: value.Through, Span: v.Span, Name: v.Str, Because: computed(v)}
		return f.namedCondition(declared, v.Span).Via(hop)
	case f.stack.rewritten():
		return value.NewCall(schema.Boolean, "condition", v)
	}
	f.undefined(model.RuleUndefinedCondition, "condition", v, t.Conditions.Names(), true)
	return value.Of(value.Failed)
}

// namedCondition evaluates a declared condition for the use at the given place.
func (f *frame) namedCondition(declared *model.Condition, at source.Span) *value.Value {
	s := f.stack
	c := s.conditions[declared.Name]
	switch {
	case c != nil && c.value == nil:
		d := model.Errorf(model.RuleCondition, at, "condition %s depends on itself", model.Quote(declared.Name))
		f.Report(model.Fault{Diagnostic: d, Early: true})
		return value.Of(value.Failed)
	case c != nil && c.reach <= f.reach:
		return c.value
	case s.conditions == nil:
		s.conditions = map[string]*condition{}
	}
	c = &condition{reach: f.reach}
	s.conditions[declared.Name] = c

	own := s.frame()
	own.inCondition = true
	own.reach = f.reach
	v := own.Eval(declared.Value, model.Reached)
	if !v.MayBe(schema.Boolean) {
		d := model.Errorf(model.RuleCondition, declared.Node.Span,
			"condition %s must give a boolean, not %s", model.Quote(declared.Name), v.Describe())
		own.Report(model.Fault{Diagnostic: d})
		v = value.Of(value.Failed)
	}
	c.value = v.Typed(schema.Boolean)
	return c.value
}

// Condition returns the value of a named condition, or nil. If nothing uses it, its faults are graded mildly.
func (s *Stack) Condition(name string) *value.Value {
	declared := s.Template.Conditions.Get(name)
	if declared == nil {
		return nil
	}
	f := s.frame()
	f.reach = model.Dormant
	return f.namedCondition(declared, declared.Key)
}
