package load

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// A Loader is one analysis' view of one version of the files. It reads each file once, and records what it
// was asked for, so that the analysis need only be redone when one of those changes. It is for one goroutine.
type Loader struct {
	Reader Reader
	cache  *Cache
	fs     source.FS
	files  map[string]*loadedFile
	// readings spares the cache's lock and checks when a module is asked for again, as by each member of a group.
	readings map[readingKey]*reading
}

// loadedFile is a file, or the reason that it cannot be read.
type loadedFile struct {
	*version
	err error
	// doc and format are set once the file has been read as a part of a module or as an environment.
	doc    *syntax.Document
	format syntax.Format
}

// New returns a loader that reads from files.
func New(cache *Cache, files source.FS, reader Reader) *Loader {
	return &Loader{
		Reader: reader, cache: cache, fs: files,
		files: map[string]*loadedFile{}, readings: map[readingKey]*reading{},
	}
}

func (l *Loader) load(path string) *loadedFile {
	if loaded := l.files[path]; loaded != nil {
		return loaded
	}
	file, err := source.ReadInput(l.fs, path)
	loaded := &loadedFile{err: err}
	if err == nil {
		loaded.version = l.cache.version(file)
	}
	l.files[path] = loaded
	return loaded
}

// Read returns a file as it was saved, or a listing by its source.ListingPath.
func (l *Loader) Read(path string) (*source.File, error) {
	loaded := l.load(path)
	if loaded.err != nil {
		return nil, loaded.err
	}
	return loaded.file, nil
}

// Template returns the module that a path is part of. Faults in it are not errors, but its Findings.
func (l *Loader) Template(path string) (*model.Module, error) {
	r := l.read(readingKey{reader: l.Reader, unit: l.Reader.Unit(path)})
	return r.module, r.err
}

// Environment returns a file as an environment.
func (l *Loader) Environment(path string) (*model.EnvironmentFile, error) {
	r := l.read(readingKey{reader: l.Reader, unit: path, environment: true})
	return r.environment, r.err
}

func (l *Loader) read(key readingKey) *reading {
	r := l.readings[key]
	if r == nil {
		r = l.cache.reading(key, l)
		l.readings[key] = r
	}
	for _, in := range r.inputs {
		if in.doc != nil {
			loaded := l.files[in.path]
			loaded.doc = in.doc
			loaded.format = in.format
		}
	}
	return r
}

// Adopt takes over what another loader has read, so that what was evaluated with that one can go on with this.
// It does not, and reports so, if this one has any of the files in another version.
func (l *Loader) Adopt(other *Loader) bool {
	for path, theirs := range other.files {
		if ours := l.load(path); ours.version != theirs.version || fmt.Sprint(ours.err) != fmt.Sprint(theirs.err) {
			return false
		}
	}
	maps.Copy(l.files, other.files)
	maps.Copy(l.readings, other.readings)
	return true
}

// Document returns the parse of a file that has been loaded as a template or an environment, or nil.
func (l *Loader) Document(path string) *syntax.Document {
	if loaded := l.files[path]; loaded != nil {
		return loaded.doc
	}
	return nil
}

// ParseLike parses another version of a file for which there is a Document, in the same format.
func (l *Loader) ParseLike(path string, other *source.File) *syntax.Document {
	return l.files[path].format(other)
}

// Reads returns every file that was asked for, with nil for one that could not be read.
func (l *Loader) Reads() map[string]*source.File {
	reads := make(map[string]*source.File, len(l.files))
	for path := range l.files {
		reads[path], _ = l.Read(path)
	}
	return reads
}

// Generated reports whether an absent file is rendered from a Jinja source beside it.
func (l *Loader) Generated(path string) bool {
	extension := filepath.Ext(path)
	for _, candidate := range []string{strings.TrimSuffix(path, extension) + ".j2" + extension, path + ".j2"} {
		if l.load(candidate).err == nil {
			return true
		}
	}
	return false
}
