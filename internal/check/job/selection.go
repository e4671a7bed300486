// Package job decides which stacks a check is about, and analyses them.
//
// The user names files and folders, but only a stack can be checked: a root template with its environments and
// parameters. A [Selection] holds the named paths of one project and finds every stack that reads one of them, in the
// new version or the old. Each such stack is a [Job]. For example, naming a script selects each root template that
// includes it, once for each way that the template is deployed.
//
// Jobs give raw findings. Package report merges them and applies the user's comments and settings.
package job

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/memo"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// A Purpose says who asks for a check, and so what a named file means.
type Purpose uint8

const (
	// ForLint checks every stack that reads the file, or else the file alone, whatever it looks like.
	ForLint Purpose = iota
	// ForEditor does the same, but passes over a file that is absent or is nothing of ours.
	ForEditor
	// ForPlan takes the file as the root, even if another template includes it.
	ForPlan
)

// A Selection is the part of a check that lies in one project. The caller fills in the first five fields and calls
// Run, which fills in the rest.
type Selection struct {
	Project *workspace.Project
	Purpose Purpose
	// Files and Folders are the absolute paths that the user named.
	Files, Folders []string
	// Unnamed means that the user named nothing, so that the folder is only where to search.
	Unnamed bool

	// Index has no entries if the named files are the roots and nothing is to be inferred.
	// Use it only within Snapshot.WithIndexLock.
	Index *project.Index
	// Jobs have been run, and each concerns a selected file.
	Jobs []*Job
	// Unpaired maps each environment that could not be given to one template to those that it could belong to.
	Unpaired map[*project.Entry][]*project.Entry

	// configured holds the stacks that configuration files state, by template.
	configured map[string][]project.Stack
	// configEdits holds how each configuration differs from an old version of it.
	configEdits memo.Table[configVersions, func() stackEdits]
	// deploymentFiles holds the files of deployment tools that have been read. Once all are, describedByTemplate
	// holds their stacks.
	deploymentFiles     memo.Table[deploymentFileKey, *workspace.DeploymentFile]
	describedByTemplate map[string][]*workspace.DescribedStack
	// oldIncluders holds the old versions of the files that included a selected one, and no longer do.
	oldIncluders map[string]*project.Entry
	// deletedRoots are the root templates that only the old version has.
	deletedRoots []string
	// hasNamedModule means that the user named a module as the root, and skippedRoots lie below one.
	hasNamedModule bool
	skippedRoots   []string
	// completedModules holds what each platform's Folders.Completed gave.
	completedModules memo.Table[*stack.Platform, []string]
	// shrunkFolders are the listing paths of the modules that have lost a selected file, or a call to one.
	shrunkFolders []string
	provided      providedNames
	// gate bounds the memory of the jobs that run side by side.
	gate *limits.Gate
}

func (s *Selection) snapshot() *workspace.Snapshot { return s.Project.Snapshot }

func (s *Selection) options() *workspace.Options { return &s.snapshot().Workspace.Options }

func (s *Selection) relative(path string) string { return s.snapshot().Workspace.Relative(path) }

// Selects reports whether a path was named, or lies in a folder that was and is not excluded.
func (s *Selection) Selects(path string) bool {
	if slices.Contains(s.Files, path) {
		return true
	}
	inFolder := slices.ContainsFunc(s.Folders, func(dir string) bool { return source.Within(dir, path) })
	return inFolder && !s.snapshot().Excluded(path) && !s.Project.LeftOut(path)
}

// InsistsOn reports whether the user asked for a file by name, which overrides the reasons to pass over it. An editor
// names whatever is open, so it never insists.
func (s *Selection) InsistsOn(path string) bool {
	return s.Purpose != ForEditor && slices.Contains(s.Files, path)
}

// Run finds the selection's jobs and runs them. It goes in rounds, from the roots down: a nested template is checked
// on its own only if no stack of an earlier round evaluated it. Last come the files that no stack has read.
func (s *Selection) Run(ctx context.Context, cache *Cache) error {
	if err := s.Project.StagedError(); err != nil {
		return fmt.Errorf("cannot read what is staged: %w", err)
	}
	var (
		jobs    []*Job
		pending []*project.Entry
		err     error
	)
	s.snapshot().WithIndexLock(func() { jobs, pending, err = s.firstJobs() })
	if err != nil {
		return err
	}
	s.gate = limits.NewGate()
	evaluated := map[string]bool{}
	for len(jobs)+len(pending) > 0 {
		s.snapshot().WithIndexLock(func() { jobs, pending = s.addRoots(jobs, pending) })
		if err := s.runAll(ctx, cache, jobs); err != nil {
			return err
		}
		for _, j := range jobs {
			maps.Copy(evaluated, j.Evaluated)
		}
		pending = slices.DeleteFunc(pending, func(e *project.Entry) bool { return evaluated[e.File.Path] })
		jobs = nil
	}
	if err := s.runModules(ctx, cache); err != nil {
		return err
	}
	s.snapshot().WithIndexLock(func() {
		s.checkExports()
		s.provided = s.findProvidedNames()
		jobs = s.jobsForUnreadFiles()
	})
	return s.runAll(ctx, cache, jobs)
}

// runAll runs jobs on all cores as far as the gate allows, and keeps those that turn out to concern the selection.
func (s *Selection) runAll(ctx context.Context, cache *Cache, jobs []*Job) error {
	// The error is that of the first job in order, not in time, so that each run says the same.
	failures := make([]error, len(jobs))
	workers := min(runtime.GOMAXPROCS(0), limits.Workers)
	moreslices.InParallel(spreadOut(len(jobs), workers), workers, func(_, i int) { failures[i] = jobs[i].run(ctx, cache) })
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	s.Jobs = append(s.Jobs, moreslices.Filter(jobs, s.concerns)...)
	return nil
}

// spreadOut returns the numbers below a count in an order that keeps the workers far apart, as 0 3 1 4 2 5 does for
// two. Neighbouring stacks use the same types, and one worker would wait while another decodes them.
func spreadOut(count, workers int) (order []int) {
	share := (count + workers - 1) / workers
	for first := range share {
		for i := first; i < count; i += share {
			order = append(order, i)
		}
	}
	return order
}

// concerns reports whether a job read one of the selected files, in either version.
func (s *Selection) concerns(j *Job) bool {
	return s.InsistsOn(j.Template) && j.isModule() || slices.ContainsFunc(j.paths(), func(path string) bool {
		return s.Selects(path) || s.oldIncluders[path] != nil || s.listsDeleted(path)
	})
}

// listsDeleted reports whether a path is the listing of a folder that has lost a selected file, or a call to one.
func (s *Selection) listsDeleted(path string) bool {
	dir, isListing := strings.CutSuffix(path, string(filepath.Separator))
	isDeleted := func(named string) bool { return source.Lists(dir, named) && !s.Project.Has(named) }
	return isListing && (slices.Contains(s.shrunkFolders, path) || slices.ContainsFunc(s.Files, isDeleted))
}

// DropUnedited leaves out the jobs whose files are all as they are in the base.
func (s *Selection) DropUnedited() { s.Jobs = moreslices.Filter(s.Jobs, (*Job).edited) }

// BaseError returns an error if git failed to give an old file, which must not pass for one that is absent.
func (s *Selection) BaseError() error {
	for _, j := range s.Jobs {
		if failures := j.Old.Failures(); len(failures) > 0 {
			first := slices.Min(slices.Collect(maps.Keys(failures)))
			return fmt.Errorf("cannot read the base %s: %w", j.Old.Name, failures[first])
		}
	}
	return nil
}

// Notes tells the user what could not be checked, and why.
func (s *Selection) Notes() []string {
	var notes, outsideGit []string
	for _, path := range s.deletedRoots {
		notes = append(notes, s.relative(path)+" is deleted; if its stack is deleted too, all its resources are lost")
	}
	if len(s.skippedRoots) > 0 {
		const format = "a folder that is named with values or --isolated is the one root, so those below it, such as %s, " +
			"are not checked"
		notes = append(notes, fmt.Sprintf(format, s.relative(s.skippedRoots[0])))
	}
	seen := map[*workspace.OldVersion]bool{}
	for _, j := range s.Jobs {
		if seen[j.Old] || j.Template == "" {
			continue
		}
		seen[j.Old] = true
		outsideGit = slices.AppendSeq(outsideGit, maps.Keys(j.Old.OutsideGit()))
		if j.Old.Note != "" {
			notes = append(notes, j.Old.Note)
		}
	}
	if len(outsideGit) > 0 {
		const format = "files that the base says nothing of, such as %s, are taken to be unchanged"
		notes = append(notes, fmt.Sprintf(format, s.relative(slices.Min(outsideGit))))
	}
	notes = append(notes, s.ignoredOutputNotes()...)
	if len(s.Jobs) == 0 && len(s.Folders) > 0 && s.Purpose == ForLint && !s.options().Changed {
		notes = append(notes, "no templates found in "+strings.Join(moreslices.Map(s.Folders, s.relative), ", "))
	}
	return notes
}

func pathsOf(entries []*project.Entry) []string {
	return moreslices.Map(entries, func(e *project.Entry) string { return e.File.Path })
}
