package job

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// This file finds what the deletion of a module's files bears on. All of it runs within Snapshot.WithIndexLock.

// oldVersion returns that of the selection as a whole, or nil.
func (s *Selection) oldVersion() *workspace.OldVersion {
	return s.Project.OldVersionFor(slices.Concat(s.Files, s.Folders)[0])
}

// deletedModuleFiles returns the files of modules that only the old version has. An editor has no use for them.
func (s *Selection) deletedModuleFiles() []*project.Entry {
	if s.Purpose != ForLint || s.oldVersion() == nil {
		return nil
	}
	return moreslices.Filter(s.oldVersion().Deleted(), (*project.Entry).InFolder)
}

// callersOfDeleted returns the modules that call, or did call, one whose templates are all among some deleted files.
// It adds those that nothing called, and that have not just moved, to deletedRoots.
func (s *Selection) callersOfDeleted(deleted []*project.Entry) (callers []*project.Module) {
	var gone []string
	for _, e := range deleted {
		dir := filepath.Dir(e.File.Path)
		s.shrunkFolders = append(s.shrunkFolders, source.ListingPath(dir))
		if e.Kind == sniff.Template && !slices.Contains(gone, dir) && s.Project.ModuleAt(dir) == nil {
			gone = append(gone, dir)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	old := s.oldVersion()
	accounted := map[string]bool{}
	for _, m := range s.Index.Modules() {
		accounted[old.PathOf(m.Dir)] = true
	}
	for _, e := range s.oldModuleTemplates() {
		for _, called := range e.Calls() {
			if slices.Contains(gone, called) {
				accounted[called] = true
				callers = append(callers, s.Index.Module(filepath.Dir(e.File.Path)))
				s.shrunkFolders = append(s.shrunkFolders, source.ListingPath(filepath.Dir(e.File.Path)))
			}
		}
	}
	s.deletedRoots = append(s.deletedRoots, moreslices.Filter(gone, func(dir string) bool { return !accounted[dir] })...)
	return callers
}

// oldModuleTemplates returns the old version of each template of a module.
func (s *Selection) oldModuleTemplates() (templates []*project.Entry) {
	for _, e := range slices.Concat(s.Index.ModuleFiles, s.deletedModuleFiles()) {
		file, err := s.oldVersion().Files.Read(e.File.Path)
		switch {
		case err != nil || e.Kind != sniff.Template:
		case source.Same(file, e.File):
			templates = append(templates, e)
		default:
			templates = append(templates, project.NewEntry(file))
		}
	}
	return templates
}
