package workspace

import (
	"cmp"
	"slices"

	"stack-lint/internal/platform"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// This file deals with the folders that belong to a platform by the names of their files.

// TemplateNamedIn returns the file of a folder whose name makes it a platform's template, or "" and nil.
func (s *Snapshot) TemplateNamedIn(dir string) (path string, owner *stack.Platform) {
	paths, _ := s.ProjectOf(dir).Files.List(dir) // what cannot be listed has none
	for _, p := range platform.All() {
		if p.NamesTemplate == nil {
			continue
		}
		if at := slices.IndexFunc(paths, p.NamesTemplate); at >= 0 {
			return paths[at], p
		}
	}
	return "", nil
}

// platformOfFolder returns the platform that a folder is a module or a project of. It is nil if there is none, or if
// the folder has another's templates too.
func (s *Snapshot) platformOfFolder(dir string) *stack.Platform {
	p := s.ProjectOf(dir)
	_, named := s.TemplateNamedIn(dir)
	owner := cmp.Or(p.ModuleAt(dir), named)
	if owner == nil {
		return nil
	}
	paths, _ := p.Files.List(dir) // it has just been listed
	for _, path := range paths {
		if !project.Candidate(path) {
			continue
		}
		if e := p.Entry(path); e != nil && e.Kind == sniff.Template && e.Platform != owner {
			return nil
		}
	}
	return owner
}
