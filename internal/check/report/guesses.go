package report

import (
	"slices"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
)

// allowForGuesses returns a job's findings, softened where its environments were guessed. One that was paired only for
// an alias may never meet this template's values, and its other faults are not this stack's concern.
// alternatives are all the jobs of the same template, this one too.
func allowForGuesses(selection *job.Selection, j *job.Job, alternatives []*job.Job) []model.Diagnostic {
	all := j.Findings()
	if len(j.PairedByAlias) == 0 && !j.Doubtful {
		return all
	}
	kept := all[:0]
	for _, d := range all {
		path := d.Span.File.Path
		inGuessedFile := slices.Contains(j.PairedByAlias, path) && !selection.Selects(path)
		if inGuessedFile && len(d.Losses) == 0 && d.Rule != model.RuleSyntax && len(alternatives) > 1 {
			continue
		}
		inEnvironment := slices.Contains(j.Environments, path)
		mayBeOfGuess := j.Doubtful && len(d.Losses) == 0 && d.Rule != model.RuleForbiddenUpdate || dependsOnValues(&d)
		if d.Severity == model.Error && mayBeOfGuess && !inEnvironment && someAvoid(alternatives, placeOf(&d)) {
			d.Severity = model.Warning
			d.Aside = "the environments were guessed, and may never be used together"
			if j.Doubtful {
				d.Aside = "the module has no values of its own there, and may not be deployed there"
			}
		}
		kept = append(kept, d)
	}
	return kept
}

// dependsOnValues reports whether a finding is about a value that came from elsewhere, and not about what is written
// in its place.
func dependsOnValues(d *model.Diagnostic) bool {
	valueRules := []string{model.RulePropertyValue, model.RuleParameterValue, model.RuleResourceRule}
	return d.Rule == model.RuleFunction || len(d.Related) > 0 && slices.Contains(valueRules, d.Rule)
}

// someAvoid reports whether one of some jobs evaluated a finding's file and did not draw the finding.
func someAvoid(jobs []*job.Job, at place) bool {
	isThere := func(d model.Diagnostic) bool { return placeOf(&d) == at }
	return slices.ContainsFunc(jobs, func(j *job.Job) bool {
		return j.Evaluated[at.path] && !slices.ContainsFunc(j.Diagnostics, isThere)
	})
}
