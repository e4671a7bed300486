package job

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// This file finds the root modules of a selection, for the platforms whose modules are folders. But for runModules, all
// of it runs within Snapshot.WithIndexLock.

// runModules goes in rounds as Run does: a module that others call is checked on its own only if none evaluated it.
func (s *Selection) runModules(ctx context.Context, cache *Cache) error {
	var (
		jobs    []*Job
		pending []*project.Module
	)
	s.snapshot().WithIndexLock(func() { jobs, pending = s.firstModuleJobs() })
	evaluated := map[string]bool{}
	for len(jobs)+len(pending) > 0 {
		if len(jobs) == 0 {
			s.snapshot().WithIndexLock(func() { jobs, pending = s.uncalledModuleJobs(pending) })
		}
		if err := s.runAll(ctx, cache, jobs); err != nil {
			return err
		}
		for _, j := range jobs {
			maps.Copy(evaluated, j.Evaluated)
		}
		pending = slices.DeleteFunc(pending, func(m *project.Module) bool {
			return slices.ContainsFunc(m.Files, func(e *project.Entry) bool { return evaluated[e.File.Path] })
		})
		jobs = nil
	}
	return nil
}

// firstModuleJobs returns the jobs of the roots that reach the selection, and the other modules that do.
func (s *Selection) firstModuleJobs() (jobs []*Job, pending []*project.Module) {
	var named, reached []*project.Module
	var files, folders []string
	for _, path := range s.Files {
		m := s.namedModule(path)
		switch {
		case m == nil:
			files = append(files, path)
		case s.Purpose == ForPlan || s.Purpose == ForLint && s.givesInputsTo(m):
			named = append(named, m)
		default:
			reached = append(reached, m)
		}
	}
	for _, dir := range s.Folders {
		if m := s.moduleIn(dir); m != nil && !s.Unnamed && s.givesInputsTo(m) {
			named = append(named, m)
		} else {
			folders = append(folders, dir)
		}
	}
	done := map[string]bool{}
	for _, m := range named {
		if !done[m.Dir] {
			done[m.Dir] = true
			jobs = append(jobs, s.moduleJobs(m, true)...)
		}
	}
	// A deployed stack is the old version of a template, and of no module.
	if s.Purpose == ForPlan || s.snapshot().Base.Deployed != nil && len(reached) == 0 {
		return jobs, nil
	}
	s.hasNamedModule = len(named) > 0
	s.noteRootsBelow(named)
	for _, m := range s.Index.WithCallers(slices.Concat(reached, s.modulesReaching(files, folders))) {
		switch {
		case done[m.Dir] || s.passesOverModule(m):
		case s.configured[m.Dir] != nil || s.Index.IsRootModule(m) || s.Index.HasEnvironments(m):
			jobs = append(jobs, s.moduleJobs(m, false)...)
		case !s.Index.IsOnlyLinkedTo(m):
			pending = append(pending, m)
		}
	}
	return jobs, pending
}

// namedModule returns the module that a named path is, or is a part of, or nil.
func (s *Selection) namedModule(path string) *project.Module {
	if project.PartOfModule(path) && s.Project.ModuleAt(path) == nil {
		path = filepath.Dir(path)
	}
	if s.Purpose == ForEditor && project.Downloaded(source.ListingPath(path)) {
		return nil
	}
	return s.moduleIn(path)
}

// checkNamedForModules refuses a named file that cannot be what the user takes it for, where modules are folders.
func (s *Selection) checkNamedForModules(path string) error {
	if s.Purpose == ForEditor || s.namedModule(path) != nil {
		return nil
	}
	e := s.Index.Lookup(path)
	if s.Purpose == ForPlan && e.InFolder() {
		return fmt.Errorf("%s holds values; name the folder of its module, and pass it with -e", s.relative(path))
	}
	isSaved := s.snapshot().Exists(path) && !s.snapshot().IsOnlyUnsaved(path)
	if s.Purpose == ForPlan && isSaved && (e == nil || e.Kind == sniff.Other) {
		if around := s.Index.ScopedTemplates([]string{path}); len(around) == 1 {
			const format = "%s is not a template by itself; did you mean %s?"
			return fmt.Errorf(format, s.relative(path), s.relative(around[0].File.Path))
		}
	}
	stated := platform.Named(s.options().Platform)
	if stated != nil && stated.Folders != nil && e == nil && s.snapshot().IsOnlyUnsaved(path) {
		const format = "%s knows its files by their names, so %s needs that of a module's file; give it with --stdin-filename"
		return fmt.Errorf(format, stated.Title, s.relative(path))
	}
	return nil
}

// moduleIn returns the module that a folder is, or nil.
func (s *Selection) moduleIn(dir string) *project.Module {
	if s.Project.ModuleAt(dir) == nil {
		return nil
	}
	paths, _ := s.Project.Files.List(dir) // ModuleAt has listed it
	return s.Index.ModuleOf(dir, paths)
}

// givesInputsTo reports whether the options give values that can be for a module, or say that it has none.
// To name the module then means that it is the root.
func (s *Selection) givesInputsTo(m *project.Module) bool {
	options := s.options()
	if len(options.Environments) > 0 {
		return len(s.environmentsFor(m)) > 0
	}
	return options.Isolated || len(options.Parameters)+len(options.OldParameters) > 0
}

// noteRootsBelow records the roots in the folders of some named ones, which a user may expect to be checked too.
func (s *Selection) noteRootsBelow(named []*project.Module) {
	if len(named) == 0 {
		return
	}
	for _, m := range s.Index.Modules() {
		isSelected := s.Selects(m.Files[0].File.Path) && !slices.Contains(s.Files, m.Files[0].File.Path)
		if isSelected && !slices.Contains(named, m) && len(s.Index.Callers(m.Dir)) == 0 {
			s.skippedRoots = append(s.skippedRoots, m.Dir)
		}
	}
}

func (s *Selection) passesOverModule(m *project.Module) bool {
	if m.Platform.Folders.IsLoose(m.Dir, s.Project.Files) && s.configured[m.Dir] == nil && len(s.Index.Callers(m.Dir)) == 0 {
		return true
	}
	return !slices.ContainsFunc(m.Files, func(e *project.Entry) bool {
		return s.InsistsOn(e.File.Path) || !s.snapshot().Excluded(e.File.Path)
	})
}

// modulesReaching returns the modules that may read, or have read, one of some files or a file in some folders.
// It may return too many: those that turn out not to are dropped once they have run.
func (s *Selection) modulesReaching(files, folders []string) (modules []*project.Module) {
	if len(files)+len(folders) == 0 {
		return nil
	}
	isSelected := func(path string) bool {
		inFolder := slices.ContainsFunc(folders, func(dir string) bool { return source.Within(dir, path) })
		return slices.Contains(files, path) || inFolder && s.Selects(path)
	}
	deleted := moreslices.Filter(s.deletedModuleFiles(), func(e *project.Entry) bool { return isSelected(e.File.Path) })
	for _, e := range slices.Concat(s.Index.ModuleFiles, deleted) {
		if !isSelected(e.File.Path) {
			continue
		}
		modules = append(modules, s.Index.Module(filepath.Dir(e.File.Path)))
		if e.Kind == sniff.Environment {
			modules = append(modules, s.Index.ModuleOwners(e)...)
		}
	}
	for _, path := range files {
		if !s.Index.Lookup(path).InFolder() && !project.Downloaded(path) {
			modules = slices.Concat(modules, s.Index.ModulesAround(path), s.modulesNaming(path))
		}
	}
	for _, dir := range folders {
		if dir != s.Project.Root {
			modules = slices.Concat(modules, s.Index.ModulesAround(dir), s.Index.ModulesNaming(filepath.Base(dir)+"/"))
		}
	}
	for _, template := range slices.Sorted(maps.Keys(s.configured)) {
		if s.selectsEnvironmentOf(template) {
			modules = append(modules, s.moduleIn(template))
		}
	}
	return append(modules, s.callersOfDeleted(deleted)...)
}

// modulesNaming returns the modules that spell the name of a file, or of its folder as the start of a path.
func (s *Selection) modulesNaming(path string) []*project.Module {
	folder := "/" + filepath.Base(filepath.Dir(path))
	return slices.Concat(s.Index.ModulesNaming(filepath.Base(path)), s.Index.ModulesNaming(folder+"/$"))
}

// uncalledModuleJobs returns the jobs of the pending modules that no other pending one calls.
func (s *Selection) uncalledModuleJobs(pending []*project.Module) (jobs []*Job, waiting []*project.Module) {
	isPending := func(m *project.Module) bool { return slices.Contains(pending, m) }
	for _, m := range pending {
		if slices.ContainsFunc(s.Index.Callers(m.Dir), isPending) {
			waiting = append(waiting, m)
		} else {
			jobs = append(jobs, s.moduleJobs(m, false)...)
		}
	}
	if len(jobs) == 0 { // they call each other
		return s.moduleJobs(waiting[0], false), waiting[1:]
	}
	return jobs, waiting
}

// belongsWithModules reports whether a named file that no stack has read is still no template of its own.
func (s *Selection) belongsWithModules(path string) bool {
	isCompanion, _ := project.Companion(path)
	if isCompanion || project.ModulePlatform(path) != nil || s.Project.ModuleAt(path) != nil {
		return true
	}
	if s.Index.Lookup(path) != nil {
		return false
	}
	return len(s.modulesNaming(path)) > 0 || !project.Candidate(path) && len(s.Index.ModulesAround(path)) > 0
}

// addLinkedModuleFiles adds to the named files the symbolic links through which other modules take them in.
func (s *Selection) addLinkedModuleFiles() {
	named := slices.Clone(s.Files)
	for _, e := range s.Index.ModuleFiles {
		path := e.File.Path
		if target := s.Index.Target(path); target != path && slices.Contains(named, target) && !slices.Contains(named, path) {
			s.Files = append(s.Files, path)
		}
	}
}

// unpairedModuleFiles returns the environments of modules that are to be checked on their own if no stack reads them.
// Samples are left alone, as they may hold placeholders, and so is all beside a module that was named as the root.
func (s *Selection) unpairedModuleFiles() []*project.Entry {
	return moreslices.Filter(s.Index.ModuleFiles, func(e *project.Entry) bool {
		return !s.hasNamedModule && e.Kind == sniff.Environment && s.Index.UseOf(e) != stack.NotDeployed
	})
}
