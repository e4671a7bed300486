package authoring

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/plan"
)

// A Loss is a finding that tells of something destroyed, with the plan that it comes from.
type Loss struct {
	Finding model.Diagnostic
	// Lost are the changes that the finding tells of, and All those of every stack that reads its file.
	Lost, All []plan.Change
	// IsOld reports whether a span is in the old version of its file.
	IsOld func(source.Span) bool
}

// An Escape is a fix that may do away with a loss. It is offered only if, once it is planned, the finding is gone,
// no fault is new, and each resource in Spares comes to less harm.
type Escape struct {
	answer.Fix
	Spares []plan.Change
}

// ByDefinition groups changes by where their resource is written. The members of a group have one definition.
func ByDefinition(changes []plan.Change) (groups [][]plan.Change) {
	for _, change := range changes {
		at := slices.IndexFunc(groups, func(group []plan.Change) bool { return SamePlace(group[0].Span, change.Span) })
		if at < 0 {
			at = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], change)
	}
	return groups
}

// SamePlace compares spans that may come from different analyses of one text.
func SamePlace(a, b source.Span) bool {
	return a.Valid() && b.Valid() && a.File.Path == b.File.Path && a.Start == b.Start
}

// mostNamed is how many names SomeOf lists.
const mostNamed = 3

// SomeOf lists a few names, and counts the rest.
func SomeOf(names []string) string {
	if len(names) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed-1], ", "), len(names)-mostNamed+1)
	}
	return strings.Join(names, ", ")
}

// Suppression returns the title of the fix that silences a finding, and the words of its comment. They are empty if no
// comment can.
func Suppression(finding model.Diagnostic) (title, comment string) {
	switch {
	case slices.Contains([]string{model.RuleSyntax, model.RuleSuppression, model.RuleInternal}, finding.Rule):
		return "", ""
	case len(finding.Losses) > 0:
		return "Accept this loss in this change", "stack-lint: allow-replacement intended"
	}
	return "Ignore " + finding.Rule + " here", "stack-lint: ignore " + finding.Rule
}
