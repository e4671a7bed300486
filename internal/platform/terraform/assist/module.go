package assist

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
)

// A module is a folder, with what could be read of it.
type module struct {
	*assistant
	*model.Module
	dir string
	// stacks are those that the module is part of. They tell its providers' versions and its files of values.
	stacks func() []stack.Request
}

// module returns the module in a folder, or nil if there is none.
func (a *assistant) module(dir string) *module {
	if m, known := a.modules[dir]; known {
		return m
	}
	var m *module
	if read, err := a.Loader.Template(dir); err == nil {
		m = &module{assistant: a, Module: read, dir: dir}
		m.stacks = sync.OnceValue(func() []stack.Request { return a.LastStacks(m.someFile()) })
	}
	a.modules[dir] = m
	return m
}

// someFile is the path by which to ask the editor about the module. It knows most of the file that is being edited.
func (m *module) someFile() string {
	if filepath.Dir(m.path) == m.dir && reader.IsModuleFile(m.path) {
		return m.path
	}
	return m.Doc.File.Path
}

// files lists the module's files, with those that only one of Terraform and OpenTofu reads.
func (m *module) files() []string {
	listing, err := m.Loader.Read(source.ListingPath(m.dir))
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(strings.Split(listing.Text, "\n"), func(path string) bool { return !reader.IsModuleFile(path) })
}

// roots returns the root modules of the stacks that the file in question is part of.
func (a *assistant) roots() []*module {
	if m := a.module(filepath.Dir(a.path)); m != nil && !a.IsEnvironment(a.path) {
		return a.rootsOf(m.stacks())
	}
	return a.readersOf(a.path)
}

func (a *assistant) rootsOf(stacks []stack.Request) (roots []*module) {
	for _, request := range stacks {
		if root := a.module(a.Platform.Reader.Unit(request.New.Template)); root != nil && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// farthestReader is how many folders above a file of values its module is looked for.
const farthestReader = 2

// readersOf returns the modules that a file of values is for. Files are paired by the names that they share, so one
// that has only been begun is in no stack, and the nearest module is the best guess.
func (a *assistant) readersOf(path string) []*module {
	if roots := a.rootsOf(a.Stacks(path)); len(roots) > 0 {
		return roots
	}
	for range farthestReader + 1 {
		path = filepath.Dir(path)
		if m := a.module(path); m != nil {
			return []*module{m}
		}
	}
	return nil
}

// valueFiles lists the files that may give values to the module's variables.
func (m *module) valueFiles() (paths []string) {
	for _, request := range m.stacks() {
		if m.Platform.Reader.Unit(request.New.Template) == m.dir {
			paths = append(paths, request.New.Environments...)
		}
	}
	_, environments := m.Index()
	for _, path := range environments {
		if source.Within(m.dir, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// callee returns the module that a call names: a local one, or a remote one where "init" has left it. It may be nil.
func (m *module) callee(name string, body *syntax.Node) *module {
	written := body.Get("source")
	if declared := m.Resources.Get("module." + name); written == nil && declared != nil {
		written = declared.Node.Get("source") // The block is in an override file.
	}
	if isText(written) {
		path := strings.ReplaceAll(written.Text, `\`, "/")
		if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
			return m.module(filepath.Join(m.dir, filepath.FromSlash(path)))
		}
	}
	if dir := cmp.Or(config.ModuleOf(m.Module).Installed[name], m.installedForRoot(name)); dir != "" {
		return m.module(dir)
	}
	return nil
}

func (m *module) installedForRoot(name string) string {
	for _, root := range m.roots() {
		installed := config.ModuleOf(root.Module).Installed
		for key, dir := range installed {
			if caller, ok := strings.CutSuffix(key, "."+name); ok && installed[caller] == m.dir {
				return dir
			}
		}
	}
	return ""
}

// withCallers returns the module and all that call it, directly or not.
func (m *module) withCallers() []*module {
	if m.callers == nil {
		m.findCallers()
	}
	all := []*module{m}
	for i := 0; i < len(all); i++ {
		for _, dir := range m.callers[all[i].dir] {
			if caller := m.module(dir); caller != nil && !slices.Contains(all, caller) {
				all = append(all, caller)
			}
		}
	}
	return all
}

func (a *assistant) findCallers() {
	a.callers = map[string][]string{}
	templates, _ := a.Index()
	for _, path := range templates {
		if file, err := a.Loader.Read(path); err == nil {
			for _, dir := range a.Platform.Folders.Calls(syntax.Decode(file)) {
				a.callers[dir] = append(a.callers[dir], filepath.Dir(path))
			}
		}
	}
}

// old returns the old version of the module, or nil if it is new. It is not known if there is nothing to compare with.
func (m *module) old() (old *module, known bool) {
	for _, loader := range m.OldVersions(m.someFile()) {
		known = true
		if read, err := loader.Template(m.dir); err == nil {
			return &module{assistant: m.assistant, Module: read, dir: m.dir, stacks: m.stacks}, true
		}
	}
	return nil, known
}
