package engine

import (
	"context"
	"errors"

	"stack-lint/engine/internal/source"
)

// Workspace holds the settings and caches of one project. It is safe for concurrent use.
type Workspace struct{ options Options }

// New returns a workspace. It must be closed.
func New(options Options) (*Workspace, error) { return &Workspace{options}, nil }

// Close ends the processes that the workspace has started.
func (w *Workspace) Close() error { return nil }

// Snapshot is the project at one moment: a file, once read, keeps its text. It is safe for concurrent use.
type Snapshot struct {
	workspace *Workspace
	files     source.FS
}

// Snapshot returns the files on disk, with unsaved texts laid over them by absolute path.
func (w *Workspace) Snapshot(overlay map[string]string) *Snapshot {
	files := map[string]*source.File{}
	for path, text := range overlay {
		files[path] = source.NewFile(path, text)
	}
	return &Snapshot{w, source.Overlay{Files: files, Base: source.Disk{}}}
}

// Check checks every stack that the files and folders reach. With no paths, it checks Options.Dir.
func (s *Snapshot) Check(ctx context.Context, paths ...string) (*Report, error) {
	return nil, errors.ErrUnsupported
}

// Plan checks a template as a root, and only that. The report has a Stack for each way that it is deployed.
func (s *Snapshot) Plan(ctx context.Context, template string) (*Report, error) {
	return nil, errors.ErrUnsupported
}

// Stale reports whether a file or folder that the snapshot has read, or HEAD, has changed since. It runs no process.
func (s *Snapshot) Stale() bool { return false }

// Recognizes reports whether a file is a template or an environment, by its content.
func (s *Snapshot) Recognizes(path string) bool { return false }

// locate converts a span of the new version.
func locate(span source.Span) Location {
	if !span.Valid() {
		return Location{}
	}
	return Location{Path: span.File.Path, Start: Position(span.File.Position(int(span.Start))), End: Position(span.File.Position(int(span.End)))}
}
