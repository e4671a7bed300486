// Package query answers an editor's questions: what is at a position, what
// could be, and where else it is. It works from the tables of a language and
// the schemas of a provider, and follows definitions without evaluating them,
// so that it sees every branch and copes with half-typed text.
package query

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/engine/internal/analysis"
	"stack-lint/engine/internal/load"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/read"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/syntax"
	"stack-lint/schema"
)

// Project is the files of one platform, for one question. One goroutine uses it.
type Project struct {
	Platform *model.Platform
	Loader   *load.Loader
	// Stacks returns the stacks that a file is part of.
	Stacks func(path string) []analysis.Request
	// Index lists the platform's templates and environments.
	Index         func() (templates, environments []string)
	IsEnvironment func(path string) bool

	files map[fileKey]*file
	trees map[string]*tree
}

type fileKey struct {
	path        string
	environment bool
}

// file is a template or an environment, as far as it can be read. It has one of the two.
type file struct {
	*Project
	path        string
	doc         *syntax.Document
	template    *model.Template
	environment *model.EnvironmentFile
	// guessed means that the text is broken, and doc a repair of it.
	guessed bool

	stacks  []*tree
	nearby  []*file
	reached bool
}

// open returns the file that a question is about, or nil if it cannot be read.
func (p *Project) open(path string) *file { return p.file(path, p.IsEnvironment(path)) }

func (p *Project) file(path string, environment bool) *file {
	if f, ok := p.files[fileKey{path, environment}]; ok {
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
		doc, _ := syntax.Repair(f.doc.File, int(f.doc.Problems[0].Span.Start), p.Platform.Mode)
		f = p.reading(doc, environment)
	}
	if err != nil || f.doc.Root == nil {
		f = nil
	}
	return p.keep(fileKey{path, environment}, f)
}

// reading returns a file that is read from a repaired document.
func (p *Project) reading(doc *syntax.Document, environment bool) *file {
	f := &file{Project: p, path: doc.File.Path, doc: doc, guessed: true}
	if environment {
		f.environment = p.Platform.ReadEnvironment(doc)
	} else {
		f.template = read.Template(doc, p.Platform)
	}
	return f
}

func (p *Project) keep(key fileKey, f *file) *file {
	if p.files == nil {
		p.files = map[fileKey]*file{}
	}
	p.files[key] = f
	return f
}

// nested returns the template at a path, or nil if there is none.
func (p *Project) nested(path string) *file {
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

func (f *file) relative(path string) string {
	if relative, err := filepath.Rel(filepath.Dir(f.path), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// tree is one stack: a top template with its environments, and the templates below it.
type tree struct {
	request      analysis.Request
	types        schema.Provider
	top          *file
	environments []*file
	env          model.Environment
	// templates and envs are filled by walk: each template, and the environment in which it is first met.
	templates []*file
	envs      map[*file]model.Environment
}

func (p *Project) tree(request analysis.Request) *tree {
	key := request.New.Template + "\x00" + strings.Join(request.New.Environments, "\x00")
	if t, ok := p.trees[key]; ok {
		return t
	}
	top := p.nested(request.New.Template)
	if top == nil {
		return nil
	}
	types := request.Types
	if types == nil {
		types = p.Platform.Catalog()
	}
	t := &tree{request: request, types: p.Platform.Provider(types), top: top}
	var read []*model.EnvironmentFile
	for _, path := range request.New.Environments {
		if f := p.file(path, true); f != nil {
			t.environments, read = append(t.environments, f), append(read, f.environment)
		}
	}
	t.env = p.Platform.Merge(read, top.template, t.types, func(model.Diagnostic) {})
	if p.trees == nil {
		p.trees = map[string]*tree{}
	}
	p.trees[key] = t
	return t
}

// walk returns the stack's templates, in whichever branch they are.
func (t *tree) walk() []*file {
	if t.envs == nil {
		t.envs = map[*file]model.Environment{}
		t.visit(t.top, t.env)
	}
	return t.templates
}

func (t *tree) visit(f *file, env model.Environment) {
	if f == nil || t.envs[f] != nil {
		return
	}
	t.templates, t.envs[f] = append(t.templates, f), env
	var follow func(*target)
	follow = func(to *target) {
		if child := to.template(); child != nil {
			t.visit(child, to.inner().env)
		}
		for _, member := range to.members() {
			follow(member)
		}
	}
	for _, r := range f.template.Resources.All {
		if to := (scope{f, t, env}).resource(r); to != nil {
			follow(to)
		}
	}
}

// inStacks returns the stacks that the file is part of. A template is in one at least.
func (f *file) inStacks() []*tree {
	if f.reached {
		return f.stacks
	}
	f.reached = true
	add := func(request analysis.Request) {
		if t := f.tree(request); t != nil {
			f.stacks = append(f.stacks, t)
		}
	}
	for _, request := range f.Stacks(f.path) {
		add(request)
	}
	if len(f.stacks) == 0 && f.template != nil {
		add(analysis.Request{Platform: f.Platform, New: analysis.Version{Template: f.path}})
	}
	return f.stacks
}

// scope is a template in one of its stacks.
type scope struct {
	*file
	stack *tree
	env   model.Environment
}

func (f *file) scopes() []scope {
	var scopes []scope
	for _, t := range f.inStacks() {
		env := t.env
		if t.top != f {
			if t.walk(); t.envs[f] != nil {
				env = t.envs[f]
			}
		}
		scopes = append(scopes, scope{f, t, env})
	}
	return scopes
}

// maxNeighbours bounds how many files are read on the chance that they belong with this one.
const maxNeighbours = 32

// neighbours returns the nearest files of the other kind. They stand in for
// what pairing cannot know yet: it goes by names that have still to be typed.
func (f *file) neighbours() []*file {
	if f.nearby != nil {
		return f.nearby
	}
	paths, environments := f.Index()
	if f.template != nil {
		paths = environments
	}
	distance := map[string]int{}
	for _, path := range paths {
		if way := f.relative(path); source.Within(filepath.Dir(filepath.Dir(f.path)), path) {
			distance[path] = strings.Count(way, "/")
		}
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { d, near := distance[path]; return !near || d > 2 })
	slices.SortStableFunc(paths, func(a, b string) int { return distance[a] - distance[b] })
	f.nearby = []*file{}
	for _, path := range paths[:min(len(paths), maxNeighbours)] {
		if other := f.file(path, f.template != nil); other != nil && (other.template == nil || other.language() != nil) {
			f.nearby = append(f.nearby, other)
		}
	}
	return f.nearby
}
