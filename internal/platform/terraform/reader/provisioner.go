package reader

import (
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// provisionerArguments gives the arguments of each built-in provisioner.
var provisionerArguments = map[string][]hcl.Argument{
	"local-exec": {
		{Name: "command", Required: true}, {Name: "working_dir"}, {Name: "interpreter"}, {Name: "environment"}, {Name: "quiet"},
	},
	"remote-exec": {{Name: "inline"}, {Name: "script"}, {Name: "scripts"}},
	"file":        {{Name: "destination", Required: true}, {Name: "source"}, {Name: "content"}},
}

// removedProvisioners were once built in.
var removedProvisioners = []string{"chef", "habitat", "puppet", "salt-masterless"}

// provisioners compiles the provisioner and connection blocks in the body of a resource.
func (r *moduleReader) provisioners(body *syntax.Node) (compiled []*model.Expr) {
	shape := Grammar().Block("resource").Block("provisioner")
	connections := blocksOf(body, "connection")
	runsOnDestroy := false
	for _, block := range blocksOf(body, "provisioner") {
		if len(block.Labels) != len(shape.Labels) {
			r.mention(block.Body)
			continue
		}
		r.checkProvisioner(block, shape)
		r.keyword(block.Body, "on_failure", "fail", "continue")
		if r.keyword(block.Body, "when", "create", "destroy") == "destroy" {
			runsOnDestroy = true
			r.checkDestroyReferences(block.Body)
		}
		compiled = append(compiled, r.properties(block, shape))
		connections = append(connections, blocksOf(block.Body, "connection")...)
	}
	if runsOnDestroy {
		r.checkDestroyReferences(bodyOf(body, "connection"))
	}
	for _, block := range connections {
		compiled = append(compiled, r.properties(block, shape.Block("connection")))
	}
	return compiled
}

// checkProvisioner checks the type of a provisioner and, if that is built in, its arguments.
func (r *moduleReader) checkProvisioner(block hcl.BlockOf, shape *hcl.Shape) {
	label := block.Labels[0]
	own := provisionerArguments[label.Text]
	switch {
	case slices.Contains(removedProvisioners, label.Text):
		r.errorf(model.RuleUnknownType, label.Span, "the provisioner %q has been removed", label.Text)
	case own == nil:
		// Any other name may be a plugin's.
		d := model.Errorf(model.RuleUnknownType, label.Span, "unknown provisioner %s", model.Quote(label.Text))
		d = d.Suggest(label.Text, maps.Keys(provisionerArguments))
		if d.Suggestion != "" {
			r.report(d)
		}
	case bodyOf(block.Body, escapeType) == nil:
		whole := &hcl.Shape{Type: shape.Type, Arguments: slices.Concat(own, shape.Arguments), Blocks: shape.Blocks}
		for _, pair := range hcl.Arguments(block.Body) {
			r.checkArgument(&pair, whole, "the provisioner "+model.Quote(label.Text))
		}
		if own[0].Required {
			r.require(block, own[0].Name)
		}
	}
}

// keyword returns an argument that must be one of some words, or "".
func (r *moduleReader) keyword(body *syntax.Node, argument string, words ...string) string {
	n := body.Get(argument)
	if n == nil {
		return ""
	}
	n = r.unquoted(n)
	if n.Tag == hcl.Name && slices.Contains(words, n.Text) {
		return n.Text
	}
	d := model.Errorf(model.RuleStructure, n.Span, "%q must be %s", argument, model.Join(words, "or"))
	if n.Tag == hcl.Name {
		d = d.Suggest(n.Text, slices.Values(words))
	}
	r.report(d)
	return ""
}

// checkDestroyReferences reports what a body cannot read when its resource is destroyed, as the rest may be gone.
func (r *moduleReader) checkDestroyReferences(body *syntax.Node) {
	for _, t := range referencesIn(body) {
		if len(t) > 1 && !isInstanceKey(t) && !slices.Contains([]string{"self", "path", "terraform", "tofu"}, t.name(0)) {
			r.errorf(model.RuleStructure, t[len(t)-1].span,
				"a provisioner that runs on destroy, and its connection, can refer only to self, count.index and each.key")
		}
	}
}
