// Package check runs a check from end to end: paths go in, and findings come out. The linter and the language server
// both come through here, which is why they agree.
//
// A check sorts the paths by project (package workspace), finds and analyses the stacks that read them (package job),
// and makes one report of the results (package report).
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"stack-lint/internal/check/job"
	"stack-lint/internal/check/report"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace"
)

// A Checker checks one snapshot. It is safe for concurrent use.
type Checker struct {
	Snapshot *workspace.Snapshot
	// Cache is shared by the checkers of one workspace.
	Cache *job.Cache
	// OldCache is the same for the checks of the old version that "new-only" takes. It may be nil.
	OldCache *job.Cache
}

// Check checks every stack that the files and folders reach, or with no paths all of Options.Dir.
// The error is for what could not be done, such as a path that is not there or a base that cannot be read.
func (c Checker) Check(ctx context.Context, paths []string) (*report.Report, error) {
	return c.report(ctx, job.ForLint, paths)
}

// Plan checks a template as a root, and only that.
func (c Checker) Plan(ctx context.Context, template string) (*report.Report, error) {
	template = c.templateAt(template)
	if c.isPlainFolder(template) {
		return nil, fmt.Errorf("%s is a folder; a plan is for one template, or with none for all that the change touches", template)
	}
	return c.report(ctx, job.ForPlan, []string{template})
}

// templateAt returns the file that stands for a named folder, as a project's file does, or else the name as it is.
func (c Checker) templateAt(name string) string {
	if !c.isPlainFolder(name) {
		return name
	}
	path, _ := c.Snapshot.TemplateNamedIn(c.Snapshot.Workspace.Absolute(name))
	return cmp.Or(path, name)
}

// isPlainFolder reports whether a path is a folder that is no module.
func (c Checker) isPlainFolder(name string) bool {
	path := c.Snapshot.Workspace.Absolute(name)
	return c.Snapshot.IsFolder(path) && c.Snapshot.ProjectOf(path).ModuleAt(path) == nil
}

func (c Checker) report(ctx context.Context, purpose job.Purpose, paths []string) (*report.Report, error) {
	wait := c.warmUp(paths)
	defer wait()
	selections, err := c.Analyse(ctx, purpose, paths)
	if err != nil {
		return nil, err
	}
	r, err := c.Report(ctx, selections)
	if err != nil {
		return nil, err
	}
	r.Fold()
	return r, nil
}

// Variant returns a checker of the same files, with another base and with more texts laid over them.
func (c Checker) Variant(base workspace.Base, texts map[string]string) Checker {
	return Checker{Snapshot: c.Snapshot.Variant(base, texts), Cache: c.Cache, OldCache: c.OldCache}
}

// Analyse runs the jobs that some paths call for, and returns a selection for each project that they lie in.
// It is a check without the report.
func (c Checker) Analyse(ctx context.Context, purpose job.Purpose, paths []string) ([]*job.Selection, error) {
	w := c.Snapshot.Workspace
	for _, path := range w.Options.Environments {
		// A file that is too large gets a finding.
		if _, err := c.Snapshot.Read(path); err != nil && !errors.Is(err, source.ErrTooLarge) {
			return nil, fmt.Errorf("cannot read the environment %s: %w", w.Relative(path), source.Cause(err))
		}
	}
	unnamed := len(paths) == 0
	if unnamed {
		paths = []string{w.Options.Dir}
	}
	selections, err := c.groupByProject(purpose, paths)
	if err != nil {
		return nil, err
	}
	for _, selection := range selections {
		selection.Unnamed = unnamed
		if err := selection.Run(ctx, c.Cache); err != nil {
			return nil, err
		}
	}
	if err := checkParameters(&w.Options, selections); err != nil && purpose != job.ForEditor {
		return nil, err
	}
	for _, selection := range selections {
		if w.Options.Changed {
			selection.DropUnedited()
		}
		selection.FindUnexamined()
		if err := selection.BaseError(); err != nil {
			return nil, err
		}
	}
	return selections, ctx.Err()
}

// groupByProject makes the selections. To name a configuration or a schema file is to name all that it applies to.
func (c Checker) groupByProject(purpose job.Purpose, paths []string) ([]*job.Selection, error) {
	s := c.Snapshot
	var selections []*job.Selection
	byProject := map[*workspace.Project]*job.Selection{}
	for _, name := range paths {
		path := s.Workspace.Absolute(name)
		if folder, ok := s.FolderGovernedBy(path); ok && purpose != job.ForPlan {
			path = folder
		}
		if _, err := s.ConfigIn(s.FolderOf(path)); err != nil {
			return nil, err
		}
		project := s.ProjectOf(path)
		selection := byProject[project]
		if selection == nil {
			selection = &job.Selection{Project: project, Purpose: purpose}
			byProject[project] = selection
			selections = append(selections, selection)
		}
		if s.IsFolder(path) && purpose != job.ForPlan {
			selection.Folders = append(selection.Folders, path)
		} else if !slices.Contains(selection.Files, path) {
			selection.Files = append(selection.Files, path)
		}
	}
	return selections, nil
}

// checkParameters refuses a given parameter that none of the stacks has. One that the edit removes still counts.
func checkParameters(options *workspace.Options, selections []*job.Selection) error {
	anyJob := func(test func(*job.Job) bool) bool {
		return slices.ContainsFunc(selections, func(s *job.Selection) bool { return slices.ContainsFunc(s.Jobs, test) })
	}
	for _, name := range slices.Sorted(maps.Keys(options.Parameters)) {
		if !anyJob(func(j *job.Job) bool { return !j.LacksParameter(name) || j.OldVersionDeclares(name) }) {
			return fmt.Errorf("a value is given for the parameter %q, which no root template declares", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(options.OldParameters)) {
		if !anyJob(func(j *job.Job) bool { return j.OldVersionDeclares(name) }) {
			return fmt.Errorf("an old value is given for the parameter %q, which no root template's old version declares", name)
		}
	}
	return nil
}
