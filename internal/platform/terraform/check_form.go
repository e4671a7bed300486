package terraform

import (
	"cmp"
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// checkForm reports what is written as an argument but must be a block, or the other way round, and what cannot be set
// at all. Values do not show that, so it goes by the compiled body.
func checkForm(r *eval.Resource, body *model.Expr, p *schema.Property, path []string) {
	if body == nil || p == nil {
		return
	}
	for i, entry := range body.Items {
		pair := body.Node.Pairs[i]
		field := p.Fields[pair.Name]
		if field == nil {
			continue
		}
		inner := field
		if field.Kind == schema.List {
			inner = field.Element
		}
		bodies, isBlock := evaluate.NestedBodies(entry)
		name := model.Quote(pair.Name)
		d := model.Diagnostic{Rule: model.RulePropertyType, Span: pair.Key}
		switch {
		case field.ReadOnly && !isBlock && !isNeverNull(entry):
			continue
		case field.ReadOnly:
			d.Message = name + " is set by the provider, and can only be read"
		case !isBlock && field.Block && !config.BlockOf(r.Definition).JSON:
			d.Message = name + ` is a block; write it with no "=", once for each item, or as a dynamic block`
		case isBlock && !field.Block && (field.Kind != schema.List || inner == nil || inner.Fields == nil):
			d.Message = name + ` is an argument, not a block; write it with "="`
		default:
			for _, nested := range bodies {
				checkForm(r, nested, inner, append(slices.Clip(path), pair.Name))
			}
			continue
		}
		// It takes the place of whatever the value is then refused for.
		d.Property = model.PropertyPath(append(slices.Clip(path), pair.Name))
		if d.Explains = pair.Value.Span; isBlock {
			d.Explains = pair.Key
		}
		refuse(r, d)
	}
}

// isNeverNull reports whether an expression is a text, a list, a map or a literal other than null.
func isNeverNull(e *model.Expr) bool {
	return e.Function == nil && e.Node.Kind != syntax.Null || e.Node.Tag == hcl.Template
}

// checkIgnored reports a path in ignore_changes that starts at no argument.
func checkIgnored(r *eval.Resource) {
	if r.Definition.Lifecycle == nil {
		return
	}
	for _, ignored := range r.Definition.Lifecycle.Ignore {
		p := r.Type().Properties
		for i, name := range ignored.Path {
			if p.Fields != nil && p.Fields[name] == nil && !p.Open {
				d := model.Errorf(model.RuleUnknownProperty, model.Within(ignored.Span, name),
					"%s has no argument %s to ignore", r.Type().Name, model.Quote(model.PropertyPath(ignored.Path[:i+1])))
				d.Property = model.PropertyPath(ignored.Path[:i+1])
				refuse(r, d.Suggest(name, maps.Keys(p.Fields)))
			}
			p = cmp.Or(p.Fields[name], p.Element)
			if p == nil {
				break
			}
		}
	}
}
