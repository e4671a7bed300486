package editor

import (
	"context"
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// A fileContext is what the last check of a well-formed file found around it. It holds no file's text.
//
// It is for what cannot wait, such as completion. To find a file's stacks means to check them, which cannot be waited for on each
// keystroke and fails on half-typed text; and a context that is a little out of date does a suggestion no harm.
type fileContext struct {
	platform *stack.Platform
	stacks   []stack.Request
	files    []projectFile
	// bytesRead sums up the files of each stack, as a measure of how long checking them takes.
	bytesRead int
}

// projectAsLastSeen is like project, but uses the file's last context if there is one.
func (s *Snapshot) projectAsLastSeen(ctx context.Context, path string) authoring.Assistant {
	last, known := s.workspace.lastSeen.Get(path)
	if !known || s.kindOf(path) == sniff.Other {
		return s.project(ctx, path)
	}
	p := s.newProject(ctx, path, last.platform, func() []projectFile { return last.files })
	findStacks := p.Stacks
	p.Stacks = func(other string) []stack.Request {
		if other != path {
			return findStacks(other)
		}
		return last.stacks
	}
	return assistantOf(p)
}

// remember keeps the context of each file that a selection names. It runs within Snapshot.WithIndexLock.
func (w *Workspace) remember(selection *job.Selection) {
	index := selection.Index
	files := moreslices.Map(index.Entries, func(e *project.Entry) projectFile {
		// Working out every file's platform would slow each keystroke.
		if e.Shared {
			return projectFile{path: e.File.Path}
		}
		return projectFile{e.File.Path, e.Platform, e.Kind == sniff.Environment}
	})
	malformed := slices.ContainsFunc(selection.Jobs, hasSyntaxError)
	for _, path := range selection.Files {
		entry := index.Lookup(path)
		_, known := w.lastSeen.Get(path)
		if entry == nil || entry.Kind == sniff.Other || known && malformed {
			continue
		}
		seen := fileContext{platform: index.PlatformOf(entry), files: files}
		for _, j := range selection.Jobs {
			if _, read := j.Reads[path]; read && j.Template != "" && j.Platform == seen.platform {
				version := stack.Version{Template: j.Template, Environments: j.Environments}
				seen.stacks = append(seen.stacks, stack.Request{Platform: j.Platform, Types: j.Request.Types, New: version})
				seen.bytesRead += sizeOf(j.Reads)
			}
		}
		w.lastSeen.Set(path, seen)
	}
}

func sizeOf(files map[string]*source.File) (bytes int) {
	for _, file := range files {
		if file != nil {
			bytes += len(file.Text)
		}
	}
	return bytes
}

func hasSyntaxError(j *job.Job) bool {
	return slices.ContainsFunc(j.Diagnostics, func(d model.Diagnostic) bool { return d.Rule == model.RuleSyntax })
}
