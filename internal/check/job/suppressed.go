package job

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace/project"
)

// Suppresses reports whether the user has said that an error is none: by a comment, or by giving its rule another
// severity in the configuration. That is how one tells of a cloud that accepts more than the catalogue knows.
func (j *Job) Suppresses(d *model.Diagnostic) bool {
	if !d.Span.Valid() {
		return false
	}
	if j.isDoubtfulInFragment(d) || j.isNotOurs(d) {
		return true
	}
	severity, reported := j.project().Snapshot.ConfigOf(d.Span.File.Path).Severity(d.Rule, d.Severity)
	if !reported || severity != model.Error {
		return true
	}
	directives := j.directives.GetOrCompute(d.Span.File, func() []*project.Directive { return project.Directives(d.Span.File) })
	return slices.ContainsFunc(directives, func(c *project.Directive) bool { return c.Ignores(d) })
}

// configsOf returns the configuration file, or nil, that governs each file in which a result has an error.
// The result holds only for as long as those stay the same, since they decide what is suppressed.
func (j *Job) configsOf(result *Result) map[string]*source.File {
	configs := map[string]*source.File{}
	for _, d := range result.Diagnostics {
		if d.Severity == model.Error {
			configs[d.Span.File.Path] = j.project().Snapshot.ConfigOf(d.Span.File.Path).File
		}
	}
	return configs
}
