package workspace

import (
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace/git"
	"stack-lint/internal/workspace/project"
)

// This file deals with the modules that are folders. What such a module declares depends on the folder's listing, so
// both versions must list the same files where git has no say.

// ModuleAt returns the platform of the module that a folder of the new version is, or nil.
func (p *Project) ModuleAt(path string) *stack.Platform {
	if p.Snapshot.Exists(path) && !p.Snapshot.IsFolder(path) {
		return nil
	}
	return moduleIn(p.Files, path)
}

// HasModule reports whether a folder is a module in the old version. Files must not be nil.
func (old *OldVersion) HasModule(dir string) bool { return moduleIn(old.Files, dir) != nil }

func moduleIn(files source.FS, dir string) *stack.Platform {
	paths, _ := files.List(dir) // what cannot be listed is no module
	for _, path := range paths {
		if p := project.ModulePlatform(path); p != nil {
			return p
		}
	}
	return nil
}

// pathOfModule is PathOf for a module. One that is new in its folder has come from where most of its files have,
// unless a module is still there.
func (old *OldVersion) pathOfModule(dir string) string {
	if old.HasModule(dir) {
		return dir
	}
	votes := map[string]int{}
	paths, _ := old.project.Files.List(dir) // it has been listed, to tell that it is a module
	for _, path := range paths {
		if project.ModulePlatform(path) == nil {
			continue
		}
		if before := old.PathOf(path); before != "" && old.project.ModuleAt(filepath.Dir(before)) == nil {
			votes[filepath.Dir(before)]++
		}
	}
	origin := ""
	for _, candidate := range slices.Sorted(maps.Keys(votes)) {
		if votes[candidate] > votes[origin] {
			origin = candidate
		}
	}
	return origin
}

// isLockFile reports whether a tool has written a file to pin what it downloads.
func isLockFile(path string) bool {
	return slices.ContainsFunc(platform.All(), func(p *stack.Platform) bool {
		return p.Folders != nil && filepath.Base(path) == p.Folders.LockFile
	})
}

// withDownloads gives an old version the downloaded modules of the new one, unless it has its own.
func (old *OldVersion) withDownloads(files source.FS) source.FS {
	lacks := func(dir string) bool {
		paths, err := files.List(dir)
		return err == nil && len(paths) == 0
	}
	read := func(path string) (*source.File, error) {
		if project.Downloaded(path) && lacks(filepath.Dir(path)) {
			return old.project.Files.Read(path)
		}
		return files.Read(path)
	}
	list := func(dir string) ([]string, error) {
		if project.Downloaded(source.ListingPath(dir)) && lacks(dir) {
			return old.project.Files.List(dir)
		}
		return files.List(dir)
	}
	return funcFS{read, list}
}

// listInGit lists a folder of a commit or of the index, with the files on disk that git ignores, since those are read
// from the disk. A link to a folder is followed as it is on the disk.
func (p *Project) listInGit(tree *git.Tree, dir string) ([]string, error) {
	listed, err := tree.List(dir)
	if err == nil && len(listed) == 0 {
		resolved := counterpart(source.RealPath(dir), p.Snapshot.realFolder(p.Root), p.Root)
		listed, err = source.ListAs(tree.List, resolved, dir)
	}
	onDisk, _ := p.Snapshot.List(dir) // a folder that cannot be listed has none to add
	ignored := moreslices.Filter(onDisk, func(path string) bool {
		_, isListed := slices.BinarySearch(listed, path)
		return !isListed && p.gitIgnores(path)
	})
	return slices.Sorted(slices.Values(slices.Concat(listed, ignored))), err
}

// target returns the file or folder that a symbolic link leads to, or else the path itself.
func (p *Project) target(path string) string {
	if !p.Snapshot.stamp(path).link {
		return path
	}
	return counterpart(source.RealPath(path), p.Snapshot.realFolder(p.Root), p.Root)
}
