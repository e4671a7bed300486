package source

import "path/filepath"

// RenamedFolder shows a folder of a file system under a second name. Files keep the path that was asked for.
type RenamedFolder struct {
	Base FS
	// Old is the folder in Base, and New the name that it has here too.
	Old, New string
}

// Read implements FS.
func (r RenamedFolder) Read(path string) (*File, error) {
	if !Within(r.New, path) {
		return r.Base.Read(path)
	}
	return Remap(r.Base, r.New, r.Old).Read(path)
}

// List implements FS.
func (r RenamedFolder) List(dir string) ([]string, error) {
	if !Within(r.New, dir) {
		return r.Base.List(dir)
	}
	return ListAs(r.Base.List, filepath.Join(r.Old, dir[len(r.New):]), dir)
}
