package rules

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// withoutGuesses drops what evaluation found in files that have a syntax error. Some formats still give a tree for
// such a file, but it is a guess, and the one mistake has its finding.
func (p *pass) withoutGuesses(findings []model.Diagnostic) []model.Diagnostic {
	guessed := map[*source.File]bool{}
	for t := range p.templates {
		for _, doc := range t.Docs {
			if slices.ContainsFunc(doc.Problems, func(p syntax.Problem) bool { return p.Kind == syntax.Malformed }) {
				guessed[doc.File] = true
			}
		}
	}
	return slices.DeleteFunc(findings, func(d model.Diagnostic) bool { return guessed[d.Span.File] })
}
