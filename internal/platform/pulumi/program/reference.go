package program

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// builtInName is the variable that every program has.
const builtInName = "pulumi"

// interpolate evaluates a string. One that is a lone "${...}" keeps the type of what that gives.
func interpolate(c *model.Call, parts []Part) *value.Value {
	f := eval.FrameOf(c.Scope)
	if len(parts) == 1 && parts[0].Text == "" {
		return access(f, parts[0].Access, c.Span())
	}
	pieces := make([]*value.Value, 0, 2*len(parts))
	for _, part := range parts {
		pieces = append(pieces, value.NewString(part.Text).At(c.Span()))
		if part.Access != nil {
			pieces = append(pieces, asText(access(f, part.Access, part.Access.span(c.Span()))))
		}
	}
	c.Args = value.NewList(pieces...)
	if c.Args.HoldsFailed() {
		return value.Of(value.Failed).At(c.Span())
	}
	return c.Result(concat(pieces))
}

// concat joins texts. The result is a text even if it has one piece, which may be a reference to a resource.
func concat(pieces []*value.Value) *value.Value { return withSchema(value.Concat(pieces), nil) }

// span covers the steps, as far as their places are known.
func (a Access) span(whole source.Span) source.Span {
	if a[0].Span == whole || a[len(a)-1].Span == whole {
		return whole
	}
	return whole.File.Span(int(a[0].Span.Start), int(a[len(a)-1].Span.End))
}

// String writes the steps as a program would.
func (a Access) String() string {
	var text strings.Builder
	for i, step := range a {
		switch {
		case step.Form == Keyed:
			text.WriteString("[" + strconv.Quote(step.Name) + "]")
		case step.Form == Index:
			text.WriteString("[" + step.Name + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// asText is a value as a part of a longer string.
func asText(v *value.Value) *value.Value {
	switch {
	case v.Kind == value.String || v.Opaque():
		return v
	case v.Scalar():
		return value.NewString(scalarText(v)).From(v)
	}
	return value.NewEncoding("format", v).From(v)
}

func fail(f eval.Frame, d model.Diagnostic) *value.Value {
	f.Report(model.Fault{Diagnostic: d})
	return value.Of(value.Failed).At(d.Span)
}

// access evaluates the inside of a "${...}" that is written at the given place.
func access(f eval.Frame, a Access, at source.Span) *value.Value {
	v := root(f, a, at)
	var owner *eval.Resource
	for i := 1; i < len(a) && v.Kind != value.Failed; i++ {
		if r := Referent(f.Stack(), v); r != nil {
			owner = r
		}
		v = follow(f, v, a[:i+1], at)
	}
	if owner != nil && v.IsTerm(value.Attribute) {
		return echo(owner, v, at)
	}
	return v
}

func root(f eval.Frame, a Access, at source.Span) *value.Value {
	s := f.Stack()
	name := a[0].Name
	if r := s.Resources.Get(name); r != nil {
		f.Need(r, a[0].Span)
		return ReferenceTo(r, at)
	}
	if name == builtInName {
		return builtIns(s, at)
	}
	key := ProjectOf(s.Template).ownKey(name)
	if s.Template.Locals.Get(name) != nil {
		v := f.Local(name, at)
		if eval.Circular(v) {
			return fail(f,
				model.Errorf(model.RuleCycle, a[0].Span, "the variable %s depends on itself", model.Quote(name)))
		}
		return v
	}
	if s.Template.Parameters.Get(key) != nil {
		return f.Parameter(value.NewString(key), at)
	}
	if v := StackOf(s).undeclared(key); v != nil {
		return v.Via(value.Hop{Kind: value.ReadParameter, Span: at, Name: key})
	}
	if s.Template.Incomplete {
		return value.Of(value.Failed)
	}
	return fail(f, undefined(s, a))
}

func undefined(s *eval.Stack, a Access) model.Diagnostic {
	m := s.Template
	name := a[0].Name
	rule := model.RuleUndefinedParameter
	if len(a) > 1 {
		rule = model.RuleUndefinedResource
	}
	d := model.Errorf(rule, a[0].Span, "there is no resource, variable or config key %s", model.Quote(name))
	names := slices.AppendSeq([]string{builtInName}, m.Resources.Names())
	names = slices.AppendSeq(slices.AppendSeq(names, m.Locals.Names()), m.Parameters.Names())
	d = d.Suggest(name, slices.Values(append(names, StackOf(s).config.Map().Names()...)))
	switch {
	case strings.TrimSpace(name) != name:
		d.Advice = "spaces inside the braces are part of the name"
	case d.Suggestion != "":
	case name == strings.ToUpper(name):
		d.Advice = `if it is meant for a shell, write "$${"`
	case !StackOf(s).hasFile && !looksLikeResource(s, a):
		d.Advice = `if a stack sets it, declare it under "config"`
		d.NeedsEnvironment = true
	}
	return d
}

// looksLikeResource reports whether an unknown name is surely no config key that a stack's file elsewhere could set.
func looksLikeResource(s *eval.Stack, a Access) bool {
	if len(a) > 1 && slices.Contains([]string{"id", "urn", "arn"}, a[1].Name) {
		return true
	}
	if s.Previous == nil || s.Previous() == nil {
		return false
	}
	old := s.Previous().Template
	return old.Resources.Get(a[0].Name) != nil || old.Locals.Get(a[0].Name) != nil
}

// The names of the values that stand for the two folders. They differ from one machine to the next.
const (
	programFolder = "the program's folder"
	projectFolder = "the project's folder"
)

func builtIns(s *eval.Stack, at source.Span) *value.Value {
	field := func(name string, v *value.Value) value.Field { return value.Field{Name: name, Value: v} }
	return value.NewMap(
		field("cwd", deploymentValue(programFolder).At(at)),
		field("organization", deploymentValue("the stack's organization").At(at)),
		field("project", projectName(s.Template)),
		field("rootDirectory", deploymentValue(projectFolder).At(at)),
		field("stack", StackOf(s).Name.Copy().At(at)),
	).At(at).Via(value.Hop{Span: at})
}

// follow takes the last step of an access from the value of those before it.
func follow(f eval.Frame, v *value.Value, a Access, at source.Span) *value.Value {
	step := a[len(a)-1]
	holder := a[:len(a)-1]
	if r := Referent(f.Stack(), v); r != nil {
		if step.Form != Dotted {
			return fail(f, model.Errorf(model.RuleUnknownAttribute, step.Span,
				"%s is a resource, which takes no subscript; write .%s", holder, step.Name))
		}
		if v.Span == at {
			return output(f, r, step, at)
		}
		return v.Part(output(f, r, step, at))
	}
	switch shape := v.Shape(); {
	case v.Kind == value.Null:
		return v
	case shape == schema.List && step.Form != Index:
		return fail(f, model.Errorf(model.RuleUnknownAttribute, step.Span,
			"%s is a list, so it needs an index such as [0]", holder))
	case shape == schema.Map && step.Form == Index:
		return fail(f, model.Errorf(model.RuleUnknownAttribute, step.Span, "%s is a map, so it needs a key", holder))
	case shape != schema.Any && shape != schema.List && shape != schema.Map:
		return fail(f, model.Errorf(model.RuleUnknownAttribute, step.Span, "%s is %s, which has no parts", holder,
			value.Noun(shape)))
	case v.Kind == value.Unknown:
		return followUnknown(f, v, a)
	case v.Kind == value.List:
		index, _ := strconv.Atoi(step.Name)
		if index < 0 || index >= len(v.Items) {
			return fail(f, model.Errorf(model.RuleUnknownAttribute, step.Span,
				"%s has %s, so there is no index %d", holder, value.Count(len(v.Items), "item"), index))
		}
		return v.Index(index)
	}
	if part := v.Get(step.Name); part != nil {
		return part
	}
	// Pulumi knows the keys of what the program spells out. In any other map, a key that is absent gives null.
	if v.HasHop(value.ReadParameter) || step.Form == Keyed {
		return v.Part(value.Of(value.Null).At(v.Span))
	}
	d := model.Errorf(model.RuleUnknownAttribute, step.Span, "%s has no key %s", holder, model.Quote(step.Name))
	if !v.Secret {
		d = d.Suggest(step.Name, slices.Values(v.Names()))
	}
	return fail(f, d)
}

// followUnknown is follow for a value that is not known, but whose type may be.
func followUnknown(f eval.Frame, v *value.Value, a Access) *value.Value {
	step := a[len(a)-1]
	key := value.NewString(step.Name)
	if index, err := strconv.Atoi(step.Name); err == nil && step.Form == Index {
		key = value.NewInt(int64(index))
	}
	var part *schema.Property
	if p := v.Term.Schema; p != nil && p.Fields != nil && len(p.Also) == 0 {
		part = p.Fields[step.Name]
		if part == nil {
			d := model.Errorf(model.RuleUnknownAttribute, step.Span,
				"%s has no field %s", a[:len(a)-1], model.Quote(step.Name))
			return fail(f, d.Suggest(step.Name, maps.Keys(p.Fields)))
		}
	} else if p != nil && len(p.Also) == 0 {
		part = p.Element
	}
	return withSchema(v.Select(key), part)
}

// withSchema returns an Unknown as one of a type, which may be nil. Any other value is returned as it is.
func withSchema(v *value.Value, p *schema.Property) *value.Value {
	if v.Kind != value.Unknown || v.Term.Schema == p {
		return v
	}
	typed := v.Copy()
	term := *v.Term
	term.Schema = p
	typed.Term = &term
	if p != nil && len(p.Also) == 0 {
		typed.As = p.Kind
		typed.Secret = v.Secret || p.Sensitive
	}
	return typed
}

// resolvedType is the answer of packages.Resource.
type resolvedType struct {
	schema *schema.Type
	exists bool
}

// Type is packages.Resource, asked once for each token.
func (s *Stack) Type(types schema.Provider, token string) (t *schema.Type, exists bool) {
	found, known := s.types[token]
	if !known {
		found.schema, found.exists = packages.Resource(types, token)
		s.types[token] = found
	}
	return found.schema, found.exists
}
