package assist

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// longestType is the length past which a type is named only by its kind.
const longestType = 120

func typeText(t *convert.Type) string {
	text := t.String()
	if len(text) > longestType {
		return propertyText(t.Property())
	}
	return text
}

// propertyText names a property's type as the language does.
func propertyText(p *schema.Property) string {
	switch {
	case p == nil:
		return "any"
	case p.Block:
		return "block"
	case p.Kind == schema.List && p.Unordered:
		return "set(" + propertyText(p.Element) + ")"
	case p.Kind == schema.List:
		return "list(" + propertyText(p.Element) + ")"
	case p.Kind == schema.Map && p.Fields == nil:
		return "map(" + propertyText(p.Element) + ")"
	}
	return [...]string{
		schema.Any: "any", schema.String: "string", schema.Integer: "number", schema.Number: "number",
		schema.Boolean: "bool", schema.Map: "object",
	}[p.Kind]
}

func describeVariable(p *model.Parameter) string {
	var facts []string
	if isRequired(p) {
		facts = append(facts, "Required")
	}
	for _, c := range inputOf(p).property.Constraints {
		facts = append(facts, authoring.DescribeConstraint(&c)...)
	}
	if note := p.Node.Get("deprecated"); isText(note) {
		facts = append(facts, "**Deprecated.** "+markdown.Escape(note.Text))
	}
	heading := markdown.Heading("variable", p.Name, typeText(config.VariableOf(p).Type))
	return markdown.Paragraphs(heading, markdown.Escape(p.Description), markdown.Bullets(facts))
}

var blockNouns = map[config.Mode]string{
	config.Managed: "resource", config.Data: "data source", config.Ephemeral: "ephemeral resource",
	config.Call: "module", config.Provider: "provider",
}

func (m *module) describeBlock(r *model.Resource) string {
	block := config.BlockOf(r)
	parts := []string{markdown.Heading(blockNouns[block.Mode], r.Name, "")}
	switch block.Mode {
	case config.Call:
		// The source is not quoted, since a URL may hold a token.
		if callee := m.callee(block.Name, r.Node); callee != nil {
			link := markdown.FileLink(authoring.Relative(m.path, callee.dir), callee.Doc.File.Path, "")
			parts = append(parts, "Calls the module in "+link+".")
		} else {
			parts = append(parts, "The module is not here, so what an edit of this call does cannot be worked out.")
		}
	case config.Managed:
		if t := m.typedBlock(block, r.Node).found().Type; t != nil {
			parts = append(parts, authoring.DescribeStake(t.Stake))
		}
		if r.Lifecycle != nil && r.Lifecycle.Protect.Valid() {
			parts = append(parts, "`prevent_destroy` refuses a plan that destroys it.")
		}
	}
	return markdown.Paragraphs(parts...)
}

// mostReplacing is how many of the arguments that replace a resource its type lists.
const mostReplacing = 20

func (b *typedBlock) describeType() string {
	found := b.found()
	t := found.Type
	var replacing []string
	for _, field := range settable(t.Properties) {
		if b.Mode == config.Managed && t.EffectOf([]string{field.Name}) == schema.Replace {
			replacing = append(replacing, markdown.Code(field.Name))
		}
	}
	if len(replacing) > mostReplacing {
		replacing = append(replacing[:mostReplacing], "others")
	}
	heading := markdown.Heading(blockNouns[b.Mode], b.Type, "")
	parts := []string{heading, markdown.Escape(t.Description), authoring.DescribeStake(t.Stake)}
	if len(replacing) > 0 {
		parts = append(parts, "**It is replaced** by any change of "+model.Join(replacing, "or")+".")
	}
	parts = append(parts, b.DescribeSupport(t.Support), authoring.DocLink(t))
	if found.Version != "" {
		parts = append(parts, "As in version "+markdown.Escape(found.Version)+" of the provider.")
	}
	return markdown.Paragraphs(parts...)
}

// describe is the hover of an argument, an attribute, or a field of a variable's object.
func (p place) describe(noun string, required bool) string {
	property := *p.property
	if property.Block {
		noun = "block"
	}
	heading := markdown.Heading(noun, p.path[len(p.path)-1], strings.TrimPrefix(propertyText(&property), "block"))
	if p.block == nil {
		property.Default = nil // It is the author's, and may be a secret.
		return markdown.Paragraphs(heading, markdown.Bullets(authoring.PropertyFacts(&property, required)))
	}
	facts := authoring.PropertyFacts(&property, required)
	for _, trait := range []struct {
		holds bool
		fact  string
	}{
		{property.ReadOnly, "Set by the provider"},
		{property.Computed, "Chosen by the provider if it is not given"},
		{property.Sensitive, "Sensitive"},
		{property.WriteOnly, "Never stored, so a change of it alone is not noticed"},
	} {
		if trait.holds {
			facts = append(facts, trait.fact)
		}
	}
	return markdown.Paragraphs(heading, markdown.Escape(property.Description), p.describeChange(), markdown.Bullets(facts),
		p.block.DescribeSupport(property.Support))
}

// outcomeWords start the line of each rule that depends on the values.
var outcomeWords = [...]string{
	schema.InPlace: "The update may fail", schema.Rebuild: "Loses", schema.MayReplace: "May replace",
	schema.Replace: "Replaces", schema.Forbidden: "The update fails",
}

// describeChange says what changing an argument does, and what that costs.
func (p place) describeChange() string {
	b := p.block
	switch {
	case b.Mode == config.Provider && len(p.path) == 1 && slices.Contains(provider.Placement(b.Type), p.path[0]):
		return "**It says where the provider's resources are**, so changing it may replace them."
	case b.Mode != config.Managed || p.property.ReadOnly:
		return ""
	case b.ignores(p.path):
		return "`ignore_changes` leaves its edits out, unless the resource is replaced for another reason."
	}
	written := b.asWritten()
	parts := []string{written.DescribeEffect(p.path)}
	if p.holdsReplacing() {
		parts[0] = "**Changing some of what it holds replaces the resource.**"
	}
	var rules []string
	for _, impact := range provider.RulesAt(written.Type, p.path) {
		outcome := outcomeWords[impact.Effect]
		if impact.Effect == schema.Rebuild {
			outcome += " " + cmp.Or(impact.Loses, "what it holds")
		}
		rules = append(rules, markdown.Escape(outcome+": it "+impact.Reason+"."))
	}
	if len(rules) > 0 {
		parts = append(parts, "That depends on the values:", markdown.Bullets(slices.Compact(rules)))
	}
	if p.replaces() || written.WorstImpact(p.path).Effect == schema.MayReplace {
		parts = append(parts, authoring.DescribeStake(written.Type.Stake))
	}
	return markdown.Paragraphs(parts...)
}

func (b *typedBlock) asWritten() authoring.Resource {
	written := func(path []string) *syntax.Node {
		if len(path) > 0 && b.node.Get(path[0]) == nil {
			// A nested block has no plain path, so what it holds is not known.
			if slices.ContainsFunc(hcl.Blocks(b.node), func(block hcl.BlockOf) bool { return makes(block, path[0]) }) {
				return b.node
			}
		}
		return b.node.Lookup(path)
	}
	return authoring.Resource{Types: b.types(), Type: b.found().Type, Written: written}
}

// makes reports whether a block is of a type, or is a dynamic one for it.
func makes(block hcl.BlockOf, blockType string) bool {
	return block.Type == blockType || block.Type == "dynamic" && len(block.Labels) > 0 && block.Labels[0].Text == blockType
}

// holdsReplacing reports whether only some arguments within a nested block replace the resource.
func (p place) holdsReplacing() bool {
	t := p.block.found().Type
	return t.EffectOf(p.path) < schema.Replace && slices.ContainsFunc(t.Updates, func(rule schema.UpdateRule) bool {
		return rule.Effect == schema.Replace && len(rule.Path) > len(p.path) && slices.Equal(rule.Path[:len(p.path)], p.path)
	})
}

// replaces reports whether some change of the value is known to replace the resource.
func (p place) replaces() bool {
	return p.block.asWritten().WorstImpact(p.path).Effect == schema.Replace || p.holdsReplacing()
}

// ignores reports whether the block's ignore_changes covers a path.
func (b *typedBlock) ignores(path []string) bool {
	r := b.Resources.Get(b.address())
	return r != nil && r.Lifecycle != nil && slices.ContainsFunc(r.Lifecycle.Ignore, func(ignored model.WrittenPath) bool {
		return len(ignored.Path) <= len(path) && slices.Equal(ignored.Path, path[:len(ignored.Path)])
	})
}
