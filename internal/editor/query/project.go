// Package query answers an editor's questions about a template or an environment:
// what is at a position (hover, definition), what could be (completion, fixes),
// and where else it is (references, rename).
//
// All features rest on three types. A slot says what may be written at one place
// of a file. It holds nameSets, and a nameSet maps each name to its meaning. Take
// a resource's properties: starting from the slot of the root (topSlot), each key
// on the way down yields the slot of its value (slotAt), until the last slot has
// the properties of the resource's type as its keys. Completion lists that set,
// hover looks one name up in it, and rename follows that name's mentions.
//
// What must stay true:
//   - Knowledge of a language comes from its tables and from the provider's schemas.
//     No platform is named here.
//   - Names are followed without evaluating the template, so that every branch of
//     a condition is seen and half-typed text still gets an answer. Only the values
//     that a hover shows are evaluated (describe_value.go).
//   - A secret is never shown, and an author's text is escaped before it becomes Markdown.
package query

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// Project is the entry point. It is the authoring.Assistant of a platform that has none of its own.
//
// The caller fills in the exported field, asks one question, such as [Project.Hover],
// and drops the Project. It caches what it reads and never invalidates that, and
// completion puts a repaired document in the cache, so it must not be kept for
// later questions or shared between goroutines. Offsets count bytes of the decoded text.
type Project struct {
	*authoring.Project

	files map[fileKey]*file
	trees map[string]*stackTree
}

// fileKey identifies a cached file. One path may be read both as a template and as an environment.
type fileKey struct {
	path        string
	environment bool
}

// file is a template or an environment, as far as it can be read. Exactly one of
// the fields template and environment is set.
type file struct {
	*Project
	path        string
	doc         *syntax.Document
	template    *model.Module
	environment *model.EnvironmentFile
	// repaired means that doc was made by syntax.Repair, and may differ from what the author meant.
	repaired bool

	// stacks caches the result of inStacks, and is valid once stacksKnown is set.
	stacks      []*stackTree
	stacksKnown bool
	// nearby caches the result of neighbours.
	nearby []*file
	// exported caches the result of exports.
	exported []export
}

// open returns the file that a question is about, or nil if it cannot be read.
func (p *Project) open(path string) *file { return p.file(path, p.IsEnvironment(path)) }

// file reads a file, once, repairing a syntax error if it can. It returns nil if the file is of no use.
func (p *Project) file(path string, environment bool) *file {
	key := fileKey{path, environment}
	if f, ok := p.files[key]; ok {
		return f
	}
	f := &file{Project: p, path: path}
	var err error
	if environment {
		if f.environment, err = p.Loader.Environment(path); err == nil {
			f.doc = f.environment.Doc
		}
	} else if f.template, err = p.Loader.Template(path); err == nil {
		f.doc = f.template.Doc
	}
	if err == nil && f.doc.Root == nil {
		doc, _ := syntax.Repair(f.doc.File, int(f.doc.Problems[0].Span.Start), p.Platform.Grammar().Mode)
		f = p.readRepaired(doc, environment)
	}
	if err != nil || f.doc.Root == nil {
		f = nil
	}
	return p.cache(key, f)
}

// readRepaired returns a file that is read from a repaired document.
func (p *Project) readRepaired(doc *syntax.Document, environment bool) *file {
	f := &file{Project: p, path: doc.File.Path, doc: doc, repaired: true}
	if environment {
		f.environment = p.Platform.Grammar().ReadEnvironment(doc)
	} else {
		f.template = p.Platform.Grammar().Template(doc)
	}
	return f
}

// cache caches a file, which may be nil, and returns it.
func (p *Project) cache(key fileKey, f *file) *file {
	if p.files == nil {
		p.files = map[fileKey]*file{}
	}
	p.files[key] = f
	return f
}

// templateAt returns the template at a path, or nil if there is none.
func (p *Project) templateAt(path string) *file {
	if f := p.file(path, false); f != nil && f.template.Language != nil {
		return f
	}
	return nil
}

func (f *file) language() *model.Language { return f.template.Language }

// resolvePath returns the file that a name in f stands for, or "" for a URL.
func (f *file) resolvePath(name string) string {
	path, _ := model.LocalPath(name, f.path)
	return path
}

const (
	// maxNeighbours bounds how many files are read on the chance that they belong with this one.
	maxNeighbours = 32
	// maxDistance bounds how far away those files are, in slashes of the relative path.
	maxDistance = 2
)

// neighbours returns the environments near a template, or the templates near an
// environment, nearest first. Files are paired by the names that they share, so a
// file whose names have still to be typed has no partner yet. Its neighbours are
// the best guess at one.
func (f *file) neighbours() []*file {
	if f.nearby != nil {
		return f.nearby
	}
	candidates, environments := f.Index()
	wantEnvironments := f.template != nil
	if wantEnvironments {
		candidates = environments
	}
	parentDir := filepath.Dir(filepath.Dir(f.path))
	distance := map[string]int{}
	var paths []string
	for _, path := range candidates {
		if !source.Within(parentDir, path) {
			continue
		}
		distance[path] = strings.Count(f.relative(path), "/")
		if distance[path] <= maxDistance {
			paths = append(paths, path)
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return distance[a] - distance[b] })
	f.nearby = []*file{}
	for _, path := range paths[:min(len(paths), maxNeighbours)] {
		other := f.file(path, wantEnvironments)
		if other != nil && (wantEnvironments || other.language() != nil) {
			f.nearby = append(f.nearby, other)
		}
	}
	return f.nearby
}

// relative returns a path as f would write it.
func (f *file) relative(path string) string { return authoring.Relative(f.path, path) }

// layout returns what writes additions in the style of the file.
func (f *file) layout() layout.File { return layout.File{Doc: f.doc, Mode: f.Platform.Grammar().Mode} }
