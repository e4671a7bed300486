package assist

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// modes gives the types of block that a provider has a schema for.
var modes = map[string]config.Mode{
	"resource": config.Managed, "data": config.Data, "ephemeral": config.Ephemeral, "provider": config.Provider,
}

// A typedBlock is a block that a provider may have a schema for.
type typedBlock struct {
	*module
	*config.Block
	node *syntax.Node
	// found unpacks the schema, so it is left until a question needs that.
	found func() provider.Found
}

func (m *module) typedBlock(block *config.Block, node *syntax.Node) *typedBlock {
	local := block.Provider.Name
	if block.Mode == config.Provider {
		local = block.Type
	}
	find := func() provider.Found { return provider.Find(m.types(), m.wanted(local), evaluate.TypeName(block)) }
	return &typedBlock{m, block, node, sync.OnceValue(find)}
}

// writtenBlock is typedBlock for a block as it stands in the text, which may be too faulty for the reader to keep.
func (m *module) writtenBlock(mode config.Mode, labels []hcl.Label, node *syntax.Node) *typedBlock {
	block := &config.Block{Mode: mode, Type: labels[0].Text, Name: labels[len(labels)-1].Text}
	block.Provider.Name, _, _ = strings.Cut(block.Type, "_")
	chosen := node.Get("provider")
	for chosen != nil && len(chosen.Items) > 0 {
		chosen = chosen.Items[0]
	}
	if chosen.Is(syntax.String) {
		block.Provider.Name, _, _ = strings.Cut(chosen.Text, ".")
	}
	return m.typedBlock(block, node)
}

func (b *typedBlock) address() string { return evaluate.TypeName(b.Block) + "." + b.Name }

// types returns the project's resource types.
func (a *assistant) types() schema.Provider {
	if m := a.module(filepath.Dir(a.path)); m != nil && len(m.stacks()) > 0 {
		return a.TypesOf(m.stacks()[0])
	}
	return a.TypesOf(stack.Request{})
}

// wanted gathers what the module and its first root say of a provider.
func (m *module) wanted(local string) provider.Want {
	if local == "terraform" {
		return provider.Want{}
	}
	want := provider.Want{Source: "hashicorp/" + local}
	if required := config.ModuleOf(m.Module).Requirements[local]; required != nil && required.Source != "" {
		want.Source = required.Source
	}
	roots := m.roots()
	for _, each := range append([]*module{m}, roots[:min(len(roots), 1)]...) {
		details := config.ModuleOf(each.Module)
		for _, required := range details.Requirements {
			if required.Source == want.Source && required.Constraint != "" {
				want.Constraints = append(want.Constraints, required.Constraint)
			}
		}
		want.Locked = details.Locked[want.Source]
	}
	return want
}

// likelyProviders lists the providers that the module uses, and then the built-in ones that what is typed could be of.
func (m *module) likelyProviders(typed string) []string {
	names := slices.Sorted(maps.Keys(config.ModuleOf(m.Module).Requirements))
	for _, r := range m.Resources.All {
		// The block that is being typed is among them.
		if name := config.BlockOf(r).Provider.Name; name != "" && name != typed && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	start, _, _ := strings.Cut(typed, "_")
	usesNone := len(names) == 0
	for _, name := range append(catalog.Names(), "terraform") {
		if (usesNone || start != "" && strings.HasPrefix(name, start)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// typesOf returns the types that the first label of a block may name.
func (m *module) typesOf(mode config.Mode, node *syntax.Node) nameSet {
	blockOf := func(name string) *typedBlock { return m.writtenBlock(mode, []hcl.Label{{Text: name}}, node) }
	list := func(typed string) (names []string) {
		if mode == config.Provider {
			return union(keywords(m.likelyProviders("")...), keywords(catalog.Names()...)).all(typed)
		}
		prefix := evaluate.TypeName(&config.Block{Mode: mode})
		for _, local := range m.likelyProviders(typed) {
			for _, name := range blockOf(local + "_").found().Candidates() {
				names = append(names, strings.TrimPrefix(name, prefix))
			}
		}
		return names
	}
	return nameSet{list, func(name string) *meaning {
		block := blockOf(name)
		t := block.found().Type
		if t == nil {
			return nil
		}
		found := &meaning{name: name, kind: answer.Type, doc: block.describeType}
		found.deprecated, _ = authoring.StatusOf(t.Support)
		found.snippet = func() string {
			var text snippet
			label := ` "` + text.placeholder("name") + `"`
			if mode == config.Provider {
				label = ""
			}
			return name + `"` + label + " " + text.block(requiredFields(t.Properties))
		}
		return found
	}}
}
