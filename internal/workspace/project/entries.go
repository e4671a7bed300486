package project

import (
	"path/filepath"
	"sort"
	"strings"
)

func byPath(a, b *Entry) int { return strings.Compare(a.File.Path, b.File.Path) }

// within returns those of some sorted entries that lie under a folder.
func within(entries []*Entry, dir string) []*Entry {
	return startingWith(entries, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

// startingWith returns those of some sorted entries whose paths have a prefix.
func startingWith(entries []*Entry, prefix string) []*Entry {
	start := sort.Search(len(entries), func(i int) bool { return entries[i].File.Path >= prefix })
	entries = entries[start:]
	end := sort.Search(len(entries), func(i int) bool { return !strings.HasPrefix(entries[i].File.Path, prefix) })
	return entries[:end]
}

// filter returns a new list of the entries that pass a test.
func filter(entries []*Entry, keep func(*Entry) bool) (kept []*Entry) {
	for _, e := range entries {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

// nearest returns those of some sorted entries that lie under the closest folder around a file that has any.
// Only the entries that pass the test count.
func nearest(entries []*Entry, to *Entry, keep func(*Entry) bool) []*Entry {
	for path := to.File.Path; len(entries) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if found := filter(within(entries, filepath.Dir(path)), keep); found != nil {
			return found
		}
	}
	return nil
}

func anyEntry(*Entry) bool { return true }

// folderDistance counts the folders up from a template, and then down, to an environment.
// From app/stack.yaml to env/prod/app.yaml it is one up and two down.
func folderDistance(template, env *Entry) (up, down int) {
	const separator = string(filepath.Separator)
	from, to := template.File.Path, env.File.Path
	common := 0
	for i := 0; i < min(len(from), len(to)) && from[i] == to[i]; i++ {
		if from[i] == filepath.Separator {
			common = i + 1
		}
	}
	return strings.Count(from[common:], separator), strings.Count(to[common:], separator)
}

// near reports whether an environment lies where those of a template are usually kept.
func near(template, env *Entry) bool {
	up, down := folderDistance(template, env)
	return up <= 1 && down <= 2
}
