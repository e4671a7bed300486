package source

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Memory is a file system of texts by absolute, clean path.
type Memory map[string]string

// Read implements FS.
func (m Memory) Read(path string) (*File, error) {
	if text, ok := m[path]; ok {
		return NewFile(path, text), nil
	}
	return nil, ReadError(path, fs.ErrNotExist)
}

// List implements FS.
func (m Memory) List(dir string) ([]string, error) { return ListAmong(dir, maps.Keys(m)), nil }

// Overlay lays files over another file system. A nil file hides the one below.
// The map must not change while the overlay is in use.
type Overlay struct {
	Files map[string]*File
	Base  FS
}

// Read implements FS.
func (o Overlay) Read(path string) (*File, error) {
	file, ok := o.Files[path]
	switch {
	case !ok:
		return o.Base.Read(path)
	case file == nil:
		return nil, ReadError(path, fs.ErrNotExist)
	}
	return file, nil
}

// List implements FS.
func (o Overlay) List(dir string) ([]string, error) {
	below, err := o.Base.List(dir)
	paths := ListAmong(dir, slices.Values(slices.AppendSeq(slices.Clip(below), maps.Keys(o.Files))))
	isHidden := func(path string) bool {
		file, laid := o.Files[path]
		return laid && file == nil
	}
	return slices.DeleteFunc(paths, isHidden), err
}

// Remap returns a reader in which the folder to stands for the folder
// from. A path that climbs out of from climbs equally out of to. Files keep
// the path that was asked for.
func Remap(base Reader, from, to string) Reader { return remapped{base, from, to} }

type remapped struct {
	base     Reader
	from, to string
}

func (r remapped) Read(path string) (*File, error) {
	relative, err := filepath.Rel(r.from, path)
	if err != nil {
		return r.base.Read(path) // on another volume
	}
	file, err := r.base.Read(filepath.Join(r.to, relative))
	if err != nil {
		return nil, ReadError(path, err)
	}
	return file.WithPath(path), nil
}

// Confine returns a reader that gives ErrOutside for a path which, with
// the disk's symbolic links resolved, lies under none of the roots. It does so
// whether or not the file exists.
func Confine(base Reader, roots ...string) Reader {
	c := confined{base: base}
	for _, root := range roots {
		c.roots = append(c.roots, RealPath(root))
	}
	return c
}

type confined struct {
	base  Reader
	roots []string
}

func (c confined) allows(path string) bool {
	resolved := RealPath(path)
	return slices.ContainsFunc(c.roots, func(root string) bool { return Within(root, resolved) })
}

func (c confined) Read(path string) (*File, error) {
	if !c.allows(path) {
		return nil, ReadError(path, ErrOutside)
	}
	return c.base.Read(path)
}

// Within reports whether a clean path is the given folder or lies under it, by name alone.
func Within(folder, path string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, separator))
	return ok && (rest == "" || strings.HasPrefix(rest, separator))
}

// Dir is filepath.Dir for a path that is absolute and clean, and is much quicker as it does not clean it again.
func Dir(path string) string {
	end := strings.LastIndexByte(path, filepath.Separator)
	if end <= len(filepath.VolumeName(path)) {
		return filepath.Dir(path)
	}
	return path[:end]
}

// RealPath resolves the symbolic links in as much of an absolute path as exists.
func RealPath(path string) string {
	for known := path; ; known = filepath.Dir(known) {
		if resolved, err := filepath.EvalSymlinks(known); err == nil {
			return filepath.Join(resolved, path[min(len(known), len(path)):])
		}
		if known == filepath.Dir(known) {
			return path
		}
	}
}

// A Reader reads files by absolute path. A file that is absent gives an error that
// matches fs.ErrNotExist. Implementations are safe for concurrent use.
type Reader interface {
	// Read returns the bytes as they were saved.
	Read(path string) (*File, error)
}

// An FS is one version of a project's files.
type FS interface {
	Reader
	// List returns the sorted paths of the files directly in a folder. An absent folder has none.
	List(dir string) ([]string, error)
}
