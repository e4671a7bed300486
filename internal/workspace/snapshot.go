package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"stack-lint/internal/limits"
	"stack-lint/internal/memo"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace/project"
)

// A Snapshot is the files at one moment. It reads them only when asked, but a file keeps the text that it had when it
// was first read, so all the stacks of a check agree on it. It is safe for concurrent use.
type Snapshot struct {
	Workspace *Workspace
	// Base says where the old version is.
	Base Base

	// overlay holds the unsaved texts, which hide the files on disk.
	overlay map[string]*source.File
	// taken is a moment before anything was read from the disk.
	taken time.Time

	// What the snapshot has seen of the disk and of git.
	stamps      memo.Table[string, stamp]
	diskFiles   memo.Table[string, diskFile]
	realFolders memo.Table[string, string]
	revisions   memo.Table[revisionKey, resolvedRevision]
	listings    memo.Table[projectKey, *listing]

	// diskEntries holds the entries that depend on nothing but that. It is nil unless WithUnsaved made the snapshot,
	// since only a next one has a use for it.
	diskEntries *memo.Table[entryKey, *project.Entry]

	// What it has worked out from that and from the overlay.
	projects   memo.Table[projectKey, *Project]
	configs    memo.Table[string, configResult]
	schemaDirs memo.Table[string, string]
	schemas    memo.Table[string, func() *schemaFolder]

	// staleTests each report whether a listing, a revision or a schema folder has changed since it was used.
	staleTests memo.Table[any, func() bool]
	// indexLock guards the indexes of all the projects.
	indexLock sync.Mutex
}

// Snapshot returns the files on disk, with unsaved texts laid over them by path.
func (w *Workspace) Snapshot(unsaved map[string]string) *Snapshot {
	return w.newSnapshot(w.Options.Base, nil, unsaved)
}

// Variant returns a snapshot with another base, and with more texts laid over the unsaved ones. It reads the disk anew.
func (s *Snapshot) Variant(base Base, texts map[string]string) *Snapshot {
	return s.Workspace.newSnapshot(base, s.overlay, texts)
}

// WithUnsaved returns a snapshot with other unsaved texts. It is quicker than a new one, because it takes the files
// on disk, and git's revisions, to be as this one has seen them.
func (s *Snapshot) WithUnsaved(unsaved map[string]string) *Snapshot {
	next := s.Workspace.newSnapshot(s.Base, nil, unsaved)
	next.taken = s.taken
	// The entries go first: s may still be reading, and each must come with the stamp of its file.
	next.diskEntries = &memo.Table[entryKey, *project.Entry]{}
	if s.diskEntries != nil {
		next.diskEntries.CopyFrom(s.diskEntries)
	}
	next.stamps.CopyFrom(&s.stamps)
	next.diskFiles.CopyFrom(&s.diskFiles)
	next.realFolders.CopyFrom(&s.realFolders)
	next.listings.CopyFrom(&s.listings)
	next.revisions.CopyFrom(&s.revisions)
	return next
}

func (w *Workspace) newSnapshot(base Base, inherited map[string]*source.File, texts map[string]string) *Snapshot {
	s := &Snapshot{Workspace: w, Base: base, overlay: map[string]*source.File{}, taken: time.Now()}
	maps.Copy(s.overlay, inherited)
	for name, text := range texts {
		path := w.Absolute(name)
		s.overlay[path] = source.NewFile(path, text)
	}
	return s
}

// filesForBlock is about how many files fill the first large page of a block.
const filesForBlock = 200

// expectFiles makes room for the files that a search is about to read.
func (s *Snapshot) expectFiles(count int) {
	s.stamps.Grow(count)
	s.diskFiles.Grow(count)
	s.Workspace.disk.files.Grow(count)
	s.Workspace.entries.Grow(count)
	if block := &s.Workspace.disk.block; count >= filesForBlock && block.Load() == nil {
		block.Store(source.NewBlock())
	}
}

// Read reads any path, and so is for those that the user names. What a template names is read through
// [Project.Files].
func (s *Snapshot) Read(path string) (*source.File, error) {
	if file := s.overlay[path]; file != nil {
		if len(file.Text) > limits.FileSize {
			return nil, source.ReadError(path, source.ErrTooLarge)
		}
		return file, nil
	}
	read := s.diskFiles.GetOrCompute(path, func() diskFile { return s.Workspace.disk.read(path, s.stamp(path)) })
	return read.file, read.err
}

// List lists any folder, with the unsaved files that are in it.
func (s *Snapshot) List(dir string) ([]string, error) {
	onDisk, err := source.Disk{}.List(dir)
	s.staleTests.Set(source.ListingPath(dir), func() bool {
		now, _ := source.Disk{}.List(dir) // a folder that can no longer be listed has changed
		return !slices.Equal(now, onDisk)
	})
	return source.ListAmong(dir, slices.Values(slices.AppendSeq(slices.Clip(onDisk), maps.Keys(s.overlay)))), err
}

func (s *Snapshot) stamp(path string) stamp {
	return s.stamps.GetOrCompute(path, func() stamp { return stampOf(path) })
}

// Exists reports whether a path is on disk or has unsaved text.
func (s *Snapshot) Exists(path string) bool { return s.overlay[path] != nil || s.stamp(path).exists }

// IsOnlyUnsaved reports whether a path has unsaved text, and is not on disk.
func (s *Snapshot) IsOnlyUnsaved(path string) bool {
	return s.overlay[path] != nil && !s.stamp(path).exists
}

// IsFolder reports whether a path is a folder, or a link to one.
func (s *Snapshot) IsFolder(path string) bool {
	return s.overlay[path] == nil && s.stamp(path).mode.IsDir()
}

// FolderOf returns the path itself if it is a folder, and otherwise the folder that holds it.
func (s *Snapshot) FolderOf(path string) string {
	if s.IsFolder(path) {
		return path
	}
	return filepath.Dir(path)
}

// realFolder returns a folder with its links resolved. It builds on the answer for the parent, which saves
// looking at every ancestor for every folder.
func (s *Snapshot) realFolder(dir string) string {
	return s.realFolders.GetOrCompute(dir, func() string {
		info, err := os.Lstat(dir)
		isPlainFolder := err == nil && info.Mode().Type() == fs.ModeDir
		// On Windows, RealPath also settles letter case and short names.
		if !isPlainFolder || isTopFolder(dir) || runtime.GOOS == "windows" {
			return source.RealPath(dir)
		}
		return s.inRealFolder(dir)
	})
}

// inRealFolder resolves the links among a file's folders, but not the file itself.
func (s *Snapshot) inRealFolder(path string) string {
	dir := filepath.Dir(path)
	if resolved := s.realFolder(dir); resolved != dir {
		return filepath.Join(resolved, filepath.Base(path))
	}
	return filepath.Clean(path)
}

// isTopFolder reports whether a folder is the root of the file system or of a volume.
func isTopFolder(dir string) bool { return dir == filepath.Dir(dir) }
