package engine

// Base says where the old version of the files is.
type Base struct {
	none          bool
	revision, dir string
}

// NoBase validates only.
func NoBase() Base { return Base{none: true} }

// GitBase is a git revision. "REV..." is its merge base with HEAD.
func GitBase(revision string) Base { return Base{revision: revision} }

// DirBase is a folder that stands for Options.Dir.
func DirBase(dir string) Base { return Base{dir: dir} }
