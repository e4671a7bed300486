package project

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
)

// This file decides which root templates an environment belongs to: those that it is named after, or else the one
// that declares the parameters which it sets.

// ownership says which templates an environment gives its values to.
type ownership struct {
	templates []*Entry
	// candidates are the templates that it fits in part, or equally well, if it has no owner.
	candidates []*Entry
}

// CandidateOwners returns the templates that an environment could belong to, when no one of them is clearly its owner.
func (idx *Index) CandidateOwners(env *Entry) []*Entry { return idx.owners(env).candidates }

// HasLikelyOwner reports whether one of an environment's CandidateOwners declares most of the names that it sets.
func (idx *Index) HasLikelyOwner(env *Entry) bool {
	set := idx.pairingFacts(env).pairingNames()
	return slices.ContainsFunc(idx.CandidateOwners(env), func(t *Entry) bool { return set.isMost(idx.countDeclared(t, set)) })
}

func (idx *Index) owners(env *Entry) ownership {
	p := idx.pairingTables()
	found, known := p.owners[env]
	if known {
		return found
	}
	found = ownership{templates: idx.namedAfter(env)}
	if len(found.templates) == 0 {
		found = idx.ownersByValues(env)
	}
	p.owners[env] = found
	return found
}

// ownersByValues pairs an environment by what it sets. An edit does not undo that: if a slip in the environment, or a
// parameter that a template has renamed, leaves it without an owner, it stays with the one that it had.
func (idx *Index) ownersByValues(env *Entry) ownership {
	set := idx.pairingFacts(env).pairingNames()
	found := idx.ownersByParameters(env, set)
	if len(found.templates) > 0 && idx.former(env) == nil {
		return found
	}
	before := idx.ownersByParameters(env, idx.formerNames(env))
	switch {
	case len(before.templates) == 0:
		return found
	case len(found.templates) == 0:
		return before
	case set.areDefaults:
		// Defaults may be shared, and a root that the environment no longer gives any returns to its own.
		both := slices.SortedFunc(slices.Values(slices.Concat(found.templates, before.templates)), byPath)
		return ownership{templates: slices.Compact(both)}
	case idx.declaresAll(before.templates[0], set):
		return before
	}
	return found
}

// HasOwnValues reports whether an environment that sets values is named after a template.
func (idx *Index) HasOwnValues(t *Entry) bool {
	return slices.ContainsFunc(idx.ownNamesakes(t), func(env *Entry) bool { return idx.pairingFacts(env).setsValues() })
}

// ownNamesakes returns the environments that belong to a template by their name.
func (idx *Index) ownNamesakes(t *Entry) []*Entry {
	return filter(idx.inferable(idx.namesakes(t)), func(env *Entry) bool { return slices.Contains(idx.namedAfter(env), t) })
}

// ownEnvironments returns the environments that belong to a root, by its name or by their parameters.
// Those with the fewest aliases come first.
func (idx *Index) ownEnvironments(root *Entry) []*Entry {
	envs := append(idx.ownNamesakes(root), idx.ownedBy(root)...)
	slices.SortStableFunc(envs, func(a, b *Entry) int { return len(a.facts.aliases) - len(b.facts.aliases) })
	return envs
}

// ownedBy returns the environments that belong to a root by their parameters.
func (idx *Index) ownedBy(root *Entry) []*Entry {
	p := idx.pairingTables()
	if !idx.complete {
		// Finding an environment's owner means parsing its neighbours, so only the likely ones are asked about.
		likely := filter(idx.environments, func(env *Entry) bool {
			_, known := p.owners[env]
			// One that is far off must set the root's own parameters.
			return env.Platform == idx.PlatformOf(root) && (known || near(root, env) || env.maySetParameters())
		})
		return filter(idx.pairableByValues(likely), func(env *Entry) bool {
			return idx.mayOwn(root, env) && slices.Contains(idx.owners(env).templates, root)
		})
	}
	if p.owned == nil {
		p.owned = map[*Entry][]*Entry{}
		for _, env := range idx.pairableByValues(idx.environments) {
			for _, t := range idx.owners(env).templates {
				p.owned[t] = append(p.owned[t], env)
			}
		}
	}
	return p.owned[root]
}

// mayOwn rules out most of the environments that are not a root's, without parsing other templates.
func (idx *Index) mayOwn(root, env *Entry) bool {
	return idx.mayOwnBy(root, env, idx.pairingFacts(env).pairingNames()) || idx.mayOwnBy(root, env, idx.formerNames(env))
}

func (idx *Index) mayOwnBy(root, env *Entry, set assigned) bool {
	if !near(root, env) {
		return !set.areDefaults && idx.declaresAll(root, set)
	}
	declared := idx.countDeclared(root, set)
	if declared == 0 || idx.hasNearerMatch(root, env, set) {
		return false
	}
	if set.isMost(declared) {
		return true
	}
	dir := filepath.Dir(root.File.Path)
	siblings := filter(idx.templatesBy(dir), func(t *Entry) bool {
		return filepath.Dir(t.File.Path) == dir
	})
	return idx.isOnlyRoot(root, siblings)
}

// hasNearerMatch reports whether it is plain that ownersByParameters would stop at a folder before it comes to a
// root's. One template that matches shows that, so the others there need not be parsed.
func (idx *Index) hasNearerMatch(root, env *Entry, set assigned) bool {
	matches := func(t *Entry) bool {
		return slices.ContainsFunc(set.names, t.containsText) && idx.countMatching(t, env, set) > 0
	}
	for _, templates := range idx.templatesAround(env) {
		if slices.Contains(templates, root) {
			break
		}
		if slices.ContainsFunc(templates, matches) {
			return true
		}
	}
	return false
}

// templatesAround returns the templates by an environment's own folder and by each of the two above it.
func (idx *Index) templatesAround(env *Entry) (byFolder [3][]*Entry) {
	dir := env.File.Path
	for i := range byFolder {
		dir = source.Dir(dir)
		byFolder[i] = idx.templatesBy(dir)
	}
	return byFolder
}

// countMatching is countDeclared for a root of the environment's platform, and 0 for any other template.
func (idx *Index) countMatching(t, env *Entry, set assigned) int {
	if idx.PlatformOf(t) != env.Platform {
		return 0
	}
	if declared := idx.countDeclared(t, set); declared > 0 && idx.isRoot(t) {
		return declared
	}
	return 0
}

// ownersByParameters looks for an environment's owners in its own folder and the two above it, and then anywhere.
func (idx *Index) ownersByParameters(env *Entry, set assigned) ownership {
	if len(set.names) == 0 {
		return ownership{}
	}
	// The nearest folder with a match decides, so that one stack's environment is not lent to its neighbours.
	for _, templates := range idx.templatesAround(env) {
		found := idx.bestOwners(env, set, templates)
		if len(found.templates)+len(found.candidates) > 0 {
			return found
		}
	}
	if set.areDefaults {
		return ownership{}
	}
	// Further off, only a template that declares them all will do.
	return idx.bestOwners(env, set, filter(idx.Entries, func(t *Entry) bool {
		if t.Kind != sniff.Template {
			return false
		}
		return (t.containsText(set.names[0]) || set.orFormerly && idx.former(t) != nil) && idx.declaresAll(t, set)
	}))
}

// bestOwners is rankOwners with a short cut: templates whose text lacks most of the names are only parsed if none
// of the others will do.
func (idx *Index) bestOwners(env *Entry, set assigned, templates []*Entry) ownership {
	if !set.areDefaults {
		likely := filter(templates, func(t *Entry) bool {
			return t.containsMost(set.names) || set.orFormerly && idx.former(t) != nil
		})
		found := idx.rankOwners(env, set, likely)
		declaresMost := func(t *Entry) bool { return set.isMost(idx.countDeclared(t, set)) }
		if slices.ContainsFunc(slices.Concat(found.templates, found.candidates), declaresMost) {
			return found
		}
	}
	return idx.rankOwners(env, set, templates)
}

// rankOwners picks an environment's owners among some templates. An owner is a root that declares most of the names.
// Defaults may be shared, so each such root owns them. Parameters have one owner, since a platform refuses those
// that a template lacks: the root that declares most of them, and then the nearest. A tie leaves no owner.
func (idx *Index) rankOwners(env *Entry, set assigned, templates []*Entry) ownership {
	idx.parseAll(templates)
	var owners, candidates []*Entry
	var best [2]int
	for _, t := range templates {
		declared := idx.countMatching(t, env, set)
		if declared == 0 {
			continue
		}
		candidates = append(candidates, t)
		if !set.isMost(declared) {
			continue
		}
		up, down := folderDistance(t, env)
		score := [2]int{declared, -up - down}
		order := slices.Compare(score[:], best[:])
		if set.areDefaults || order == 0 {
			owners = append(owners, t)
		} else if order > 0 {
			owners = []*Entry{t}
			best = score
		}
	}
	switch {
	case len(owners) > 1 && !set.areDefaults:
		return ownership{candidates: owners}
	case len(owners) > 0:
		return ownership{templates: owners}
	case len(candidates) == 1 && idx.isOnlyRoot(candidates[0], templates):
		// With no other root around, a partial fit will do. A file that could be another tool's must fit by half.
		if set.areDefaults || !env.Doubtful || 2*idx.countDeclared(candidates[0], set) == len(set.names) {
			return ownership{templates: candidates}
		}
	}
	return ownership{candidates: candidates}
}

// isOnlyRoot reports whether no other of the templates is a root.
func (idx *Index) isOnlyRoot(root *Entry, templates []*Entry) bool {
	return !slices.ContainsFunc(templates, func(t *Entry) bool { return t != root && idx.isRoot(t) })
}
