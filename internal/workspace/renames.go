package workspace

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/git"
	"stack-lint/internal/workspace/project"
)

// This file follows moved files back to their old paths.

// PathOf returns the path that a file of the new version had, which differs if it was renamed, or "" if it is new.
// Files must not be nil.
func (old *OldVersion) PathOf(path string) string {
	if old.project.ModuleAt(path) != nil {
		return old.pathOfModule(path)
	}
	if old.Has(path) {
		return path
	}
	if len(old.Deleted()) == 0 {
		return ""
	}
	if before := old.renames()[path]; before != "" {
		return before
	}
	if project.Candidate(path) {
		return ""
	}
	entries := entriesOf(old.project.Files, []string{path})
	if len(entries) == 0 || entries[0].Kind == sniff.Other {
		return old.pathInMovedFolder(path)
	}
	// The user may name a template that discovery passes over for its extension.
	return old.searchRenames(old.Removed(), entries)[path]
}

// pathInMovedFolder returns the old path of a script or the like that moved along with a template, or "".
func (old *OldVersion) pathInMovedFolder(path string) string {
	renames := old.renames()
	for _, now := range slices.Sorted(maps.Keys(renames)) {
		if dir := filepath.Dir(now); source.Within(dir, path) {
			candidate := counterpart(path, dir, filepath.Dir(renames[now]))
			if old.Has(candidate) && !old.project.Has(candidate) {
				return candidate
			}
		}
	}
	return ""
}

// HasFolder reports whether the old version has any file under a folder.
func (old *OldVersion) HasFolder(dir string) bool {
	if old.list == nil {
		return false
	}
	paths := old.list()
	first, _ := slices.BinarySearch(paths, dir+string(filepath.Separator))
	return first < len(paths) && source.Within(dir, paths[first])
}

// StandsAlone reports whether a file is an environment that names no other file, and so means the same in any folder.
func (old *OldVersion) StandsAlone(file *source.File) bool {
	e := project.NewEntry(file)
	return e.Kind == sniff.Environment && (e.InFolder() || !old.project.EmptyIndex().NamesFiles(e))
}

// Removed returns those of Deleted that were not just moved. The list must not be changed.
func (old *OldVersion) Removed() []*project.Entry {
	if len(old.Deleted()) == 0 {
		return nil
	}
	return old.removed()
}

func (old *OldVersion) findRemoved() []*project.Entry {
	moved := map[string]bool{}
	for _, before := range old.renames() {
		moved[before] = true
	}
	return moreslices.Filter(old.Deleted(), func(e *project.Entry) bool { return !moved[e.File.Path] })
}

// findRenames matches all the deleted files at once, so that each has one successor at most.
func (old *OldVersion) findRenames() map[string]string {
	added := moreslices.Filter(old.addedPaths(), project.Candidate)
	return old.searchRenames(old.Deleted(), entriesOf(old.project.Files, added))
}

func (old *OldVersion) searchRenames(gone, added []*project.Entry) map[string]string {
	search := project.RenameSearch{
		Gone:       gone,
		Added:      added,
		Recorded:   old.recordedMoves,
		Similar:    old.similar,
		Neighbours: old.otherMovedFiles,
	}
	return search.Run()
}

// addedPaths returns the paths that the new version lists and the old one does not, untracked and unsaved ones too.
func (old *OldVersion) addedPaths() []string {
	p := old.project
	paths, err := p.listedFiles()
	if err != nil {
		old.failures.Set(p.Root, err)
	}
	paths = slices.Clone(paths)
	for path := range p.Snapshot.overlay {
		if source.Within(p.Root, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	oldPaths := old.list()
	return moreslices.Filter(slices.Compact(paths), func(path string) bool {
		_, listed := slices.BinarySearch(oldPaths, path)
		return !listed && old.covers(path)
	})
}

// mostNeighbours bounds the scripts and other files that are read, on each side, only to see where folders went.
const mostNeighbours = 2000

func (old *OldVersion) otherMovedFiles() (gone, added []*project.Entry) {
	read := func(files source.FS, paths []string) []*project.Entry {
		return entriesOf(files, paths[:min(len(paths), mostNeighbours)])
	}
	p := old.project
	gonePaths := moreslices.Filter(old.list(), func(path string) bool { return !project.Candidate(path) && !p.Has(path) })
	return read(old.Files, gonePaths), read(p.Files, slices.DeleteFunc(old.addedPaths(), project.Candidate))
}

// entriesOf classifies those of some files that can be read.
func entriesOf(files source.FS, paths []string) []*project.Entry {
	var entries []*project.Entry
	for _, path := range paths {
		if file, err := files.Read(path); err == nil {
			entries = append(entries, project.NewEntry(file))
		}
	}
	return entries
}

func (old *OldVersion) recordedMoves() map[string]string {
	repo, err := old.project.repo()
	if err != nil || old.Commit == "" {
		return nil
	}
	until := ""
	if revision := old.project.options().Revision; revision != "" {
		until, _ = repo.Resolve(revision) // it has been resolved before, to read the new version
	}
	moves, _ := repo.Moves(old.Commit, until) // a partial clone may lack the commits between, and then the texts must do
	return moves
}

// similar runs git's rename detection. A failure fails the check: a moved stack would pass for a new one.
func (old *OldVersion) similar(oldTexts, newTexts []string) map[int]int {
	pairs, err := git.Similar(oldTexts, newTexts)
	if err != nil && !errors.Is(err, git.ErrNotInstalled) { // a folder can be the base where there is no git
		old.failures.Set(old.project.Root, fmt.Errorf("cannot look for moved files: %w", err))
	}
	return pairs
}
