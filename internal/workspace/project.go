package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"stack-lint/internal/memo"
	"stack-lint/internal/source"
	"stack-lint/internal/workspace/git"
	"stack-lint/internal/workspace/project"
)

// projectKey identifies a Project.
type projectKey struct {
	// Root is the folder in which stacks are looked for.
	Root string
	// Checkout is the top of the git checkout, or "" outside git.
	Checkout string
	// namedByUser means that the user named Root, so it is walked whatever git says and however large it is.
	namedByUser bool
}

// A Project is a git checkout, or outside git a folder, whose files may form stacks together. The paths of one
// check may lie in several projects, each with its own old version. A snapshot makes each project once, so they can be
// compared as pointers.
type Project struct {
	projectKey
	Snapshot *Snapshot
	// Files is the new version of all that the project's templates may read.
	Files source.FS

	// These do their work on the first call. staged returns nil unless Options.Staged is set.
	repo    func() (*git.Repo, error)
	staged  func() (*git.Tree, error)
	listing func() (*listing, error)
	// oldVersions is keyed by the revision that a configuration names.
	oldVersions memo.Table[string, func() (*OldVersion, error)]
	// ownFolders says of each folder whether it lies in the project, once its links are resolved.
	ownFolders memo.Table[string, bool]
	// index is nil until it is needed. Snapshot.indexLock guards it.
	index *project.Index
}

// ProjectOf returns the project of a file or a folder. Its root is the checkout, or else the folder of the
// configuration, or else Options.Dir if that holds the path, or else the path's own folder.
func (s *Snapshot) ProjectOf(path string) *Project {
	dir := s.FolderOf(path)
	workingDir := s.Workspace.Options.Dir
	key := projectKey{Root: dir, Checkout: s.checkoutOf(dir)}
	config, _ := s.ConfigIn(dir) // its faults are reported when the path is checked
	switch {
	case key.Checkout != "":
		key.Root = key.Checkout
	case config.File != nil && !isSharedFolder(filepath.Dir(config.File.Path)):
		key.Root = filepath.Dir(config.File.Path)
	case source.Within(workingDir, dir) && !isSharedFolder(workingDir):
		key.Root = workingDir
	}
	p := s.project(key)
	if path == dir && !p.listsFolder(dir) {
		return s.project(projectKey{Root: dir, Checkout: key.Checkout, namedByUser: true})
	}
	return p
}

// checkoutOf returns the top of the git checkout around a folder, or "".
func (s *Snapshot) checkoutOf(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if s.Exists(filepath.Join(at, ".git")) {
			return at
		}
		if isTopFolder(at) {
			break
		}
	}
	// A symbolic link, or git's variables, may still lead to one.
	if os.Getenv("GIT_DIR") != "" || s.realFolder(dir) != dir {
		if repo, err := s.Workspace.openRepo(dir); err == nil {
			return repo.Root
		}
	}
	return ""
}

func (s *Snapshot) wholeCheckout(top string) *Project {
	return s.project(projectKey{Root: top, Checkout: top})
}

func (s *Snapshot) project(key projectKey) *Project {
	return s.projects.GetOrCompute(key, func() *Project {
		p := &Project{projectKey: key, Snapshot: s}
		p.repo = sync.OnceValues(p.openRepo)
		p.staged = sync.OnceValues(p.openStaged)
		p.listing = sync.OnceValues(p.currentListing)
		p.Files = readOnce(p.confine(funcFS{p.readNew, p.listNew}))
		return p
	})
}

func (p *Project) options() *Options { return &p.Snapshot.Workspace.Options }

func (p *Project) openRepo() (*git.Repo, error) {
	if p.Checkout == "" {
		return nil, git.ErrNoRepository
	}
	return p.Snapshot.Workspace.openRepo(p.Checkout)
}

// openStaged returns the files that are about to be committed or pushed, if those are the new version.
func (p *Project) openStaged() (*git.Tree, error) {
	options := p.options()
	if !options.Staged {
		return nil, nil
	}
	if options.Revision == "" {
		return p.openNewTree(newIndex, (*git.Repo).Index)
	}
	return p.openNewTree(newRevision, func(repo *git.Repo) (*git.Tree, error) {
		id, err := repo.Resolve(options.Revision)
		if err != nil {
			return nil, err
		}
		return repo.Tree(id)
	})
}

// The trees of the new version are kept among the commits, so that they are closed with the workspace.
// No revision has these names.
const (
	newIndex    = ":index"
	newRevision = ":new"
	sparseIndex = ":sparse"
)

func (p *Project) openNewTree(name string, open func(*git.Repo) (*git.Tree, error)) (*git.Tree, error) {
	repo, err := p.repo()
	if err != nil {
		return nil, err
	}
	tree, err := open(repo)
	if err == nil {
		p.Snapshot.Workspace.keepCommit(revisionKey{p.Checkout, name}, &commit{tree: tree})
	}
	return tree, err
}

// StagedError returns why the staged files cannot be read, if they are asked for and cannot be.
func (p *Project) StagedError() error {
	_, err := p.staged()
	return err
}

// readNew reads the new version of a file. With Options.Staged, only what git cannot hold comes from the disk.
func (p *Project) readNew(path string) (*source.File, error) {
	staged, err := p.staged()
	if err != nil {
		return nil, source.ReadError(path, err)
	}
	if fetched, skipped := p.skippedAt(path); skipped && (staged == nil || !fetched) {
		return p.readSkipped(path)
	}
	if staged == nil || p.Snapshot.overlay[path] != nil {
		return p.Snapshot.Read(path)
	}
	file, err := staged.Read(path)
	if errors.Is(err, git.ErrNoHistory) || errors.Is(err, fs.ErrNotExist) && p.gitIgnores(path) {
		return p.Snapshot.Read(path)
	}
	return file, err
}

// listNew lists a folder of the new version.
func (p *Project) listNew(dir string) ([]string, error) {
	staged, err := p.staged()
	switch {
	case err != nil:
		return nil, source.ReadError(dir, err)
	case staged != nil:
		return p.listInGit(staged, dir)
	}
	paths, err := p.Snapshot.List(dir)
	if skipped := p.skippedFiles(); len(skipped) > 0 {
		paths = source.ListAmong(dir, slices.Values(slices.AppendSeq(paths, maps.Keys(skipped))))
	}
	return paths, err
}

// Has reports whether the new version has a file, readable or not.
func (p *Project) Has(path string) bool {
	if !p.options().Staged {
		_, skipped := p.skippedAt(path)
		return skipped || p.Snapshot.Exists(path)
	}
	_, err := p.Files.Read(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// gitIgnores reports whether a file is on disk and git ignores it: it is generated or private, and has no history.
func (p *Project) gitIgnores(path string) bool {
	if !p.Snapshot.stamp(path).exists {
		return false
	}
	all, err := p.Snapshot.wholeCheckout(p.Checkout).listing()
	if err != nil || !all.byGit || all.has(path) || all.has(source.RealPath(path)) {
		return false
	}
	// Git lists a submodule as one path, and only its own repository knows what it ignores.
	for dir := filepath.Dir(path); dir != p.Checkout && source.Within(p.Checkout, dir); dir = filepath.Dir(dir) {
		if all.has(dir) && p.Snapshot.Exists(filepath.Join(dir, ".git")) {
			return p.Snapshot.wholeCheckout(dir).gitIgnores(path)
		}
	}
	return true
}

// hasInGitOnly reports whether the new version may have a file that is not on the disk: in a sparse checkout, or in
// the index or the commit that is checked.
func (s *Snapshot) hasInGitOnly(path string) bool {
	top := s.checkoutOf(filepath.Dir(path))
	if top == "" {
		return false
	}
	p := s.wholeCheckout(top)
	if staged, _ := p.staged(); staged != nil { // the selection reports a failure
		_, listed := slices.BinarySearch(staged.Files(), path)
		return listed
	}
	return p.skippedFiles()[path]
}
