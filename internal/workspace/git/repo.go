// Package git reads old versions of files by running the git program.
//
// [Open] finds the repository around a folder, [Repo.Resolve] turns a revision into a commit, and [Repo.Tree] or
// [Repo.Index] gives the files of that commit or of the staging area as a source.FS.
//
// The repository may be a stranger's, and the caller an editor that must not hang. So this package writes nothing
// to it, fetches nothing, runs no program that its configuration names, and gives every command a time limit.
package git

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
)

// The errors that callers tell apart with errors.Is.
var (
	ErrNoRepository = errors.New("not in a git repository")
	// ErrNotInstalled also matches ErrNoRepository, since without git a checkout is only a folder.
	ErrNotInstalled    error = notInstalled{}
	ErrNoCommits             = errors.New("the branch has no commits yet")
	ErrDamaged               = errors.New("the repository is damaged")
	ErrUnknownRevision       = errors.New("unknown revision")
	ErrShallow               = errors.New("the clone is shallow")
	ErrTimeout               = errors.New("git did not answer")
	// ErrNoHistory is for a file whose old version the repository cannot tell: one outside it, or in a submodule
	// that was never cloned. Unlike fs.ErrNotExist, it does not mean that the file is new.
	ErrNoHistory = errors.New("it is outside the repository, or in a submodule that was never cloned")
)

type notInstalled struct{}

func (notInstalled) Error() string        { return "git is not installed" }
func (notInstalled) Is(target error) bool { return target == ErrNoRepository }

// Repo is a working tree and its repository. It is safe for concurrent use.
type Repo struct {
	// Root is the top of the working tree, through the same symbolic links as the folder that was opened.
	Root string

	// realRoot is Root with symbolic links resolved, as git reports it.
	realRoot string
	// gitDir holds this working tree's HEAD, and commonDir the branches.
	gitDir, commonDir string
	// indexFile is where the staged files are listed.
	indexFile string
	// detached means that the working tree is no longer where Root says, as for a submodule that was removed.
	detached bool
	// env is the environment that git runs in.
	env []string
	// timeLimit bounds a command, and walkTimeLimit one that goes through the working tree or the history.
	timeLimit, walkTimeLimit time.Duration
	// hungAt is when git last hung.
	hungAt      atomic.Pointer[time.Time]
	objects     objects
	states      fileStates
	parsedIndex atomic.Pointer[parsedIndex]
}

// Open finds the repository around a folder, which need not exist. It runs git once at most.
func Open(dir string) (*Repo, error) { return open(dir, timeLimit()) }

func newRepo(timeLimit time.Duration) *Repo {
	return &Repo{env: baseEnvironment(), timeLimit: timeLimit, walkTimeLimit: max(timeLimit, limits.GitWalkTime)}
}

func open(dir string, timeLimit time.Duration) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := newRepo(timeLimit)
	r.locate(source.RealPath(dir))
	if r.realRoot == "" {
		return nil, ErrNoRepository
	}
	r.gitDir = filepath.Join(r.realRoot, ".git")
	r.commonDir = r.gitDir
	if !r.isOrdinary() {
		if err := r.askForFolders(); err != nil {
			return nil, err
		}
	}
	r.Root = rootAsSpelled(dir, r.realRoot)
	r.indexFile = filepath.Join(r.gitDir, "index")
	r.inheritIndex()
	return r, nil
}

// isOrdinary reports whether the repository is as "git clone" leaves it, so that git need not be asked where its
// folders are. That spares a process in every run. If git refuses it all the same, the next command says why.
func (r *Repo) isOrdinary() bool {
	isFolder := func(name string) bool {
		info, err := os.Lstat(filepath.Join(r.gitDir, name))
		return err == nil && info.IsDir()
	}
	if os.Getenv("GIT_DIR") != "" || !isFolder("") || !isFolder("objects") || !isFolder("refs") {
		return false
	}
	config := strings.ToLower(textOf(filepath.Join(r.gitDir, "config")))
	keepsItsPlace := strings.Count(config, "bare") == 1 && strings.Contains(config, "\tbare = false\n") &&
		!strings.Contains(config, "worktree") && textOf(filepath.Join(r.gitDir, "commondir")) == ""
	_, err := exec.LookPath("git")
	return keepsItsPlace && isObjectID(r.head()) && err == nil
}

// askForFolders sets realRoot, gitDir and commonDir to what git says.
func (r *Repo) askForFolders() error {
	output, err := r.git("rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir")
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return ErrNotInstalled
	case outsideWorkTree(err):
		return r.refusedRepository()
	case err != nil:
		return err
	case len(lines) != 3:
		return fmt.Errorf("git rev-parse: unexpected answer %q", output)
	}
	r.gitDir = filepath.Clean(lines[1])
	r.commonDir = absolute(r.realRoot, lines[2])
	r.realRoot = filepath.Clean(lines[0])
	return nil
}

// locate sets realRoot to the likely top of the working tree around a folder, if there is one.
func (r *Repo) locate(dir string) {
	for top := dir; r.realRoot == ""; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			r.realRoot = top
		} else if top == filepath.Dir(top) {
			break
		}
	}
	gitDir := os.Getenv("GIT_DIR")
	if gitDir == "" {
		return
	}
	// The variables may name a repository that no .git leads to.
	statedTree := os.Getenv("GIT_WORK_TREE")
	workTree := realPathFromCwd(statedTree)
	nested := r.realRoot != workTree && source.Within(workTree, r.realRoot)
	variablesWin := r.realRoot == "" || statedTree != "" && !nested
	if variablesWin && source.Within(workTree, dir) {
		r.realRoot = workTree
		r.env = append(r.env, "GIT_DIR="+realPathFromCwd(gitDir), "GIT_WORK_TREE="+workTree)
	}
}

// inheritIndex uses the index that a hook was given, if the hook is this
// repository's. "git commit -a" and "git commit FILE" stage into one of their own.
func (r *Repo) inheritIndex() {
	index := os.Getenv("GIT_INDEX_FILE")
	if index == "" {
		return
	}
	ours := source.Within(r.realRoot, realPathFromCwd(""))
	if gitDir := os.Getenv("GIT_DIR"); gitDir != "" {
		ours = realPathFromCwd(gitDir) == r.gitDir || ours && absolute(r.realRoot, gitDir) == r.gitDir
	}
	if ours {
		r.indexFile = absolute(r.realRoot, index)
		r.env = append(r.env, "GIT_INDEX_FILE="+r.indexFile)
	}
}

// Dirs returns the folder of this working tree's HEAD, and that of the branches. They differ in a linked working tree.
func (r *Repo) Dirs() (own, common string) { return r.gitDir, r.commonDir }

// IndexFile returns the path of the file that lists what is staged.
func (r *Repo) IndexFile() string { return r.indexFile }
