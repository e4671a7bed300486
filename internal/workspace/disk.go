package workspace

import (
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"stack-lint/internal/memo"
	"stack-lint/internal/source"
)

// A stamp is a file's metadata, by which a change shows without reading it. The zero stamp is that of an absent file.
// For a link, mode, size and modified are those of its target.
type stamp struct {
	exists, link   bool
	mode           fs.FileMode
	size, modified int64
}

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	link := info.Mode()&fs.ModeSymlink != 0
	if link {
		info, err = os.Stat(path)
		if err != nil {
			return stamp{exists: true, link: true}
		}
	}
	return stamp{exists: true, link: link, mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano()}
}

// isRegular reports whether the path is a regular file, and no link to one.
func (s stamp) isRegular() bool { return s.exists && !s.link && s.mode.IsRegular() }

// clockTick is the coarsest step of a file system's clock. Within it, a file may change and keep its stamp.
const clockTick = 2 * time.Second

// settled reports whether the file is old enough that any further change would change its stamp.
func (s stamp) settled() bool { return time.Since(time.Unix(0, s.modified)).Abs() > clockTick }

// readResult is a file, or why it cannot be read.
type readResult struct {
	file *source.File
	err  error
}

func resultOf(file *source.File, err error) readResult { return readResult{file, err} }

// diskFile is a file as it was last read.
type diskFile struct {
	readResult
	stamp stamp
	// trusted means that an equal stamp shows the text to be the same.
	trusted bool
}

// disk keeps files for as long as their stamps stay the same.
type disk struct {
	files memo.Table[string, diskFile]
	// unrelated holds the stamps of the files that are neither templates nor environments. Their text is not kept.
	unrelated memo.Table[string, unrelatedFile]
	// block takes the texts of the first large search.
	block atomic.Pointer[source.Block]
}

// read returns a file that now has some stamp. An unchanged text keeps its *source.File, so later comparisons are quick.
func (d *disk) read(path string, now stamp) diskFile {
	last, known := d.files.Get(path)
	if known && last.trusted && last.stamp == now {
		return last
	}
	next := diskFile{stamp: now, trusted: now.settled()}
	if now.isRegular() {
		next.readResult = resultOf(source.Disk{}.ReadRegular(path, now.size, d.block.Load()))
	} else {
		next.readResult = resultOf(source.Disk{}.Read(path))
	}
	if next.file != nil && source.Same(next.file, last.file) {
		next.file = last.file
	}
	d.files.Set(path, next)
	return next
}

// readFunc makes a source.Reader of a function.
type readFunc func(path string) (*source.File, error)

func (read readFunc) Read(path string) (*source.File, error) { return read(path) }

// funcFS makes a file system of two functions.
type funcFS struct {
	readFunc
	list func(dir string) ([]string, error)
}

func (f funcFS) List(dir string) ([]string, error) { return f.list(dir) }

// readOnce returns a file system that remembers the result of each read.
func readOnce(files source.FS) source.FS {
	var results memo.Table[string, readResult]
	read := func(path string) (*source.File, error) {
		result := results.GetOrCompute(path, func() readResult { return resultOf(files.Read(path)) })
		return result.file, result.err
	}
	return funcFS{read, files.List}
}

// Unchanged reports whether a file system still has some files as they were read. A nil file is one that could not be.
func Unchanged(files source.FS, reads map[string]*source.File) bool {
	for path, then := range reads {
		if now, _ := source.ReadInput(files, path); !source.Same(now, then) {
			return false
		}
	}
	return true
}
