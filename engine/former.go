package engine

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/engine/internal/analysis"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

// oldVersion returns the job's stack as it was: with the files under their former names, and the former environments.
func (j *job) oldVersion() *analysis.Version {
	laid := map[string]*source.File{}
	formerPath := func(path string) string {
		former := j.old.nameOf(j.area, path)
		if former == path || former == "" || filepath.Dir(former) != filepath.Dir(path) {
			return former
		}
		// Within one folder the old text can take the new name, which lets the plan point at the edited line.
		if file, err := j.old.files.Read(former); err == nil {
			laid[path], j.borrowed = file.WithPath(path), true
		}
		return path
	}
	v := &analysis.Version{Files: source.Overlay{Files: laid, Base: j.old.files}, Template: cmp.Or(formerPath(j.Template), j.Template), Parameters: j.Parameters}
	for _, path := range j.Environments {
		switch former := formerPath(path); {
		case former != "":
			v.Environments = append(v.Environments, former)
		case j.inferred && path != j.namesake:
			// This is a new way to deploy the template, and no edit of one that exists.
			laid[path], _ = j.area.files.Read(path)
			v.Environments, j.borrowed = append(v.Environments, path), true
		}
	}
	if j.inferred && j.namesake == "" {
		renamed := mapped(j.Environments, func(path string) string { return j.old.nameOf(j.area, path) })
		for _, path := range project.Namesakes(cmp.Or(j.old.nameOf(j.area, j.Template), j.Template), j.old.gone()) {
			if !slices.Contains(renamed, path) {
				v.Environments = append(v.Environments, path)
			}
		}
	}
	if j.statedIn != nil {
		j.restate(v)
	}
	return v
}

// restate gives the old version what the old configuration said of the stack.
func (j *job) restate(v *analysis.Version) {
	file, err := j.old.files.Read(j.statedIn.File.Path)
	if err != nil || sameText(file, j.statedIn.File) {
		return
	}
	config, fault := project.ReadConfig(file, vocabulary())
	if fault != nil {
		return // it cannot have described a deployment
	}
	former, edit := j.statedIn.Restated(j.asStated, config)
	if former == nil {
		return
	}
	// A file that was only renamed keeps the name that it has been given above.
	keptName := func(path string) string {
		for _, now := range append([]string{j.Template}, j.Environments...) {
			if j.old.nameOf(j.area, now) == path && filepath.Dir(now) == filepath.Dir(path) {
				return now
			}
		}
		return path
	}
	j.restatedAt = edit
	v.Template, v.Environments = keptName(former.Template), mapped(former.Environments, keptName)
	v.Parameters = maps.Clone(former.Parameters)
	maps.Copy(v.Parameters, j.given)
}

// blameStatement moves the finding of a loss to the stack's entry in the configuration, if that was edited and the finding's file was not.
func (j *job) blameStatement(d model.Diagnostic) model.Diagnostic {
	if !j.restatedAt.Valid() || len(d.Losses) == 0 && d.Rule != model.RuleForbiddenUpdate {
		return d
	}
	if then, _ := j.request.Old.Files.Read(d.Span.File.Path); sameText(then, d.Span.File) {
		d.Related = append([]model.Related{{Span: d.Span, Message: "the stack's new settings take effect here"}}, d.Related...)
		d.Span = j.restatedAt
	}
	return d
}
