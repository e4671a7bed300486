package source

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

// ListingPath is the path under which the listing of a folder is recorded beside the files that were read.
func ListingPath(dir string) string { return dir + string(filepath.Separator) }

// ReadInput reads a file or, for a ListingPath, the listing as a file with a path on each line.
// Whatever notices an edited input by comparing texts so also notices a file that is added or removed.
func ReadInput(files FS, path string) (*File, error) {
	dir, isListing := strings.CutSuffix(path, string(filepath.Separator))
	if !isListing || dir == "" {
		return files.Read(path)
	}
	paths, err := files.List(dir)
	if err != nil {
		return nil, err
	}
	return NewFile(path, strings.Join(paths, "\n")), nil
}

// anyDepth is the last part of a TreeOf. Windows allows no such name, and elsewhere nobody gives it to a folder.
const anyDepth = string(filepath.Separator) + "**"

// TreeOf returns a name by which FS.List, and so ListingPath, give the files at any depth under a folder.
func TreeOf(dir string) string { return dir + anyDepth }

// CutTree returns the folder that a name given to FS.List is about, and whether the name is its TreeOf.
func CutTree(name string) (dir string, isTree bool) { return strings.CutSuffix(name, anyDepth) }

// Lists reports whether a file belongs in the listing of a folder, or of a TreeOf one.
func Lists(name, path string) bool {
	if dir, isTree := CutTree(name); isTree {
		return path != dir && Within(dir, path)
	}
	return filepath.Dir(path) == name
}

// ListAs lists one folder, or its TreeOf, and returns the paths that the files would have in another.
func ListAs(list func(string) ([]string, error), from, to string) ([]string, error) {
	paths, err := list(from)
	from, _ = CutTree(from)
	to, _ = CutTree(to)
	moved := make([]string, len(paths))
	for i, path := range paths {
		moved[i] = filepath.Join(to, path[len(from):])
	}
	return moved, err
}

// ListAmong returns, sorted and without repeats, those of some paths that belong in the listing of a folder.
func ListAmong(dir string, paths iter.Seq[string]) []string {
	var inside []string
	for path := range paths {
		if Lists(dir, path) {
			inside = append(inside, path)
		}
	}
	slices.Sort(inside)
	return slices.Compact(inside)
}
