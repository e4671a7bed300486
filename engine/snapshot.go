package engine

import (
	"maps"
	"path/filepath"
	"sync"

	"stack-lint/engine/internal/limits"
	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

// Snapshot is the project at one moment: a file, once read, keeps its text. It is safe for concurrent use.
type Snapshot struct {
	workspace *Workspace
	base      Base
	overlay   map[string]*source.File
	// files reads any path. What a template names is read through its area, which confines it.
	files source.FS

	stamps table[string, stamp]
	read   table[string, diskFile]
	// realFolders are folders with their links resolved.
	realFolders table[string, string]
	revisions   table[[2]string, resolved]
	// listings are those that have been found to be up to date.
	listings table[string, *listing]
	areas    table[areaKey, *area]
	configs  table[string, configResult]
	schemas  table[string, func() *ownSchemas]
	// watches report whether a listing or a revision has changed.
	watches table[any, func() bool]
	// indexing guards the areas' indexes.
	indexing sync.Mutex
}

// Snapshot returns the files on disk, with unsaved texts laid over them by absolute path.
func (w *Workspace) Snapshot(overlay map[string]string) *Snapshot {
	w.forgetClosed(overlay)
	return w.snapshot(w.options.Base, nil, overlay)
}

// With returns a snapshot with other unsaved texts. It is quicker than a new one,
// because it takes the files on disk, and git's revisions, to be as this one has seen them.
func (s *Snapshot) With(overlay map[string]string) *Snapshot {
	next := s.workspace.snapshot(s.base, nil, overlay)
	next.stamps.items, next.read.items = s.stamps.all(), s.read.all()
	next.realFolders.items, next.listings.items = s.realFolders.all(), s.listings.all()
	next.revisions.items = s.revisions.all()
	return next
}

func (w *Workspace) snapshot(base Base, below map[string]*source.File, texts map[string]string) *Snapshot {
	s := &Snapshot{workspace: w, base: base, overlay: map[string]*source.File{}}
	maps.Copy(s.overlay, below)
	for path, text := range texts {
		s.overlay[w.absolute(path)] = source.Decode(w.absolute(path), text)
	}
	s.files = readFunc(s.readFile)
	return s
}

func (s *Snapshot) readFile(path string) (*source.File, error) {
	if file := s.overlay[path]; file != nil {
		if len(file.Text) > limits.FileSize {
			return nil, source.ReadError(path, source.ErrTooLarge)
		}
		return file, nil
	}
	r := s.read.memo(path, func() diskFile { return s.workspace.disk.read(path, s.stamp(path)) })
	return r.file, r.err
}

func (s *Snapshot) stamp(path string) stamp {
	return s.stamps.memo(path, func() stamp { return stampOf(path) })
}

func (s *Snapshot) exists(path string) bool { return s.overlay[path] != nil || s.stamp(path).exists }

func (s *Snapshot) isFolder(path string) bool {
	return s.overlay[path] == nil && s.stamp(path).mode.IsDir()
}

// Stale reports whether a file or folder that the snapshot has read, or HEAD, has changed since. It runs no process.
func (s *Snapshot) Stale() bool {
	for path, then := range s.stamps.all() {
		if now := stampOf(path); now != then && (!now.mode.IsDir() || !then.mode.IsDir()) {
			return true
		}
	}
	for path, then := range s.read.all() {
		if !then.trusted && !sameText(s.workspace.disk.read(path, then.stamp).file, then.file) {
			return true
		}
	}
	for _, changed := range s.watches.all() {
		if changed() {
			return true
		}
	}
	return false
}

// recognizes reports whether a file is a template or an environment, by its content.
func (s *Snapshot) recognizes(path string) bool {
	file, err := s.files.Read(s.workspace.absolute(path))
	return err == nil && s.workspace.entry(file).Kind != project.Other
}

// entry classifies a file, and keeps what is learnt of it for as long as its text stays the same.
func (w *Workspace) entry(file *source.File) *project.Entry {
	if e, known := w.entries.get(file.Path); known && sameText(e.File, file) {
		return e
	}
	e := project.NewEntry(file)
	if e.Kind != project.Other {
		w.entries.set(file.Path, e)
	}
	return e
}

// folderOf returns a folder, or the one that holds a file.
func (s *Snapshot) folderOf(path string) string {
	if s.isFolder(path) {
		return path
	}
	return filepath.Dir(path)
}

// locate converts a span of the new version.
func locate(span source.Span) Location {
	if !span.Valid() {
		return Location{}
	}
	return Location{Path: span.File.Path, Start: Position(span.File.Position(int(span.Start))), End: Position(span.File.Position(int(span.End)))}
}
