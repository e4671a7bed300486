package reader

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

// call reads what only a module block has.
func (r *moduleReader) call(block *namedBlock, resource *model.Resource) {
	details := config.BlockOf(resource)
	details.Name = block.Labels[0].Text
	details.Passed = r.passedProviders(block.Body.Get("providers"))
	from := r.require(block.BlockOf, "source")
	version := block.Body.Pair("version")
	details.Source = evaluate.Expression(from)
	if version != nil {
		details.Version = evaluate.Expression(version.Value)
		if isText(version.Value) {
			r.checkConstraint(version.Value.Text, version.Value.Span)
		}
	}
	resource.Type = value.Of(value.Failed).At(block.nameSpan())
	switch {
	case from == nil || from.Tag == hcl.Invalid:
	case from.Tag != "":
		// Variables and locals may decide the source. It is told from others by how it is written.
		resource.Type = value.NewString(from.Span.Text()).At(from.Span)
	case from.Kind != syntax.String:
		r.errorf(model.RuleStructure, from.Span, `"source" must be a string`)
	case !isSource(from.Text):
		d := model.Errorf(model.RuleStructure, from.Span,
			`this source is neither a registry's NAMESPACE/NAME/PROVIDER nor a URL; a folder must start with "./" or "../"`)
		r.report(d.Replacing(from.Text, "./"+from.Text, false))
	default:
		resource.Type = value.NewString(from.Text).At(from.Span)
		if version != nil && version.Value.Kind != syntax.Null && version.Value.Tag == "" && !isRegistrySource(from.Text) {
			r.errorf(model.RuleStructure, version.Key, `"version" is only for a module from a registry; remove it`)
		}
	}
}

// isSource reports whether a text can say where a module is. Whatever has a host or a scheme may.
func isSource(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return strings.ContainsAny(first, `.:\`) || strings.HasPrefix(text, "/") || isRegistrySource(text)
}

// isRegistrySource reports whether a source has the form [HOST/]NAMESPACE/NAME/PROVIDER[//FOLDER].
func isRegistrySource(text string) bool {
	address, _, _ := strings.Cut(text, "//")
	parts := strings.Split(address, "/")
	hasHost := len(parts) == 4 && strings.ContainsAny(parts[0], ".:") && !strings.HasPrefix(parts[0], ".")
	if hasHost && parts[0] != "github.com" && parts[0] != "bitbucket.org" && !strings.Contains(parts[0], "::") {
		parts = parts[1:]
	}
	return len(parts) == 3 && parts[0] != "" && !strings.ContainsAny(strings.Join(parts, ""), ".:?@")
}

// passedProviders reads a providers argument, which may be nil.
func (r *moduleReader) passedProviders(n *syntax.Node) (passed []config.PassedProvider) {
	var entries []*syntax.Node
	switch {
	case n == nil || n.Tag == hcl.Invalid:
	case n.Tag == hcl.Object:
		entries = n.Items
	case isPlain(n, syntax.Map):
		for i := range n.Pairs {
			entries = append(entries, n.Pairs[i].KeyNode(), n.Pairs[i].Value)
		}
	default:
		r.errorf(model.RuleStructure, n.Span, `"providers" must be a map that is written out, such as { aws = aws.west }`)
		r.mention(n)
	}
	seen := map[string]bool{}
	for i := 0; i < len(entries); i += 2 {
		key := entries[i]
		if isText(key) && key.Style != syntax.Quoted {
			// In an object, a bare word is read as a text.
			key = &syntax.Node{Kind: syntax.String, Tag: hcl.Name, Text: key.Text, Span: key.Span}
		}
		inner, innerOK := r.providerName(key)
		outer, outerOK := r.providerName(entries[i+1])
		switch {
		case !innerOK || !outerOK:
		case seen[inner.String()]:
			r.errorf(model.RuleDuplicateKey, inner.Span, "this provider is passed twice; remove one")
		default:
			seen[inner.String()] = true
			passed = append(passed, config.PassedProvider{Inner: inner, Outer: outer})
		}
	}
	return passed
}
