package eval

import (
	"iter"
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Parameter returns the effective value of a declared parameter, or nil.
func (s *Stack) Parameter(name string) *value.Value {
	p := s.Template.Parameters.Get(name)
	if p == nil {
		return nil
	}
	return memo(&s.parameters, name, func() *value.Value {
		// A faulty default has no value, but its text is a secret all the same.
		var written *syntax.Node
		if key := s.Template.Language.ParameterKeys.For(model.RoleDefault); key != nil {
			written = p.Node.Get(key.Name)
		}
		faultyDefault := written != nil && (p.Default == nil || p.Default.Opaque())
		if faultyDefault && (p.Hidden || value.Sensitive(p.Name)) {
			s.KeepSecret(value.FromNode(written))
		}
		if p.Type == nil || !s.Spend(parameterCost, p.Key) {
			return value.Of(value.Failed)
		}
		v := s.bind(p).Copy()
		if p.Type.Indirect && v.Kind != value.Failed {
			v = value.NewCall(p.Type.Kind, "look up", v).From(v)
		}
		if s.index != nil {
			watchParameter(s.index, p, v)
		}
		v.Declared = p.Type.Kind != schema.Any
		v.Untaken = nil
		v.Default = false
		return v
	})
}

// Given returns the value that the top stack is given for a parameter, before any conversion, or nil.
func (s *Stack) Given(name string) *value.Value {
	if v := s.given[name].Value; !v.Missing() {
		return v
	}
	return nil
}

// bind finds a parameter's value: what the owner passes or the top stack is given, or else its default.
func (s *Stack) bind(p *model.Parameter) *value.Value {
	report := s.frame().Report
	if s.Owner == nil || s.Environment.Default(p.Name).Missing() {
		for _, d := range p.DefaultFindings {
			if p.Type.LateDefault && !slices.ContainsFunc(p.Constraints, isUnnamed) {
				d.Severity = model.Warning
			}
			report(model.Fault{Diagnostic: d})
		}
	}
	if p.Secret() {
		s.KeepSecret(p.Default)
		s.KeepSecret(s.Environment.Default(p.Name))
		s.KeepSecret(s.given[p.Name].Value)
	}
	if binder, ok := s.Semantics.(Binder); ok {
		return s.bindBy(binder, p)
	}
	switch {
	case s.Owner != nil:
		return s.passed(p, s.Owner.argument(p.Name))
	case slices.Contains(s.Masked, p.Name) && s.Parameters[p.Name] == "":
		return unknownParameter(p)
	case s.Given(p.Name) != nil:
		return conform.Parameter(p, s.Given(p.Name), report)
	}
	return s.defaultValue(p)
}

// bindBy has the platform give a parameter its value.
func (s *Stack) bindBy(binder Binder, p *model.Parameter) *value.Value {
	given := s.given[p.Name].Value
	switch {
	case s.Owner != nil:
	case slices.Contains(s.Masked, p.Name) && s.Parameters[p.Name] == "":
		given = unknownParameter(p)
	case given == nil && s.brokenEnvironment():
		return value.Of(value.Failed)
	}
	v := binder.Bind(s, p, given)
	if p.Secret() {
		s.KeepSecret(v)
		return v.Hidden()
	}
	return v
}

// isUnnamed reports whether a constraint is spelt out, as a range is, and not the name of a format.
func isUnnamed(c model.Constraint) bool { return c.Format == "" }

// defaultValue is the value of a parameter that is given none. The environment's default wins over the template's.
func (s *Stack) defaultValue(p *model.Parameter) *value.Value {
	report := s.frame().Report
	if v := s.Environment.Default(p.Name); !v.Missing() {
		return conform.Parameter(p, v, report)
	}
	switch {
	case slices.Contains(s.MaskedDefaults, p.Name):
		return unknownParameter(p)
	case s.brokenEnvironment():
		return value.Of(value.Failed)
	case p.Default == nil:
		return unknownParameter(p)
	}
	for _, d := range p.DefaultFindings {
		report(model.Fault{Diagnostic: d})
	}
	return conform.UsedDefault(p, report).Via(value.Hop{Kind: value.UseDefault, Span: p.Key, Name: p.Name})
}

func unknownParameter(p *model.Parameter) *value.Value {
	v := value.NewUnknown(p.Type.Kind, value.Term{Op: value.Parameter, Name: p.Name}).At(p.Key)
	v.Secret = p.Hidden
	return v
}

// passed binds what a nested stack's owner gives to a parameter.
func (s *Stack) passed(p *model.Parameter, v *value.Value) *value.Value {
	switch {
	case v.Missing():
		return s.defaultValue(p)
	case v.IsTerm(value.Choice):
		return v.MapBranches(func(branch *value.Value) *value.Value { return s.passed(p, branch) })
	}
	f := s.frame()
	if p.Hidden {
		s.KeepSecret(v)
		v = v.Hidden()
	}
	if p.Type.Pass != nil && !v.Opaque() {
		passed, faulty := p.Type.Pass(v)
		if faulty != nil {
			d := model.Errorf(model.RulePropertyType, source.Span{},
				"the items of %s must be strings to reach a nested template, not %s",
				model.Quote(p.Name), faulty.Describe())
			f.Report(model.Fault{Diagnostic: d, Value: faulty})
			return value.Of(value.Failed)
		}
		v = passed
	}
	return conform.Parameter(p, v, f.Report)
}

// Parameter implements model.Scope.
func (f *frame) Parameter(name *value.Value, at source.Span) *value.Value {
	if name.Opaque() {
		return value.NewCall(schema.Any, "parameter", name).At(at)
	}
	template := f.stack.Template
	v := f.stack.Parameter(name.Str)
	if pseudo, ok := template.Language.Pseudo[name.Str]; ok && v == nil {
		return f.stack.pseudo(pseudo).At(at)
	}
	if v == circular {
		return v
	}
	if v != nil {
		return v.Via(value.Hop{Kind: value.ReadParameter, Span: at, Name: name.Str, Because: computed(name)})
	}
	if !template.Lacks(name.Str) {
		return value.NewUnknown(schema.Any, value.Term{Op: value.Parameter, Name: name.Str}).At(at)
	}
	names := func(yield func(string) bool) {
		for _, names := range []iter.Seq[string]{template.Parameters.Names(), maps.Keys(template.Language.Pseudo)} {
			for name := range names {
				if !yield(name) {
					return
				}
			}
		}
	}
	f.undefined(model.RuleUndefinedParameter, "parameter", name, names, false)
	return value.Of(value.Failed)
}

// computed returns a name that came from elsewhere, as from a parameter, and nil for one that is written in place.
// Only the first can be changed by an edit elsewhere, so only its origin is worth recording.
func computed(name *value.Value) *value.Value {
	if name.Travelled() {
		return name
	}
	return nil
}

func (s *Stack) pseudo(p model.Pseudo) *value.Value {
	if p.Kind == schema.Any {
		return value.Of(value.Absent)
	}
	if p.PerStack && s.Owner != nil {
		// It lasts as long as the owner does.
		path := []*value.Value{value.NewString(p.Meaning)}
		return value.NewUnknown(p.Kind, value.Term{Op: value.Attribute, Name: s.Owner.Address, Args: path, Distinct: true})
	}
	return value.NewUnknown(p.Kind, value.Term{Op: value.Parameter, Name: p.Meaning})
}
