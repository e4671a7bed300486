package scenario

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// ReadAllFiles has a stack's loader read the files that only other parameter values would lead to,
// so that an edit of one of them counts as an edit of the stack.
func ReadAllFiles(top *eval.Stack) {
	language, isLanguage := top.Semantics.(Language)
	if setsParameters(top) || !hidesTemplate(top) && (!isLanguage || !mayHideFiles(top, language)) {
		return
	}
	in := top.Input
	in.Previous = nil
	in.Masked = slices.AppendSeq(slices.Clip(in.Masked), top.Template.Parameters.Names())
	masked, _ := eval.New(in) // the template has been read
	visit(masked, func(r *eval.Resource) {
		if isLanguage {
			r.Written()
		}
	})
}

// mayHideFiles reports whether the stack has parameters, and either calls that read files, or a nested template that
// is turned off and so has not been looked into.
func mayHideFiles(top *eval.Stack, language Language) (found bool) {
	if len(top.Template.Parameters.All) == 0 {
		return false
	}
	seen := map[*model.Module]bool{nil: true, top.Template: true}
	visit(top, func(r *eval.Resource) {
		if nested := r.Template(); !seen[nested] && nested.Language != nil {
			seen[nested] = true
			found = found || r.Child() == nil || language.MayReadFiles(nested)
		}
	})
	return found || language.MayReadFiles(top.Template)
}

// hidesTemplate reports whether a resource that is turned off names a template in a property. One that is
// a resource's type, or a member's, is read whether or not the resource exists.
func hidesTemplate(top *eval.Stack) (found bool) {
	visit(top, func(r *eval.Resource) {
		composite := r.Composite()
		found = found || composite != nil && composite.TemplateProperty != "" && r.Reach() == model.Dormant
	})
	return found
}

// visit calls a function for the resources at all depths, and for one of the members of a group that are alike.
func visit(s *eval.Stack, each func(*eval.Resource)) {
	for _, r := range s.Resources.All {
		if r.Member != nil && r.Member.Alike {
			continue
		}
		each(r)
		if child := r.Child(); child != nil {
			visit(child, each)
		}
	}
}

// structuralParameters returns the unknown parameters that keep resources out of sight: they give
// a type's name, a nested template's, or all the members of a group.
func structuralParameters(top *eval.Stack) map[string]bool {
	names := map[string]bool{}
	note := func(v *value.Value) {
		walk(v, func(part *value.Value) {
			if part.IsTerm(value.Parameter) {
				names[part.Term.Name] = true
			}
		})
	}
	visit(top, func(r *eval.Resource) {
		if r.TypeName.Is(value.Unknown) {
			note(r.TypeName)
		}
		composite, child := r.Composite(), r.Child()
		switch {
		case composite == nil || r.Reach() == model.Dormant:
		case composite.TemplateProperty != "":
			note(r.Properties().Lookup(composite.TemplateProperty))
		case child != nil && !child.Complete && len(child.Resources.All) == 0:
			for _, name := range composite.Sizing {
				note(r.Properties().Lookup(name))
			}
		}
	})
	return names
}

// walk visits an unknown value and all that it holds or is computed from, each once. A known part is not entered.
func walk(v *value.Value, each func(*value.Value)) {
	if v == nil || v.Known() {
		return
	}
	seen := map[*value.Value]bool{}
	var enter func(*value.Value)
	enter = func(v *value.Value) {
		if seen[v] || v.Known() {
			return
		}
		seen[v] = true
		each(v)
		for _, part := range partsOf(v) {
			enter(part)
		}
	}
	enter(v)
}

// partsOf lists the items of a list, the values of a map, or the arguments of an unknown.
func partsOf(v *value.Value) []*value.Value {
	switch v.Kind {
	case value.Unknown:
		return v.Term.Args
	case value.Map:
		return moreslices.Map(v.Fields, func(field value.Field) *value.Value { return field.Value })
	}
	return v.Items
}
