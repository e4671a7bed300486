package workspace

import (
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// This file finds how a template was deployed in the old version, where the new one no longer shows it.

// former is the old version's pairing. It is only worked out if an environment has lapsed.
type former struct {
	// lapsed is the set of the environments that were deleted, or emptied of all that tied them to a template.
	lapsed map[string]bool
	// index holds the old version's templates and environments. Snapshot.indexLock guards it.
	index *project.Index
}

// FormerDeployments returns the inferred deployments of a root template of the old version, and the set of the
// environments that have lapsed since: they were deleted, or emptied of all that tied them to a template.
// If none has, the new version's pairing says all, and it returns nothing. Do not call it within WithIndexLock.
func (old *OldVersion) FormerDeployments(template string) (deployments []project.Deployment, lapsed map[string]bool) {
	if old.former == nil {
		return nil, nil
	}
	f := old.former()
	if len(f.lapsed) == 0 {
		return nil, nil
	}
	old.project.Snapshot.WithIndexLock(func() {
		if module := f.index.Module(template); module != nil {
			deployments = f.index.PairModule(module)
		} else if root := f.index.Lookup(template); root != nil && root.Kind == sniff.Template {
			deployments = f.index.Pair(root)
		}
	})
	return deployments, f.lapsed
}

func (old *OldVersion) findFormer() former {
	p := old.project
	f := former{lapsed: map[string]bool{}}
	for _, e := range old.Removed() {
		if e.Kind == sniff.Environment {
			f.lapsed[e.File.Path] = true
		}
	}
	p.Snapshot.WithIndexLock(func() {
		now, err := p.Index()
		if err != nil {
			return // the selection has met it first
		}
		paths := old.addGutted(f.lapsed, now)
		if len(f.lapsed) == 0 {
			return
		}
		for _, e := range slices.Concat(now.Entries, now.ModuleFiles, old.Deleted()) {
			paths = append(paths, e.File.Path)
		}
		slices.Sort(paths)
		setup := now.Setup
		setup.Entry = old.entry
		f.index = project.NewIndex(setup, slices.Compact(paths))
	})
	return f
}

// addGutted adds to a set the environments that are still there but give nothing that they gave, and returns them.
func (old *OldVersion) addGutted(lapsed map[string]bool, now *project.Index) (gutted []string) {
	environments := moreslices.Filter(now.Entries, func(e *project.Entry) bool { return e.Kind == sniff.Environment })
	for _, e := range old.MayBeEdited(environments) {
		path := e.File.Path
		before := old.entry(path)
		if before != nil && before != e && before.Kind == sniff.Environment && now.Gutted(before, e) {
			lapsed[path] = true
			gutted = append(gutted, path)
		}
	}
	return gutted
}

// entry classifies a file of the old version, or returns nil. An unchanged file shares the new version's entry.
func (old *OldVersion) entry(path string) *project.Entry {
	file, err := old.Files.Read(path)
	if err != nil {
		return nil
	}
	if now, _ := old.project.Files.Read(path); source.Same(now, file) {
		return old.project.Entry(path)
	}
	return project.NewEntry(file)
}
