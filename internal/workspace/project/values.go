package project

import (
	"cmp"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/spell"
	"stack-lint/internal/syntax/sniff"
)

// This file compares the values that an environment sets with the parameters that a template declares.

// assigned is the names that an environment gives values to.
type assigned struct {
	names []string
	// areDefaults is set if the values are defaults, which reach nested templates too. Parameters go to the root alone.
	areDefaults bool
	// orFormerly lets a parameter count that only the old version of a template declares.
	orFormerly bool
}

// isMost reports whether a count is more than half of the names.
func (a assigned) isMost(count int) bool { return 2*count > len(a.names) }

func (f *facts) setsValues() bool { return len(f.parameters)+len(f.defaults) > 0 }

// pairingNames returns the names that an environment is paired by: its parameters or, if it has none, its defaults.
func (f *facts) pairingNames() assigned {
	if len(f.parameters) == 0 {
		return assigned{names: f.defaults, areDefaults: true}
	}
	return assigned{names: f.parameters}
}

// pairingFacts returns the facts by which an environment is paired. One that the edit has
// emptied or broken still belongs where it did, or the return to the defaults would be missed.
func (idx *Index) pairingFacts(env *Entry) *facts {
	if f := idx.factsOf(env); f.setsValues() {
		return f
	}
	if before := idx.former(env); before != nil {
		return idx.factsOf(before)
	}
	return &env.facts
}

// formerNames returns the names by which an environment was paired before the edit, with the templates as they were.
func (idx *Index) formerNames(env *Entry) assigned {
	set := idx.factsOf(cmp.Or(idx.former(env), env)).pairingNames()
	set.orFormerly = true
	return set
}

// parametersOf returns the parameters that a template declares, or with orFormerly that either version of it does.
func (idx *Index) parametersOf(t *Entry, orFormerly bool) []string {
	own := idx.factsOf(t).parameters
	if orFormerly && idx.former(t) != nil {
		return slices.Concat(own, idx.factsOf(idx.former(t)).parameters)
	}
	return own
}

// countDeclared counts the names that a template declares. For defaults, the templates that it includes count too.
// A parameter with a typo counts, so that the typo is reported and does not just undo the pairing.
func (idx *Index) countDeclared(t *Entry, set assigned) (count int) {
	own := idx.parametersOf(t, set.orFormerly)
	for _, name := range set.names {
		if set.areDefaults {
			if idx.parametersInTree(t, set.orFormerly)[name] {
				count++
			}
		} else if slices.Contains(own, name) || isTypo(name, own) {
			count++
		}
	}
	return count
}

func (idx *Index) declaresAll(t *Entry, set assigned) bool {
	return idx.countDeclared(t, set) == len(set.names)
}

// isTypo reports whether a name is one edit away from a declared one. Short names are too often so by chance.
func isTypo(name string, declared []string) bool {
	return len(name) > 4 && spell.OneApart(name, spell.Nearest(name, slices.Values(declared)))
}

// treeKey holds the arguments of parametersInTree.
type treeKey struct {
	root       *Entry
	orFormerly bool
}

// parametersInTree returns the parameters of a root and of every template that it may include.
func (idx *Index) parametersInTree(root *Entry, orFormerly bool) map[string]bool {
	p := idx.pairingTables()
	key := treeKey{root, orFormerly}
	if p.declared[key] == nil {
		p.declared[key] = map[string]bool{}
		definers := func(alias string) []*Entry { return nearest(idx.aliasTables().defining[alias], root, anyEntry) }
		for _, t := range idx.reachableFrom(root, definers).templates {
			for _, name := range idx.parametersOf(t, orFormerly) {
				p.declared[key][name] = true
			}
		}
	}
	return p.declared[key]
}

// Fits reports whether environments could be meant for a template: it declares at least half of the parameters
// that each of them sets.
func (idx *Index) Fits(t *Entry, environments []string) bool {
	return !slices.ContainsFunc(environments, func(path string) bool {
		env := idx.Lookup(path)
		if env == nil || env.Kind != sniff.Environment {
			return false
		}
		names := idx.factsOf(env).parameters
		return len(names) > 0 && 2*idx.countDeclared(t, assigned{names: names}) < len(names)
	})
}

// Provides returns the names of the aliases and the defaults that an environment gives. A default maps to true, and
// an alias to false.
func (idx *Index) Provides(env *Entry) map[string]bool {
	f := idx.factsOf(env)
	names := map[string]bool{}
	for _, alias := range f.aliases {
		names[alias.Name] = false
	}
	for _, name := range f.defaults {
		names[name] = true
	}
	return names
}

// maySetParameters tells from its text alone whether an environment can have parameters.
func (e *Entry) maySetParameters() bool {
	section := e.Platform.Grammar().EnvironmentSections.For(model.RoleParameters)
	return section == nil || sniff.Mentions(e.File.Text, section.Name)
}
