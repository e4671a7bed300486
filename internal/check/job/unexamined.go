package job

import (
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// This file finds the files whose edits no plan covers. What a plan cannot see within a stack is package plan's to say.

// FindUnexamined sets Job.Unexamined. The selection must have been run.
func (s *Selection) FindUnexamined() {
	compared := map[*workspace.OldVersion][]*Job{}
	for _, j := range s.Jobs {
		if j.Request.Old != nil && j.Old.Files != nil {
			compared[j.Old] = append(compared[j.Old], j)
		}
	}
	for old, jobs := range compared {
		markFilesWithoutHistory(old, jobs)
		markLostEnvironments(jobs)
		for _, j := range jobs {
			j.markJinjaSources()
			j.markUnreadDescription()
			j.markFragment()
		}
	}
	s.snapshot().WithIndexLock(s.markIgnoredNamesakes)
}

// markJinjaSources lists the edited sources from which a file of the stack is rendered.
func (j *Job) markJinjaSources() {
	for path, file := range j.Reads {
		// One that the stack reads as it is, such as a script, has been compared like any other file.
		if file != nil && j.rendersFrom(path) && isEdited(j.Old, file) {
			j.Unexamined = append(j.Unexamined, model.Unexamined{Path: path, Why: whyJinja})
		}
	}
}

// rendersFrom reports whether the stack looked in vain for the file that a Jinja source would be rendered to.
func (j *Job) rendersFrom(path string) bool {
	rendered, isSource := project.RenderedName(path)
	if !isSource {
		return false
	}
	file, asked := j.Reads[rendered]
	return asked && file == nil
}

// markIgnoredNamesakes lists the environments that name the template of an edited stack or are named after it, and
// that pairing did not see because git ignores them.
func (s *Selection) markIgnoredNamesakes() {
	unlisted := map[string][]*project.Entry{}
	for _, j := range s.Jobs {
		if !j.Inferred || j.isModule() || j.Plan == nil || j.Old.Files == nil || s.Purpose != ForPlan && !j.edited() {
			continue
		}
		dir := filepath.Dir(j.Template)
		if _, known := unlisted[dir]; !known {
			unlisted[dir] = s.Project.UnlistedEntries(dir)
		}
		for _, e := range unlisted[dir] {
			if !e.IsNamedAfter(j.Template) && !s.describes(e, j.Template) {
				continue
			}
			why := "git ignores this environment, so " + s.relative(j.Template) + " is planned without it; pass it with -e"
			j.Unexamined = append(j.Unexamined, model.Unexamined{Path: e.File.Path, Why: why})
		}
	}
}

// isEdited reports whether the old version lacks a file, or has other bytes for it.
func isEdited(old *workspace.OldVersion, file *source.File) bool {
	then, _ := old.Files.Read(file.Path)
	return !source.Same(then, file)
}

// markFilesWithoutHistory tells each job which of its files were taken to be unchanged for lack of an old version.
// Nothing shows whether such a file was edited, so it is always listed.
func markFilesWithoutHistory(old *workspace.OldVersion, jobs []*Job) {
	// The old version learns of such a file when it is asked for it, which a cached analysis has not done.
	for _, j := range jobs {
		for path, file := range j.Reads {
			if file != nil {
				_, _ = source.ReadInput(old.Files, path) // BaseError reports a failure
			}
		}
	}
	reasons := map[string]string{}
	for path := range old.OutsideGit() {
		reasons[path] = "the base has no old version of this file, so it is taken to be unchanged"
	}
	for path := range old.Ignored() {
		reasons[path] = "git ignores this file, so it has no old version and is taken to be unchanged"
	}
	for path, filter := range old.Filtered() {
		reasons[path] = "only the git filter " + model.Quote(filter) + " could give the old version of this edited file"
	}
	if len(reasons) == 0 {
		return
	}
	for _, j := range jobs {
		for _, path := range slices.Sorted(maps.Keys(j.Reads)) {
			if why := reasons[path]; why != "" && j.Reads[path] != nil {
				j.Unexamined = append(j.Unexamined, model.Unexamined{Path: path, Why: why + j.recipeFor(path)})
			}
		}
	}
}
