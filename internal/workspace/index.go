package workspace

import (
	"cmp"
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/workspace/project"
)

// WithIndexLock runs a step that gets or uses an index. An index learns as it is asked, so it is for one goroutine at
// a time. The step must not call WithIndexLock again.
func (s *Snapshot) WithIndexLock(step func()) {
	s.indexLock.Lock()
	defer s.indexLock.Unlock()
	step()
}

// Index returns all the project's templates and environments, unsaved ones too. Call it within WithIndexLock.
func (p *Project) Index() (*project.Index, error) {
	if p.index != nil {
		return p.index, nil
	}
	candidates, err := p.Candidates()
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(candidates)
	for path := range p.Snapshot.overlay {
		if source.Within(p.Root, path) && project.Candidate(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	p.Snapshot.expectFiles(len(paths))
	p.index = p.newIndex(slices.Compact(paths))
	return p.index, nil
}

// EmptyIndex returns an index that lists no files, and so costs no search, but can still look up single ones.
func (p *Project) EmptyIndex() *project.Index { return p.newIndex(nil) }

func (p *Project) newIndex(paths []string) *project.Index {
	s := p.Snapshot
	return project.NewIndex(project.Setup{
		Cache:      s.Workspace.Parses,
		Root:       p.Root,
		Target:     p.target,
		Entry:      p.Entry,
		Stated:     func(path string) string { return cmp.Or(p.options().Platform, s.ConfigOf(path).Platform) },
		Old:        p.oldFile,
		Unpairable: func(path string) bool { return p.options().Isolated || s.Excluded(path) },
	}, paths)
}

// oldFile returns the old version of a file, or nil.
func (p *Project) oldFile(path string) *source.File {
	old := p.OldVersionFor(path)
	if old == nil {
		return nil
	}
	file, _ := old.Files.Read(path)
	return file
}
