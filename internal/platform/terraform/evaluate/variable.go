package evaluate

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// VariableType describes the type of a variable to the core. Typed says whether it is written.
// Its Convert reads a string as the command line does.
func VariableType(t *convert.Type, typed bool) *model.ParameterType {
	if t == nil {
		t = &convert.Type{}
	}
	return &model.ParameterType{
		Kind: t.Kind, Property: schema.Property{Kind: t.Kind}, Expected: t.String(),
		Convert: func(v *value.Value) *value.Value {
			if v.Kind == value.String {
				v = fromCommandLine(t, typed, nil, v)
			}
			if v == nil {
				return nil
			}
			converted, _ := convert.To(t, v)
			return converted
		},
	}
}

// Variable returns the value of a variable. Given is as for eval.Binder.
func Variable(s *eval.Stack, p *model.Parameter, given *value.Value) *value.Value {
	details := config.VariableOf(p)
	report := s.Scope().Report
	fault := model.Fault{Diagnostic: model.Diagnostic{Rule: model.RuleParameterValue}}
	subject := "variable " + model.Quote(p.Name)
	if s.Owner != nil {
		given = argumentOf(s.Owner, p.Name)
		report = s.Owner.Report
	} else if name := formerName(s, p, given); name != "" {
		given = formerValue(s, p, name)
	} else if _, onCommandLine := s.Parameters[p.Name]; onCommandLine && given.Is(value.String) {
		given = fromCommandLine(details.Type, details.Typed, p.Default, given)
		if given == nil {
			fault.Span = p.Key
			fault.Message = "the value that is given to " + subject +
				" must be a constant expression of type " + details.Type.String()
			report(fault)
			return value.Of(value.Failed)
		}
	}
	if given == nil {
		return defaultOf(s, p)
	}
	if p.Secret() {
		s.KeepSecret(given)
		given = given.Hidden()
	}
	if !details.Nullable {
		given = mapBranches(given, func(v *value.Value) *value.Value {
			if v.Kind == value.Null && p.Default != nil {
				return defaultOf(s, p).Via(value.Hop{Span: v.Span, Because: v})
			}
			return v
		})
	}
	converted, mismatch := convert.To(details.Type, given)
	switch {
	case mismatch != nil:
		fault.Value = mismatch.Value
		fault.Message = subject + " " + mismatch.Message
	case converted.Kind == value.Null && !details.Nullable:
		fault.Value = converted
		fault.Message = subject + " is not nullable and has no default, so it cannot be null"
	default:
		return markRetyped(s, p, converted)
	}
	fault.Diagnostic = fault.Note(p.Key, "it is declared here")
	report(fault)
	return failure(s.Scope(), p.Key, given)
}

// defaultOf returns the value of a variable that is given none.
func defaultOf(s *eval.Stack, p *model.Parameter) *value.Value {
	if p.Default != nil {
		return p.Default.Via(value.Hop{Kind: value.UseDefault, Span: p.Key, Name: p.Name})
	}
	name := p.Name
	if s.Owner != nil {
		// The call is reported for it.
		name = s.Owner.Address + "." + name
	}
	unknown := value.NewUnknown(schema.Any, value.Term{Op: value.Parameter, Name: name}).At(p.Key)
	typed, _ := convert.To(config.VariableOf(p).Type, unknown)
	return markRetyped(s, p, typed)
}

// moduleArgument marks an argument of a module call, with its Name. Each is evaluated by itself, since one may depend
// on an output that another leads to.
var moduleArgument = lazy(func(c *model.Call) *value.Value {
	call := eval.FrameOf(c.Scope).Resource()
	return call.Remember("argument "+c.Expr.Name, func() *value.Value { return c.Eval(c.Expr.Items[0], model.Reached) })
})

// argumentOf returns what a module call passes to a variable, or nil.
func argumentOf(call *eval.Resource, name string) *value.Value {
	body := call.Definition.Properties
	if body == nil {
		return nil
	}
	at := slices.IndexFunc(body.Node.Pairs, func(pair syntax.Pair) bool { return pair.Name == name })
	if at < 0 {
		return nil
	}
	key := body.Node.Pairs[at].Key
	v := call.Scope().Eval(body.Items[at], model.Reached)
	if eval.Circular(v) {
		return reportCycle(call.Scope(), key, "argument "+model.Quote(name))
	}
	return v.Via(value.Hop{Kind: value.Pass, Span: key, Name: name})
}
