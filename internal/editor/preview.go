package editor

import (
	"context"
	"path/filepath"
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check"
	"stack-lint/internal/check/job"
	"stack-lint/internal/check/report"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace"
)

// heavyCheck is how many bytes the stacks of a module read in all, from which on a keystroke cannot wait for them.
const heavyCheck = 100 << 10

// Preview validates a file of a module that is large, or that many roots call. It looks at one root, the module's own
// folder if that is one, and makes no plan. So it is quick, and lacks a part of what Check finds. It is not ok for any
// other file, or one that has not been checked yet.
func (s *Snapshot) Preview(ctx context.Context, path string) (found []answer.Diagnostic, ok bool) {
	last, known := s.workspace.lastSeen.Get(path)
	// Without the old version, no finding could be told to be an old one.
	if !known || last.platform.Folders == nil || last.bytesRead < heavyCheck || s.files.ConfigOf(path).NewOnly {
		return nil, false
	}
	root := last.stacks[0].New.Template
	if slices.ContainsFunc(last.stacks, func(r stack.Request) bool { return r.New.Template == filepath.Dir(path) }) {
		root = filepath.Dir(path)
	}
	// The workspace's cache must keep the results of the whole check.
	checker := check.Checker{Snapshot: s.files.Variant(workspace.Base{None: true}, nil), Cache: &job.Cache{}}
	selections, err := checker.Analyse(ctx, job.ForPlan, []string{root})
	if err != nil {
		return nil, false // Check reports what is wrong
	}
	r := report.Build(selections)
	for i := range r.Findings {
		if d := diagnosticOf(r, &r.Findings[i]); d.Path == path {
			found = append(found, d)
		}
	}
	return found, true
}
