package reader

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/internal/value"
)

var modes = map[string]config.Mode{
	"resource": config.Managed, "data": config.Data, "ephemeral": config.Ephemeral,
	"module": config.Call, "provider": config.Provider,
}

// reservedParts are the arguments and blocks that a type of block may not have, whatever its schema says.
var reservedParts = map[string]struct{ arguments, blocks []string }{
	"resource":  {blocks: []string{"locals"}},
	"data":      {blocks: []string{"locals"}},
	"ephemeral": {blocks: []string{"locals", "provisioner", "connection"}},
	"provider":  {arguments: []string{"count", "depends_on", "source"}, blocks: []string{"lifecycle", "locals"}},
}

// resource reads a block that is a model.Resource: a resource, data, ephemeral, module or provider block.
func (r *moduleReader) resource(block *namedBlock) *model.Resource {
	label := block.Labels[0]
	details := &config.Block{Mode: modes[block.Type], JSON: block.json}
	resource := &model.Resource{
		Declaration: block.declaration(),
		Type:        value.NewString(label.Text).At(label.Span),
		Properties:  r.properties(block.BlockOf, Grammar().Block(block.Type)),
		Unmanaged:   details.Mode != config.Managed && details.Mode != config.Call,
	}
	resource.Details = details
	switch details.Mode {
	case config.Provider:
		r.provider(block, resource)
		return resource
	case config.Call:
		r.call(block, resource)
	default:
		details.Type = label.Text
		details.Name = block.Labels[1].Text
		details.Provider.Name, _, _ = strings.Cut(label.Text, "_")
		if name, ok := r.providerName(block.Body.Get("provider")); ok {
			details.Provider = name
		}
		r.lifecycle(bodyOf(block.Body, "lifecycle"), resource)
	}
	if details.Mode == config.Managed {
		details.Provisioners = r.provisioners(block.Body)
	}
	resource.DependsOn = r.dependencies(block.Body.Get("depends_on"))
	resource.Repeat = r.repeat(block)
	return resource
}

// properties compiles what is left of a block without the arguments and blocks that the language defines.
func (r *moduleReader) properties(block hcl.BlockOf, shape *hcl.Shape) *model.Expr {
	reserved := reservedParts[block.Type]
	arguments := make([]syntax.Pair, 0, len(block.Body.Pairs))
	var blocks []hcl.BlockOf
	for i := range block.Body.Pairs {
		pair := &block.Body.Pairs[i]
		inner, isBlock := hcl.AsBlock(pair)
		switch {
		case !isBlock && slices.Contains(reserved.arguments, pair.Name):
			r.errorf(model.RuleStructure, pair.Key, "%s cannot have %q", blockNoun(block.Type), pair.Name)
			r.mention(pair.Value)
		case !isBlock && pair.Name == "lifecycle" && shape.Block(pair.Name) != nil:
			// It has been reported.
		case !isBlock && shape.Argument(pair.Name) == nil:
			arguments = append(arguments, *pair)
		case !isBlock:
		case inner.Type == escapeType:
			arguments = append(arguments, hcl.Arguments(inner.Body)...)
			blocks = append(blocks, hcl.Blocks(inner.Body)...)
		case slices.Contains(reserved.blocks, inner.Type):
			r.errorf(model.RuleStructure, inner.TypeSpan, "%s cannot hold %s", blockNoun(block.Type), blockNoun(inner.Type))
			r.mention(inner.Body)
		case block.Type == "module" || block.Type == "connection":
			// They take no blocks of their own, which has been reported.
		case shape.Block(inner.Type) == nil || inner.Type == "dynamic":
			blocks = append(blocks, inner)
		}
	}
	return evaluate.Body(r.withoutRepeats(arguments, block.Body), blocks, block.Body)
}

// withoutRepeats drops the arguments that are set both in the escaping block and outside it.
func (r *moduleReader) withoutRepeats(arguments []syntax.Pair, body *syntax.Node) []syntax.Pair {
	if bodyOf(body, escapeType) == nil {
		return arguments
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(arguments, func(pair syntax.Pair) bool {
		repeated := seen[pair.Name]
		if repeated {
			r.errorf(model.RuleDuplicateKey, pair.Key, "the argument %s is set twice; remove one", model.Quote(pair.Name))
		}
		seen[pair.Name] = true
		return repeated
	})
}

// repeat reads count, for_each or enabled, of which a block may have one.
func (r *moduleReader) repeat(block *namedBlock) *model.Repeat {
	written := slices.DeleteFunc(
		[]*syntax.Pair{block.Body.Pair("count"), block.Body.Pair("for_each"), bodyOf(block.Body, "lifecycle").Pair("enabled")},
		func(pair *syntax.Pair) bool { return pair == nil })
	if block.scoped {
		for _, lifecycle := range blocksOf(block.Body, "lifecycle") {
			r.errorf(model.RuleStructure, lifecycle.TypeSpan, `the data block of a check cannot hold a "lifecycle" block`)
		}
	}
	if len(written) == 0 {
		return nil
	}
	first := written[0]
	if block.scoped && first.Name != "enabled" {
		r.errorf(model.RuleStructure, first.Key, "the data block of a check cannot have %q", first.Name)
	}
	for _, other := range written[1:] {
		d := model.Errorf(model.RuleStructure, other.Key, "a block cannot have both %q and %q; remove one", first.Name, other.Name)
		r.report(d.Note(first.Key, "%q is set here", first.Name))
		r.mention(other.Value)
	}
	switch first.Name {
	case "count":
		return evaluate.Count(first.Value)
	case "for_each":
		return evaluate.ForEach(first.Value)
	}
	return evaluate.Enabled(first.Value)
}

// dependencies reads a depends_on argument, which may be nil.
func (r *moduleReader) dependencies(n *syntax.Node) (references []model.Reference) {
	for _, item := range r.staticList(n, "depends_on", "[aws_instance.web]") {
		item = r.unquoted(item)
		t := traversalOf(item)
		name, length := t.block()
		whole := length
		if t.key(whole) != nil {
			whole++
		}
		if t.name(0) == "module" && t.name(whole) != "" {
			whole++ // an output is an object of its own
		}
		switch {
		case item.Tag == hcl.Invalid:
		case !t.isStatic() || len(t) < 2:
			r.errorf(model.RuleStructure, item.Span,
				`an item of "depends_on" must be a plain reference, such as aws_instance.web or module.db`)
			r.mention(item)
		case length == 0 && len(t) > 2 && t.name(0) != "action":
			r.errorf(model.RuleStructure, item.Span, `"depends_on" takes a whole value, not a part of it`)
			r.mention(item)
		case length == 0:
			// A variable or a local is allowed.
			r.use(item)
		default:
			if len(t) > whole {
				d := model.Errorf(model.RuleStructure, item.Span, `"depends_on" takes a whole resource, not an attribute of it`)
				meant := t[whole-1].span.Text()
				d.Fixes = []model.Fix{{Title: "Leave out the attribute", Edits: []model.Edit{{Span: item.Span, Text: meant}}, Sure: true}}
				r.report(d)
			}
			references = append(references, model.Reference{Kind: model.ResourceName, Name: name, Span: t[length-1].span})
		}
	}
	return references
}
