package lsp

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/editor"
)

// state is what the editor has told the server (open documents, workspace folders
// and settings), and the projects that have been opened for it. It is safe for
// concurrent use. Slow work never holds its lock, but runs on a view.
type state struct {
	mu sync.Mutex
	// documents is replaced on each change, so that a view can keep it.
	documents documents
	// folders has an entry for each workspace folder: its own settings, or nil.
	folders  map[string]*editor.Settings
	defaults editor.Settings
	projects map[string]*project
	closing  sync.WaitGroup
}

// project is a workspace folder, or the folder of an open file that is in none.
type project struct {
	settings  editor.Settings
	workspace *editor.Workspace
	// snapshot is nil when the disk is to be read anew.
	snapshot *editor.Snapshot
	// edited is set when snapshot lacks some unsaved text.
	edited bool
	// users counts the views that have not been released. The workspace is closed only after the last.
	users sync.WaitGroup
}

// view is a project at one moment: later edits do not reach it. It keeps the
// project's workspace open, so release must be called, once.
type view struct {
	*editor.Snapshot
	documents documents
	release   func()
}

func (v *view) location(enc encoding, location answer.Location) protocol.Location {
	return protocol.Location{URI: v.documents.uri(location.Path), Range: v.rangeIn(enc, location)}
}

func (s *state) openDocuments() documents {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.documents
}

func (s *state) document(path string) *document { return s.openDocuments()[path] }

// setDocument stores a document, or closes it if it is nil.
func (s *state) setDocument(path string, doc *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := documents{}
	maps.Copy(next, s.documents)
	if doc == nil {
		delete(next, path)
	} else {
		next[path] = doc
	}
	for _, p := range s.projects {
		p.edited = true
	}
	opensOrCloses := doc == nil || s.documents[path] == nil
	if opensOrCloses {
		s.dropSnapshots()
	}
	s.documents = next
	if doc == nil {
		s.prune()
	}
}

// reread makes later views read the disk anew.
func (s *state) reread() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropSnapshots()
}

func (s *state) dropSnapshots() {
	for _, p := range s.projects {
		p.snapshot = nil
	}
}

func (s *state) addFolder(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folders == nil {
		s.folders = map[string]*editor.Settings{}
	}
	s.folders[dir] = nil
	s.prune()
}

func (s *state) removeFolder(dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.folders, dir)
	s.prune()
}

func (s *state) folderPaths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.folders))
}

// configure sets a folder's settings, or the defaults, and reports whether that changed any.
func (s *state) configure(folder string, to editor.Settings) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed := !reflect.DeepEqual(s.settingsOf(folder), to)
	if folder == "" {
		s.defaults = to
	} else if _, ok := s.folders[folder]; ok {
		s.folders[folder] = &to
	}
	s.prune()
	return changed
}

func (s *state) settingsOf(dir string) editor.Settings {
	if own := s.folders[dir]; own != nil {
		return *own
	}
	return s.defaults
}

// projectDir returns the folder of the project that a file belongs to: the innermost
// workspace folder that holds it, or else its own folder.
func (s *state) projectDir(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.projectDirLocked(path)
}

func (s *state) projectDirLocked(path string) (projectDir string) {
	const separator = string(filepath.Separator)
	for dir := range s.folders {
		if len(dir) > len(projectDir) && strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator) {
			projectDir = dir
		}
	}
	if projectDir == "" {
		return filepath.Dir(path)
	}
	return projectDir
}

// view returns the current state of the project in a folder.
func (s *state) view(dir string) (*view, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.projects[dir]
	if p == nil {
		p = &project{settings: s.settingsOf(dir)}
		var err error
		if p.workspace, err = editor.Open(dir, p.settings); err != nil {
			return nil, err
		}
		if s.projects == nil {
			s.projects = map[string]*project{}
		}
		s.projects[dir] = p
	}
	if p.snapshot == nil || p.edited {
		overlay := make(map[string]string, len(s.documents))
		for path, doc := range s.documents {
			overlay[path] = doc.text
		}
		p.edited = false
		if p.snapshot == nil {
			p.snapshot = p.workspace.Snapshot(overlay)
		} else {
			p.snapshot = p.snapshot.With(overlay)
		}
	}
	p.users.Add(1)
	return &view{p.snapshot, s.documents, p.users.Done}, nil
}

// prune closes the projects that are no longer needed, or whose settings have changed. The caller holds the lock.
func (s *state) prune() {
	needed := map[string]bool{}
	for path := range s.documents {
		needed[s.projectDirLocked(path)] = true
	}
	for dir, p := range s.projects {
		_, isFolder := s.folders[dir]
		inUse := isFolder || needed[dir]
		if inUse && reflect.DeepEqual(p.settings, s.settingsOf(dir)) {
			continue
		}
		delete(s.projects, dir)
		s.closing.Go(func() {
			p.users.Wait()
			_ = p.workspace.Close() // nothing was written, so nothing can be lost
		})
	}
}

func (s *state) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents = nil
	s.folders = nil
	s.prune()
	s.closing.Wait()
}
