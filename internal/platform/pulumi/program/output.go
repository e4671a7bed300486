package program

import (
	"cmp"
	"maps"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// wholeResource is the Term.Schema of a reference to a resource itself. Given to a property, that stands for its id.
var wholeResource = &schema.Property{}

// ReferenceTo returns what "${name}" gives for a resource.
func ReferenceTo(r *eval.Resource, at source.Span) *value.Value {
	return value.NewUnknown(schema.Any, value.Term{Op: value.ID, Name: r.Address, Schema: wholeResource}).At(at)
}

// Referent returns the resource that a value of a stack refers to as a whole, as "${bucket}" does, or nil.
func Referent(s *eval.Stack, v *value.Value) *eval.Resource {
	if v.IsTerm(value.ID) && v.Term.Schema == wholeResource {
		return s.At(v.Term.Name)
	}
	return nil
}

// output returns one of a resource's outputs. It is not known, unless it is the URN or an id that is written.
func output(f eval.Frame, r *eval.Resource, step Step, at source.Span) *value.Value {
	t := r.Type()
	switch {
	case t == nil:
		return value.Of(value.Failed)
	case step.Name == "urn":
		return URNOf(r).value(r.Stack).At(at)
	case step.Name == "id" && r.Definition.Unmanaged:
		return LookUpID(r).Via(value.Hop{Kind: value.ReadAttribute, Span: at, Name: r.Name + ".id"})
	case step.Name == "id":
		return value.NewUnknown(schema.String, value.Term{Op: value.ID, Name: r.Address}).At(at)
	}
	if t.Attributes[step.Name] == nil && packages.SourceOf(t) != packages.None {
		d := model.Errorf(model.RuleUnknownAttribute, step.Span,
			"%s has no output %s", r.TypeName.Str, model.Quote(step.Name))
		d = d.Suggest(step.Name, maps.Keys(t.Attributes))
		if !t.OpenAttributes {
			return fail(f, d)
		}
		if d, stands := Doubt(t, d); stands {
			f.Report(model.Fault{Diagnostic: d})
		}
	}
	var p *schema.Property
	if outputs := packages.Outputs(r.Stack.Types, t); outputs != nil {
		p = outputs.Fields[step.Name]
	}
	name := value.NewString(step.Name)
	if r.Definition.Unmanaged {
		id := LookUpID(r)
		if id.HoldsFailed() {
			return value.Of(value.Failed)
		}
		return withSchema(value.NewCall(schema.Any, "read "+packages.URNType(t, t.Name), id, name).At(at), p)
	}
	term := value.Term{Op: value.Attribute, Name: r.Address, Args: []*value.Value{name}}
	// What repeats an input, or another resource's id, may be shared between resources.
	isOnlyOutput := t.Properties.Fields != nil && t.Properties.Fields[step.Name] == nil
	term.Distinct = isOnlyOutput && !strings.HasSuffix(step.Name, "Id")
	return withSchema(value.NewUnknown(schema.Any, term).At(at), p)
}

// LookUpID returns the id by which a resource is read that the stack does not manage.
func LookUpID(r *eval.Resource) *value.Value {
	details := DefinitionOf(r.Definition)
	return r.Remember("id", func() *value.Value {
		if details.ID == nil {
			return cmp.Or(r.Written().Lookup("name"), details.Name)
		}
		return r.Scope().Eval(details.ID, model.Reached)
	})
}

// echo returns the input that a part of a resource's output repeats, and else that output as it is.
func echo(r *eval.Resource, output *value.Value, at source.Span) *value.Value {
	path := output.Term.Args
	attribute := r.Type().Attributes[path[0].Str]
	if output.Term.Name != r.Address || attribute == nil || attribute.Echo == "" {
		return output
	}
	v := r.Applied(attribute.Echo).Select(path[1:]...)
	if v.Missing() {
		return output
	}
	v = withSchema(v, nil).Via(value.Hop{Kind: value.ReadAttribute, Span: at, Name: r.Name + "." + path[0].Str})
	v.Secret = v.Secret || output.Secret
	v.Declared = false
	v.Default = false
	return v
}

// Doubt returns the finding for a fault that a derived type shows. Its names and shapes are only worked out by rule, so
// that is never an error, and a name that it lacks only counts if it is plainly a slip.
func Doubt(t *schema.Type, d model.Diagnostic) (doubt model.Diagnostic, stands bool) {
	isOfName := d.Rule == model.RuleUnknownProperty || d.Rule == model.RuleUnknownAttribute
	// Too many short names are one letter away from "id" or "urn".
	const shortestSlip = 4
	if isOfName && (len(d.Suggestion) < shortestSlip || packages.SameName(t, d.Names[0], d.Suggestion)) {
		return d, false
	}
	if d.Severity == model.Error {
		d.Severity = model.Warning
		d.Aside = "judged without the package's own schema"
	}
	for i := range d.Fixes {
		d.Fixes[i].Sure = false
	}
	return d, true
}

// IsOutputOf reports whether a value.ReadAttribute hop is the reading of one of a resource's outputs.
func IsOutputOf(hop value.Hop, r *eval.Resource) bool {
	output, ok := strings.CutPrefix(hop.Name, r.Name+".")
	return ok && !strings.Contains(output, ".")
}
