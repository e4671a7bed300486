package editor

import (
	"path/filepath"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// suggestionFixes returns the fix for a "did you mean" that comes without one. The linter leaves a fix out where it is
// only a guess, or the name is written at another place than the finding, but an author can judge those.
func suggestionFixes(r *report.Report, d model.Diagnostic) []answer.Fix {
	if d.Suggestion == "" || !d.Span.Valid() {
		return nil
	}
	// A finding that does not give the name is at it.
	name := strings.Trim(d.Span.Text(), `"'`)
	if len(d.Names) > 0 {
		name = d.Names[0]
	} else if strings.ContainsAny(name, " \n{[") {
		return nil
	}
	places := []source.Span{d.Span}
	for _, related := range d.Related {
		places = append(places, related.Span)
	}
	for _, place := range places {
		if at, ok := authoring.OnlyWord(place, name); ok && !r.IsOld(at) {
			edit := answer.Edit{Location: authoring.Locate(at), Text: d.Suggestion}
			return []answer.Fix{{Title: "Change to " + model.Quote(d.Suggestion), Edits: []answer.Edit{edit}}}
		}
	}
	return nil
}

// configFixes returns the fixes of the fault on some lines of a configuration file. That fault stops a check,
// so no report has it.
func (s *Snapshot) configFixes(path string, firstLine, lastLine int) []answer.Fix {
	file, err := s.files.Read(path)
	if err != nil || filepath.Base(path) != project.ConfigName {
		return nil
	}
	_, fault := project.ReadConfig(file, workspace.RuleNames())
	if fault == nil {
		return nil
	}
	mends := answer.Diagnostic{Location: authoring.Locate(fault.Span), Message: fault.Text()}
	if mends.End.Line < firstLine || mends.Start.Line > lastLine {
		return nil
	}
	return moreslices.Map(fault.Fixes, func(fix model.Fix) answer.Fix {
		edits := moreslices.Map(fix.Edits, func(edit model.Edit) answer.Edit {
			return answer.Edit{Location: authoring.Locate(edit.Span), Text: edit.Text}
		})
		return answer.Fix{Mends: mends, Title: fix.Title, Edits: edits, Sure: fix.Sure}
	})
}
