package report

import (
	"path/filepath"
	"strconv"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/workspace/project"
)

// unitOf returns the path within which a finding looks for its twin: its file, or the folder of a module, as it makes
// no difference which of that's files holds a block.
func unitOf(path string) string {
	if project.ModulePlatform(path) != nil {
		return filepath.Dir(path)
	}
	return path
}

// A moduleVersion is one version of a module's templates, by their base names.
type moduleVersion struct {
	files map[string]*source.File
	// roots and whole are set by parse. whole has the top-level entries of all the files.
	roots map[string]*syntax.Node
	whole *syntax.Node
}

func readModule(files source.FS, dir string) *moduleVersion {
	v := &moduleVersion{files: map[string]*source.File{}}
	paths, _ := files.List(dir) // the module has been read
	for _, path := range paths {
		if project.ModulePlatform(path) == nil {
			continue
		}
		if file, err := files.Read(path); err == nil {
			v.files[filepath.Base(path)] = file
		}
	}
	return v
}

func (v *moduleVersion) parse() {
	if v.whole != nil {
		return
	}
	v.roots = map[string]*syntax.Node{}
	v.whole = &syntax.Node{Kind: syntax.Map}
	for name, file := range v.files {
		if root := project.Parse(file).Root; root != nil {
			v.roots[name] = root
			v.whole.Pairs = append(v.whole.Pairs, root.Pairs...)
		}
	}
}

// place gives a position to the faults of this version.
func (v *moduleVersion) place(faults []*fault, other *moduleVersion) {
	for _, f := range faults {
		name := filepath.Base(f.Span.File.Path)
		if own, then := v.files[name], other.files[name]; own != nil && then != nil && own.Saved() == then.Saved() {
			offset := name + ":" + strconv.Itoa(int(f.Span.Start))
			f.position = position{byContent: offset, tolerant: offset}
			continue
		}
		v.parse()
		other.parse()
		f.position = positionOf(f.Span, v.roots[name], other.whole)
	}
}
