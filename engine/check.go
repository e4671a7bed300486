package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

// Check checks every stack that the files and folders reach. With no paths, it checks Options.Dir.
// A file that no stack reads is checked on its own, whatever it looks like. The error is for what
// could not be done, such as a path that is not there or a base that cannot be read.
func (s *Snapshot) Check(ctx context.Context, paths ...string) (*Report, error) {
	return s.report(ctx, asNamed, paths)
}

// Plan checks a template as a root, and only that. The report has a Stack for each way that it is deployed.
func (s *Snapshot) Plan(ctx context.Context, template string) (*Report, error) {
	if s.isFolder(s.workspace.absolute(template)) {
		return nil, fmt.Errorf("%s is a folder; a plan is for one template", template)
	}
	return s.report(ctx, asRoot, []string{template})
}

// mode is how named files are taken.
type mode uint8

const (
	asNamed mode = iota
	ifKnown
	asRoot
)

// selection is the part of a check that lies in one area.
type selection struct {
	*area
	mode           mode
	named, folders []string
	// x is the index. It has no entries if the named files are the roots and nothing is to be inferred.
	x    *project.Index
	jobs []*job
	// stated holds the stacks that configuration files state, by template.
	stated map[string][]project.Stack
	// formerReaders holds the old versions of the files that named a selected one, and no longer do.
	formerReaders map[string]*project.Entry
	// unpaired are the environments that could not be given to a template, with those that they could belong to.
	unpaired   map[*project.Entry][]*project.Entry
	provisions provisions
	notes      []string
}

func (s *Snapshot) report(ctx context.Context, m mode, paths []string) (*Report, error) {
	selections, err := s.analyse(ctx, m, paths)
	if err != nil {
		return nil, err
	}
	return s.assemble(selections), nil
}

// analyse runs the jobs that some paths call for.
func (s *Snapshot) analyse(ctx context.Context, m mode, paths []string) (selections []*selection, err error) {
	w := s.workspace
	if len(paths) == 0 {
		paths = []string{w.options.Dir}
	}
	for _, path := range w.options.Environments {
		if _, err := s.files.Read(path); err != nil && !errors.Is(err, source.ErrTooLarge) {
			return nil, fmt.Errorf("cannot read the environment %s: %w", w.relative(path), source.Cause(err))
		}
	}
	for _, path := range w.absoluteAll(paths) {
		if filepath.Base(path) == project.ConfigName && m != asRoot && s.exists(path) {
			path = filepath.Dir(path)
		} else if m != asRoot {
			path = s.servedBy(path)
		}
		if _, err := s.configIn(s.folderOf(path)); err != nil {
			return nil, err
		}
		a := s.areaOf(path)
		at := slices.IndexFunc(selections, func(other *selection) bool { return other.area == a })
		if at < 0 {
			at, selections = len(selections), append(selections, &selection{area: a, mode: m})
		}
		if sel := selections[at]; s.isFolder(path) {
			sel.folders = append(sel.folders, path)
		} else if !slices.Contains(sel.named, path) {
			sel.named = append(sel.named, path)
		}
	}
	for _, sel := range selections {
		if err := sel.analyse(ctx); err != nil {
			return nil, err
		}
	}
	if err := w.unknownParameter(selections); err != nil && m != ifKnown {
		return nil, err
	}
	for _, sel := range selections {
		sel.jobs = slices.DeleteFunc(sel.jobs, func(j *job) bool { return w.options.Changed && !j.edited() })
		if err := sel.baseFailure(); err != nil {
			return nil, err
		}
	}
	return selections, ctx.Err()
}

// unknownParameter refuses a given parameter that none of the stacks has.
func (w *Workspace) unknownParameter(selections []*selection) error {
	for _, name := range slices.Sorted(maps.Keys(w.options.Parameters)) {
		if !slices.ContainsFunc(selections, func(sel *selection) bool {
			return slices.ContainsFunc(sel.jobs, func(j *job) bool { return !j.lacks(name) })
		}) {
			return fmt.Errorf("a value is given for the parameter %q, which no root template declares", name)
		}
	}
	return nil
}

// selects reports whether a path was named, or lies in a folder that was.
func (sel *selection) selects(path string) bool {
	return slices.Contains(sel.named, path) ||
		slices.ContainsFunc(sel.folders, func(dir string) bool { return source.Within(dir, path) }) && !sel.snapshot.configOf(path).Excludes(path)
}

// withIndex runs a step that uses the index, which is for one goroutine at a time.
func (s *Snapshot) withIndex(step func()) {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	step()
}

// analyse checks the roots first. A template below them is checked on its own only if none evaluated it.
func (sel *selection) analyse(ctx context.Context) error {
	if _, err := sel.staged(); err != nil {
		return fmt.Errorf("cannot read what is staged: %w", err)
	}
	var pending []*project.Entry
	var jobs []*job
	var err error
	sel.snapshot.withIndex(func() { jobs, pending, err = sel.start() })
	if err != nil {
		return err
	}
	for evaluated := map[string]bool{}; len(jobs)+len(pending) > 0; jobs = nil {
		sel.snapshot.withIndex(func() { jobs, pending = sel.nextRoots(jobs, pending) })
		if err := sel.run(ctx, jobs); err != nil {
			return err
		}
		for _, j := range jobs {
			maps.Copy(evaluated, j.evaluated)
		}
		pending = slices.DeleteFunc(pending, func(e *project.Entry) bool { return evaluated[e.File.Path] })
	}
	sel.snapshot.withIndex(func() { jobs = sel.leftovers() })
	return sel.run(ctx, jobs)
}

func (sel *selection) run(ctx context.Context, jobs []*job) error {
	failures := make([]error, len(jobs))
	project.InParallel(len(jobs), func(i int) {
		if failures[i] = ctx.Err(); failures[i] == nil {
			if failures[i] = jobs[i].prepare(sel.mode); failures[i] == nil {
				jobs[i].run()
			}
		}
	})
	for i, j := range jobs {
		if failures[i] != nil {
			return failures[i]
		}
		if sel.concerns(j) {
			sel.jobs = append(sel.jobs, j)
		}
	}
	return nil
}

// concerns reports whether a job read one of the selected files, in either version.
func (sel *selection) concerns(j *job) bool {
	return slices.ContainsFunc(j.paths(), func(path string) bool { return sel.selects(path) || sel.formerReaders[path] != nil })
}

// baseFailure keeps an old version that git could not give from passing for one that is absent.
func (sel *selection) baseFailure() error {
	var first error
	for _, j := range sel.jobs {
		for _, err := range j.old.failures.all() {
			if err = fmt.Errorf("cannot read the base %s: %w", j.old.name, err); first == nil || err.Error() < first.Error() {
				first = err
			}
		}
	}
	return first
}
