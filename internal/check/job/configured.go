package job

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// This file deals with the stacks that configuration files state. An edit of such a statement, say of a parameter's
// value, can destroy a resource just as an edit of the template can.

// readConfiguredStacks gathers the stacks of the configuration files that govern the project's files. A fault in one
// is an error only if it governs a selected path.
func (s *Selection) readConfiguredStacks() error {
	s.configured = map[string][]project.Stack{}
	seen := map[*source.File]bool{}
	for _, path := range slices.Concat(s.Files, s.Folders, s.pathsUnderEachConfig()) {
		config, err := s.snapshot().ConfigIn(s.snapshot().FolderOf(path))
		if err != nil && s.Selects(path) {
			return err
		}
		if seen[config.File] {
			continue
		}
		seen[config.File] = true
		for _, stated := range config.Stacks {
			if err := s.checkFilesOf(stated); err != nil && s.Selects(path) {
				return err
			}
			stated = asModule(stated)
			if s.Project.ModuleAt(stated.Template) != nil || s.Project.Has(stated.Template) {
				s.configured[stated.Template] = append(s.configured[stated.Template], stated)
			}
		}
	}
	return nil
}

// checkFilesOf returns an error for the first file of a configured stack that cannot be read.
func (s *Selection) checkFilesOf(stated project.Stack) error {
	for _, path := range append([]string{stated.Template}, stated.Environments...) {
		if path == stated.Template && s.Project.ModuleAt(path) != nil {
			continue
		}
		if _, err := s.Project.Files.Read(path); err != nil && !errors.Is(err, source.ErrTooLarge) {
			message := fmt.Sprintf("cannot read %s: %v", s.relative(path), source.Cause(err))
			return &workspace.ConfigError{Span: stated.Spans[path], Message: message}
		}
	}
	return nil
}

// pathsUnderEachConfig returns paths that lead to every configuration in the project. Around a few named
// files the listing must do, since to look in each folder would take longer than their check.
func (s *Selection) pathsUnderEachConfig() []string {
	if len(s.Folders) > 0 || len(s.Index.Entries)+len(s.Index.ModuleFiles) == 0 {
		return pathsOf(slices.Concat(s.Index.Entries, s.Index.ModuleFiles))
	}
	candidates, _ := s.Project.Candidates() // it has succeeded, as the entries came from it
	configs := moreslices.Filter(candidates, func(path string) bool { return filepath.Base(path) == project.ConfigName })
	return append(configs, s.Project.Root)
}

// selectsEnvironmentOf reports whether a selected file is, or is included by, an environment that is configured for
// a template.
func (s *Selection) selectsEnvironmentOf(template string) bool {
	for _, stated := range s.configured[template] {
		for _, path := range stated.Environments {
			environment := s.Index.Lookup(path)
			included := func(named string) bool { return s.Index.Includes(environment, named) }
			if s.Selects(path) || environment != nil && !environment.InFolder() && slices.ContainsFunc(s.Files, included) {
				return true
			}
		}
	}
	return false
}

// configVersions is a configuration and the old version to compare it with.
type configVersions struct {
	config *project.Config
	old    *workspace.OldVersion
}

// stackEdits are the stacks that the old version of a configuration deployed differently, by their Entry.
type stackEdits = map[source.Span]project.StackEdit

// compare reads the old configuration from a stack's old files, in which a renamed folder has its new name.
func (v configVersions) compare(oldFiles source.FS) stackEdits {
	file, err := oldFiles.Read(v.config.File.Path)
	if err != nil || source.Same(file, v.config.File) {
		return nil
	}
	oldConfig, err := workspace.ParseConfig(file)
	if err != nil {
		return nil // it cannot have described a deployment
	}
	return v.config.EditedStacks(oldConfig)
}

// applyOldConfig gives the old version of a configured stack what the old configuration said of it.
func (j *Job) applyOldConfig(version *stack.Version) {
	versions := configVersions{j.config, j.Old}
	compare := j.selection.configEdits.GetOrCompute(versions, func() func() stackEdits {
		return sync.OnceValue(func() stackEdits { return versions.compare(version.Files) })
	})
	edit, edited := compare()[j.Entry()]
	if !edited {
		return
	}
	// A file that was only renamed within its folder goes by its new name, as in oldStack.
	currentName := func(oldPath string) string {
		for _, path := range append([]string{j.Template}, j.Environments...) {
			if j.Old.PathOf(path) == oldPath && filepath.Dir(path) == filepath.Dir(oldPath) {
				return path
			}
		}
		return oldPath
	}
	j.configEdit = edit.Edit
	version.Template = currentName(edit.Old.Template)
	version.Environments = moreslices.Map(edit.Old.Environments, currentName)
	version.Parameters = maps.Clone(edit.Old.Parameters)
	maps.Copy(version.Parameters, j.givenParameters)
}

// EditedPlace returns where the user made an edit that the plan found at some place. That is the stack's entry in the
// configuration, if the entry was edited and the place's file was not.
func (j *Job) EditedPlace(found source.Span) source.Span {
	if j.configEdit.Valid() && found.Valid() {
		if then, _ := j.Request.Old.Files.Read(found.File.Path); source.Same(then, found.File) {
			return j.configEdit
		}
	}
	return found
}

// moveToConfigEdit moves the finding of a loss to the configuration, if that is where its cause was edited.
func (j *Job) moveToConfigEdit(d *model.Diagnostic) {
	aboutUpdate := len(d.Losses) > 0 || d.Rule == model.RuleForbiddenUpdate
	if aboutUpdate && j.EditedPlace(d.Span) != d.Span {
		effect := model.Related{Span: d.Span, Message: "the stack's new settings take effect here"}
		d.Related = append([]model.Related{effect}, d.Related...)
		d.Span = j.configEdit
	}
}
