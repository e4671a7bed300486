package editor

import (
	"context"
	"slices"
	"sync"

	"stack-lint/internal/authoring"
	"stack-lint/internal/editor/query"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// project returns what a question about a file is put to, or nil if the file is neither a template nor an environment.
func (s *Snapshot) project(ctx context.Context, path string) authoring.Assistant {
	owner := claimantOf(path)
	if s.kindOf(path) != sniff.Other {
		owner = s.platformOf(path)
	}
	if owner == nil {
		return nil
	}
	return assistantOf(s.newProject(ctx, path, owner, func() []projectFile {
		files, _ := s.filesAround(ctx, path) // Check reports what is wrong
		return files
	}))
}

// assistantOf returns the platform's own assistant, or else the one that works from the tables of its grammar.
func assistantOf(p *authoring.Project) authoring.Assistant {
	if assisted, ok := p.Platform.Semantics.(authoring.Assisted); ok {
		return assisted.Assistant(p)
	}
	return &query.Project{Project: p}
}

// newProject returns the view that queries have of the project around a path: only what is for one platform.
func (s *Snapshot) newProject(
	ctx context.Context, path string, platform *stack.Platform, listFiles func() []projectFile,
) *authoring.Project {
	return &authoring.Project{
		Cache:    s.workspace.files.Parses,
		Platform: platform,
		Loader:   load.New(s.workspace.files.Parses, s.files.ProjectOf(path).Files, platform.Reader),
		Stacks: func(path string) []stack.Request {
			requests, _ := s.stacksOf(ctx, path) // Check reports what is wrong
			return slices.DeleteFunc(requests, func(r stack.Request) bool { return r.Platform != platform })
		},
		LastStacks: func(path string) []stack.Request {
			if last, known := s.workspace.lastSeen.Get(path); known {
				return last.stacks
			}
			requests, _ := s.stacksOf(ctx, path)
			return requests
		},
		OldVersions: func(path string) (loaders []*load.Loader) {
			requests, _ := s.stacksOf(ctx, path)
			for _, r := range requests {
				if r.Old != nil {
					loaders = append(loaders, r.Loader(r.Old))
				}
			}
			return loaders
		},
		Secrets: func(path string) (secrets []source.Span) {
			selections, _ := s.analyse(ctx, []string{path})
			for _, selection := range selections {
				for _, j := range selection.Jobs {
					secrets = append(secrets, j.Secrets...)
				}
			}
			return secrets
		},
		Index: sync.OnceValues(func() (templates, environments []string) {
			for _, file := range listFiles() {
				if file.platform != platform && file.platform != nil {
					continue
				}
				if file.isEnvironment {
					environments = append(environments, file.path)
				} else {
					templates = append(templates, file.path)
				}
			}
			return templates, environments
		}),
		IsEnvironment: func(path string) bool { return s.kindOf(path) == sniff.Environment },
	}
}

// kindOf tells by its content what a file is.
func (s *Snapshot) kindOf(path string) sniff.Kind {
	file, err := s.files.Read(path)
	if err != nil {
		return sniff.Other
	}
	return s.workspace.files.Classify(file).Kind
}

// stacksOf returns the requests of the stacks that read a file, or of the file as its own root.
// It is empty for an environment that is in no stack, and for a file that is nothing of ours.
func (s *Snapshot) stacksOf(ctx context.Context, path string) ([]stack.Request, error) {
	selections, err := s.analyse(ctx, []string{path})
	if selections == nil {
		return nil, err
	}
	var requests []stack.Request
	for _, j := range selections[0].Jobs {
		if j.Template != "" {
			requests = append(requests, j.Request)
		}
	}
	return requests, nil
}

// A projectFile is a template or an environment of the project.
type projectFile struct {
	path string
	// platform is nil if it has not been worked out.
	platform      *stack.Platform
	isEnvironment bool
}

// filesAround lists the templates and environments of the project around a path.
func (s *Snapshot) filesAround(ctx context.Context, path string) (files []projectFile, err error) {
	p := s.files.ProjectOf(path)
	s.files.WithIndexLock(func() {
		var index *project.Index
		index, err = p.Index()
		if err != nil {
			return
		}
		files = moreslices.Map(index.Entries, func(e *project.Entry) projectFile {
			return projectFile{e.File.Path, index.PlatformOf(e), e.Kind == sniff.Environment}
		})
		for _, e := range index.ModuleFiles {
			files = append(files, projectFile{e.File.Path, e.Platform, e.Kind == sniff.Environment})
		}
		err = ctx.Err()
	})
	return files, err
}

// platformOf returns the platform that a file is for. It searches the project only if several read the file's language.
func (s *Snapshot) platformOf(path string) (platform *stack.Platform) {
	p := s.files.ProjectOf(path)
	s.files.WithIndexLock(func() {
		index := p.EmptyIndex()
		entry := index.Lookup(path)
		if entry == nil {
			platform = workspace.PlatformOrDefault(index.Stated(path))
			return
		}
		if entry.Shared {
			if whole, err := p.Index(); err == nil {
				index = whole
			}
		}
		platform = index.PlatformOf(entry)
	})
	return platform
}
