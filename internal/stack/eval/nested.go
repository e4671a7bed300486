package eval

import (
	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/types/conform"
	"stack-lint/internal/value"
)

// Composite returns the description of the resource's type if it holds other resources, or nil.
func (r *Resource) Composite() *model.Composite {
	if t := r.resolve(); t.Type != "" {
		return r.Stack.Semantics.Composite(t.Type)
	}
	return nil
}

// Child returns the stack that the resource holds: a nested template, or the members of a group. It is nil if
// there is none, if the resource is disabled or external, or if the stack cannot be seen.
func (r *Resource) Child() *Stack {
	child := r.OpenChild()
	// An early plan needs only the instances that were read, and others may depend on the value that waits for it.
	if r.Stack.earlyPlans == 0 {
		child.expandAll()
	}
	return child
}

// OpenChild is Child for reading an output. The stack's Resources may still lack the instances of what repeats, since
// to list those may take values that depend on that output.
func (r *Resource) OpenChild() *Stack {
	if r.expanded || r.Type() == nil {
		return r.child
	}
	composite := r.Composite()
	template := r.Template()
	holdsNothing := composite == nil && template == nil
	if holdsNothing || r.Reach() == model.Dormant || r.Key(model.RoleExternalID) != nil {
		r.expanded = true
		return nil
	}
	if composite != nil && r.Properties() == circular {
		// The properties are still being evaluated, so a later call must try again.
		return nil
	}
	r.expanded = true
	s := r.Stack
	if composite != nil && composite.Members == nil {
		if composite.TextProperty != "" {
			template = r.includedTemplate(composite)
		} else {
			template = r.namedTemplate(composite)
		}
		if template == nil {
			return nil
		}
	}
	if !r.mayNest(template) {
		return nil
	}
	child := s.newStack(template, s.Environment.Nested(r.Name, r.Resolution()), r)
	if template == nil && !r.Properties().Is(value.Failed) {
		var members []model.Member
		members, child.Complete = composite.Members(r.asGroup())
		for i, member := range members {
			child.add(&Resource{Name: member.Name, Span: member.Span, TypeName: member.Type, Member: &members[i]})
		}
	}
	r.child = child
	return child
}

// mayNest reports whether the resource's stack may be expanded. The template is nil for a group.
// It reports a template that includes itself, and stacks that nest too deeply.
func (r *Resource) mayNest(template *model.Module) bool {
	s := r.Stack
	at := r.TypeName.Span
	recursive := template != nil && s.isInside(template)
	// The recursion may end if the resource has a condition, or if the environment names the file.
	conditional := r.Definition != nil && (r.Definition.Condition != nil || r.Definition.Repeat != nil)
	if recursive && !conditional && r.Resolution().Alias == nil {
		d := model.Errorf(model.RuleIncludeLoop, model.Within(at, r.TypeName.Str), "%s includes itself", r.Type().Name)
		r.Report(model.Fault{Diagnostic: d})
		return false
	}
	if limit := s.Semantics.Limits().Depth; limit > 0 {
		if s.Depth == limit {
			r.reportTooDeep(limit)
		}
		if recursive && s.Depth >= limit {
			return false
		}
	}
	if s.Depth >= limits.Nesting {
		s.overLimit(at, "stacks nest more than %d deep; the rest is not checked", limits.Nesting)
	}
	return s.Depth < limits.Nesting && s.Limit == nil
}

// isInside reports whether the stack, or one that holds it, is made from a template.
func (s *Stack) isInside(template *model.Module) bool {
	if s.Template != nil && s.Template.Doc == template.Doc {
		return true
	}
	return s.Owner != nil && s.Owner.Stack.isInside(template)
}

// reportTooDeep reports that the resource passes the engine's limit on nesting, at its owner in the top template.
func (r *Resource) reportTooDeep(limit int) {
	top := r
	for top.Stack.Owner != nil {
		top = top.Stack.Owner
	}
	d := model.Errorf(model.RuleEngineLimit, top.TypeName.Span,
		"stacks nest more than %d deep in %s, which %s refuses by default", limit, model.Quote(top.Name), r.Stack.Title)
	r.Report(model.Fault{Diagnostic: d.Note(r.TypeName.Span, "%s is one too deep", model.Quote(r.Address))})
}

// namedTemplate loads the template that a property names, if it is a local file, and checks its parameters.
func (r *Resource) namedTemplate(composite *model.Composite) *model.Module {
	name := r.Properties().Get(composite.TemplateProperty)
	if !name.Is(value.String) || !name.Span.Valid() {
		return nil
	}
	path, local := model.LocalPath(name.Str, name.Span.File.Path)
	if !local {
		return nil
	}
	// The name may be a placeholder that a packaging step fills in, so a missing file is no fault.
	template, err := r.Stack.Files.Template(path)
	if err != nil {
		return nil
	}
	if template.Language != nil {
		t := *r.Stack.templateType(template)
		at := r.Span
		arguments := r.Properties().Get(composite.ParametersProperty)
		if field := r.Properties().Field(composite.ParametersProperty); field != nil {
			at = field.Key
		}
		checker := conform.Checker{
			Rules: r.Stack.Semantics.Coercion(r.Stack), Type: &t, Template: true, Used: func(conform.Use) {},
			Report: func(fault model.Fault) {
				fault.NeedsEnvironment = false
				r.Report(fault)
			},
		}
		checker.Properties(hideSecrets(r.Stack, template, arguments), at)
	}
	return template
}

// includedTemplate loads the template whose text a property holds, if that is the content of one file as it stands.
func (r *Resource) includedTemplate(composite *model.Composite) *model.Module {
	text := r.Properties().Get(composite.TextProperty)
	if !text.Is(value.String) || text.Made != nil || !text.Span.Valid() || !text.HasHop(value.ReadFile) {
		return nil
	}
	if !r.Stack.Files.Reader.Declares(text.Span.File) {
		return nil
	}
	template, err := r.Stack.Files.Template(text.Span.File.Path)
	if err != nil {
		return nil
	}
	return template
}

// argument returns what the resource passes to a parameter of its template, or nil.
func (r *Resource) argument(name string) *value.Value {
	arguments := r.Properties()
	if composite := r.Composite(); composite != nil {
		arguments = arguments.Lookup(composite.ParametersProperty)
	}
	hop := value.Hop{Kind: value.Pass, Span: r.Span, Name: name}
	if field := arguments.Field(name); field != nil {
		hop.Span = field.Key
	}
	if v := arguments.Lookup(name); v != nil {
		return v.Via(hop)
	}
	return nil
}
