package job

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// This file finds the root templates of a selection. All of it runs within Snapshot.WithIndexLock.

// firstJobs returns the jobs that the user or a configuration states, and the templates that may turn out to be roots.
func (s *Selection) firstJobs() (jobs []*Job, pending []*project.Entry, err error) {
	searches := s.needsSearch()
	if s.Purpose != ForEditor && s.Project.Checkout != "" {
		var prefetch sync.WaitGroup
		named := slices.Concat(s.Files, s.Folders)
		prefetch.Go(func() { s.prefetchOld(named, searches) })
		defer prefetch.Wait()
	}
	if !searches {
		s.Index = s.Project.EmptyIndex()
	} else if s.Index, err = s.Project.Index(); err != nil {
		return nil, nil, err
	}
	if err := errors.Join(s.readConfiguredStacks(), s.checkNamedFiles()); err != nil {
		return nil, nil, err
	}

	s.addLinkedNames()
	s.addLinkedModuleFiles()

	var others []string
	for _, path := range s.Files {
		switch {
		case s.Project.ModuleAt(path) != nil:
		case !project.PartOfModule(path) && s.isNamedRoot(path):
			jobs = append(jobs, s.jobsFor(path, true)...)
		case !s.options().Isolated || s.Purpose == ForEditor:
			others = append(others, path)
		}
	}
	if len(others)+len(s.Folders) == 0 {
		return jobs, nil, nil
	}

	reaching := s.templatesReaching(others)
	for _, template := range slices.Sorted(maps.Keys(s.configured)) {
		if s.Project.ModuleAt(template) != nil {
			continue
		}
		if slices.Contains(reaching, s.Index.Lookup(template)) || s.Selects(template) || s.selectsEnvironmentOf(template) {
			jobs = append(jobs, s.jobsFor(template, false)...)
		}
	}
	pending = moreslices.Filter(reaching, func(e *project.Entry) bool {
		hasJob := slices.ContainsFunc(jobs, func(j *Job) bool { return j.Template == e.File.Path })
		return !s.passesOver(e) && !hasJob
	})
	return jobs, pending, nil
}

// needsSearch reports whether the options leave anything to find in the project.
func (s *Selection) needsSearch() bool {
	return len(s.Folders) > 0 || !s.options().Isolated && (!s.environmentsAreGiven() || !s.namesOnlyClearTemplates())
}

// prefetchOld asks git for what the jobs will need of the old version, so that this overlaps the search of the new.
func (s *Selection) prefetchOld(named []string, searches bool) {
	old := s.Project.OldVersionFor(named[0])
	if old == nil {
		return
	}
	if len(named) == 1 && !s.snapshot().IsFolder(named[0]) {
		_, _ = old.Files.Read(named[0]) // the result is kept, and the job reports a failure
	}
	if searches {
		old.PrepareSearch()
	}
}

// environmentsAreGiven reports whether the options say which environments apply, if only that none do.
func (s *Selection) environmentsAreGiven() bool {
	return s.options().Isolated || len(s.options().Environments) > 0 && s.Purpose != ForEditor
}

// namesOnlyClearTemplates reports whether each named file is a template whose platform needs no look at its neighbours.
func (s *Selection) namesOnlyClearTemplates() bool {
	for _, path := range s.Files {
		e := s.Project.Entry(path)
		if e == nil || e.Kind != sniff.Template || e.Shared && s.options().Platform == "" {
			return false
		}
	}
	return true
}

// isNamedRoot reports whether the user means a named file as a root. To give a template environments or parameters
// says so.
func (s *Selection) isNamedRoot(path string) bool {
	e := s.Index.Lookup(path)
	isTemplate := e != nil && e.Kind == sniff.Template
	inputsGiven := s.environmentsAreGiven() || len(s.options().Parameters)+len(s.options().OldParameters) > 0
	return s.Purpose == ForPlan || s.Purpose == ForLint && isTemplate && inputsGiven
}

// passesOver reports whether a file is left unchecked, because it is excluded or has yet to be rendered by Jinja.
func (s *Selection) passesOver(e *project.Entry) bool {
	return !s.InsistsOn(e.File.Path) && (s.Index.Jinja(e) || s.snapshot().Excluded(e.File.Path))
}

// checkNamedFiles refuses a named file that is in neither version, or that cannot be opened.
func (s *Selection) checkNamedFiles() error {
	for _, path := range s.Files {
		if s.Project.ModuleAt(path) != nil {
			continue
		}
		if err := s.checkNamedForModules(path); err != nil {
			return err
		}
		_, err := s.Project.Files.Read(path)
		// A file that is too large gets a finding.
		if err == nil || s.Purpose == ForEditor || errors.Is(err, source.ErrTooLarge) {
			continue
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot read %s: %w", s.relative(path), source.Cause(err))
		}
		if s.snapshot().Exists(path) && s.options().Staged {
			return fmt.Errorf("%s is not staged", s.relative(path))
		}
		// A deleted file may be named, to check the stacks that used it.
		old := s.Project.OldVersionFor(path)
		if s.Purpose == ForPlan || s.options().Isolated || old == nil || !old.Has(path) {
			return fmt.Errorf("%s: no such file or folder", s.relative(path))
		}
	}
	return nil
}

// manyNames is the number of named files above which parsing every template beats searching them for each name.
const manyNames = 16

// templatesReaching returns the templates that may read, or have read, one of some files or a file in the folders.
func (s *Selection) templatesReaching(files []string) []*project.Entry {
	scoped := pathsOf(s.Index.ScopedTemplates(slices.Concat(files, s.Folders)))
	targets := slices.Concat(files, scoped, s.templatesDescribedBy(files))
	if len(s.Folders) > 0 || len(files) > manyNames {
		mentioned := s.Index.Preload(s.Selects, s.Folders)
		known := slices.Concat(mentioned, pathsOf(s.Index.Entries))
		targets = append(targets, moreslices.Filter(known, s.Selects)...)
	}
	old := s.Project.OldVersionFor(slices.Concat(files, s.Folders)[0])
	// An editor has no use for what only the old version reaches.
	if old == nil || s.Purpose != ForLint {
		return s.Index.Dependents(targets, nil)
	}
	deleted := moreslices.Filter(old.Deleted(), func(e *project.Entry) bool { return !e.InFolder() && s.Selects(e.File.Path) })
	includers := s.findOldIncluders(old, slices.Concat(files, pathsOf(deleted)))
	s.deletedRoots = s.findDeletedRoots(old, deleted)
	return s.Index.Dependents(slices.Concat(targets, pathsOf(deleted), includers), deleted)
}

// addRoots adds to a round the jobs of the pending templates that no other unchecked one may include.
func (s *Selection) addRoots(jobs []*Job, pending []*project.Entry) (round []*Job, waiting []*project.Entry) {
	unchecked := map[string]bool{}
	for _, j := range jobs {
		unchecked[j.Template] = true
	}
	for _, e := range pending {
		unchecked[e.File.Path] = true
	}
	isUnchecked := func(e *project.Entry) bool { return unchecked[e.File.Path] }
	for _, e := range pending {
		// A template with an environment of its own is a stack, even if another includes it too.
		isIncluded := slices.ContainsFunc(s.Index.Parents(e.File.Path), isUnchecked)
		if isIncluded && !s.Index.HasOwnValues(e) && len(s.describedStacks(s.Index, e.File.Path)) == 0 {
			waiting = append(waiting, e)
		} else {
			jobs = append(jobs, s.jobsFor(e.File.Path, false)...)
		}
	}
	if len(jobs) == 0 && len(waiting) > 0 { // they include each other
		return s.jobsFor(waiting[0].File.Path, false), waiting[1:]
	}
	return jobs, waiting
}

// jobsForUnreadFiles returns the jobs for the selected files that no stack has read, and fills in Unpaired.
func (s *Selection) jobsForUnreadFiles() []*Job {
	s.Unpaired = map[*project.Entry][]*project.Entry{}
	if s.Purpose == ForPlan {
		return nil
	}
	read := map[string]bool{}
	for _, j := range s.Jobs {
		for path := range j.Reads {
			read[path] = true
		}
	}
	paths := slices.Clone(s.Files)
	for _, e := range slices.Concat(s.Index.Entries, s.unpairedModuleFiles()) {
		path := e.File.Path
		if e.Kind == sniff.Environment && s.Selects(path) && !slices.Contains(s.Files, path) {
			paths = append(paths, path)
		}
	}
	var jobs []*Job
	for _, path := range paths {
		if read[path] {
			continue
		}
		e := s.Index.Lookup(path)
		if e != nil && e.Kind == sniff.Environment {
			jobs = append(jobs, s.jobsForLoneEnvironment(e)...)
		} else if s.standsAlone(path, e) {
			jobs = append(jobs, s.jobsFor(path, true)...)
		}
	}
	return jobs
}

// jobsForLoneEnvironment returns the job, if any, that checks an environment which is in no stack.
func (s *Selection) jobsForLoneEnvironment(e *project.Entry) []*Job {
	if s.passesOver(e) {
		return nil
	}
	path := e.File.Path
	var templates []*project.Entry
	if !e.InFolder() {
		templates = s.Index.CandidateOwners(e)
	}
	if len(templates) > 0 && !s.options().Isolated && len(s.options().Environments) == 0 {
		s.Unpaired[e] = templates
	}
	if e.Doubtful && !s.InsistsOn(path) && s.Unpaired[e] == nil {
		return nil // it may well be some other tool's file
	}
	stack := project.Stack{Environments: []string{path}, Settings: s.snapshot().ConfigOf(path).Settings}
	return []*Job{{selection: s, Stack: stack, Platform: e.Platform}}
}

// standsAlone reports whether a file that no stack has read is to be checked as a template. One that does not look like
// a template, and so has no entry, is spared if it may be a script that a template includes or once included.
func (s *Selection) standsAlone(path string, e *project.Entry) bool {
	if !s.InsistsOn(path) || !s.Project.Has(path) || s.belongsWithModules(path) {
		return false
	}
	return e != nil || len(s.oldIncluders) == 0 && len(s.Index.Parents(path)) == 0 && !s.isNamedByLink(path)
}

// addLinkedNames adds to the named files the other paths by which templates read them, through symbolic links.
// Git names an edited file by its real path, which no template need spell.
func (s *Selection) addLinkedNames() {
	if s.Purpose != ForLint || s.environmentsAreGiven() && len(s.Index.Entries) == 0 {
		return
	}
	// Only a file that is in no stack by its own name is worth parsing every template for.
	isStray := func(path string) bool { return s.Index.Lookup(path) == nil && len(s.Index.Parents(path)) == 0 }
	thorough := len(s.Files) > manyNames || slices.ContainsFunc(s.Files, isStray)
	named := map[string]bool{}
	for _, path := range s.Files {
		named[source.RealPath(path)] = true
	}
	for _, path := range s.Index.MentionedFiles(s.Files, thorough) {
		if !slices.Contains(s.Files, path) && named[source.RealPath(path)] {
			s.Files = append(s.Files, path)
		}
	}
}

// isNamedByLink reports whether addLinkedNames has found another path to a file.
func (s *Selection) isNamedByLink(path string) bool {
	resolved := source.RealPath(path)
	return slices.ContainsFunc(s.Files, func(other string) bool {
		return other != path && source.RealPath(other) == resolved
	})
}
