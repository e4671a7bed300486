package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"stack-lint/engine/internal/analysis"
	"stack-lint/engine/internal/git"
	"stack-lint/engine/internal/glance"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

// Base says where the old version of the files is.
type Base struct {
	none          bool
	revision, dir string
	// supply, if set, gives a request its old version, and name says what that is.
	supply func(request *analysis.Request) ([]model.Diagnostic, error)
	name   string
	// snapshot, if set, is the old version.
	snapshot *Snapshot
}

// NoBase validates only.
func NoBase() Base { return Base{none: true} }

// GitBase is a git revision. "REV..." is its merge base with HEAD, and "" is the zero Base.
func GitBase(revision string) Base { return Base{revision: revision} }

// DirBase is a folder that stands for Options.Dir.
func DirBase(dir string) Base { return Base{dir: dir} }

// IsDefault reports whether b is the zero Base.
func (b Base) IsDefault() bool { return b.usesGit() && b.revision == "" }

func (b Base) usesGit() bool { return !b.none && b.dir == "" && b.supply == nil && b.snapshot == nil }

// oldVersion is the base of an area's files.
type oldVersion struct {
	// files is nil if there is no old version, and then note may say why.
	files source.FS
	note  string
	name  string
	// commit is set if the files can never change.
	commit string
	// gone returns the templates and environments that the new version lacks.
	gone func() []*project.Entry
	// failures holds the files that could not be read though they may exist, and elsewhere those that git has no history of.
	failures  table[string, error]
	elsewhere table[string, bool]
}

// old returns the old version, given the revision that the configuration names, if any.
func (a *area) old(configured string) (*oldVersion, error) {
	return a.bases.memo(configured, func() func() (*oldVersion, error) {
		return sync.OnceValues(func() (*oldVersion, error) {
			switch base := a.snapshot.base; {
			case base.snapshot != nil:
				return &oldVersion{files: base.snapshot.area(a.areaKey).files, gone: func() []*project.Entry { return nil }}, nil
			case base.dir != "":
				return a.oldFolder(base.dir)
			case base.usesGit():
				return a.oldCommit(cmp.Or(base.revision, configured))
			}
			return &oldVersion{}, nil
		})
	})()
}

// ownBase returns the old version for a path that is in no stack yet, or nil. Its faults surface in the stacks that use it.
func (a *area) ownBase(path string) *oldVersion {
	config, _ := a.snapshot.configIn(a.snapshot.folderOf(path))
	if old, err := a.old(config.Base); err == nil && old.files != nil {
		return old
	}
	return nil
}

func (a *area) oldFolder(name string) (*oldVersion, error) {
	s, cwd := a.snapshot, a.snapshot.workspace.options.Dir
	dir := s.workspace.absolute(name)
	if !s.isFolder(dir) {
		return nil, fmt.Errorf("the base %s is not a folder", name)
	}
	move := func(path, from, to string) string {
		rest, _ := filepath.Rel(from, path) // on another volume, there is no counterpart
		return filepath.Join(to, rest)
	}
	files := source.Remap(source.Confine(s.files, dir, move(a.bounds(), cwd, dir)), cwd, dir)
	old := &oldVersion{name: name}
	a.finishOld(old, readFunc(func(path string) (*source.File, error) {
		file, err := files.Read(path)
		// The folder stands for the current one, and says nothing of what lies outside that.
		if err != nil && !source.Within(cwd, path) {
			return a.files.Read(path)
		}
		return file, err
	}), func() []string {
		paths, _, _ := project.Walk(dir, math.MaxInt)
		return mapped(paths, func(path string) string { return move(path, dir, cwd) })
	})
	return old, nil
}

func (a *area) finishOld(old *oldVersion, files source.FS, list func() []string) {
	old.files = memoized(a.confine(files, a.snapshot.workspace.options.Environments...))
	old.gone = sync.OnceValue(func() (gone []*project.Entry) {
		for _, path := range list() {
			if !project.Candidate(path) || a.has(path) {
				continue
			}
			if file, err := old.files.Read(path); err == nil {
				gone = append(gone, project.NewEntry(file))
			}
		}
		return slices.DeleteFunc(gone, func(e *project.Entry) bool { return e.Kind == glance.Other })
	})
}

// has reports whether the new version has a file, readable or not.
func (a *area) has(path string) bool {
	if !a.snapshot.workspace.options.Staged {
		return a.snapshot.exists(path)
	}
	_, err := a.files.Read(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// commit is the files of a revision, kept for as long as the revision names them.
type commit struct {
	id    string
	tree  *git.Tree
	paths func() []string
	read  table[string, readResult]
}

// keep stores a commit in place of the one that its revision named before.
func (w *Workspace) keep(key [2]string, c *commit) {
	if before, known := w.commits.get(key); known {
		_ = before.tree.Close() // it only ends a process, which starts again if it is needed
	}
	w.commits.set(key, c)
}

// resolved is the commit that a revision named when the repository had some stamp.
type resolved struct {
	id, name, stamp string
	err             error
}

func (a *area) oldCommit(revision string) (*oldVersion, error) {
	w := a.snapshot.workspace
	repo, err := a.repo()
	var id, name string
	if err == nil {
		r := a.snapshot.revisions.memo([2]string{a.checkout, revision}, func() (r resolved) {
			r.stamp = repo.Stamp()
			r.id, r.name, r.err = a.resolve(repo, revision)
			return r
		})
		a.snapshot.watches.set(repo, func() bool { return repo.Stamp() != r.stamp })
		id, name, err = r.id, r.name, r.err
	}
	if getenv := w.options.Getenv; revision == "" && getenv != nil && errors.Is(err, git.ErrNotInstalled) {
		if named := project.FindBase(getenv, a.checkout, ""); named.By != "" {
			return nil, fmt.Errorf("cannot read the base that %s names: %w; install it, or pass --no-base", named.By, err)
		}
	}
	switch {
	case revision == "" && (errors.Is(err, git.ErrNoRepository) || errors.Is(err, git.ErrNoCommits)):
		return &oldVersion{note: fmt.Sprintf("validating only: %v, so there is no old version to compare with", err)}, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read the base %s: %w", cmp.Or(name, revision, "HEAD"), err)
	}
	key := [2]string{a.checkout, name}
	c, known := w.commits.get(key)
	if !known || c.id != id {
		tree, err := repo.Tree(id)
		if err != nil {
			return nil, fmt.Errorf("cannot read the base %s: %w", name, err)
		}
		c = &commit{id: id, tree: tree, paths: sync.OnceValue(tree.Files)}
		w.keep(key, c)
	}
	old := &oldVersion{name: name, commit: id}
	a.finishOld(old, readFunc(func(path string) (*source.File, error) { return a.readCommit(c, old, path) }), c.paths)
	return old, nil
}

// resolve returns the commit of a revision, or of the one that pre-commit or a CI system names, or else of HEAD.
func (a *area) resolve(repo *git.Repo, revision string) (id, name string, err error) {
	name = cmp.Or(revision, "HEAD")
	id, err = repo.Resolve(name)
	getenv := a.snapshot.workspace.options.Getenv
	if err != nil || revision != "" || getenv == nil {
		return id, name, err
	}
	named := project.FindBase(getenv, repo.Root, id)
	for _, revision := range named.Revisions {
		name = fmt.Sprintf("%s (named by %s)", revision, named.By)
		if id, err = repo.Resolve(revision); !errors.Is(err, git.ErrUnknownRevision) {
			break
		}
	}
	return id, name, err
}

func (a *area) readCommit(c *commit, old *oldVersion, path string) (*source.File, error) {
	r, known := c.read.get(path)
	if !known {
		if now, err := a.files.Read(path); err == nil && c.tree.Same(path, now.Text) {
			r = readResult{file: now}
		} else {
			r = resultOf(c.tree.Read(path))
		}
	}
	lasting := []error{fs.ErrNotExist, git.ErrElsewhere, source.ErrTooLarge, source.ErrNotRegular, source.ErrLinkLoop}
	if r.err != nil && !slices.ContainsFunc(lasting, func(err error) bool { return errors.Is(r.err, err) }) {
		old.failures.set(path, r.err)
		return nil, r.err
	}
	c.read.set(path, r)
	if errors.Is(r.err, git.ErrElsewhere) {
		old.elsewhere.set(path, true)
		return a.files.Read(path)
	}
	if errors.Is(r.err, fs.ErrNotExist) && a.ignores(path) {
		return a.files.Read(path)
	}
	return r.file, r.err
}

func (old *oldVersion) has(path string) bool {
	_, err := old.files.Read(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// nameOf returns the path that a file of the new version had, or "" if it is new.
func (old *oldVersion) nameOf(a *area, path string) string {
	if old.has(path) {
		return path
	}
	if file, err := a.files.Read(path); err == nil && old.commit != "" {
		if former := project.FormerSelf(a.snapshot.workspace.entry(file), old.gone()); former != nil {
			return former.File.Path
		}
	}
	return ""
}
