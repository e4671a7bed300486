package assist

import (
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// A symbol is a name that the project gives: a config key (answer.Parameter), a variable (answer.Value), a resource or an
// output (answer.Attribute). The zero symbol is none.
type symbol struct {
	kind answer.Kind
	name string
}

// A section is one that declares symbols.
type section struct {
	name string
	kind answer.Kind
}

var sections = []section{
	{"config", answer.Parameter},
	{"configuration", answer.Parameter},
	{"variables", answer.Value},
	{"resources", answer.Resource},
	{"outputs", answer.Attribute},
}

// A role is what an occurrence does with its symbol.
type role uint8

const (
	declares role = iota
	// sets is a key of a stack's config, or of the questions that "pulumi new" asks.
	sets
	// reads is "${name}", and readsByKey is `${["name"]}`.
	reads
	readsByKey
)

// An occurrence is a symbol where it is written. The span covers its name without quotes or a namespace.
type occurrence struct {
	span source.Span
	role role
}

// symbolNamed returns what the first name in "${...}" stands for, in the order in which Pulumi looks.
func (f *file) symbolNamed(name string) symbol {
	switch {
	case f.module.Resources.Get(name) != nil:
		return symbol{answer.Resource, name}
	case name == program.BuiltInName:
		return symbol{}
	case f.module.Locals.Get(name) != nil:
		return symbol{answer.Value, name}
	}
	return symbol{answer.Parameter, program.ConfigName(f.module, name)}
}

// occurrences finds a symbol in the project, its program and its stacks. It looks at every string, and not at what the
// reader has compiled, so a use inside a faulty call is found too.
func (f *file) occurrences(of symbol) (found []occurrence) {
	add := func(span source.Span, role role) {
		found = append(found, occurrence{model.Within(span, of.name), role})
	}
	addReads := func(n *syntax.Node) {
		for _, access := range accessesIn(n) {
			if f.symbolNamed(access[0].Name) != of {
				continue
			}
			if access[0].Form == program.Keyed {
				add(access[0].Span, readsByKey)
			} else {
				add(access[0].Span, reads)
			}
		}
	}
	for _, doc := range f.module.Docs {
		for _, section := range sections {
			// The project's own config is plain data.
			isComputed := doc == f.programDoc() && (section.name != "config" || doc != f.module.Doc)
			for _, pair := range pairsOf(child(doc.Root, section.name)) {
				if f.declaredBy(section, pair) == of {
					add(pair.Key, declares)
				}
				if isComputed {
					visitTexts(pair.Value, addReads)
				}
			}
		}
	}
	if of.kind != answer.Parameter {
		return found
	}
	for _, pair := range slices.Concat(f.stackEntries(), pairsOf(child(f.module.Doc.Root, "template", "config"))) {
		if f.readAs(pair.Name) == of.name {
			add(pair.Key, sets)
		}
	}
	return found
}

func (f *file) declaredBy(s section, pair syntax.Pair) symbol {
	if s.kind == answer.Parameter {
		return symbol{s.kind, program.ConfigName(f.module, pair.Name)}
	}
	return symbol{s.kind, pair.Name}
}

// visitTexts visits the values under a node, and the keys.
func visitTexts(root *syntax.Node, visit func(*syntax.Node)) {
	read.Walk(root, func(n *syntax.Node) {
		visit(n)
		for i := range n.Pairs {
			visit(n.Pairs[i].KeyNode())
		}
	})
}

// spansOf returns the places of the occurrences that have one of some roles.
func spansOf(all []occurrence, roles ...role) (spans []source.Span) {
	for _, o := range all {
		if slices.Contains(roles, o.role) {
			spans = append(spans, o.span)
		}
	}
	return spans
}
