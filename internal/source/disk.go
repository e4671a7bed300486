package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"unsafe"

	"stack-lint/internal/limits"
)

// Why a file that exists is not read. An FS wraps them in a *fs.PathError.
var (
	ErrTooLarge   error = tooLarge{}
	ErrNotRegular       = errors.New("it is a folder, a device or a pipe, not a regular file")
	ErrLinkLoop         = errors.New("its symbolic links form a loop")
	ErrOutside          = errors.New("it is outside the project")
)

type tooLarge struct{}

func (tooLarge) Error() string {
	return fmt.Sprintf("the file is larger than the limit of %d MiB", limits.FileSize>>20)
}

// ReadError returns the error that an FS gives when it cannot read a path.
func ReadError(path string, cause error) error {
	return &fs.PathError{Op: "read", Path: path, Err: Cause(cause)}
}

// Cause returns why a file could not be read, without its path.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Disk is the machine's file system. It reads regular files only, and never waits for a writer.
type Disk struct{}

// Read implements FS.
func (d Disk) Read(path string) (*File, error) {
	// Merely opening a device can have effects, so look first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, diskError(path, err)
	case !info.Mode().IsRegular():
		return nil, ReadError(path, ErrNotRegular)
	}
	return d.ReadRegular(path, info.Size(), nil)
}

// ReadRegular is Read for a caller that has just seen a regular file of some size at the path. The block may be nil.
func (Disk) ReadRegular(path string, size int64, into *Block) (*File, error) {
	content, err := readRegular(path, size, into)
	if err != nil {
		return nil, diskError(path, err)
	}
	// Nothing else has the bytes, and a copy would double the cost of searching a project.
	return NewFile(path, unsafe.String(unsafe.SliceData(content), len(content))), nil
}

// List implements FS.
func (Disk) List(dir string) ([]string, error) {
	if top, isTree := CutTree(dir); isTree {
		return listTree(top)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(diskError(dir, err), fs.ErrNotExist) {
		return nil, diskError(dir, err)
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, nil
}

// mostInTree bounds the files under a folder that are listed.
const mostInTree = 20_000

// listTree follows no link to a folder, and leaves out git's own.
func listTree(top string) (paths []string, _ error) {
	err := filepath.WalkDir(ListingPath(top), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case len(paths) == mostInTree:
			return errTooManyFiles
		case !entry.IsDir():
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil && !errors.Is(diskError(top, err), fs.ErrNotExist) {
		return nil, diskError(top, err)
	}
	slices.Sort(paths)
	return paths, nil
}

var errTooManyFiles = fmt.Errorf("it holds more than %d files", mostInTree)

func diskError(path string, err error) error {
	switch {
	case errors.Is(err, syscall.ELOOP):
		err = ErrLinkLoop
	case errors.Is(err, syscall.ENOTDIR):
		err = fs.ErrNotExist
	}
	return ReadError(path, err)
}

func readRegular(path string, size int64, into *Block) ([]byte, error) {
	if size > limits.FileSize {
		return nil, ErrTooLarge
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The spare byte tells a file that has the size it claims from one that is growing.
	content := into.take(size + 1)
	n, err := file.Read(content)
	if int64(n) == size && (err == nil || errors.Is(err, io.EOF)) {
		return content[:n], nil
	}
	rest, err := io.ReadAll(io.LimitReader(file, limits.FileSize+1))
	if n+len(rest) > limits.FileSize {
		return nil, ErrTooLarge
	}
	return append(content[:n], rest...), err
}
