package editor

import (
	"context"
	"path/filepath"
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check"
	"stack-lint/internal/check/job"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack"
)

// manyRoots is the number of root modules from which checking them all takes too long for each keystroke.
const manyRoots = 3

// Preview returns what one root finds in a file of a module that many roots call: the module's own folder if that is
// one. It is quick, and may lack what Check finds. It is not ok for any other file, or one that has not been checked yet.
func (s *Snapshot) Preview(ctx context.Context, path string) (found []answer.Diagnostic, ok bool) {
	last, known := s.workspace.lastSeen.Get(path)
	if !known || last.platform.Folders == nil {
		return nil, false
	}
	roots := moreslices.Map(last.stacks, func(r stack.Request) string { return r.New.Template })
	slices.Sort(roots)
	if roots = slices.Compact(roots); len(roots) < manyRoots {
		return nil, false
	}
	root := roots[max(slices.Index(roots, filepath.Dir(path)), 0)]
	// The workspace's caches must keep the results of the whole check.
	checker := check.Checker{Snapshot: s.files, Cache: &job.Cache{}, OldCache: &s.workspace.oldPreviews}
	selections, err := checker.Analyse(ctx, job.ForPlan, []string{root})
	if err != nil {
		return nil, false // Check reports what is wrong
	}
	r, err := checker.Report(ctx, selections)
	if err != nil {
		return nil, false
	}
	for i := range r.Findings {
		if d := diagnosticOf(r, &r.Findings[i]); d.Path == path {
			found = append(found, d)
		}
	}
	return found, true
}
