package evaluate

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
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
				v = fromCommandLine(t, typed, v)
			}
			if v == nil {
				return nil
			}
			converted, _ := convert.To(t, v)
			return converted
		},
	}
}

// fromCommandLine reads the text of a --var: as it is for a scalar or a variable with no type, and else as an
// expression. It returns nil if that is faulty.
func fromCommandLine(t *convert.Type, typed bool, text *value.Value) *value.Value {
	if !typed || t.Kind != schema.Any && t.Kind != schema.List && t.Kind != schema.Map {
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

// Variable returns the value of a variable. Given is as for eval.Binder.
func Variable(s *eval.Stack, p *model.Parameter, given *value.Value) *value.Value {
	details := config.VariableOf(p)
	report := s.Scope().Report
	fault := model.Fault{Diagnostic: model.Diagnostic{Rule: model.RuleParameterValue}}
	subject := "variable " + model.Quote(p.Name)
	if s.Owner != nil {
		given = argumentOf(s.Owner, p.Name)
		report = s.Owner.Report
	} else if _, onCommandLine := s.Parameters[p.Name]; onCommandLine && given.Is(value.String) {
		given = fromCommandLine(details.Type, details.Typed, given)
		if given == nil {
			fault.Span = p.Key
			fault.Message = "the value that is given to " + subject + " must be a constant expression of type " + details.Type.String()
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
		return converted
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
	return typed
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

// SensitiveVariable returns the name of a variable that a module declares as sensitive, and that makes a value secret.
// A value is also kept secret for its name alone, but Terraform does not refuse anything for that.
func SensitiveVariable(m *model.Module, v *value.Value) (name string) {
	if !v.HoldsSecret() || UsesNonsensitive(m) {
		return ""
	}
	v.Sources(func(part *value.Value) bool {
		for _, hop := range part.Hops() {
			// What lies behind an attribute or a call is of another module, or is the provider's to mark.
			if hop.Kind == value.ReadAttribute || hop.Kind == value.Pass {
				break
			}
			p := m.Parameters.Get(hop.Name)
			if hop.Kind == value.ReadParameter && p != nil && part.Secret && config.VariableOf(p).Sensitive {
				name = hop.Name
			}
		}
		return name == ""
	})
	return name
}

// UsesNonsensitive reports whether a module may take the mark off a value, which then stays secret here.
func UsesNonsensitive(m *model.Module) bool {
	return slices.ContainsFunc(m.Docs, func(doc *syntax.Document) bool { return strings.Contains(doc.File.Text, "nonsensitive") })
}
