package project

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/model"
)

// Deployment is one way in which a template seems to be deployed.
type Deployment struct {
	// Environments are absolute paths; later ones win.
	Environments []string
	// Namesake is the one among them that is named after the template, if any.
	Namesake string
	// ForAliases are those that were taken only for the aliases that they define.
	ForAliases []string
	// Doubtful means that the root may well not be deployed in this way: only shared environments speak for it.
	Doubtful bool
	// How says what the pairing rests on.
	How string
}

// noEnvironment is the How of a deployment that has none.
const noEnvironment = "no environment found"

// Pair infers the ways in which a root template is deployed. There is always at least one.
//
// The environments that belong to the root are alternatives, and each is completed with others that define the
// aliases it lacks. If dev.yaml and prod.yaml set the root's parameters and registry.yaml defines a type that it
// uses, the deployments are [registry.yaml dev.yaml] and [registry.yaml prod.yaml].
//
// Every environment that could define such an alias is in some deployment, and no deployment maps an alias in two ways.
func (idx *Index) Pair(root *Entry) []Deployment {
	if len(idx.environments) == 0 {
		return []Deployment{{How: noEnvironment}}
	}
	own := idx.ownEnvironments(root)
	s := &deploymentSearch{Index: idx, root: root, own: own, used: map[*Entry]bool{}}
	for _, env := range own {
		// One that only gives aliases and defaults needs no deployment of its own if another already has it.
		if !s.used[env] || len(env.facts.parameters) > 0 || len(idx.namedAfter(env)) > 0 {
			s.deploy(env)
		}
	}
	if len(own) == 0 {
		s.deploy()
	}
	for i := 0; i < len(s.alternatives); i++ { // deploy may add to the list
		env := s.alternatives[i]
		if s.used[env] {
			continue
		}
		if len(own) > 0 && !s.conflictNowOrBefore(env, own[0]) {
			s.deploy(env, own[0])
		} else {
			s.deploy(env)
		}
	}
	return s.deployments
}

// deploymentSearch finds the deployments of one root.
type deploymentSearch struct {
	*Index
	root *Entry
	// own are the environments that belong to the root.
	own         []*Entry
	deployments []Deployment
	// used marks the environments that are in one of the deployments so far.
	used map[*Entry]bool
	// alternatives are the environments that define an alias which the stack uses.
	alternatives []*Entry
}

// deploy adds a deployment of the chosen environments, after as many others as it takes to define the aliases in use.
func (s *deploymentSearch) deploy(chosen ...*Entry) {
	for {
		next := s.nextForAlias(chosen)
		if next == nil {
			break
		}
		chosen = slices.Insert(chosen, 0, next)
	}
	d := Deployment{How: noEnvironment}
	grounds := map[string]bool{}
	for _, env := range chosen {
		s.used[env] = true
		d.Environments = append(d.Environments, env.File.Path)
		switch {
		case slices.Contains(s.namedAfter(env), s.root):
			grounds["name"] = true
			d.Namesake = env.File.Path
		case slices.Contains(s.own, env):
			grounds["parameters"] = true
		default:
			grounds["aliases"] = true
			d.ForAliases = append(d.ForAliases, env.File.Path)
		}
	}
	if len(chosen) > 0 {
		d.How = "paired by " + model.Join(slices.Sorted(maps.Keys(grounds)), "and")
	}
	s.deployments = append(s.deployments, d)
}

// nextForAlias returns an environment that defines an alias which the chosen ones lack, or nil.
// On the way it notes, as alternatives, the other environments that define an alias in use.
func (s *deploymentSearch) nextForAlias(chosen []*Entry) *Entry {
	compatible := func(env *Entry) bool {
		return !slices.ContainsFunc(chosen, func(other *Entry) bool { return s.conflictNowOrBefore(env, other) })
	}
	for _, name := range s.reachableFrom(s.root, func(string) []*Entry { return chosen }).types {
		definers := s.definers(name)
		defined := slices.ContainsFunc(chosen, func(env *Entry) bool { return defines(env, name) })
		for _, env := range definers {
			if slices.Contains(s.alternatives, env) {
				continue
			}
			if !defined || near(s.root, env) && !s.belongsElsewhere(env) {
				s.alternatives = append(s.alternatives, env)
			}
		}
		if defined {
			continue
		}
		if usable := filter(definers, compatible); len(usable) > 0 {
			return slices.MinFunc(usable, s.comparePreference)
		}
	}
	return nil
}

// comparePreference puts unused environments first, and then those that map to real types and not to placeholders.
// Real types thus go together, so that a loss which passes through several aliases is seen.
func (s *deploymentSearch) comparePreference(a, b *Entry) int {
	return cmp.Or(
		compareBools(s.used[a], s.used[b]),
		compareBools(a.facts.aliasesPlaceholder, b.facts.aliasesPlaceholder),
		byPath(a, b),
	)
}

// definers returns the nearest environments that define a name which is not a type of the platform.
func (s *deploymentSearch) definers(name string) []*Entry {
	platform := s.PlatformOf(s.root)
	if platform.Grammar().EnvironmentSections.For(model.RoleType) == nil || s.isType(platform, name) {
		return nil
	}
	p := s.aliasTables()
	envs := p.defining[name]
	for _, pattern := range p.wildcards {
		if aliasMatches(pattern, name) && strings.Contains(name, "::") {
			envs = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(envs, p.defining[pattern])), byPath))
		}
	}
	envs = nearest(envs, s.root, func(env *Entry) bool {
		return env.Platform == platform && s.declaresAll(s.root, assigned{names: env.facts.parameters})
	})
	if free := slices.DeleteFunc(slices.Clone(envs), s.belongsElsewhere); len(free) > 0 {
		return free
	}
	return envs
}

// belongsElsewhere reports whether an environment is named after a template other than the root.
func (s *deploymentSearch) belongsElsewhere(env *Entry) bool {
	named := s.namedAfter(env)
	return len(named) > 0 && !slices.Contains(named, s.root)
}

// compareBools puts false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func defines(env *Entry, name string) bool {
	return slices.ContainsFunc(env.facts.aliases, func(alias model.Alias) bool { return aliasMatches(alias.Name, name) })
}

// conflictNowOrBefore reports whether two environments conflict in either version. Those that did were alternatives, and
// to merge them now would let one of them hide the other's edit.
func (idx *Index) conflictNowOrBefore(a, b *Entry) bool {
	before := func(env *Entry) *facts { return idx.factsOf(cmp.Or(idx.former(env), env)) }
	return conflict(&a.facts, &b.facts) || conflict(before(a), before(b))
}

// conflict reports whether two environments map an alias differently.
func conflict(a, b *facts) bool {
	for _, one := range a.aliases {
		for _, other := range b.aliases {
			sameAlias := one.Name == other.Name && slices.Equal(one.Resources, other.Resources)
			if sameAlias && cmp.Or(one.File, one.Target) != cmp.Or(other.File, other.Target) {
				return true
			}
		}
	}
	return false
}
