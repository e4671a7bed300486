package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/workspace/project"
)

var (
	errInSubmodule = fmt.Errorf("%w: its submodule is not checked out", load.ErrNotHere)
	errIgnored     = fmt.Errorf("%w: git ignores it, and it has yet to be made", load.ErrNotHere)
)

// ExcusingAbsence returns one of the project's versions, in which a file or a folder that a checkout cannot be expected
// to have gives load.ErrNotHere. Modules name build outputs and vendored folders, which are there on deployment.
func (p *Project) ExcusingAbsence(files source.FS) source.FS {
	read := func(path string) (*source.File, error) {
		file, err := files.Read(path)
		// These are asked for in case they are there.
		isOptional := project.Downloaded(path) || isLockFile(path) || project.PlatformByName(source.NewFile(path, "")) != nil
		if errors.Is(err, fs.ErrNotExist) && !isOptional {
			if excuse := p.excuseFor(path, false); excuse != nil {
				return nil, source.ReadError(path, excuse)
			}
		}
		return file, err
	}
	list := func(name string) ([]string, error) {
		paths, err := files.List(name)
		if dir, _ := source.CutTree(name); err == nil && len(paths) == 0 && !project.Downloaded(source.ListingPath(dir)) {
			if excuse := p.excuseFor(dir, true); excuse != nil {
				return nil, source.ReadError(dir, excuse)
			}
		}
		return paths, err
	}
	return funcFS{read, list}
}

func (p *Project) excuseFor(path string, isFolder bool) error {
	if p.Checkout == "" || !source.Within(p.Checkout, path) {
		return nil
	}
	all, err := p.Snapshot.wholeCheckout(p.Checkout).listing()
	if err != nil {
		return nil //nolint:nilerr // the file is then just absent
	}
	// Git lists a submodule as one path.
	for dir := path; dir != p.Checkout; dir = filepath.Dir(dir) {
		if all.has(dir) && p.Snapshot.IsFolder(dir) && !p.Snapshot.Exists(filepath.Join(dir, ".git")) {
			return errInSubmodule
		}
	}
	if !all.has(path) && project.IgnoredUnder(p.Checkout, path, isFolder) {
		return errIgnored
	}
	return nil
}
