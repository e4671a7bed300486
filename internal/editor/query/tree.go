package query

import (
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack"
	"stack-lint/schema"
)

// stackTree is one stack as it is written: a top template with its environments, and
// the templates below it. Nothing is evaluated, so it includes a nested template
// even if a condition turns that off.
type stackTree struct {
	request      stack.Request
	types        schema.Provider
	top          *file
	environments []*file
	env          model.Environment
	// templates and envs are filled by allTemplates: each template, and the environment in which it is first met.
	templates []*file
	envs      map[*file]model.Environment
}

// stackTree returns the stack of a request, from the cache if it can, or nil if its template cannot be read.
func (p *Project) stackTree(request stack.Request) *stackTree {
	key := request.New.Template + "\x00" + strings.Join(request.New.Environments, "\x00")
	if tree, ok := p.trees[key]; ok {
		return tree
	}
	top := p.templateAt(request.New.Template)
	if top == nil {
		return nil
	}
	tree := &stackTree{request: request, types: p.TypesOf(request), top: top}
	var read []*model.EnvironmentFile
	for _, path := range request.New.Environments {
		if f := p.file(path, true); f != nil {
			tree.environments = append(tree.environments, f)
			read = append(read, f.environment)
		}
	}
	tree.env = p.Platform.Semantics.Merge(read, top.template, tree.types, func(model.Diagnostic) {})
	if p.trees == nil {
		p.trees = map[string]*stackTree{}
	}
	p.trees[key] = tree
	return tree
}

// allTemplates returns the stack's templates, in whichever branch they are.
func (t *stackTree) allTemplates() []*file {
	if t.envs == nil {
		t.envs = map[*file]model.Environment{}
		t.visit(t.top, t.env)
	}
	return t.templates
}

func (t *stackTree) visit(f *file, env model.Environment) {
	if f == nil || t.envs[f] != nil {
		return
	}
	t.templates = append(t.templates, f)
	t.envs[f] = env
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
func (f *file) inStacks() []*stackTree {
	if f.stacksKnown {
		return f.stacks
	}
	f.stacksKnown = true
	add := func(request stack.Request) {
		if tree := f.stackTree(request); tree != nil {
			f.stacks = append(f.stacks, tree)
		}
	}
	for _, request := range f.Stacks(f.path) {
		add(request)
	}
	if len(f.stacks) == 0 && f.template != nil {
		add(stack.Request{Platform: f.Platform, New: stack.Version{Template: f.path}})
	}
	return f.stacks
}

// scope is a template in one of its stacks, with the environment that applies at its depth.
type scope struct {
	*file
	stack *stackTree
	env   model.Environment
}

func (f *file) scopes() []scope {
	var scopes []scope
	for _, tree := range f.inStacks() {
		env := tree.env
		if tree.top != f {
			tree.allTemplates() // fills envs
			if tree.envs[f] != nil {
				env = tree.envs[f]
			}
		}
		scopes = append(scopes, scope{f, tree, env})
	}
	return scopes
}
