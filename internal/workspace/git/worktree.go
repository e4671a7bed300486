package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Files returns the absolute paths of the files that are tracked, or untracked
// and not ignored, sorted. A tracked file may be gone from the disk, and a
// submodule is listed as one path.
func (r *Repo) Files() ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	output, err := r.run(call{args: args, slow: true})
	// An untracked repository inside this one is listed as its folder.
	names := slices.DeleteFunc(splitNUL(output), func(name string) bool { return strings.HasSuffix(name, "/") })
	for i, name := range names {
		names[i] = r.path(name)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// MayBeSparse reports whether the working tree is, or once was, a sparse checkout. It runs no process.
func (r *Repo) MayBeSparse() bool {
	_, err := os.Stat(filepath.Join(r.gitDir, "info", "sparse-checkout"))
	return err == nil
}

// Skipped returns the absolute paths of the files that a sparse checkout leaves off the disk. Each maps to whether
// the repository has its content, which a partial clone need not.
func (r *Repo) Skipped() (map[string]bool, error) {
	output, err := r.git("ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	for _, record := range splitNUL(output) { // "TAG MODE ID STAGE\tNAME"
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 4 && fields[0] == "S" && fields[1] != submoduleMode {
			ids[r.path(name)] = fields[2]
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	// This is the one way to ask for absent objects that no version of git answers by fetching them.
	args := []string{"rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", "HEAD"}
	output, err = r.run(call{args: args, slow: true})
	absent := map[string]bool{}
	for id := range strings.FieldsSeq(output) {
		absent[strings.TrimPrefix(id, "?")] = true
	}
	skipped := make(map[string]bool, len(ids))
	for path, id := range ids {
		skipped[path] = !absent[id]
	}
	return skipped, err
}

// fileState is what the index remembers of a file on the disk: its blob, and its time and size when it had that.
type fileState struct {
	id       string
	modified time.Time
	size     int64
}

// fileStates holds the states by name, for as long as the index stays the same.
type fileStates struct {
	sync.Mutex
	index  os.FileInfo
	byName map[string]fileState
}

// checkedOut reports whether the file on the disk is git's own rendering of an entry. It goes by the time and size
// in the index, as "git status" does before it turns to a filter.
func (r *Repo) checkedOut(e entry) (bool, error) {
	states, err := r.currentStates()
	state := states[e.name]
	if err != nil || state.id != e.id {
		return false, err
	}
	info, statErr := os.Lstat(e.path)
	if statErr != nil {
		return false, nil //nolint:nilerr // a file that is gone is not checked out
	}
	modified := info.ModTime()
	if state.modified.Nanosecond() == 0 { // some builds of git keep whole seconds
		modified = modified.Truncate(time.Second)
	}
	return info.Size() == state.size && modified.Equal(state.modified), nil
}

func (r *Repo) currentStates() (map[string]fileState, error) {
	cache := &r.states
	cache.Lock()
	defer cache.Unlock()
	index, _ := os.Stat(r.indexFile) // git answers for an absent index too
	if isSameVersion(index, cache.index) {
		return cache.byName, nil
	}
	// Any other command that compares times also compares contents when in doubt, and so would run the filters.
	output, err := r.git("ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	cache.index = index
	cache.byName = parseStates(output)
	return cache.byName, nil
}

// isSameVersion reports whether git has not replaced one of its files between two looks. Either may be nil.
func isSameVersion(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.ModTime().Equal(b.ModTime())
}

// parseStates reads records "MODE ID STAGE\tNAME\0", each followed by indented lines. One that is not understood gives
// a state that no file has.
func parseStates(output string) map[string]fileState {
	states := map[string]fileState{}
	for output != "" {
		var record string
		record, output, _ = strings.Cut(output, "\x00")
		var state fileState
		for strings.HasPrefix(output, "  ") {
			var line string
			line, output, _ = strings.Cut(output, "\n")
			var seconds, nanoseconds int64
			if strings.HasPrefix(line, "  mtime:") {
				_, _ = fmt.Sscanf(line, "  mtime: %d:%d", &seconds, &nanoseconds)
				state.modified = time.Unix(seconds, nanoseconds)
			} else if strings.HasPrefix(line, "  size:") {
				_, _ = fmt.Sscanf(line, "  size: %d", &state.size)
			}
		}
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			state.id = fields[1]
			states[name] = state
		}
	}
	return states
}
