// Package engine validates OpenStack Heat and AWS CloudFormation templates, Terraform modules and Pulumi YAML programs,
// and predicts which resources an edit replaces. It never uses the network.
//
// Make a [Workspace] with [New], take a [Snapshot] of it, and call [Snapshot.Check]. A program that checks again and
// again should keep the workspace, which analyses only the stacks whose files have changed.
//
// This package is the public API alone: options, report types and the conversion to them. All that it exports is
// promised, so no internal type shows in it.
package engine

import (
	"stack-lint/internal/check"
	"stack-lint/internal/check/job"
	"stack-lint/internal/workspace"
)

// Workspace holds the settings and caches of one project. It is safe for concurrent use.
type Workspace struct {
	files *workspace.Workspace
	// results has the analyses of the new version, and oldResults those that Options.NewOnly makes of the old.
	results, oldResults job.Cache
}

// New returns a workspace. It must be closed.
func New(options Options) (*Workspace, error) {
	files, err := workspace.New(workspace.Options{
		Dir:              options.Dir,
		Platform:         options.Platform,
		Isolated:         options.Isolated,
		Environments:     options.Environments,
		Parameters:       options.Parameters,
		OldParameters:    options.OldParameters,
		Base:             options.Base.base,
		Getenv:           options.Getenv,
		Changed:          options.Changed,
		NewOnly:          options.NewOnly,
		AllFindings:      options.AllFindings,
		Staged:           options.Staged,
		Revision:         options.Revision,
		AllowReplacement: options.AllowReplacement,
		Providers:        options.Providers,
	})
	if err != nil {
		return nil, err
	}
	return &Workspace{files: files}, nil
}

// Close ends the processes that the workspace has started.
func (w *Workspace) Close() (err error) { return w.files.Close() }

// Snapshot is the project at one moment: a file, once read, keeps its text. It is safe for concurrent use.
type Snapshot struct{ checker check.Checker }

// Snapshot returns the files on disk, with unsaved texts laid over them by absolute path.
func (w *Workspace) Snapshot(overlay map[string]string) *Snapshot {
	return &Snapshot{check.Checker{Snapshot: w.files.Snapshot(overlay), Cache: &w.results, OldCache: &w.oldResults}}
}
