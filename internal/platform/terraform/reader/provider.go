package reader

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// provider reads what only a provider block has.
func (r *moduleReader) provider(block *namedBlock, resource *model.Resource) {
	details := config.BlockOf(resource)
	details.Type = block.Labels[0].Text
	details.Name = block.alias
	r.checkProviderName(details.Type, block.nameSpan())
	details.Provider = config.ProviderName{Name: details.Type, Alias: details.Name}
	if each := block.Body.Pair("for_each"); each != nil {
		resource.Repeat = evaluate.ForEach(each.Value)
		if block.Body.Get("alias") == nil {
			r.errorf(model.RuleStructure, each.Key, `a provider with "for_each" needs an "alias"`)
		}
	}
	version := r.constant(block.Body, "version", schema.String)
	if version == nil {
		return
	}
	r.warnf(model.RuleDeprecated, block.Body.Pair("version").Key,
		`"version" in a provider block is deprecated; move it to "required_providers"`)
	if !r.checkConstraint(version.Str, version.Span) {
		return
	}
	requirement := r.details.Requirements[details.Type]
	if requirement == nil {
		requirement = &config.Requirement{Name: details.Type, Source: impliedSource(details.Type), Span: version.Span}
		r.details.Requirements[details.Type] = requirement
	}
	if requirement.Constraint != "" {
		requirement.Constraint += ", "
	}
	requirement.Constraint += version.Str
}

// providerName reads a name such as aws, aws.west or, in OpenTofu, aws.by_region[each.key].
func (r *moduleReader) providerName(n *syntax.Node) (name config.ProviderName, ok bool) {
	if n == nil || n.Tag == hcl.Invalid {
		return config.ProviderName{}, false
	}
	n = r.unquoted(n)
	if isPlain(n, syntax.Null) {
		return config.ProviderName{Name: "null", Span: n.Span}, true
	}
	t := traversalOf(n)
	if len(t) == 3 && t.key(2) != nil {
		r.use(t.key(2))
		name.Key = evaluate.Expression(t.key(2))
		t = t[:2]
	}
	if len(t) == 0 || len(t) > 2 || t.key(1) != nil {
		r.errorf(model.RuleStructure, n.Span, "a provider is named as in aws or aws.west, and cannot be computed")
		r.mention(n)
		return config.ProviderName{}, false
	}
	r.checkProviderName(t.name(0), t[0].span)
	return config.ProviderName{Name: t.name(0), Alias: t.name(1), Key: name.Key, Span: t[len(t)-1].span}, true
}

// checkProviderName reports a name that is allowed for other things, but not for a provider.
func (r *moduleReader) checkProviderName(name string, at source.Span) {
	if allowed := strings.ReplaceAll(strings.ToLower(name), "_", "-"); allowed != name && hcl.IsName(name) {
		d := model.Errorf(model.RuleStructure, at, `the name of a provider has only small letters, digits and "-"`)
		r.report(d.Replacing(name, allowed, false))
	}
}
