package reader

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// stateBlocks are the blocks that say where the state is kept, of which a module may have one.
var stateBlocks = []string{"backend", "cloud", "state_store"}

// gatherSettings reads a terraform block.
func (r *moduleReader) gatherSettings(settings hcl.BlockOf, overrides bool) {
	if version := r.constant(settings.Body, "required_version", schema.String); version != nil {
		r.checkConstraint(version.Str, version.Span)
	}
	for _, block := range hcl.Blocks(settings.Body) {
		shape := Grammar().Block("terraform").Block(block.Type)
		if shape == nil || len(block.Labels) != len(shape.Labels) {
			continue
		}
		// OpenTofu lets these blocks read variables and locals.
		r.use(block.Body)
		purpose := block.Type
		switch {
		case slices.Contains(stateBlocks, block.Type):
			purpose = "state"
			r.details.Backend = block.Key
			r.details.BackendType = block.Type
			for _, label := range block.Labels {
				r.details.BackendType += " " + label.Text
			}
			r.details.BackendBody = block.Body
		case block.Type == "provider_meta":
			purpose += " " + block.Labels[0].Text
			r.checkProviderName(block.Labels[0].Text, block.Labels[0].Span)
		}
		first, repeated := r.settings[purpose]
		switch {
		case repeated && !overrides && first.Type != block.Type:
			d := model.Errorf(model.RuleStructure, block.Key,
				"a module cannot have both %s and %s", blockNoun(first.Type), blockNoun(block.Type))
			r.report(d.Note(first.Key, "the other is here"))
		case repeated && !overrides:
			d := model.Errorf(model.RuleStructure, block.Key, "a module may have only one such %q block", block.Type)
			r.report(d.Note(first.Key, "the first is here"))
		}
		if repeated && block.Type == "required_providers" {
			block.Body = merge(first.Body, block.Body)
		}
		r.settings[purpose] = block
	}
}

// readRequirements reads the required_providers block.
func (r *moduleReader) readRequirements() {
	for _, pair := range hcl.Arguments(r.settings["required_providers"].Body) {
		requirement := &config.Requirement{Name: pair.Name, Source: impliedSource(pair.Name), Span: pair.Key}
		r.details.Requirements[pair.Name] = requirement
		switch {
		case pair.Value.Tag == hcl.Invalid:
		case isPlain(pair.Value, syntax.Map):
			r.readRequirement(pair.Value, requirement)
		case isText(pair.Value):
			if r.checkConstraint(pair.Value.Text, pair.Value.Span) {
				requirement.Constraint = pair.Value.Text
			}
		case isPlain(pair.Value, syntax.Int) || isPlain(pair.Value, syntax.Float):
			requirement.Constraint = pair.Value.Text
		default:
			r.errorf(model.RuleStructure, pair.Value.Span,
				`a provider is required as in { source = "hashicorp/aws", version = "~> 6.0" }`)
		}
	}
}

var requirementShape = &hcl.Shape{
	Type:      "required_providers",
	Arguments: []hcl.Argument{{Name: "source"}, {Name: "version"}, {Name: "configuration_aliases"}},
}

func (r *moduleReader) readRequirement(entry *syntax.Node, requirement *config.Requirement) {
	r.checkBody(entry, requirementShape, "the requirement of a provider")
	if version := r.constant(entry, "version", schema.String); version != nil && r.checkConstraint(version.Str, version.Span) {
		requirement.Constraint = version.Str
	}
	if written := r.constant(entry, "source", schema.String); written != nil {
		if address, ok := providerSource(written.Str); ok {
			requirement.Source = address
		} else {
			r.errorf(model.RuleStructure, written.Span,
				`the source of a provider is NAMESPACE/TYPE, perhaps after a host, as in "hashicorp/aws"`)
		}
	}
	example := "[" + requirement.Name + ".west]"
	for _, item := range r.staticList(entry.Get("configuration_aliases"), "configuration_aliases", example) {
		t := traversalOf(item)
		if isText(item) && isJSON(item.Span.File.Path) {
			t = traversalOf(hcl.Unquote(item))
		}
		switch {
		case isPlain(item, syntax.Null) && requirement.Name == "null":
		case t.name(0) != requirement.Name || len(t) > 2 || t.key(1) != nil:
			r.errorf(model.RuleStructure, item.Span, "an alias of this provider is written as in %s", example)
		case len(t) == 2:
			requirement.Aliases = append(requirement.Aliases, t.name(1))
		}
	}
}

// impliedSource is the source of a provider whose requirement gives none.
func impliedSource(name string) string { return "hashicorp/" + strings.ToLower(name) }

var publicRegistries = []string{"registry.terraform.io", "registry.opentofu.org"}

// providerSource returns an address in the form of config.Requirement.Source.
func providerSource(written string) (address string, ok bool) {
	parts := strings.Split(strings.ToLower(written), "/")
	switch {
	case len(parts) > 3 || slices.Contains(parts, "") || strings.ContainsAny(written, " \t"):
		return "", false
	case strings.HasPrefix(parts[len(parts)-1], "terraform-"):
		// That is the name of its repository.
		return "", false
	case len(parts) == 1:
		return impliedSource(written), true
	case len(parts) == 3 && slices.Contains(publicRegistries, parts[0]):
		parts = parts[1:]
	}
	return strings.Join(parts, "/"), true
}

var constraintPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(=|!=|>=|<=|>|<|~>)?\s*v?\d+(\.\d+)*(-?[A-Za-z~-][\w.~-]*|-\d[\w.~-]*)?(\+[\w.~-]+)?\s*$`)
})

// checkConstraint reports a version constraint that is malformed. It returns whether it is sound.
func (r *moduleReader) checkConstraint(constraint string, at source.Span) bool {
	for part := range strings.SplitSeq(constraint, ",") {
		if !constraintPattern().MatchString(part) {
			r.errorf(model.RuleStructure, at,
				`this is not a version constraint; write one such as "1.2.3", "~> 1.2" or ">= 1.2, < 2"`)
			return false
		}
	}
	return true
}
