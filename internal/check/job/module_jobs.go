package job

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// moduleJobs is jobsFor for a module that is a folder. It runs within Snapshot.WithIndexLock.
func (s *Selection) moduleJobs(m *project.Module, namedAsRoot bool) (jobs []*Job) {
	configured := s.configured[m.Dir]
	stated := project.Stack{Template: m.Dir, Settings: s.snapshot().ConfigOf(m.Files[0].File.Path).Settings}
	environments, areGiven := s.options().EnvironmentsByTemplate[m.Dir]
	if given := s.environmentsFor(m); !areGiven && len(given) > 0 && (namedAsRoot || s.Index.FitsModule(m, given)) {
		environments = given
		areGiven = true
	}
	switch {
	case areGiven || s.options().Isolated:
		sameEnvironments := func(other project.Stack) bool { return slices.Equal(other.Environments, environments) }
		if at := slices.IndexFunc(configured, sameEnvironments); at >= 0 {
			stated = configured[at]
		}
		stated.Environments = environments
		jobs = append(jobs, s.newModuleJob(stated, m, "environments as given", namedAsRoot))
	case len(configured) > 0:
		for _, stated := range configured {
			j := s.newModuleJob(stated, m, "stated in "+project.ConfigName, namedAsRoot)
			j.config = s.snapshot().ConfigOf(stated.Entry().File.Path)
			jobs = append(jobs, j)
		}
	default:
		for _, deployment := range s.Index.PairModule(m) {
			stated.Environments = deployment.Environments
			j := s.newModuleJob(stated, m, deployment.How, namedAsRoot)
			j.Inferred = true
			j.Doubtful = deployment.Doubtful
			for _, path := range deployment.Environments {
				j.namesForOthers = append(j.namesForOthers, s.Index.NamesForOthers(path, m)...)
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// environmentsFor returns the options' environments, but for those that are plainly another platform's.
func (s *Selection) environmentsFor(m *project.Module) []string {
	return moreslices.Filter(s.options().Environments, func(path string) bool {
		e := s.Index.Lookup(path)
		return e == nil || e.Platform == m.Platform || s.options().Platform == m.Platform.Name
	})
}

// environmentsOfTemplates returns the options' environments, but for those that can only be a module's.
func (s *Selection) environmentsOfTemplates() []string {
	return moreslices.Filter(s.options().Environments, func(path string) bool { return !s.Index.Lookup(path).InFolder() })
}

func (s *Selection) newModuleJob(stated project.Stack, m *project.Module, pairing string, namedAsRoot bool) *Job {
	j := &Job{Stack: stated, Platform: m.Platform, Pairing: pairing, selection: s, firstFile: m.Files[0].File.Path}
	j.isFragment = s.isCompletedByTool(m)
	// A named folder may hold templates too, and a parameter may be theirs.
	takesAll := namedAsRoot && (len(s.Folders) == 0 || len(s.Index.Entries) == 0)
	j.giveParameters(func(name string) bool { return takesAll || m.Declares(name) })
	return j
}

// isCompletedByTool reports whether a module lacks files that are added to it, or that it is added to, on deployment.
func (s *Selection) isCompletedByTool(m *project.Module) bool {
	isHidden := strings.HasPrefix(filepath.Base(m.Dir), ".")
	if isHidden && s.Index.Module(filepath.Dir(m.Dir)) != nil && len(s.Index.Callers(m.Dir)) == 0 {
		return true // a hidden folder in a module keeps files that a script copies into it
	}
	if s.options().Isolated {
		return false
	}
	completed := s.completedModules.GetOrCompute(m.Platform, func() []string {
		var companions []*source.File
		for _, path := range s.Project.ListedFiles() {
			if is, _ := m.Platform.Folders.Companion(path); !is || project.Downloaded(path) {
				continue
			}
			if file, err := s.Project.Files.Read(path); err == nil {
				companions = append(companions, file)
			}
		}
		return m.Platform.Folders.Completed(companions)
	})
	return slices.ContainsFunc(completed, func(ending string) bool { return strings.HasSuffix(m.Dir, ending) })
}

// excuseAbsentFiles makes it no error that a module names what a checkout cannot be expected to have.
func (j *Job) excuseAbsentFiles() {
	if !j.isModule() {
		return
	}
	j.Request.New.Files = j.project().ExcusingAbsence(j.Request.New.Files)
	if old := j.Request.Old; old != nil {
		old.Files = j.project().ExcusingAbsence(old.Files)
	}
}

// isModule reports whether the job's Template is a folder.
func (j *Job) isModule() bool { return j.firstFile != "" }

// asModule returns a configured stack with its module's folder as the template, if it names one of the files instead.
func asModule(stated project.Stack) project.Stack {
	if project.ModulePlatform(stated.Template) != nil {
		entry := stated.Entry()
		stated.Template = filepath.Dir(stated.Template)
		stated.Spans = maps.Clone(stated.Spans)
		stated.Spans[stated.Template] = entry
	}
	return stated
}

// oldModule returns the path under which the old version of the job's module is to be read.
func (j *Job) oldModule(files *renamedFiles) string {
	before := j.Old.PathOf(j.Template)
	if before == "" || before == j.Template {
		return j.Template
	}
	if files.renameFolder(source.ListingPath(before), source.ListingPath(j.Template)) {
		return j.Template
	}
	return before
}

// continuesDeployment reports whether the job is that of a module whose own environment is not new. A shared one that
// the edit adds to it is then an edit of that stack.
func (j *Job) continuesDeployment() bool {
	return j.isModule() && j.Old.PathOf(j.Environments[len(j.Environments)-1]) != ""
}

// isNotOurs reports whether a finding is in a downloaded module, or is about a value that is meant for another root.
func (j *Job) isNotOurs(d *model.Diagnostic) bool {
	if !j.isModule() || len(d.Losses) > 0 || d.Rule == model.RuleForbiddenUpdate {
		return false
	}
	path := d.Span.File.Path
	isForOthers := slices.Contains(j.Environments, path) && slices.Contains(j.namesForOthers, d.Span.Text())
	return isForOthers || project.Downloaded(path) && !project.Downloaded(j.firstFile)
}

// leftOutOfModules lists the edited files beside modules that can change a stack, and are in no plan.
// It runs within Snapshot.WithIndexLock.
func (s *Selection) leftOutOfModules(planned map[string]bool) (found []model.Unexamined) {
	if s.Purpose == ForPlan || s.oldVersion() == nil {
		return nil
	}
	old := s.oldVersion()
	for _, e := range s.Index.ModuleFiles {
		path := e.File.Path
		if e.Kind != sniff.Environment || planned[path] || !s.Selects(path) || s.snapshot().Excluded(path) {
			continue
		}
		if s.Index.UseOf(e) != stack.NotDeployed && !s.hasNamedModule && old.Has(path) && isEdited(old, e.File) {
			const why = "this environment is paired with no module, so its edit is not planned"
			found = append(found, model.Unexamined{Path: path, Why: why})
		}
	}
	paths := s.Files
	if len(s.Folders) > 0 {
		paths = slices.Concat(paths, s.Project.ListedFiles())
	}
	for _, path := range paths {
		if _, why := project.Companion(path); why != "" && s.Selects(path) && !project.Downloaded(path) {
			if file, err := s.Project.Files.Read(path); err == nil && old.Has(path) && isEdited(old, file) {
				found = append(found, model.Unexamined{Path: path, Why: why})
			}
		}
	}
	return found
}
