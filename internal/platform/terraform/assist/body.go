package assist

import (
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// A body is the inside of a block or a file, with all that says what may be written there.
type body struct {
	hcl.BlockOf
	// shape has what the language defines. It is never nil.
	shape *hcl.Shape
	// place has what a provider defines.
	place lazyPlace
	// readers returns the modules whose variables the arguments set, in a module call or a file of values. It may be nil.
	readers func() []*module
	// owner is the top-level block, if that is one with a schema.
	owner *typedBlock
	// path has the names of the provider's blocks from the owner to here.
	path []string
}

// keys returns the names of the arguments and blocks that the body may have.
func (b *body) keys() nameSet {
	sets := []nameSet{languageKeys(b.shape)}
	if b.Type != "dynamic" {
		sets = append(sets, b.place().keys())
	}
	for _, m := range b.modules() {
		sets = append(sets, m.inputs())
	}
	// The language has the last word on a name, but what a provider or a module defines is offered first.
	return nameSet{union(append(slices.Clone(sets[1:]), sets[0])...).list, union(sets...).find}
}

func (b *body) modules() []*module {
	if b.readers == nil {
		return nil
	}
	return b.readers()
}

// booleanSettings are the arguments of the language that are true or false.
var booleanSettings = []string{
	"sensitive", "ephemeral", "nullable", "const", "create_before_destroy", "prevent_destroy", "destroy", "enabled",
}

// valueOf describes the value of an argument.
func (b *body) valueOf(name string) place {
	if b.shape.Argument(name) != nil {
		if slices.Contains(booleanSettings, name) {
			return place{property: &schema.Property{Kind: schema.Boolean}}
		}
		return place{}
	}
	for _, m := range b.modules() {
		if p := m.Parameters.Get(name); p != nil {
			return inputOf(p)
		}
	}
	return b.place().field(name)
}

// inputs returns the variables as the arguments that set them.
func (m *module) inputs() nameSet {
	variables := m.variables()
	return nameSet{variables.list, func(name string) *meaning {
		found := variables.get(name)
		if found != nil {
			found.required = isRequired(m.Parameters.Get(name))
			found.snippet = says(name + " = $1")
		}
		return found
	}}
}

func isRequired(p *model.Parameter) bool { return p.Node.Get("default") == nil }

// languageKeys returns the arguments and blocks that the language itself defines in a body.
func languageKeys(shape *hcl.Shape) nameSet {
	list := func(string) []string {
		arguments := moreslices.Map(shape.Arguments, func(argument hcl.Argument) string { return argument.Name })
		blocks := moreslices.Map(shape.Blocks, func(block *hcl.Shape) string { return block.Type })
		return slices.DeleteFunc(append(arguments, blocks...), func(name string) bool { return name == "_" })
	}
	return nameSet{list, func(name string) *meaning {
		found := &meaning{name: name, kind: answer.Keyword}
		if argument := shape.Argument(name); argument != nil {
			found.required = argument.Required
			found.doc = says(markdown.Paragraphs(markdown.Heading("setting", name, ""), markdown.Escape(argument.Doc)))
			found.snippet = says(name + " = " + languageValue(name))
			return found
		}
		block := shape.Block(name)
		if block == nil {
			return nil
		}
		found.repeats = !block.Once
		found.doc = says(markdown.Paragraphs(markdown.Heading("block", name, ""), markdown.Escape(block.Doc)))
		found.snippet = func() string { return new(snippet).languageBlock(block) }
		return found
	}}
}

// languageValue is the snippet for the value of a setting.
func languageValue(name string) string {
	switch name {
	case "depends_on", "ignore_changes", "replace_triggered_by":
		return "[$1]"
	case "source", "version", "description", "alias", "error_message", "required_version":
		return `"$1"`
	}
	return "$1"
}

// writtenNames lists the keys that a body or an object has, but for the one at an offset.
func writtenNames(n *syntax.Node, offset int) (names []string) {
	if n == nil {
		return nil
	}
	for i, pair := range n.Pairs {
		if block, ok := hcl.AsBlock(&n.Pairs[i]); ok {
			pair.Name = block.Type
		}
		if !touches(pair.Key, offset) {
			names = append(names, pair.Name)
		}
	}
	return names
}
