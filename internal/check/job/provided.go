package job

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// providedNames are the type aliases and parameter defaults that any of the project's environments give, paired or not.
type providedNames struct {
	// now has those of the new version, and before those of the environments that were edited or deleted.
	now, before map[string]bool
	// anyDefault is set if some environment gives a parameter default.
	anyDefault bool
}

// findProvidedNames reads the environments, but only if a finding calls for it. It runs within Snapshot.WithIndexLock.
func (s *Selection) findProvidedNames() providedNames {
	needsEnvironment := func(d model.Diagnostic) bool { return d.NeedsEnvironment }
	at := slices.IndexFunc(s.Jobs, func(j *Job) bool {
		return j.Inferred && !j.isModule() && slices.ContainsFunc(j.Diagnostics, needsEnvironment)
	})
	if at < 0 {
		return providedNames{}
	}
	provided := providedNames{now: map[string]bool{}, before: map[string]bool{}}
	old := s.Jobs[at].Old
	oldEntries := slices.Clone(old.Deleted())
	for _, e := range s.Index.Entries {
		if e.Kind != sniff.Environment {
			continue
		}
		for name, isDefault := range s.Index.Provides(e) {
			provided.now[name] = true
			provided.anyDefault = provided.anyDefault || isDefault
		}
		if old.Files == nil || s.Index.Broken(e) {
			continue
		}
		if then, err := old.Files.Read(e.File.Path); err == nil && !source.Same(then, e.File) {
			oldEntries = append(oldEntries, project.NewEntry(then))
		}
	}
	for _, e := range oldEntries {
		if e.Kind == sniff.Environment && !e.InFolder() {
			for name := range s.Index.Provides(e) {
				provided.before[name] = true
			}
		}
	}
	return provided
}

// MayLackEnvironment reports whether a finding may only mean that one of the stack's environments was not found.
//
// The fault is taken as real if no environment provides a name that it misses, and also the edit took that name away,
// or the template has an environment of its own, or it is a parameter in a project that gives no defaults at all,
// or it is a type in one of the platform's own namespaces.
func (j *Job) MayLackEnvironment(d *model.Diagnostic) bool {
	if !d.NeedsEnvironment || !j.Inferred {
		return false
	}
	provided := j.selection.provided
	for _, name := range d.Names {
		if provided.now[name] {
			continue
		}
		if d.Rule == model.RuleUnknownType && eval.InOwnNamespace(j.Platform.Catalog(), name) {
			return false
		}
		if provided.before[name] || j.pairedByName != "" || d.Rule == model.RuleMissingProperty && !provided.anyDefault {
			return false
		}
	}
	return true
}
