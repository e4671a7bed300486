package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"sync"

	"stack-lint/internal/memo"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace/git"
	"stack-lint/internal/workspace/project"
)

// A Base says where the old version of the files is. At most one field is set. The zero Base is the git revision that
// the configuration names, or else the one that a CI system names, or else HEAD.
type Base struct {
	// None means that there is no old version, so templates are only validated.
	None bool
	// Revision is a git revision.
	Revision string
	// Dir is a folder that stands for Options.Dir.
	Dir string
	// Snapshot is another state of the same files. Fixes are compared with it.
	Snapshot *Snapshot
	// Deployed is a running stack.
	Deployed *DeployedBase
}

// A DeployedBase is an old version that is no set of files, and has to be fitted to each stack that is checked.
type DeployedBase struct {
	// Name is what a plan calls it.
	Name string
	// Supply gives a request its old version.
	Supply func(request *stack.Request) error
}

func (b Base) usesGit() bool {
	return !b.None && b.Dir == "" && b.Snapshot == nil && b.Deployed == nil
}

// An OldVersion is a project's files as the base has them.
type OldVersion struct {
	// Files is nil if there are no old files.
	Files source.FS
	// Note tells the user why there are none, or what a comparison with them cannot show.
	Note string
	// Name is what a plan calls it: "HEAD", say.
	Name string
	// Commit is the commit's id if the files come from one, and so can never change.
	Commit string

	project *Project
	// folder holds the files, if they come from one.
	folder string
	// tree holds them if they come from a commit.
	tree *git.Tree
	// These do their work on the first call. list gives the sorted paths, and renames the old path for each new one.
	list, untouched  func() []string
	deleted, removed func() []*project.Entry
	renames          func() map[string]string
	former           func() former
	// failures holds the files that could not be read though they may exist.
	failures memo.Table[string, error]
	// outsideGit holds the files that the base says nothing of, such as those outside the repository.
	outsideGit memo.Table[string, bool]
	// ignored holds the files that are on disk and that git ignores.
	ignored memo.Table[string, bool]
	// filtered holds the edited files whose old text only a filter could give, with the filter's name.
	filtered memo.Table[string, string]
}

// OldVersion returns the old version, given the revision that the configuration names, if any.
func (p *Project) OldVersion(configured string) (*OldVersion, error) {
	open := p.oldVersions.GetOrCompute(configured, func() func() (*OldVersion, error) {
		return sync.OnceValues(func() (*OldVersion, error) { return p.openOldVersion(configured) })
	})
	return open()
}

func (p *Project) openOldVersion(configured string) (*OldVersion, error) {
	switch base := p.Snapshot.Base; {
	case base.Snapshot != nil:
		return &OldVersion{Files: base.Snapshot.project(p.projectKey).Files, project: p}, nil
	case base.Dir != "":
		return p.openFolder(base.Dir)
	case base.Deployed != nil:
		return &OldVersion{Name: base.Deployed.Name}, nil
	case base.usesGit():
		return p.openCommit(cmp.Or(base.Revision, configured))
	}
	return &OldVersion{}, nil
}

// OldVersionFor returns the old version for a path that is in no stack yet, or nil if there are no old files.
// A base that cannot be read is reported by the stacks that use it.
func (p *Project) OldVersionFor(path string) *OldVersion {
	config, _ := p.Snapshot.ConfigIn(p.Snapshot.FolderOf(path))
	old, err := p.OldVersion(config.Base)
	if err != nil || old.Files == nil {
		return nil
	}
	return old
}

// openFolder returns the old version that is kept in a folder which stands for Options.Dir.
func (p *Project) openFolder(name string) (*OldVersion, error) {
	newDir := p.options().Dir
	oldDir := p.Snapshot.Workspace.Absolute(name)
	if !p.Snapshot.IsFolder(oldDir) {
		return nil, fmt.Errorf("the base %s is not a folder", name)
	}
	confined := source.Confine(p.Snapshot, oldDir, counterpart(p.boundary(), newDir, oldDir))
	files := source.Remap(confined, newDir, oldDir)
	old := &OldVersion{Name: name, project: p, folder: oldDir}
	read := func(path string) (*source.File, error) {
		file, err := files.Read(path)
		// The folder says nothing of what lies outside the one that it stands for.
		if err != nil && !source.Within(newDir, path) {
			old.outsideGit.Set(path, true)
			return p.Files.Read(path)
		}
		return file, err
	}
	list := sync.OnceValue(func() []string {
		paths, _, _ := project.Walk(oldDir, math.MaxInt)
		return moreslices.Map(paths, func(path string) string { return counterpart(path, oldDir, newDir) })
	})
	listFolder := func(dir string) ([]string, error) {
		paths, err := source.ListAs(source.Disk{}.List, counterpart(dir, newDir, oldDir), dir)
		if len(paths) == 0 && !source.Within(newDir, dir) {
			return p.Files.List(dir)
		}
		return paths, err
	}
	old.setFiles(funcFS{read, listFolder}, list)
	return old, nil
}

// covers reports whether the old version can tell if a path is new. A folder knows only the one that it stands for,
// and may itself lie in that.
func (old *OldVersion) covers(path string) bool {
	if old.folder == "" {
		return true
	}
	newDir := old.project.options().Dir
	inOwnFolder := source.Within(old.folder, path) && !source.Within(old.folder, newDir)
	return source.Within(newDir, path) && !inOwnFolder
}

// CheckCovers returns an error if the base is a folder that says nothing of a template or of any of its environments,
// so that the stack would be compared with itself.
func (old *OldVersion) CheckCovers(template string, environments []string) error {
	if old.folder == "" || slices.ContainsFunc(environments, old.covers) {
		return nil
	}
	_, err := old.Files.Read(template)
	if assumed, _ := old.outsideGit.Get(template); err != nil || !assumed {
		return nil //nolint:nilerr // a template that cannot be read gets a finding
	}
	const format = "the base %s stands for the current folder, and so has no old version of %s; " +
		"run from a folder that holds the template"
	return fmt.Errorf(format, old.Name, old.project.Snapshot.Workspace.Relative(template))
}

// counterpart returns the path that is to one folder what a path is to another.
func counterpart(path, from, to string) string {
	rest, _ := filepath.Rel(from, path) // on another volume, there is no counterpart
	return filepath.Join(to, rest)
}

// setFiles completes an old version, given its files and how to list them all.
func (old *OldVersion) setFiles(files source.FS, list func() []string) {
	old.list = list
	old.renames = sync.OnceValue(old.findRenames)
	old.removed = sync.OnceValue(old.findRemoved)
	old.former = sync.OnceValue(old.findFormer)
	old.Files = readOnce(old.project.confine(old.withDownloads(files)))
	old.untouched = sync.OnceValue(old.findUntouched)
	old.deleted = sync.OnceValue(old.findDeleted)
}

// Has reports whether the old version has a file, readable or not. Files must not be nil.
func (old *OldVersion) Has(path string) bool {
	_, err := old.Files.Read(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Failures returns, by path, why files that may exist could not be read so far. A check must fail on them:
// to take such a file for absent would hide what its edit destroys.
func (old *OldVersion) Failures() map[string]error { return old.failures.All() }

// OutsideGit returns the set of the files read so far that the base says nothing of. They are taken to be unchanged.
func (old *OldVersion) OutsideGit() map[string]bool { return old.outsideGit.All() }

// Ignored returns the set of the files read so far that are taken to be unchanged because git ignores them.
func (old *OldVersion) Ignored() map[string]bool { return old.ignored.All() }

// Filtered returns the edited files, of those read so far, that are taken to be unchanged because only a git filter
// could give their old text. Each maps to the filter's name.
func (old *OldVersion) Filtered() map[string]string { return old.filtered.All() }
