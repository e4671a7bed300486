package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// This file relates the modules of the platforms that have stack.Folders. Their files are not among Index.Entries:
// none is a stack on its own, and a scan tells all that is asked of them.

// A Module is the templates in one folder.
type Module struct {
	Dir      string
	Platform *stack.Platform
	// Files are sorted, and there is at least one.
	Files []*Entry

	// foldedName is the foldName of the folder's own name.
	foldedName string
	// declared remembers the answers of Declares.
	declared map[string]bool
}

// InFolder reports whether a file is of a platform whose modules are folders. The entry may be nil.
func (e *Entry) InFolder() bool { return e != nil && e.Platform != nil && e.Platform.Folders != nil }

// ModulePlatform returns the platform for which a file is a part of its folder's module, or nil.
func ModulePlatform(path string) *stack.Platform {
	for _, p := range platform.All() {
		if p.Folders != nil && p.Folders.IsTemplate(path) {
			return p
		}
	}
	return nil
}

// PartOfModule reports whether a file is read with the module in its folder without being named.
func PartOfModule(path string) bool {
	p := PlatformByName(source.NewFile(path, ""))
	return p != nil && (p.Folders.IsTemplate(path) || p.Folders.UseOf(filepath.Base(path)) == stack.Automatic)
}

// Downloaded reports whether a path lies where a tool keeps other people's modules.
func Downloaded(path string) bool {
	const separator = string(filepath.Separator)
	if !strings.Contains(path, separator+".") {
		return false
	}
	holds := func(name string) bool { return strings.Contains(path, separator+name+separator) }
	return slices.ContainsFunc(platform.All(), func(p *stack.Platform) bool {
		return p.Folders != nil && slices.ContainsFunc(p.Folders.Downloads, holds)
	})
}

// Companion reports whether a file belongs with modules, and why an edit of it would go unplanned, if it would.
func Companion(path string) (is bool, unplanned string) {
	for _, p := range platform.All() {
		if p.Folders == nil {
			continue
		}
		if is, unplanned := p.Folders.Companion(path); is {
			return true, unplanned
		}
	}
	return false, ""
}

// Calls returns the folders of the modules that a template of a module calls.
func (e *Entry) Calls() []string {
	e.callsOnce.Do(func() { e.calls = e.Platform.Folders.Calls(e.File) })
	return e.calls
}

func (e *Entry) outlined() stack.Outline {
	e.outlineOnce.Do(func() { e.outline = e.Platform.Folders.Outline(e.File) })
	return e.outline
}

// Declares reports whether the module has a parameter.
func (m *Module) Declares(name string) bool {
	if m.declared == nil {
		m.declared = map[string]bool{}
		for _, e := range m.Files {
			for _, name := range e.outlined().Names {
				m.declared[name] = true
			}
		}
	}
	return m.declared[name]
}

// moduleTables are the part of an Index that is about modules.
type moduleTables struct {
	// ModuleFiles are the sorted templates and environments of the platforms whose modules are folders.
	ModuleFiles []*Entry

	modules map[string]*Module
	sorted  []*Module
	// callers and linked are filled in by relateModules. linked is the set of the files that are the target of a link.
	callers map[string][]*Module
	linked  map[string]bool
	// values is nil until an environment's owners are asked for.
	values *moduleValues
}

func (t *moduleTables) addModuleFile(e *Entry) {
	t.ModuleFiles = append(t.ModuleFiles, e)
	if e.Kind != sniff.Template {
		return
	}
	dir := filepath.Dir(e.File.Path)
	if t.modules[dir] == nil {
		t.modules[dir] = &Module{Dir: dir, Platform: e.Platform, foldedName: foldName(filepath.Base(dir))}
	}
	t.modules[dir].Files = append(t.modules[dir].Files, e)
}

// Module returns the module that discovery has found in a folder, or nil.
func (idx *Index) Module(dir string) *Module { return idx.modules[dir] }

// ModuleOf is Module, also for a folder that discovery passes over, given the files in it.
func (idx *Index) ModuleOf(dir string, paths []string) *Module {
	if m := idx.modules[dir]; m != nil {
		return m
	}
	unlisted := moduleTables{modules: map[string]*Module{}}
	for _, path := range paths {
		if ModulePlatform(path) != nil && idx.Lookup(path) != nil {
			unlisted.addModuleFile(idx.Lookup(path))
		}
	}
	return unlisted.modules[dir]
}

// Modules returns all the modules, sorted. The list must not be changed.
func (idx *Index) Modules() []*Module {
	if idx.sorted == nil {
		idx.sorted = slices.SortedFunc(maps.Values(idx.modules), byDir)
	}
	return idx.sorted
}

func byDir(a, b *Module) int { return strings.Compare(a.Dir, b.Dir) }

// Callers returns the other modules that call the one in a folder, which may be gone.
func (idx *Index) Callers(dir string) []*Module {
	idx.relateModules()
	return idx.callers[dir]
}

func (idx *Index) relateModules() {
	if idx.callers != nil {
		return
	}
	idx.callers = map[string][]*Module{}
	idx.linked = map[string]bool{}
	modules := idx.Modules()
	forEach(modules, func(_ int, m *Module) {
		for _, e := range m.Files {
			e.Calls()
		}
	})
	for _, m := range modules {
		for _, e := range m.Files {
			if target := idx.Target(e.File.Path); filepath.Dir(target) != m.Dir {
				idx.linked[target] = true
			}
			for _, called := range e.Calls() {
				idx.addCaller(called, m)
				if idx.modules[called] == nil {
					idx.addCaller(idx.Target(called), m)
				}
			}
		}
	}
}

func (idx *Index) addCaller(dir string, caller *Module) {
	if known := idx.callers[dir]; dir != caller.Dir && (known == nil || known[len(known)-1] != caller) {
		idx.callers[dir] = append(known, caller)
	}
}

// IsRootModule reports whether a module is to be planned on its own: nothing calls it but its samples and tests, whose
// values are not those of its real callers, or it says where its stack is kept.
func (idx *Index) IsRootModule(m *Module) bool {
	isRealCaller := func(caller *Module) bool { return !idx.isSampleOf(caller, m) }
	if !slices.ContainsFunc(idx.Callers(m.Dir), isRealCaller) {
		return !idx.IsOnlyLinkedTo(m)
	}
	return m.isDeployed()
}

func (m *Module) isDeployed() bool {
	return slices.ContainsFunc(m.Files, func(e *Entry) bool { return e.outlined().Deployed })
}

// IsOnlyLinkedTo reports whether a folder only keeps files that other modules take in through symbolic links.
func (idx *Index) IsOnlyLinkedTo(m *Module) bool {
	idx.relateModules()
	if len(idx.linked) == 0 || slices.ContainsFunc(m.Files, func(e *Entry) bool { return !idx.linked[e.File.Path] }) {
		return false
	}
	return !slices.ContainsFunc(within(idx.ModuleFiles, m.Dir), func(e *Entry) bool {
		return e.Kind == sniff.Environment && filepath.Dir(e.File.Path) == m.Dir
	})
}

// isSampleOf reports whether a caller lies in a folder of samples that does not hold the called module too.
func (idx *Index) isSampleOf(caller, called *Module) bool {
	for dir := caller.Dir; !source.Within(dir, called.Dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if caller.Platform.Folders.IsSample(filepath.Base(dir)) {
			return true
		}
	}
	return false
}

// WithCallers returns, sorted, some modules and all that call one of them, at any depth.
func (idx *Index) WithCallers(modules []*Module) []*Module {
	reached := map[*Module]bool{}
	var add func(modules []*Module)
	add = func(modules []*Module) {
		for _, m := range modules {
			if m != nil && !reached[m] {
				reached[m] = true
				add(idx.Callers(m.Dir))
			}
		}
	}
	add(modules)
	return slices.SortedFunc(maps.Keys(reached), byDir)
}

// ModulesNaming returns the modules that have a word in one of their files.
func (idx *Index) ModulesNaming(word string) (modules []*Module) {
	for _, e := range containingText(idx.ModuleFiles, word) {
		if m := idx.modules[filepath.Dir(e.File.Path)]; m != nil {
			modules = append(modules, m)
		}
	}
	return modules
}

// ModulesAround returns the modules in the folders above a path, nearest first. They may read it by a computed name.
func (idx *Index) ModulesAround(path string) (modules []*Module) {
	for dir := filepath.Dir(path); len(idx.modules) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if m := idx.modules[dir]; m != nil {
			modules = append(modules, m)
		}
	}
	return modules
}
