package engine

import (
	"context"

	"stack-lint/engine/internal/analysis"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/project"
)

// stacksOf returns the requests of the stacks that read a file, or of the file as its own root.
// It is empty for an environment that is in no stack, and for a file that is not ours.
func (s *Snapshot) stacksOf(ctx context.Context, path string) (requests []analysis.Request, err error) {
	selections, err := s.analyseKnown(ctx, []string{path})
	if selections == nil {
		return nil, err
	}
	for _, j := range selections[0].jobs {
		if j.Template != "" {
			requests = append(requests, j.request)
		}
	}
	return requests, nil
}

// indexed is a template or an environment of the project.
type indexed struct {
	Path        string
	Platform    *model.Platform
	Environment bool
}

// index lists the templates and environments of the project around a path, sorted.
func (s *Snapshot) index(ctx context.Context, around string) (files []indexed, err error) {
	a := s.areaOf(around)
	s.indexing.Lock()
	defer s.indexing.Unlock()
	x, err := a.index()
	if err != nil {
		return nil, err
	}
	return mapped(x.Entries, func(e *project.Entry) indexed {
		return indexed{e.File.Path, x.PlatformOf(e), e.Kind == project.Environment}
	}), ctx.Err()
}

// platformOf returns the platform that a file is for: Heat, unless something says otherwise.
func (s *Snapshot) platformOf(path string) *model.Platform {
	a := s.areaOf(path)
	s.indexing.Lock()
	defer s.indexing.Unlock()
	x := a.indexOf(nil)
	e := x.Lookup(path)
	if e == nil {
		return platformNamed(x.Stated(path))
	}
	if e.Platform == "" && !s.workspace.options.Isolated {
		if whole, err := a.index(); err == nil {
			x = whole
		}
	}
	return x.PlatformOf(e)
}
