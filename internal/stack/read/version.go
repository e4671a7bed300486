package read

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stack-lint/internal/model"
	"stack-lint/internal/spell"
	"stack-lint/internal/syntax"
)

// chooseLanguage sets the language by the template's version key, and reports whether there is enough of a template
// to go on with.
func (r *reader) chooseLanguage(root *syntax.Node) bool {
	before := len(r.Findings)
	for _, dialect := range r.grammar.Dialects {
		pair := root.Pair(dialect.VersionKey)
		switch {
		case pair == nil:
		case r.Language != nil:
			r.report(model.Errorf(model.RuleVersion, pair.Key,
				"the version is given twice; keep only %s", r.Language.Dialect.VersionKey))
		default:
			r.Version = pair.Value.Span
			r.Language = dialect.Language(r.version(dialect, pair))
		}
	}
	r.markUpfront(before)
	if r.Language != nil {
		return true
	}
	return len(r.grammar.Dialects) > 0 && r.guessLanguage(root)
}

// guessLanguage sets the language of a document that has no version key, if it has a misspelt one or has resources.
// It reports whether it did.
func (r *reader) guessLanguage(root *syntax.Node) bool {
	first := r.grammar.Dialects[0]
	missing := model.Errorf(model.RuleVersion, r.Doc.File.Line(1),
		"this is not a template: it has no %s", first.VersionKey)
	for _, dialect := range r.grammar.Dialects {
		newest := dialect.Language(dialect.Versions[len(dialect.Versions)-1])
		for _, pair := range root.Pairs {
			if isNear(pair.Name, dialect.VersionKey) {
				// The key gets its finding with the other sections.
				r.Language = newest
				if slices.Contains(dialect.Versions, pair.Value.Text) {
					r.Version = pair.Value.Span
					r.Language = dialect.Language(pair.Value.Text)
				}
				return true
			}
		}
		hasResources := root.Pair(newest.Sections.For(model.RoleResources).Name) != nil
		if hasResources || dialect.Optional && root.Is(syntax.Map) {
			r.Language = newest
			if !dialect.Optional {
				missing.Span = root.Pairs[0].Key
				missing.Message = fmt.Sprintf("the template has no version; add %q",
					dialect.VersionKey+": "+newest.Version)
				r.report(missing)
			}
			return true
		}
	}
	r.report(missing)
	return false
}

// version returns the version that is written, or else the likeliest one.
func (r *reader) version(dialect *model.Dialect, pair *syntax.Pair) string {
	written := pair.Value.Text
	newest := dialect.Versions[len(dialect.Versions)-1]
	if pair.Value.Kind == syntax.String && slices.Contains(dialect.Versions, written) {
		return written
	}
	span := pair.Value.Span
	if pair.Value.Kind == syntax.Null {
		span = pair.Key
	}
	d := model.Errorf(model.RuleVersion, span, "unknown %s %s", pair.Name, model.Quote(written))
	nearest := spell.Nearest(written, slices.Values(dialect.Versions))
	if nearest != "" && (spell.OneApart(written, nearest) || !looksLikeDate(written)) {
		d.Suggestion = nearest
		r.report(d.Replacing(written, nearest, false))
		return nearest
	}
	d.Message += "; the newest is " + dialect.Language(newest).Version
	r.report(d)
	return newest
}

// looksLikeDate picks out the versions that are all near each other, so that nearness is no sign of what was meant.
func looksLikeDate(version string) bool {
	return len(version) == len(time.DateOnly) && strings.Trim(version, "0123456789-") == ""
}

// tooNew is the finding for something that only a later version has.
func (r *reader) tooNew(d model.Diagnostic, what, since string) model.Diagnostic {
	d.Suggestion = ""
	d.Message = fmt.Sprintf("%s needs %s %s or later", what, r.Language.Dialect.VersionKey, since)
	if r.Version.Valid() {
		edit := model.Edit{Span: r.Version, Text: since}
		d.Fixes = []model.Fix{{Title: "Raise the template version to " + since, Edits: []model.Edit{edit}}}
	}
	return d.Note(r.Version, "the version is set here")
}
