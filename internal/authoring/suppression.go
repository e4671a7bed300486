package authoring

import (
	"slices"

	"stack-lint/internal/model"
)

// Suppression returns the comment that silences a finding, without its marker, and the title of the fix that adds it.
// It is not ok for a finding that no comment can silence.
func Suppression(finding model.Diagnostic) (title, comment string, ok bool) {
	switch {
	case slices.Contains([]string{model.RuleSyntax, model.RuleSuppression, model.RuleInternal}, finding.Rule):
		return "", "", false
	case len(finding.Losses) > 0:
		return "Accept this loss in this change", "stack-lint: allow-replacement intended", true
	}
	return "Ignore " + finding.Rule + " here", "stack-lint: ignore " + finding.Rule, true
}
