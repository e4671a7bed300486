package workspace

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// Entry reads and classifies a file. One that was a template or an environment in the old version still is, even if it
// cannot be recognised or read now. It returns nil if there is no such file, and may do so for one of neither kind.
func (p *Project) Entry(path string) *project.Entry {
	s := p.Snapshot
	key := entryKey{p.Root, path}
	mayKeep := s.diskEntries != nil && s.overlay[path] == nil
	if mayKeep {
		if e, known := s.diskEntries.Get(key); known {
			return e
		}
	}
	e, onlyFromDisk := p.readEntry(path)
	if mayKeep && onlyFromDisk {
		s.diskEntries.Set(key, e)
	}
	return e
}

// readEntry is Entry, and also reports whether nothing but the file on the disk decides the result.
func (p *Project) readEntry(path string) (e *project.Entry, onlyFromDisk bool) {
	s := p.Snapshot
	if now := s.stamp(path); now.isRegular() && p.takesFromDisk(path) {
		var isUnrelated bool
		if e, isUnrelated = p.entryOnDisk(path, now); isUnrelated {
			return nil, false
		}
		onlyFromDisk = e != nil
	}
	if e == nil {
		file, err := p.Files.Read(path)
		if err != nil {
			return p.unreadableEntry(path, err), false
		}
		e = s.Workspace.Classify(file)
	}
	if e.MayHaveLapsed() {
		return e.AsBefore(p.oldFile(path)), false
	}
	return e, onlyFromDisk
}

// takesFromDisk reports whether Files would give a regular file just as the disk has it. A search of the project then
// need not go through all its layers for each of thousands.
func (p *Project) takesFromDisk(path string) bool {
	if p.options().Staged || p.Snapshot.overlay[path] != nil {
		return false
	}
	dir := source.Dir(path)
	return p.ownFolders.GetOrCompute(dir, func() bool {
		s := p.Snapshot
		return mayRead(source.ListingPath(s.realFolder(dir)), s.realFolder(cmp.Or(p.Checkout, p.Root)), nil)
	})
}

// entryKey is a file as the project with some root reads it. Another project may not be allowed to.
type entryKey struct{ root, path string }

// unreadableEntry returns the entry of a file that is too large or may not be opened. It is nil for any other, and
// for one that is known to be neither a template nor an environment.
func (p *Project) unreadableEntry(path string, err error) *project.Entry {
	tooLarge := errors.Is(err, source.ErrTooLarge)
	if !tooLarge && !errors.Is(err, fs.ErrPermission) {
		return nil
	}
	old := p.oldFile(path)
	e := project.UnreadableEntry(path, p.Snapshot.startOf(path), err).AsBefore(old)
	if e.Kind == sniff.Other && (tooLarge || old != nil) {
		return nil
	}
	return e
}

// sniffedBytes is how much of a file that is too large is read, to tell what it is.
const sniffedBytes = 64 << 10

// startOf returns the first bytes of a regular file, or none if it cannot be opened.
func (s *Snapshot) startOf(path string) string {
	if file := s.overlay[path]; file != nil {
		return file.Text[:min(len(file.Text), sniffedBytes)]
	}
	if !s.stamp(path).mode.IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, sniffedBytes)) // what could be read must do
	return string(start)
}

// An unrelatedFile is what is remembered of a file that is neither a template nor an environment.
type unrelatedFile struct {
	stamp stamp
	// commit is the old version that had to confirm this, if one did.
	commit string
}

// entryOnDisk classifies a regular file on the disk. The entry is nil if that cannot be read, or is unrelated: neither
// a template nor an environment. A repository may have thousands of those, so each is remembered by its stamp alone,
// and its text is dropped.
func (p *Project) entryOnDisk(path string, now stamp) (e *project.Entry, isUnrelated bool) {
	s := p.Snapshot
	disk := &s.Workspace.disk
	read, alreadyRead := s.diskFiles.Get(path)
	if !alreadyRead {
		if then, _ := disk.unrelated.Get(path); then.stamp == now && (then.commit == "" || then.commit == p.oldCommit(path)) {
			return nil, true
		}
		read = disk.read(path, now)
	}
	if read.file == nil {
		return nil, false
	}
	e = s.Workspace.Classify(read.file)
	if !alreadyRead && read.trusted && p.forgetIfUnrelated(e, now) {
		return nil, true
	}
	if first := s.diskFiles.GetOrSet(path, read); first.file != read.file {
		return nil, false // another goroutine has read it meanwhile, and its text counts
	}
	return e, false
}

// forgetIfUnrelated drops the text of a file on the disk, if it is neither a template nor an environment and was none.
func (p *Project) forgetIfUnrelated(e *project.Entry, now stamp) (isUnrelated bool) {
	if e.Kind != sniff.Other || e.Deployer != nil {
		return false
	}
	path := e.File.Path
	known := unrelatedFile{stamp: now}
	if e.MayHaveLapsed() {
		known.commit = p.oldCommit(path)
		if known.commit == "" || e.AsBefore(p.oldFile(path)).Kind != sniff.Other {
			return false
		}
	}
	disk := &p.Snapshot.Workspace.disk
	disk.unrelated.Set(path, known)
	disk.files.Delete(path)
	return true
}

// oldCommit returns the id of the commit that a file is compared with, or "" if the old version is none.
func (p *Project) oldCommit(path string) string {
	if old := p.OldVersionFor(path); old != nil {
		return old.Commit
	}
	return ""
}

// ListedFiles returns the sorted paths of the project's files, whatever their names. The list must not be changed.
func (p *Project) ListedFiles() []string {
	l, err := p.listing()
	if err != nil {
		return nil // Index reports it
	}
	return l.files
}

// UnlistedEntries returns the templates and environments directly in a folder that discovery passes over, because
// .gitignore covers them.
func (p *Project) UnlistedEntries(dir string) (entries []*project.Entry) {
	listed := p.ListedFiles()
	paths, _ := source.Disk{}.List(dir) // a folder that cannot be listed has nothing to pair
	for _, path := range paths {
		_, isListed := slices.BinarySearch(listed, path)
		if isListed || !project.Candidate(path) || p.Snapshot.Excluded(path) {
			continue
		}
		if e := p.Entry(path); e != nil && e.Kind != sniff.Other {
			entries = append(entries, e)
		}
	}
	return entries
}
