package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/types/schemafile"
	"stack-lint/internal/workspace/git"
	"stack-lint/internal/workspace/project"
)

// This file lets the old version be checked as if it were the new one, to learn which findings it had.

// AsProject returns a project whose files are this old version, under their old paths, and which has no base of its
// own. Its stacks are found and paired afresh, under the configuration and the schema files that it had. It returns nil
// if the old version is no set of files that can be listed. The project's workspace must be closed.
func (old *OldVersion) AsProject() *Project {
	if old.list == nil {
		return nil
	}
	now := old.project
	w := &Workspace{Options: old.options(), Parses: now.Snapshot.Workspace.Parses}
	w.entries.CopyFrom(&now.Snapshot.Workspace.entries) // most files are unchanged
	s := w.Snapshot(nil)
	list := sync.OnceValues(old.listing)
	keys := []projectKey{now.projectKey}
	if now.Checkout != "" {
		keys = append(keys, projectKey{Root: now.Checkout, Checkout: now.Checkout}) // configurations are read through it
	}
	for _, key := range keys {
		s.projects.Set(key, &Project{
			projectKey: key,
			Snapshot:   s,
			Files:      old.Files,
			repo:       now.repo,
			staged:     func() (*git.Tree, error) { return nil, nil },
			listing:    list,
		})
	}
	old.setConfigs(s)
	old.setSchemas(s)
	return s.project(now.projectKey)
}

// options returns the user's options as they apply to the old version.
func (old *OldVersion) options() Options {
	options := *old.project.options()
	options.Base = Base{None: true}
	options.Staged = true // so that no question about a file is answered from the disk
	options.Revision = ""
	options.Changed = false
	options.Parameters = maps.Collect(maps.All(options.Parameters))
	maps.Copy(options.Parameters, options.OldParameters)
	options.OldParameters = nil
	options.Environments = old.PathsOf(options.Environments)
	options.EnvironmentsByTemplate = map[string][]string{}
	for template, environments := range old.project.options().EnvironmentsByTemplate {
		options.EnvironmentsByTemplate[old.PathOf(template)] = old.PathsOf(environments)
	}
	return options
}

// PathsOf applies PathOf to some files, and leaves out those that are new.
func (old *OldVersion) PathsOf(paths []string) []string {
	return slices.DeleteFunc(moreslices.Map(paths, old.PathOf), func(path string) bool { return path == "" })
}

// listing lists the old files. A file that is still there and is another tool's is no candidate, which spares reading it.
func (old *OldVersion) listing() (*listing, error) {
	now := old.project
	paths := moreslices.Filter(old.list(), func(path string) bool { return source.Within(now.Root, path) })
	if old.folder != "" {
		// What lies outside the folder that the base stands for is taken to be unchanged.
		outside := func(path string) bool { return !source.Within(now.options().Dir, path) }
		paths = append(paths, moreslices.Filter(now.ListedFiles(), outside)...)
		slices.Sort(paths)
	}
	isCandidate := func(path string) bool {
		if !project.Candidate(path) {
			return false
		}
		if filepath.Base(path) == project.ConfigName || !now.Has(path) {
			return true
		}
		e := now.Entry(path)
		return e != nil && e.Kind != sniff.Other
	}
	return &listing{files: paths, candidates: moreslices.Filter(paths, isCandidate), byGit: true, complete: true}, nil
}

// setConfigs gives a snapshot the configurations of the old version. Where that had none, or a faulty one, today's
// stands in: to write down how the stacks have always been deployed brings no fault into them.
func (old *OldVersion) setConfigs(s *Snapshot) {
	if s.Workspace.Options.Isolated {
		return
	}
	configs := map[string]*project.Config{}
	var paths []string
	for _, current := range old.project.Snapshot.configs.All() {
		if file := current.config.File; file != nil {
			configs[filepath.Dir(file.Path)] = current.config
			paths = append(paths, file.Path)
		}
	}
	isConfig := func(path string) bool { return filepath.Base(path) == project.ConfigName }
	paths = append(paths, moreslices.Filter(old.list(), isConfig)...)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		file, err := old.Files.Read(path)
		current := configs[filepath.Dir(path)]
		if err != nil || current != nil && source.Same(current.File, file) {
			continue
		}
		if config, err := ParseConfig(file); err == nil {
			configs[filepath.Dir(path)] = config
		}
	}
	for dir, config := range configs {
		s.configs.Set(dir, configResult{config: old.withItsOwnFiles(*config)})
	}
}

// withItsOwnFiles leaves out of a configuration's stacks the files that the old version lacks.
func (old *OldVersion) withItsOwnFiles(config project.Config) *project.Config {
	stacks := config.Stacks
	config.Stacks = nil
	for _, stack := range stacks {
		stack.Template = old.PathOf(stack.Template)
		stack.Environments = old.PathsOf(stack.Environments)
		if stack.Template != "" {
			config.Stacks = append(config.Stacks, stack)
		}
	}
	return &config
}

// setSchemas gives a snapshot the resource types of the old version, so that what an edit of a schema file breaks is new.
func (old *OldVersion) setSchemas(s *Snapshot) {
	now := old.project.Snapshot
	pathsByFolder := map[string][]string{}
	for folder := range now.schemas.All() {
		pathsByFolder[folder] = moreslices.Filter(listSchemas(folder), old.Has)
	}
	infix := filepath.FromSlash("/" + schemaFolderName + "/")
	for _, path := range old.list() {
		if above, _, ok := strings.Cut(path, infix); ok && schemafile.IsSchemaFile(path) && !old.project.Has(path) {
			folder := filepath.Join(above, schemaFolderName)
			pathsByFolder[folder] = append(pathsByFolder[folder], path)
			s.stamps.Set(folder, s.stamp(old.project.Root)) // it may be gone, and must pass for a folder
		}
	}
	for folder, paths := range pathsByFolder {
		s.schemas.Set(folder, sync.OnceValue(func() *schemaFolder {
			current := now.readSchemas(folder)
			return current.asIn(old.Files, folder, paths)
		}))
	}
}

// IsAssumed reports whether a file that has been read has no old version, and is only taken to be unchanged.
func (old *OldVersion) IsAssumed(path string) bool {
	outside, _ := old.outsideGit.Get(path)
	ignored, _ := old.ignored.Get(path)
	_, filtered := old.filtered.Get(path)
	return outside || ignored || filtered
}

// IsOtherFile reports whether the old version of a file is neither a template nor an environment.
func (old *OldVersion) IsOtherFile(path string) bool {
	e := old.entry(path)
	return e == nil || e.Kind == sniff.Other
}
