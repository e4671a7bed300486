// Package assist answers an editor's questions about a Pulumi project: its Pulumi.yaml, its program, and the files of its
// stacks.
//
// Two types carry every feature. A place says what may be written at one spot of a file, and a word is one name there
// with its meaning. Starting from the root (topPlace), each key on the way down gives the place of its value. Completion
// lists the words of the last place, and hover and definition look one up. Inside "${...}" the words come from a shape
// instead (access.go). References and rename follow a word's symbol through the files (occurrences.go).
//
// What must stay true:
//   - Names are followed in the text, and half-typed text is repaired first. Only the values that a hover shows are
//     evaluated (values.go).
//   - No answer has a secret, nor a key inside one.
//   - A project in another language gets no answer.
package assist

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

// assistant implements authoring.Assistant. It keeps nothing from one question to the next.
type assistant struct{ *authoring.Project }

// New returns Pulumi's assistant.
func New(p *authoring.Project) authoring.Assistant { return assistant{p} }

// documents reads a project's files, and repairs those that do not parse. It implements load.Files.
type documents struct {
	*authoring.Project
	// repaired has the documents that are only a guess at what their author means.
	repaired map[string]*syntax.Document
}

// List implements load.Files.
func (d *documents) List(dir string) ([]string, error) {
	listing, err := d.Loader.Read(source.ListingPath(dir))
	if err != nil || listing.Text == "" {
		return nil, err
	}
	return strings.Split(listing.Text, "\n"), nil
}

// Parse implements load.Files.
func (d *documents) Parse(path string, format syntax.Format) (*syntax.Document, error) {
	if doc := d.repaired[path]; doc != nil {
		return doc, nil
	}
	doc, err := d.Loader.Parse(path, format)
	if err != nil || doc.Root != nil || len(doc.Problems) == 0 {
		return doc, err
	}
	d.repaired[path], _ = syntax.Repair(doc.File, int(doc.Problems[0].Span.Start), syntax.Verbatim)
	return d.repaired[path], nil
}

// A file is the one that a question is about, with its project.
type file struct {
	*documents
	path string
	doc  *syntax.Document
	// module is the project with its program, and isStack is set if the file is neither, but a stack's.
	module  *model.Module
	isStack bool
	// typed is the word that is being completed, if one is.
	typed source.Span

	requests   func() []stack.Request
	types      func() schema.Provider
	stackFiles func() []*syntax.Document
}

// open returns nil for a file that cannot be read, or is no part of a project in YAML.
func (a assistant) open(path string) *file {
	return openIn(&documents{a.Project, map[string]*syntax.Document{}}, path)
}

// openAt is open for a file that is being typed at an offset.
func (a assistant) openAt(path string, offset int) (*file, syntax.Cursor) {
	text, err := a.Loader.Read(path)
	if err != nil {
		return nil, syntax.Cursor{}
	}
	doc, cursor := syntax.Repair(text, offset, syntax.Verbatim)
	if cursor.Role == syntax.Nothing || len(cursor.Path) == 0 {
		return nil, cursor
	}
	f := openIn(&documents{a.Project, map[string]*syntax.Document{path: doc}}, path)
	if f != nil {
		f.typed = cursor.Replace
	}
	return f, cursor
}

// isAtCursor reports whether a span has the word that is being completed. That is no name to offer.
func (f *file) isAtCursor(span source.Span) bool {
	return f.typed.Valid() && span.Valid() && span.File.Path == f.path && span.Contains(int(f.typed.Start))
}

func openIn(files *documents, path string) *file {
	doc, err := files.Parse(path, program.Parse)
	if err != nil || !doc.Root.Is(syntax.Map) {
		return nil
	}
	f := &file{documents: files, path: path, doc: doc, isStack: program.StackName(path) != ""}
	f.module, err = f.readProject()
	if err != nil {
		return nil
	}
	f.requests = sync.OnceValue(func() []stack.Request {
		// The stacks of the file itself are at hand even during completion.
		if own := f.Stacks(path); len(own) > 0 {
			return own
		}
		return f.StacksOrSelf(f.projectPath())
	})
	f.types = sync.OnceValue(func() schema.Provider { return f.TypesOf(f.requests()[0]) })
	f.stackFiles = sync.OnceValue(f.findStackFiles)
	return f
}

var errNoProject = errors.New("this file is no part of a Pulumi project in YAML")

func (f *file) readProject() (*model.Module, error) {
	switch {
	case f.isStack:
		if project := program.ProjectOfStack(f.path, f); project != nil && program.IsProject(project.File) {
			return program.Reader{}.Module(project.File.Path, f)
		}
		return nil, errNoProject
	case program.IsProject(f.doc.File):
		return program.Reader{}.Module(f.path, f)
	}
	// Only a project's "main" tells which program is its own. That is nearly always in a folder above.
	for folder := filepath.Dir(f.path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, extension := range program.Extensions {
			if m := f.moduleWithFile(filepath.Join(folder, "Pulumi"+extension)); m != nil {
				return m, nil
			}
		}
	}
	if program.IsProjectName(f.path) && f.hasNoRuntimeYet() {
		return program.Reader{}.Module(f.path, f)
	}
	for _, request := range f.Stacks(f.path) {
		if m := f.moduleWithFile(request.New.Template); m != nil {
			return m, nil
		}
	}
	return nil, errNoProject
}

// hasNoRuntimeYet reports whether a project's file may still become that of a program in YAML.
func (f *file) hasNoRuntimeYet() bool {
	runtime := f.doc.Root.Get("runtime")
	return runtime == nil || !runtime.Is(syntax.Map) && strings.HasPrefix("yaml", runtime.Text)
}

// moduleWithFile reads a project, and returns nil unless the file is its program.
func (f *file) moduleWithFile(project string) *model.Module {
	doc, err := f.Parse(project, program.Parse)
	if err != nil || !program.IsProject(doc.File) {
		return nil
	}
	if m, err := (program.Reader{}).Module(project, f); err == nil && slices.Contains(m.Docs, f.doc) {
		return m
	}
	return nil
}

func (f *file) projectPath() string { return f.module.Doc.File.Path }

// findStackFiles returns the files of all of the project's stacks, whichever of them the settings choose to check.
func (f *file) findStackFiles() (docs []*syntax.Document) {
	root := filepath.Dir(f.projectPath())
	paths, _ := f.List(root) // a folder that cannot be listed has no stacks
	for _, key := range []string{"stackConfigDir", "config"} {
		if folder := f.module.Doc.Root.Get(key); folder.Is(syntax.String) {
			more, _ := f.List(filepath.Join(root, filepath.FromSlash(folder.Text)))
			paths = append(paths, more...)
		}
	}
	if f.isStack {
		paths = append(paths, f.path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if program.StackName(path) == "" {
			continue
		}
		project := program.ProjectOfStack(path, f)
		doc, err := f.Parse(path, program.Parse)
		if err == nil && project != nil && project.File.Path == f.projectPath() {
			docs = append(docs, doc)
		}
	}
	return docs
}

// programDoc is the document that has the resources.
func (f *file) programDoc() *syntax.Document { return f.module.Docs[len(f.module.Docs)-1] }

func layoutOf(doc *syntax.Document) layout.File { return layout.File{Doc: doc, Mode: syntax.Verbatim} }

// entry finds one of the language's keys in a map, in any letter case, as Pulumi does. The map may be nil.
func entry(n *syntax.Node, name string) *syntax.Pair {
	for i, pair := range pairsOf(n) {
		if strings.EqualFold(pair.Name, name) {
			return &n.Pairs[i]
		}
	}
	return nil
}

// child follows some of the language's keys, and returns nil if one is missing.
func child(n *syntax.Node, names ...string) *syntax.Node {
	for _, name := range names {
		pair := entry(n, name)
		if pair == nil {
			return nil
		}
		n = pair.Value
	}
	return n
}

func pairsOf(n *syntax.Node) []syntax.Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

// textOf returns the text of a scalar that may be missing.
func textOf(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}
