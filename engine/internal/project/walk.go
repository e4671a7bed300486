package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"stack-lint/engine/internal/source"
)

// Walk lists the candidate files under a folder that git cannot list, sorted, and the folders
// that it read. It honours .gitignore files, follows no link to a folder, and goes level by
// level, so that the nearest files are there if it stops at its limit of folders.
func Walk(root string, limit int) (files, folders []string, whole bool) {
	type folder struct {
		path    string
		ignores []ignore
	}
	queue := []folder{{path: root}}
	for ; len(queue) > 0 && len(folders) < limit; queue = queue[1:] {
		dir, ignores := queue[0].path, queue[0].ignores
		folders = append(folders, dir)
		entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to check
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".gitignore" }) {
			ignores = slices.Concat(ignores, readIgnores(dir))
		}
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(dir, entry.Name())
			switch {
			case entry.IsDir() && (strings.HasPrefix(name, ".") || name == "node_modules"):
			case !entry.IsDir() && !Candidate(name) || ignored(ignores, path, entry.IsDir()):
			case entry.IsDir():
				queue = append(queue, folder{path, ignores})
			default:
				files = append(files, path)
			}
		}
	}
	slices.Sort(files)
	return files, folders, len(queue) == 0
}

// ignore is a pattern in the manner of .gitignore.
type ignore struct {
	dir, glob            string
	negated, foldersOnly bool
}

func newIgnore(dir, pattern string) ignore {
	i := ignore{dir: dir}
	pattern, i.negated = strings.CutPrefix(pattern, "!")
	pattern, i.foldersOnly = strings.CutSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	i.glob = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return i
}

func readIgnores(dir string) (ignores []ignore) {
	file, err := source.Disk{}.Read(filepath.Join(dir, ".gitignore"))
	if err != nil {
		return nil
	}
	for line := range strings.Lines(file.Text) {
		if line = strings.TrimRight(line, " \r\n"); line != "" && line[0] != '#' {
			ignores = append(ignores, newIgnore(dir, line))
		}
	}
	return ignores
}

// ignored reports whether the last pattern that matches a path leaves it out.
func ignored(ignores []ignore, path string, isFolder bool) bool {
	for _, i := range slices.Backward(ignores) {
		name := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, i.dir)), "/")
		if (isFolder || !i.foldersOnly) && doublestar.MatchUnvalidated(i.glob, name) {
			return !i.negated
		}
	}
	return false
}
