package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"stack-lint/engine/internal/git"
	"stack-lint/engine/internal/glance"
	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

type areaKey struct {
	// root is the folder in which stacks are looked for, and checkout the top of the git checkout, if any.
	root, checkout string
	// asked means that the folder was named, so it is walked whatever git says and however large it is.
	asked bool
}

// area is a checkout, or outside git a folder, whose files may form stacks together.
type area struct {
	areaKey
	snapshot *Snapshot
	// files is the new version of all that the area's templates may read.
	files source.FS

	repo    func() (*git.Repo, error)
	staged  func() (*git.Tree, error)
	listing func() (*listing, error)
	bases   table[string, func() (*oldVersion, error)]
	// known is the index, once built. Snapshot.indexing guards it.
	known *project.Index
}

// checkoutOf returns the top of the git checkout around a folder, or "".
func (s *Snapshot) checkoutOf(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if s.exists(filepath.Join(at, ".git")) {
			return at
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	// A symbolic link, or git's variables, may still lead to one.
	if os.Getenv("GIT_DIR") != "" || s.realFolder(dir) != dir {
		if repo, err := s.workspace.repo(dir); err == nil {
			return repo.Root
		}
	}
	return ""
}

// realFolder returns a folder with its links resolved.
func (s *Snapshot) realFolder(dir string) string {
	return s.realFolders.memo(dir, func() string {
		if info, err := os.Lstat(dir); err != nil || info.Mode().Type() != fs.ModeDir || dir == filepath.Dir(dir) || runtime.GOOS == "windows" {
			return source.RealPath(dir) // on Windows it also settles case and short names
		}
		return filepath.Join(s.realFolder(filepath.Dir(dir)), filepath.Base(dir))
	})
}

func (w *Workspace) repo(dir string) (*git.Repo, error) {
	if repo, known := w.repos.get(dir); known {
		return repo, nil
	}
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	return w.repos.memo(dir, func() *git.Repo { return repo }), nil
}

// areaOf returns the area of a file or a folder.
func (s *Snapshot) areaOf(path string) *area {
	dir, cwd := s.folderOf(path), s.workspace.options.Dir
	key := areaKey{checkout: s.checkoutOf(dir), root: dir}
	switch config, _ := s.configIn(dir); {
	case key.checkout != "":
		key.root = key.checkout
	case config.File != nil && !shared(filepath.Dir(config.File.Path)):
		key.root = filepath.Dir(config.File.Path)
	case source.Within(cwd, dir) && !shared(cwd):
		key.root = cwd
	}
	a := s.area(key)
	if path == dir && !a.lists(dir) {
		return s.area(areaKey{dir, key.checkout, true})
	}
	return a
}

// shared reports whether a folder holds unrelated things, and so is no project.
func shared(dir string) bool {
	home, _ := os.UserHomeDir() // without one, there is one folder less to avoid
	return dir == filepath.Dir(dir) || home != "" && source.Within(dir, home) || source.Within(dir, filepath.Clean(os.TempDir()))
}

func (s *Snapshot) area(key areaKey) *area {
	return s.areas.memo(key, func() *area {
		a := &area{areaKey: key, snapshot: s}
		a.repo = sync.OnceValues(func() (*git.Repo, error) {
			if key.checkout == "" {
				return nil, git.ErrNoRepository
			}
			return s.workspace.repo(key.checkout)
		})
		a.staged, a.listing = sync.OnceValues(a.openIndex), sync.OnceValues(a.list)
		a.files = memoized(a.confine(readFunc(a.readNew), s.workspace.options.Environments...))
		return a
	})
}

// reachOutsideGit is how many folders a template may climb when no checkout bounds the project.
const reachOutsideGit = 3

// bounds returns the folder out of which a template cannot make us read.
func (a *area) bounds() string {
	if a.checkout != "" {
		return a.checkout
	}
	top := a.root
	for climbed := range reachOutsideGit {
		parent := filepath.Dir(top)
		if parent == filepath.Dir(parent) || shared(top) || shared(parent) && climbed > 0 {
			break
		}
		top = parent
	}
	return top
}

// confine lets through the project's files, and those beside the environments that the user gave.
func (a *area) confine(files source.FS, environments ...string) source.FS {
	for _, more := range a.snapshot.workspace.pairs {
		environments = slices.Concat(environments, more)
	}
	roots := []string{a.bounds()}
	for _, path := range environments {
		if !source.Within(roots[0], path) {
			roots = append(roots, filepath.Dir(path))
		}
	}
	realRoot := source.RealPath(cmp.Or(a.checkout, a.root))
	roots = mapped(roots, source.RealPath)
	return readFunc(func(path string) (*source.File, error) {
		resolved := filepath.Join(a.snapshot.realFolder(filepath.Dir(path)), filepath.Base(path))
		if a.snapshot.stamp(path).link {
			resolved = source.RealPath(path)
		}
		allowed := slices.ContainsFunc(roots, func(root string) bool {
			// Credentials lie in .git, and in hidden files around a project.
			hidden := "/."
			if source.Within(realRoot, resolved) {
				root, hidden = realRoot, "/.git/"
			}
			return source.Within(root, resolved) && !strings.Contains(filepath.ToSlash(resolved[len(root):]), hidden)
		})
		if !allowed && !slices.Contains(environments, path) {
			return nil, source.ReadError(path, source.ErrOutside)
		}
		return files.Read(path)
	})
}

func (a *area) openIndex() (*git.Tree, error) {
	if !a.snapshot.workspace.options.Staged {
		return nil, nil
	}
	repo, err := a.repo()
	if err != nil {
		return nil, err
	}
	tree, err := repo.Index()
	if err == nil {
		a.snapshot.workspace.keep([2]string{a.checkout}, &commit{tree: tree})
	}
	return tree, err
}

func (a *area) readNew(path string) (*source.File, error) {
	s := a.snapshot
	index, err := a.staged()
	if err != nil {
		return nil, source.ReadError(path, err)
	}
	if index == nil || s.overlay[path] != nil {
		return s.files.Read(path)
	}
	file, err := index.Read(path)
	if errors.Is(err, git.ErrElsewhere) || errors.Is(err, fs.ErrNotExist) && a.ignores(path) {
		return s.files.Read(path)
	}
	return file, err
}

// ignores reports whether a file is on disk and git ignores it: it is generated or private, and has no history.
func (a *area) ignores(path string) bool {
	if !a.snapshot.stamp(path).exists {
		return false
	}
	all, err := a.snapshot.area(areaKey{root: a.checkout, checkout: a.checkout}).listing()
	return err == nil && all.byGit && !all.has(path) && !all.has(source.RealPath(path))
}

// index returns the area's templates and environments. The caller holds Snapshot.indexing.
func (a *area) index() (*project.Index, error) {
	if a.known != nil {
		return a.known, nil
	}
	l, err := a.listing()
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(l.candidates)
	for path := range a.snapshot.overlay {
		if source.Within(a.root, path) && project.Candidate(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	a.known = a.indexOf(slices.Compact(paths))
	return a.known, nil
}

func (a *area) indexOf(paths []string) *project.Index {
	s, options := a.snapshot, a.snapshot.workspace.options
	return project.NewIndex(project.Setup{
		Cache:  s.workspace.cache,
		Entry:  a.entry,
		Stated: func(path string) string { return cmp.Or(options.Platform, s.configOf(path).Platform) },
		Old: func(path string) (file *source.File) {
			if old := a.ownBase(path); old != nil {
				file, _ = old.files.Read(path)
			}
			return file
		},
		Unpairable: func(path string) bool {
			return options.Isolated || s.configOf(path).Excludes(path)
		},
	}, paths)
}

// entry reads a file for the index, and remembers a foreign one by its stamp alone.
func (a *area) entry(path string) *project.Entry {
	s, w := a.snapshot, a.snapshot.workspace
	_, wasRead := s.read.get(path)
	if now := s.stamp(path); !wasRead && s.overlay[path] == nil && !w.options.Staged && now.exists && !now.link && now.settled() {
		if then, _ := w.disk.foreign.get(path); then == now {
			return nil
		}
		if file := w.disk.read(path, now).file; file != nil && w.entry(file).Kind == glance.Other {
			w.disk.foreign.set(path, now)
			w.disk.files.delete(path)
			return nil
		}
	}
	file, err := a.files.Read(path)
	if err != nil {
		return nil
	}
	return w.entry(file)
}
