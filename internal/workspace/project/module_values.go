package project

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// This file infers the environments with which a root module is deployed.

// moduleValues holds who owns each environment that is not read with its folder anyway.
type moduleValues struct {
	owners map[*Entry][]*Module
	// owned is sorted by path.
	owned map[*Module][]*Entry
	// rootsUnder remembers the answers of Index.rootsUnder.
	rootsUnder map[string][]*Module
}

func (idx *Index) moduleValues() *moduleValues {
	if idx.values != nil {
		return idx.values
	}
	idx.values = &moduleValues{
		owners:     map[*Entry][]*Module{},
		owned:      map[*Module][]*Entry{},
		rootsUnder: map[string][]*Module{},
	}
	for _, env := range idx.ModuleFiles {
		if env.Kind != sniff.Environment {
			continue
		}
		for _, m := range idx.ModuleOwners(env) {
			idx.values.owned[m] = append(idx.values.owned[m], env)
		}
	}
	return idx.values
}

// UseOf says what an environment of a module is for. It is Automatic only beside a module.
func (idx *Index) UseOf(env *Entry) stack.EnvironmentUse {
	path := env.File.Path
	use := env.Platform.Folders.UseOf(filepath.ToSlash(strings.TrimPrefix(path, idx.Root)))
	if use == stack.Automatic && idx.modules[filepath.Dir(path)] == nil {
		return stack.OwnDeployment
	}
	return use
}

// ModuleOwners returns the modules that an environment must be passed to. It may be a deleted one. An edit does not
// undo the pairing: if it leaves the environment without an owner, that stays with the one that it had.
func (idx *Index) ModuleOwners(env *Entry) []*Module {
	known := idx.moduleValues().owners
	owners, found := known[env]
	if found {
		return owners
	}
	if use := idx.UseOf(env); use == stack.Automatic || use == stack.NotDeployed || idx.Unpairable(env.File.Path) {
		return nil
	}
	owners = idx.fittingModules(env, env.outlined().Names, (*Module).Declares)
	if owners == nil {
		before := env
		if old := idx.former(env); old != nil {
			before = old
		}
		owners = idx.fittingModules(env, before.outlined().Names, idx.declaresOrDid)
	}
	if idx.UseOf(env) == stack.Shared {
		owners = slices.Compact(slices.SortedFunc(slices.Values(append(owners, idx.ownersBelow(env)...)), byDir))
	}
	known[env] = owners
	return owners
}

// declaresOrDid is Module.Declares for either version of the module's files.
func (idx *Index) declaresOrDid(m *Module, name string) bool {
	return m.Declares(name) || slices.ContainsFunc(m.Files, func(e *Entry) bool {
		before := idx.former(e)
		return before != nil && slices.Contains(before.outlined().Names, name)
	})
}

// mostLevelsUp is how many folders above an environment's own are searched for its modules.
const mostLevelsUp = 4

// fittingModules looks in ever wider folders around an environment, and the first with a fit decides. A module that
// holds the environment, or that its path names, need declare only one of the names. Any other must declare most, and
// be the only root there that does, or say where its stack is kept, unless the environment is a shared one: unrelated
// modules have many names in common.
func (idx *Index) fittingModules(env *Entry, names []string, declares func(*Module, string) bool) []*Module {
	if len(names) == 0 {
		return nil
	}
	fits := func(m *Module, least int) bool {
		count := len(moreslices.Filter(names, func(name string) bool { return declares(m, name) }))
		// A file that could be another tool's must fit in full.
		return m.Platform == env.Platform && (count == len(names) || !env.Doubtful && count >= least)
	}
	folded := foldName(env.File.Path)
	dir := filepath.Dir(env.File.Path)
	for level := 0; level <= mostLevelsUp && source.Within(idx.Root, dir); level++ {
		own := idx.modules[dir]
		if own != nil && (level == 0 || idx.IsRootModule(own)) && fits(own, 1) {
			return []*Module{own}
		}
		if own != nil && level == 0 {
			return nil
		}
		roots := idx.rootsUnder(dir)
		mayBeNamed := func(m *Module) bool { return strings.Contains(folded, m.foldedName) && fits(m, 1) }
		if named := namedBy(env, moreslices.Filter(roots, mayBeNamed)); named != nil {
			return named
		}
		roots = moreslices.Filter(roots, func(m *Module) bool { return fits(m, len(names)/2+1) })
		if len(roots) > 1 && idx.UseOf(env) != stack.Shared {
			return moreslices.Filter(roots, (*Module).isDeployed)
		}
		if len(roots) > 0 {
			return roots
		}
		dir = filepath.Dir(dir)
	}
	return nil
}

// rootsUnder returns the root modules in and under a folder, but for samples.
func (idx *Index) rootsUnder(dir string) []*Module {
	roots, known := idx.values.rootsUnder[dir]
	if !known {
		roots = moreslices.Filter(idx.Modules(), func(m *Module) bool {
			return source.Within(dir, m.Dir) && idx.IsRootModule(m) && !idx.isSampleOf(m, &Module{Dir: dir})
		})
		idx.values.rootsUnder[dir] = roots
	}
	return roots
}

// foldName evens out the ways in which people spell one name.
func foldName(name string) string {
	return strings.ReplaceAll(strings.ToLower(filepath.ToSlash(name)), "_", "-")
}

// namedBy returns those of some modules that an environment's path names best, going by the parts in which the paths
// differ. So vars/prod/network.tfvars is for stacks/prod/network rather than for stacks/dev/network.
func namedBy(env *Entry, modules []*Module) (best []*Module) {
	steps := func(path string) []string { return strings.Split(foldName(path), "/") }
	stem, _, _ := strings.Cut(filepath.Base(env.File.Path), ".")
	most := 0
	for _, m := range modules {
		own := steps(m.Dir)
		words := steps(filepath.Join(filepath.Dir(env.File.Path), stem))
		for len(own) > 1 && len(words) > 1 && own[0] == words[0] {
			own = own[1:]
			words = words[1:]
		}
		shared := len(moreslices.Filter(own, func(step string) bool { return slices.Contains(words, step) }))
		if !slices.Contains(words, own[len(own)-1]) || shared < most {
			continue
		}
		if shared > most {
			most = shared
			best = nil
		}
		best = append(best, m)
	}
	return best
}

// ownersBelow returns the modules that own an environment in or under the folder of a shared one, and have a use for it.
func (idx *Index) ownersBelow(shared *Entry) (owners []*Module) {
	for _, env := range within(idx.ModuleFiles, filepath.Dir(shared.File.Path)) {
		if env.Kind != sniff.Environment || idx.UseOf(env) != stack.OwnDeployment {
			continue
		}
		for _, m := range idx.ModuleOwners(env) {
			if slices.ContainsFunc(shared.outlined().Names, m.Declares) {
				owners = append(owners, m)
			}
		}
	}
	return owners
}

// HasEnvironments reports whether some environment is inferred to be a module's.
func (idx *Index) HasEnvironments(m *Module) bool { return len(idx.moduleValues().owned[m]) > 0 }

// PairModule infers the ways in which a root module is deployed. There is always at least one.
//
// Each of its environments is a deployment, after the shared ones. If the root has dev.tfvars, prod.tfvars and
// common.tfvars, they are [common dev] and [common prod].
func (idx *Index) PairModule(root *Module) (deployments []Deployment) {
	owned := idx.moduleValues().owned[root]
	isOwn := func(env *Entry) bool { return idx.UseOf(env) != stack.Shared }
	// A shared environment in one of several folders, such as prod/, is a deployment itself if the root has no other there.
	isShared := func(env *Entry) bool {
		dir := filepath.Dir(env.File.Path)
		hasSibling := slices.ContainsFunc(owned, func(other *Entry) bool {
			otherDir := filepath.Dir(other.File.Path)
			sameName := filepath.Base(other.File.Path) == filepath.Base(env.File.Path)
			return sameName && otherDir != dir && filepath.Dir(otherDir) == filepath.Dir(dir)
		})
		return idx.UseOf(env) == stack.Shared && (!hasSibling || slices.ContainsFunc(within(owned, dir), isOwn))
	}
	shared := filter(owned, isShared)
	slices.SortStableFunc(shared, func(a, b *Entry) int {
		return len(filepath.Dir(a.File.Path)) - len(filepath.Dir(b.File.Path))
	})
	groups := groupByFolder(filter(owned, func(env *Entry) bool { return !isShared(env) }))
	for i, group := range groups {
		layers := filter(shared, func(layer *Entry) bool {
			dir := filepath.Dir(layer.File.Path)
			isBelow := func(group []*Entry) bool { return source.Within(dir, group[0].File.Path) }
			return isBelow(group) || !slices.ContainsFunc(groups, isBelow)
		})
		groups[i] = append(layers, group...)
	}
	switch {
	case len(groups) == 0:
		groups = [][]*Entry{shared}
	case idx.hasValueThatAllOverride(root, groups):
		groups = append(groups, nil)
	}
	if len(groups[len(groups)-1]) > 0 && idx.mayHaveOtherValues(root, owned) {
		groups = append(groups, nil)
	}
	for _, group := range groups {
		d := Deployment{How: noEnvironment}
		d.Doubtful = len(group) > 0 && !slices.ContainsFunc(group, isOwn) && slices.ContainsFunc(owned, isOwn)
		for _, env := range group {
			d.Environments = append(d.Environments, env.File.Path)
			d.How = "paired by parameters"
		}
		deployments = append(deployments, d)
	}
	return deployments
}

// mayHaveOtherValues reports whether a root is also to be planned with open parameters: it is made for callers, or
// nothing but the names that they set ties its environments to it.
func (idx *Index) mayHaveOtherValues(root *Module, owned []*Entry) bool {
	isTied := func(env *Entry) bool {
		return source.Within(root.Dir, env.File.Path) || namedBy(env, []*Module{root}) != nil
	}
	return !root.isDeployed() && (len(idx.Callers(root.Dir)) > 0 || !slices.ContainsFunc(owned, isTied))
}

// groupByFolder makes a deployment of each environment. Where several folders have some, as prod/ and dev/, those in
// one folder go together if no two of them set the same name.
func groupByFolder(envs []*Entry) (groups [][]*Entry) {
	var dirs []string
	byFolder := map[string][]*Entry{}
	for _, env := range envs {
		dir := filepath.Dir(env.File.Path)
		if byFolder[dir] == nil {
			dirs = append(dirs, dir)
		}
		byFolder[dir] = append(byFolder[dir], env)
	}
	for _, dir := range dirs {
		isSibling := func(other string) bool { return other != dir && filepath.Dir(other) == filepath.Dir(dir) }
		if slices.ContainsFunc(dirs, isSibling) && areDisjoint(byFolder[dir]) {
			groups = append(groups, byFolder[dir])
			continue
		}
		for _, env := range byFolder[dir] {
			groups = append(groups, []*Entry{env})
		}
	}
	return groups
}

func areDisjoint(envs []*Entry) bool {
	setBy := map[string]*Entry{}
	for _, env := range envs {
		for _, name := range env.outlined().Names {
			if setBy[name] != nil && setBy[name] != env {
				return false
			}
			setBy[name] = env
		}
	}
	return true
}

// hasValueThatAllOverride reports whether a root's automatic environments set a name that each deployment sets too.
// That value has a use only if the root is also deployed with them alone.
func (idx *Index) hasValueThatAllOverride(root *Module, groups [][]*Entry) bool {
	isOverridden := func(name string) bool {
		sets := func(env *Entry) bool { return slices.Contains(env.outlined().Names, name) }
		return !slices.ContainsFunc(groups, func(group []*Entry) bool { return !slices.ContainsFunc(group, sets) })
	}
	return slices.ContainsFunc(within(idx.ModuleFiles, root.Dir), func(env *Entry) bool {
		isOwn := env.Kind == sniff.Environment && filepath.Dir(env.File.Path) == root.Dir
		return isOwn && idx.UseOf(env) == stack.Automatic && slices.ContainsFunc(env.outlined().Names, isOverridden)
	})
}

// FitsModule reports whether environments could be meant for a module: it declares at least half of what each sets.
func (idx *Index) FitsModule(m *Module, environments []string) bool {
	return !slices.ContainsFunc(environments, func(path string) bool {
		env := idx.Lookup(path)
		if !env.InFolder() {
			return true
		}
		names := env.outlined().Names
		return 2*len(moreslices.Filter(names, m.Declares)) < len(names)
	})
}

// NamesForOthers returns the names that an environment sets only for the other modules that it belongs to.
func (idx *Index) NamesForOthers(path string, m *Module) []string {
	env := idx.Lookup(path)
	return moreslices.Filter(env.outlined().Names, func(name string) bool {
		declares := func(other *Module) bool { return other.Declares(name) }
		return !declares(m) && slices.ContainsFunc(idx.ModuleOwners(env), declares)
	})
}
