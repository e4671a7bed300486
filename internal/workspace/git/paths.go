package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"stack-lint/internal/source"
)

// This file converts between paths on the disk and git's names, which are slash-separated and relative to the root.

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func realPathFromCwd(path string) string {
	cwd, _ := os.Getwd() // without one, a relative path matches no repository
	return source.RealPath(absolute(source.RealPath(cwd), path))
}

// rootAsSpelled returns the root as dir spells it, which may be through a symbolic link. Paths then come back in the
// form in which the user gave them. If no ancestor of dir is the root, it returns root.
func rootAsSpelled(dir, root string) string {
	if source.Within(root, dir) {
		return root
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if source.RealPath(dir) == root {
			return dir
		}
	}
	return root
}

// name returns an absolute path as git names it. Symbolic links are followed
// on the disk only until the path enters the working tree.
func (r *Repo) name(path string) (string, bool) {
	root := r.Root
	if !source.Within(root, path) {
		root = r.realRoot
		path = r.followLinksOutside(path)
	}
	if !source.Within(root, path) {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(path[len(root):]), "/"), true
}

// followLinksOutside resolves the symbolic links in a path up to where it enters the working tree. Those inside are
// left, since they may have led elsewhere in the old version.
func (r *Repo) followLinksOutside(path string) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	parent = r.followLinksOutside(parent)
	if source.Within(r.realRoot, parent) {
		return filepath.Join(parent, filepath.Base(path))
	}
	return source.RealPath(path)
}

// path is the inverse of name.
func (r *Repo) path(name string) string {
	const separator = string(filepath.Separator)
	// Join cleans the whole path, which is slow for a listing, and only a forged name needs it.
	if name == "." || !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return filepath.Join(r.Root, filepath.FromSlash(name))
	}
	return strings.TrimSuffix(r.Root, separator) + separator + filepath.FromSlash(name)
}
