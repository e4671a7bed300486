package project

import (
	"slices"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// pairing holds the lookup tables and remembered answers by which environments are matched with templates.
type pairing struct {
	// namesakes gives the environments that are named after a template, by the template's stem.
	namesakes map[string][]*Entry

	// defining gives the environments that define an alias, and wildcards the aliases that end in "*".
	// aliasTables fills in both on first use.
	defining  map[string][]*Entry
	wildcards []string

	// owned gives the environments that each root has by their parameters. It is only made for a complete index.
	owned map[*Entry][]*Entry
	// The rest remember the answers of Index.templatesBy, owners, parametersInTree and isType.
	byFolder map[string][]*Entry
	owners   map[*Entry]ownership
	declared map[treeKey]map[string]bool
	types    map[*stack.Platform][]string
}

// pairingTables returns the index's pairing. On first use it fills in the table that needs only the files' paths.
func (idx *Index) pairingTables() *pairing {
	if idx.pairing != nil {
		return idx.pairing
	}
	p := &pairing{
		byFolder:  map[string][]*Entry{},
		namesakes: map[string][]*Entry{},
		owners:    map[*Entry]ownership{},
		declared:  map[treeKey]map[string]bool{},
		types:     map[*stack.Platform][]string{},
	}
	idx.pairing = p
	for _, env := range idx.environments {
		for _, stem := range templateStems(env.File.Path) {
			p.namesakes[stem] = append(p.namesakes[stem], env)
		}
	}
	return p
}

// templatesBy returns the templates in a folder and in the folders directly under it.
func (idx *Index) templatesBy(dir string) []*Entry {
	p := idx.pairingTables()
	templates, known := p.byFolder[dir]
	if !known {
		templates = filter(within(idx.Entries, dir), func(t *Entry) bool {
			own := source.Dir(t.File.Path)
			return t.Kind == sniff.Template && (own == dir || source.Dir(own) == dir)
		})
		p.byFolder[dir] = templates
	}
	return templates
}

// templatesWithStem returns the templates that have a path, but for its extension.
func (idx *Index) templatesWithStem(stem string) []*Entry {
	return filter(startingWith(idx.Entries, stem), func(t *Entry) bool {
		return t.Kind == sniff.Template && stemOf(t.File.Path) == stem
	})
}

// aliasTables returns the pairing with its aliases filled in, which takes parsing every environment.
func (idx *Index) aliasTables() *pairing {
	p := idx.pairingTables()
	if p.defining != nil {
		return p
	}
	p.defining = map[string][]*Entry{}
	for _, env := range idx.inferable(idx.environments) {
		for _, alias := range env.facts.aliases {
			if len(p.defining[alias.Name]) == 0 && strings.HasSuffix(alias.Name, "*") {
				p.wildcards = append(p.wildcards, alias.Name)
			}
			if others := p.defining[alias.Name]; len(others) == 0 || others[len(others)-1] != env {
				p.defining[alias.Name] = append(others, env)
			}
		}
	}
	return p
}

// inferable parses some environments, and returns those that may be paired without the user saying so.
func (idx *Index) inferable(envs []*Entry) []*Entry {
	idx.parseAll(envs)
	return filter(envs, func(env *Entry) bool { return !idx.Jinja(env) && !idx.Unpairable(env.File.Path) })
}

// pairableByValues returns those of some environments that set values and are named after no template.
func (idx *Index) pairableByValues(envs []*Entry) []*Entry {
	return filter(idx.inferable(envs), func(env *Entry) bool {
		return len(idx.namedAfter(env)) == 0 && idx.pairingFacts(env).setsValues()
	})
}

// isType reports whether a name is one of a platform's own types. It searches the list of names, since asking for
// the type's schema would decode it here while the other cores wait.
func (idx *Index) isType(platform *stack.Platform, name string) bool {
	p := idx.pairingTables()
	if p.types[platform] == nil {
		p.types[platform] = platform.Catalog().Types()
	}
	_, found := slices.BinarySearch(p.types[platform], name)
	return found
}
