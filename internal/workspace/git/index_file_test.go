package git

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// longName makes the next name of a version 4 index drop more than one byte can count.
var longName = "a/" + strings.Repeat("long/", 40) + "name"

var lastHour = time.Now().Add(-time.Hour).Truncate(time.Second).Add(time.Millisecond)

// writeAt is write for files that are older than the index will be.
func (f fixture) writeAt(moment time.Time, files ...string) {
	f.write(files...)
	for pair := range slices.Chunk(files, 2) {
		f.check(os.Chtimes(f.path(pair[0]), moment, moment))
	}
}

func (f fixture) isUntouched(tree *Tree, name string) bool {
	untouched := tree.Untouched(func(path string, size int64, modified time.Time) bool {
		info := must(os.Stat(path))
		return info.Size() == size && info.ModTime().Equal(modified)
	})
	return slices.Contains(untouched, f.path(name))
}

func TestIndexFormats(t *testing.T) {
	formats := map[string]struct{ init, change []string }{
		"version 2": {nil, []string{"update-index", "--index-version=2"}},
		"version 3": {nil, []string{"update-index", "--skip-worktree", longName}},
		"version 4": {nil, []string{"update-index", "--index-version=4"}},
		"sha256":    {[]string{"--object-format=sha256"}, []string{"update-index", "--index-version=4"}},
		"split":     {nil, []string{"update-index", "--split-index"}},
	}
	for name, format := range formats {
		t.Run(name, func(t *testing.T) {
			f := repository(t, format.init...)
			f.writeAt(lastHour, longName, "1", "edited", "1", "kept", "1", "refreshed", "1", "resized", "1", "staged", "1")
			f.commit()
			f.git(format.change...)
			f.writeAt(lastHour.Add(time.Second), "edited", "2", "refreshed", "1", "staged", "2", "untracked", "1")
			f.writeAt(lastHour, "resized", "22")
			f.git("-c", "splitIndex.maxPercentChange=100", "add", "refreshed", "staged")
			tree := f.head(f.dir)
			for file, want := range map[string]bool{
				longName: true, "kept": true, "refreshed": true, "edited": false, "resized": false, "staged": false,
			} {
				// A split index keeps its names in another file.
				if got := f.isUntouched(tree, file); got != (want && name != "split") {
					t.Errorf("%s: untouched is %v", file, got)
				}
			}
			if f.isUntouched(tree, "untracked") {
				t.Error("a new file passes for untouched")
			}
		})
	}
}

func TestTimesThatAnEditMayKeepAreNotTrusted(t *testing.T) {
	f := repository(t)
	f.writeAt(lastHour.Add(-time.Second), "earlier", "1")
	f.writeAt(lastHour, "as the index", "1")
	f.writeAt(time.Unix(1, 0), "whole seconds", "1")
	f.commit()
	f.check(os.Chtimes(f.path(".git/index"), lastHour, lastHour))
	tree := f.head(f.dir)
	for name, want := range map[string]bool{"earlier": true, "as the index": false, "whole seconds": false} {
		if got := f.isUntouched(tree, name); got != want {
			t.Errorf("%s: untouched is %v", name, got)
		}
	}
}

func TestDamagedIndexGivesWhatComesBeforeTheDamage(t *testing.T) {
	for _, version := range []string{"2", "4"} {
		f := repository(t)
		f.commit(longName, "1", "b", "2", "c", "3")
		f.git("update-index", "--index-version="+version)
		content := must(os.ReadFile(f.path(".git/index")))
		whole := parseIndex(content, 20)
		if len(whole) != 3 {
			t.Fatalf("version %s: got %v", version, whole)
		}
		for at := range content {
			if got := parseIndex(content[:at], 20); !slices.Equal(got, whole[:len(got)]) {
				t.Errorf("version %s, cut at %d: got %v", version, at, got)
			}
			damaged := slices.Clone(content)
			damaged[at] = 0xff
			if got := parseIndex(damaged, 20); len(got) > len(content)/idAt {
				t.Errorf("version %s, damaged at %d: got %d entries", version, at, len(got))
			}
		}
	}
}
