package query

import (
	"fmt"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func kindName(kind schema.Kind) string {
	if kind == schema.Any {
		return ""
	}
	return kind.String()
}

func describeParameter(p *model.Parameter) string {
	var facts []string
	switch {
	case authoring.IsSecret(p):
		facts = append(facts, "Its value is hidden")
	case p.Default != nil:
		facts = append(facts, "Default: "+authoring.DescribeValue(p.Default))
	}
	for _, c := range p.Constraints {
		if authoring.IsSecret(p) {
			c.Allowed = nil
		}
		facts = append(facts, authoring.DescribeConstraint(&c.Constraint)...)
	}
	if p.Immutable {
		facts = append(facts, "**Changing it is forbidden**")
	}
	return markdown.Paragraphs(markdown.Heading("parameter", p.Name, p.TypeName), markdown.Escape(p.Description), markdown.Bullets(facts))
}

// describeTargets says what a type name resolves to, and links to the aliases that lead there.
func (f *file) describeTargets(targets []*target) string {
	var parts []string
	for _, t := range targets {
		var aliases []string
		for _, hop := range aliasHops(t) {
			aliases = append(aliases, markdown.Code(hop.Name)+" is mapped at "+f.link(hop.Span))
		}
		resolved := markdown.Code(t.Type)
		var about string
		if t.File != "" {
			resolved = "the template " + markdown.FileLink(f.relative(t.File), t.File, "")
			if child := f.templateAt(t.File); child != nil {
				about = markdown.Escape(child.template.Description)
			}
		} else {
			about = markdown.Paragraphs(
				markdown.Escape(t.schema.Description),
				authoring.DescribeStake(t.schema.Stake),
				f.DescribeSupport(t.schema.Support),
				authoring.DocLink(t.schema),
			)
		}
		if len(aliases) > 0 || t.File != "" {
			parts = append(parts, "Resolves to "+resolved+".", markdown.Bullets(aliases))
		}
		parts = append(parts, about)
	}
	return markdown.Paragraphs(parts...)
}

func (t *target) describeProperty(p *schema.Property, path []string, required bool) string {
	written := authoring.Resource{Types: t.stack.types, Type: t.schema, Written: t.properties.Lookup}
	return t.DescribeProperty(written, "property", p, path, required)
}

func (f *file) link(span source.Span) string { return authoring.LineLink(f.path, span) }

// describeCondition says whether a condition holds in each stack.
func (f *file) describeCondition(c *model.Condition) string {
	return f.PerInstance(f.path, "Value", func(s *eval.Stack) string {
		if s.Template.Conditions.Get(c.Name) == nil {
			return ""
		}
		switch v := s.Condition(c.Name); v.Kind {
		case value.Bool:
			return markdown.Code(fmt.Sprint(v.Bool))
		case value.Unknown:
			return "decided at deployment"
		}
		return ""
	})
}
