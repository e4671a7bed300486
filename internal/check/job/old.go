package job

import (
	"cmp"
	"path/filepath"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace"
)

// oldStack returns the job's stack as it was deployed: with renamed files followed back, and with the environments
// that it had then. Old.Files must not be nil.
func (j *Job) oldStack() *stack.Version {
	old := &renamedFiles{old: j.Old, files: j.Old.Files, standIns: map[string]*source.File{}}
	version := &stack.Version{Parameters: j.Parameters}
	if j.isModule() {
		version.Template = j.oldModule(old)
	} else {
		version.Template = cmp.Or(old.pathFor(j.Template), j.Template)
	}
	lapsed, replacesLapsed := j.lapsedEnvironments()
	for _, path := range j.Environments {
		switch before := old.pathFor(path); {
		case before != "":
			version.Environments = append(version.Environments, before)
		case j.Inferred && path != j.pairedByName && !replacesLapsed && !j.continuesDeployment():
			// This is a new way to deploy the template, and no edit of one that exists.
			old.standIns[path], _ = j.project().Files.Read(path)
			version.Environments = append(version.Environments, path)
		}
	}
	version.Environments = append(version.Environments, lapsed...)
	if j.described != nil {
		j.applyFormerDeployment(version, old)
	}
	version.Files = source.Overlay{Files: old.standIns, Base: old.files}
	j.hasStandIns = len(old.standIns)+len(old.folders) > 0
	if j.config != nil {
		j.applyOldConfig(version)
	}
	return version
}

// renamedFiles is the old version of a stack with its moved files under their new names, which lets the plan point at
// the edited line. A file takes its new name only if all that it includes is still found from there.
type renamedFiles struct {
	old *workspace.OldVersion
	// files is the old version, in which each of folders also has its new name.
	files   source.FS
	folders []source.RenamedFolder
	// standIns are single files that the base lacks under these names.
	standIns map[string]*source.File
}

// pathFor returns the path under which the old version of a file is to be read, or "" if the file is new.
func (r *renamedFiles) pathFor(path string) string {
	before := r.old.PathOf(path)
	if before == path || before == "" {
		return before
	}
	file, err := r.old.Files.Read(before)
	if err != nil {
		return before
	}
	if filepath.Dir(before) != filepath.Dir(path) && !r.renameFolder(before, path) && !r.old.StandsAlone(file) {
		return before
	}
	r.standIns[path] = file.WithPath(path)
	return path
}

// renameFolder reports whether a file moved with a folder that was only given another name, and gives it that.
func (r *renamedFiles) renameFolder(before, path string) bool {
	from := filepath.Dir(before)
	to := filepath.Dir(path)
	for from != to && filepath.Base(from) == filepath.Base(to) {
		from = filepath.Dir(from)
		to = filepath.Dir(to)
	}
	if filepath.Dir(from) != filepath.Dir(to) || r.old.HasFolder(to) {
		return false
	}
	for _, folder := range r.folders {
		if source.Within(folder.New, to) || source.Within(to, folder.New) {
			return folder.New == to && folder.Old == from
		}
	}
	folder := source.RenamedFolder{Base: r.files, Old: from, New: to}
	r.folders = append(r.folders, folder)
	r.files = folder
	return true
}

// lapsedEnvironments returns the environments that the job's stack had, and that were deleted or emptied since.
// replaced means that the job's new environments have taken their place.
//
// The stack is the old deployment that has the job's environments and, besides those, only lapsed ones. If dev.yaml
// stays and prod.yaml goes, dev's stack has lost nothing; if the only one goes, the template is left with its defaults.
func (j *Job) lapsedEnvironments() (environments []string, replaced bool) {
	if !j.Inferred {
		return nil, false
	}
	deployments, lapsed := j.Old.FormerDeployments(j.Old.PathOf(j.Template))
	if len(deployments) == 0 {
		return nil, false
	}
	kept := moreslices.Filter(moreslices.Map(j.Environments, j.Old.PathOf), func(path string) bool { return path != "" })
	hasNew := len(kept) < len(j.Environments)
	if hasNew && len(deployments) > 1 {
		return nil, false // nothing tells which of them it continues, if any
	}
	for _, d := range deployments {
		missing := moreslices.Filter(d.Environments, func(path string) bool { return !slices.Contains(kept, path) })
		hasAllKept := len(d.Environments)-len(missing) == len(kept)
		if !hasAllKept || slices.ContainsFunc(missing, func(path string) bool { return !lapsed[path] }) {
			continue
		}
		if len(missing) == 0 {
			return nil, false
		}
		if environments == nil {
			environments = missing
		}
	}
	return environments, hasNew && len(environments) > 0
}

// filterWarnings warns of the job's edited files whose old text is hidden by a git filter, such as git-crypt's.
func (j *Job) filterWarnings() []model.Diagnostic {
	if j.Request.Old == nil {
		return nil
	}
	var warnings []model.Diagnostic
	for path, filter := range j.Old.Filtered() {
		if file := j.Reads[path]; file != nil {
			const format = "this file was edited, and git stores its old version through the filter %s, " +
				"so no replacement can be ruled out; check that version out with \"git worktree add\", and pass --base-dir"
			warning := model.Errorf(model.RuleBrokenBase, file.Span(0, 0), format, model.Quote(filter))
			warnings = append(warnings, warning.As(model.Warning))
		}
	}
	return warnings
}
