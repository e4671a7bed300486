package editor

import (
	"cmp"
	"context"
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check"
	"stack-lint/internal/check/job"
	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/workspace"
)

// try checks the stacks of a file as they would be after some edits, against a base. It returns nil if it cannot.
// That is how an edit is proved before it is offered.
func (s *Snapshot) try(ctx context.Context, path string, base workspace.Base, edits []answer.Edit) *report.Report {
	texts, ok := s.textsAfter(edits)
	if !ok {
		return nil
	}
	// The workspace's cache keeps one result for each stack, which must stay that of the real text.
	checker := check.Checker{Snapshot: s.files.Variant(base, texts), Cache: &job.Cache{}}
	selections, err := checker.Analyse(ctx, job.ForEditor, []string{path})
	if err != nil {
		return nil
	}
	return report.Build(selections)
}

// textsAfter returns the text of each file that some edits change. It fails if two of them overlap.
func (s *Snapshot) textsAfter(edits []answer.Edit) (texts map[string]string, ok bool) {
	byPath := map[string][]answer.Edit{}
	for _, edit := range edits {
		byPath[edit.Path] = append(byPath[edit.Path], edit)
	}
	texts = map[string]string{}
	for path, edits := range byPath {
		file, err := s.files.Read(path)
		if err != nil {
			return nil, false
		}
		texts[path], ok = applyEdits(syntax.Decode(file), edits)
		if !ok {
			return nil, false
		}
	}
	return texts, true
}

func applyEdits(file *source.File, edits []answer.Edit) (text string, ok bool) {
	offset := func(p answer.Position) int { return int(file.Line(p.Line).Start) + p.UTF8 }
	slices.SortStableFunc(edits, func(a, b answer.Edit) int { return cmp.Compare(offset(a.Start), offset(b.Start)) })
	done := 0
	for _, edit := range edits {
		if offset(edit.Start) < done {
			return "", false
		}
		text += file.Text[done:offset(edit.Start)] + edit.Text
		done = offset(edit.End)
	}
	return text + file.Text[done:], true
}

// addsFaults reports whether one report has more errors or warnings of some rule than another. Losses do not count.
func addsFaults(before, after *report.Report) bool {
	type kind struct {
		rule     string
		severity model.Severity
	}
	known := map[kind]int{}
	for _, finding := range before.Findings {
		known[kind{finding.Rule, finding.Severity}]++
	}
	for _, finding := range after.Findings {
		k := kind{finding.Rule, finding.Severity}
		known[k]--
		if known[k] < 0 && finding.Severity != model.Info && !finding.IsLoss() {
			return true
		}
	}
	return false
}
