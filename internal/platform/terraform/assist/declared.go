package assist

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// This file has the sets of the names that a module declares.

// declaration returns the meaning that all declared names have in common.
func (m *module) declaration(address string, kind answer.Kind, key source.Span) *meaning {
	s := symbol{m.dir, address}
	if at := strings.LastIndex(key.Text(), s.name()); at >= 0 {
		key = key.File.Span(int(key.Start)+at, int(key.Start)+at+len(s.name()))
	}
	return &meaning{name: s.name(), kind: kind, symbol: s, declared: key}
}

func listOf[T any](table *model.Table[T]) func(string) []string {
	return func(string) []string { return slices.Collect(table.Names()) }
}

func (m *module) variables() nameSet {
	return nameSet{listOf(&m.Parameters), func(name string) *meaning {
		p := m.Parameters.Get(name)
		if p == nil {
			return nil
		}
		variable := config.VariableOf(p)
		found := m.declaration("var."+name, answer.Parameter, p.Key)
		found.detail = typeText(variable.Type)
		found.deprecated = p.Node.Get("deprecated") != nil
		found.doc = func() string { return describeVariable(p) }
		found.hoverDoc = func() string { return markdown.Paragraphs(m.variableValues(p), m.describeReach(found.symbol)) }
		found.object = func() object {
			if !variable.Typed && !authoring.IsSecret(p) {
				return scope{module: m}.objectOf(p.Node.Get("default"))
			}
			return place{property: variable.Type.Property()}.object()
		}
		return found
	}}
}

func (m *module) locals() nameSet {
	return nameSet{listOf(&m.Locals), func(name string) *meaning {
		local := m.Locals.Get(name)
		if local == nil {
			return nil
		}
		found := m.declaration("local."+name, answer.Parameter, local.Key)
		found.doc = says(markdown.Heading("local", name, ""))
		found.hoverDoc = func() string { return markdown.Paragraphs(m.localValues(name), m.describeReach(found.symbol)) }
		found.object = func() object { return scope{module: m}.objectOf(local.Node) }
		return found
	}}
}

func (m *module) outputs() nameSet {
	return nameSet{listOf(&m.Outputs), func(name string) *meaning {
		output := m.Outputs.Get(name)
		if output == nil {
			return nil
		}
		found := m.declaration("output."+name, answer.Attribute, output.Key)
		found.deprecated = output.Node.Get("deprecated") != nil
		found.doc = says(markdown.Paragraphs(markdown.Heading("output", name, ""), markdown.Escape(output.Description)))
		found.hoverDoc = func() string { return m.outputValues(output) }
		found.object = func() object { return scope{module: m}.objectOf(output.Node.Get("value")) }
		return found
	}}
}

// blocks returns the words that may follow a prefix in the address of a block: for "data." the types of the data
// sources, and for "data.aws_ami." their names. What may be read of a block is up to read.
func (m *module) blocks(prefix string, read func(*model.Resource) object) nameSet {
	list := func(string) (words []string) {
		for name := range m.Resources.Names() {
			if rest, ok := strings.CutPrefix(name, prefix); ok && (prefix != "" || !strings.HasPrefix(name, providerPrefix)) {
				word, _, _ := strings.Cut(rest, ".")
				words = append(words, word)
			}
		}
		return words
	}
	return nameSet{list, func(word string) *meaning {
		further := m.blocks(prefix+word+".", read)
		if r := m.Resources.Get(prefix + word); r != nil {
			found := m.block(r)
			found.object = func() object { return anyOf(read(r), having(further)) }
			return found
		}
		if !slices.Contains(list(""), word) {
			return nil
		}
		return &meaning{name: word, kind: answer.Type, object: func() object { return having(further) }}
	}}
}

// providerPrefix starts the names of provider blocks among a module's resources.
const providerPrefix = "provider."

// block returns the meaning of the name of a resource, a data source, a module call or a provider block.
func (m *module) block(r *model.Resource) *meaning {
	found := m.declaration(r.Name, answer.Resource, r.Key)
	found.doc = func() string { return m.describeBlock(r) }
	found.hoverDoc = func() string { return m.instanceCounts(r) }
	return found
}

// instancesOf returns what may be read of a block. One with count or for_each is a collection.
func (m *module) instancesOf(r *model.Resource) object {
	if r.Node.Get("count") != nil || r.Node.Get("for_each") != nil {
		return collectionOf(func() object { return m.attributesOf(r) })
	}
	return m.attributesOf(r)
}

func (m *module) attributesOf(r *model.Resource) object {
	block := config.BlockOf(r)
	if block.Mode != config.Call {
		return m.typedBlock(block, r.Node).place().object()
	}
	if callee := m.callee(block.Name, r.Node); callee != nil {
		return having(callee.outputs())
	}
	return nil
}

// addresses returns the addresses of the blocks, which lead into the modules that they call.
func (m *module) addresses() nameSet {
	return m.blocks("", func(r *model.Resource) object {
		if block := config.BlockOf(r); block.Mode == config.Call {
			if callee := m.callee(block.Name, r.Node); callee != nil {
				inside := callee.addresses()
				return object{{names: inside, item: func() object { return having(inside) }}}
			}
		}
		return nil
	})
}

// formerAddresses is addresses for the "from" of a move or a removal. It offers what only the old version has, if
// there is any such block.
func (m *module) formerAddresses() nameSet {
	gone := func() nameSet {
		old, _ := m.old()
		if old == nil {
			return nameSet{}
		}
		left := &module{assistant: m.assistant, Module: &model.Module{Details: old.Details}, dir: m.dir, stacks: m.stacks}
		for _, r := range old.Resources.All {
			if !r.Unmanaged && m.Resources.Get(r.Name) == nil {
				left.Resources.Add(r.Name, r)
			}
		}
		return left.blocks("", func(*model.Resource) object { return nil })
	}
	present := m.addresses()
	return nameSet{
		list: func(typed string) []string { return union(gone(), present).all(typed) },
		find: func(word string) *meaning {
			found := union(gone(), present).get(word)
			if found != nil {
				found.object = func() object {
					return anyOf(having(withoutPlaces(having(gone()).attribute(word).names())), having(present).attribute(word))
				}
			}
			return found
		},
	}
}

// withoutPlaces is for names of the old version, which are declared nowhere that the editor could go.
func withoutPlaces(names nameSet) nameSet {
	return nameSet{names.all, func(name string) *meaning {
		if names.get(name) == nil {
			return nil
		}
		return &meaning{name: name, kind: answer.Resource, detail: "in the old version"}
	}}
}

// providerNames returns the provider configurations that a block may choose: aws, and after a dot its aliases.
func (m *module) providerNames() nameSet {
	declared := m.blocks(providerPrefix, func(*model.Resource) object { return nil })
	var required []meaning
	requirements := config.ModuleOf(m.Module).Requirements
	for _, name := range slices.Sorted(maps.Keys(requirements)) {
		aliases := union(m.blocks(providerPrefix+name+".", func(*model.Resource) object { return nil }),
			keywords(requirements[name].Aliases...))
		found := meaning{name: name, kind: answer.Type, declared: requirements[name].Span}
		if block := declared.get(name); block != nil && block.declared.Valid() {
			found = *block
		}
		found.object = func() object { return having(aliases) }
		required = append(required, found)
	}
	return union(setOf(required...), declared)
}

// inputOf describes the value that a variable takes. A validation of the form contains([...], var.x) gives the choices.
func inputOf(p *model.Parameter) place {
	if p == nil {
		return place{}
	}
	property := config.VariableOf(p).Type.Property()
	for _, validation := range hcl.Blocks(p.Node) {
		test := validation.Body.Get("condition")
		isChoice := test != nil && test.Tag == hcl.Call && len(test.Items) == 3 && test.Items[0].Text == "contains" &&
			test.Items[1].Tag == "" && test.Items[2].Span.Text() == "var."+p.Name
		if !isChoice || authoring.IsSecret(p) {
			continue
		}
		var choice schema.Constraint
		for _, item := range test.Items[1].Items {
			if isText(item) {
				choice.Allowed = append(choice.Allowed, item.Text)
			}
		}
		property.Constraints = append(property.Constraints, choice)
	}
	return place{property: property}
}
