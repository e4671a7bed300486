package job

import (
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

const whyJinja = "this file is Jinja, so its edit is not planned; render both versions and check those"

// LeftOut are the edited files of a selection that are in no stack, and so in no plan.
type LeftOut struct {
	Unexamined []model.Unexamined
	// EditedUnpaired holds where each of Selection.Unpaired was edited, if it was and it fits a template well.
	EditedUnpaired map[*project.Entry]source.Span
}

// LeftOut finds them. The selection must have been run.
func (s *Selection) LeftOut() (out LeftOut) {
	if s.options().Isolated {
		return out // the user has asked for no pairing
	}
	out.EditedUnpaired = map[*project.Entry]source.Span{}
	planned := map[string]bool{}
	for _, j := range s.Jobs {
		if j.Template == "" {
			continue
		}
		for path := range j.Reads {
			planned[path] = true
		}
	}
	s.snapshot().WithIndexLock(func() {
		for _, e := range s.Index.Entries {
			if !planned[e.File.Path] {
				s.addIfLeftOut(&out, e)
			}
		}
		out.Unexamined = append(out.Unexamined, s.unreadableFiles()...)
		out.Unexamined = append(out.Unexamined, s.leftOutOfModules(planned)...)
		out.Unexamined = append(out.Unexamined, s.unplannedDeployments(planned)...)
	})
	out.Unexamined = append(out.Unexamined, s.editedJinjaSources()...)
	return out
}

func (s *Selection) addIfLeftOut(out *LeftOut, e *project.Entry) {
	path := e.File.Path
	// A plan names only its template, and the edit of an environment that may be that template's concerns it too.
	forPlan := s.Purpose == ForPlan && e.Kind == sniff.Environment && len(s.options().Environments) == 0
	if !s.Selects(path) && !forPlan || s.snapshot().Excluded(path) {
		return
	}
	old := s.Project.OldVersionFor(path)
	if old == nil || !isEdited(old, e.File) {
		return
	}
	isNamed := func(t *project.Entry) bool { return slices.Contains(s.Files, t.File.Path) }
	if forPlan && (len(s.configured[s.Files[0]]) > 0 || !slices.ContainsFunc(s.Index.CandidateOwners(e), isNamed)) {
		return
	}
	if s.Index.Jinja(e) {
		out.Unexamined = append(out.Unexamined, model.Unexamined{Path: path, Why: whyJinja})
		return
	}
	if e.Kind != sniff.Environment || e.Doubtful && len(s.Index.CandidateOwners(e)) == 0 {
		return
	}
	// An environment that is new belongs to no stack that could lose something.
	if at := s.Index.EditOf(e); at.Valid() {
		const why = "this environment is paired with no template, so its edit is not planned"
		out.Unexamined = append(out.Unexamined, model.UnexaminedAt(at, "", why))
		// One that fits only in a few names is likely for a template that is kept elsewhere.
		if s.Unpaired[e] != nil && s.Index.HasLikelyOwner(e) {
			out.EditedUnpaired[e] = at
		}
	}
}

// unreadableFiles lists the selected files of which it could not even be told what they are.
func (s *Selection) unreadableFiles() (found []model.Unexamined) {
	for _, e := range s.Index.Unreadable {
		if s.Selects(e.File.Path) {
			why := fmt.Sprintf("this file may be a template or an environment, and cannot be read: %v", source.Cause(e.Err))
			found = append(found, model.Unexamined{Path: e.File.Path, Why: why})
		}
	}
	return found
}

// editedJinjaSources lists the selected files that are Jinja by their name, are edited, and render to a template or
// an environment.
func (s *Selection) editedJinjaSources() (found []model.Unexamined) {
	paths := s.Files
	if len(s.Folders) > 0 {
		paths = slices.Concat(paths, s.Project.ListedFiles())
	}
	for _, path := range paths {
		rendered, isSource := project.RenderedName(path)
		if !isSource || !project.Candidate(rendered) || !s.Selects(path) || s.isCheckedAsItIs(path) {
			continue
		}
		old := s.Project.OldVersionFor(path)
		file, err := s.Project.Files.Read(path)
		if old == nil || err != nil || !isEdited(old, file) {
			continue
		}
		if e := project.NewEntry(file); e.Kind != sniff.Other && !e.Doubtful {
			found = append(found, model.Unexamined{Path: path, Why: whyJinja})
		}
	}
	return found
}

// isCheckedAsItIs reports whether a stack has read a file, which then speaks for it.
func (s *Selection) isCheckedAsItIs(path string) bool {
	return slices.ContainsFunc(s.Jobs, func(j *Job) bool { return j.Reads[path] != nil })
}
