package project

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"stack-lint/engine/internal/glance"
	"stack-lint/engine/internal/load"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
)

// Setup is what an Index takes from its surroundings. The functions must be safe for concurrent use.
type Setup struct {
	Cache *load.Cache
	// Stated returns the name of the platform that a flag or the configuration gives to a file, if any.
	Stated func(path string) string
	// Entry reads a file. It returns nil if it cannot, and may for a file of kind Other.
	Entry func(path string) *Entry
	// Old returns the old version of a file, or nil.
	Old func(path string) *source.File
	// Unpairable marks the environments that must not be inferred.
	Unpairable func(path string) bool
}

// Index is the templates and environments of one version of a project. It parses
// a file only when a question needs it. It is for one goroutine at a time.
type Index struct {
	Setup
	// Entries are sorted by path.
	Entries []*Entry

	byPath       map[string]*Entry
	environments []*Entry
	platforms    map[*Entry]*model.Platform
	census       map[censusKey]census
	// mentions holds the entries that mention a file or a type; once complete, it has them all.
	mentions map[string][]*Entry
	complete bool
	parents  map[string][]*Entry
	pairing  *pairing
}

// NewIndex reads the files with the given sorted paths.
func NewIndex(setup Setup, paths []string) *Index {
	x := &Index{
		Setup: setup, byPath: map[string]*Entry{}, platforms: map[*Entry]*model.Platform{}, census: map[censusKey]census{},
		mentions: map[string][]*Entry{}, parents: map[string][]*Entry{},
	}
	entries := make([]*Entry, len(paths))
	InParallel(len(paths), func(i int) { entries[i] = setup.Entry(paths[i]) })
	for i, e := range entries {
		if e == nil || e.Kind == glance.Other {
			continue
		}
		x.byPath[paths[i]], x.Entries = e, append(x.Entries, e)
		if e.Kind == glance.Environment {
			x.environments = append(x.environments, e)
		}
	}
	return x
}

// InParallel calls do with each number below n, on all cores.
func InParallel(n int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := next.Add(1); i <= int64(n); i = next.Add(1) {
			do(int(i - 1))
		}
	}
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// Lookup returns a template or an environment, even one that discovery passes over, or else nil.
func (x *Index) Lookup(path string) *Entry {
	e, known := x.byPath[path]
	if !known {
		if e = x.Entry(path); e != nil && e.Kind == glance.Other {
			e = nil
		}
		x.byPath[path] = e
	}
	return e
}

// Jinja reports whether a file is only the source of a template or an environment.
func (x *Index) Jinja(e *Entry) bool { return x.factsOf(e).jinja }

// Broken reports whether an environment cannot be read in full.
func (x *Index) Broken(env *Entry) bool { return x.factsOf(env).broken }

// Includes reports whether a template or an environment names a file.
func (x *Index) Includes(e *Entry, path string) bool { return x.factsOf(e).files[path] }

// Declares reports whether a template has a parameter.
func (x *Index) Declares(e *Entry, name string) bool {
	return slices.Contains(x.factsOf(e).parameters, name)
}

func (x *Index) factsOf(e *Entry) *facts {
	e.once.Do(func() { x.learn(e, x.PlatformOf(e)) })
	return &e.facts
}

func (x *Index) learn(e *Entry, platform *model.Platform) {
	// A panic here recurs in the file's analysis, which reports it.
	defer func() { _ = recover() }()
	defer e.learnt.Store(true)
	loader := load.New(x.Cache, source.Overlay{Files: map[string]*source.File{e.File.Path: e.File}, Base: source.Memory{}}, platform)
	if e.Kind == glance.Template {
		if t, err := loader.Template(e.File.Path); err == nil {
			e.facts = templateFacts(t)
		}
	} else if env, err := loader.Environment(e.File.Path); err == nil {
		e.facts = environmentFacts(env)
	}
}

func (x *Index) learnAll(entries []*Entry) {
	var unread []func()
	for _, e := range entries {
		if !e.learnt.Load() {
			platform := x.PlatformOf(e)
			unread = append(unread, func() { e.once.Do(func() { x.learn(e, platform) }) })
		}
	}
	InParallel(len(unread), func(i int) { unread[i]() })
}

// fewEntries is the number of files up to which searching all the others for their names beats parsing those.
const fewEntries = 1000

// Learn parses the selected files and those that may name a file in one of the folders, and returns the paths that
// they mention, sorted. If that is most files it parses all, which is quicker than searching their texts for each of many questions.
func (x *Index) Learn(selected func(path string) bool, folders []string) (mentioned []string) {
	entries := slices.DeleteFunc(slices.Clone(x.Entries), func(e *Entry) bool {
		return !selected(e.File.Path) && !slices.ContainsFunc(folders, func(dir string) bool { return e.spells(filepath.Base(dir) + "/") })
	})
	if x.complete || len(folders) == 0 || len(entries) > fewEntries || 2*len(entries) > len(x.Entries) {
		entries, x.complete, x.mentions = x.Entries, true, map[string][]*Entry{}
	}
	x.learnAll(entries)
	files := map[string]bool{}
	for _, e := range entries {
		maps.Copy(files, e.facts.files)
		for _, words := range []map[string]bool{e.facts.files, e.facts.types} {
			for word := range words {
				if x.complete {
					x.mentions[word] = append(x.mentions[word], e)
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// mentioning returns the entries that name a file, a type, or a type that an alias with "*" covers.
func (x *Index) mentioning(word string) []*Entry {
	needle, wild := strings.CutSuffix(word, "*")
	if found, known := x.mentions[word]; known || x.complete && !wild {
		return found
	}
	if filepath.IsAbs(word) {
		needle = filepath.Base(word)
	}
	found := slices.DeleteFunc(slices.Clone(x.Entries), func(e *Entry) bool { return !e.spells(needle) })
	x.learnAll(found)
	found = slices.DeleteFunc(found, func(e *Entry) bool {
		for name := range e.facts.types {
			if covers(word, name) {
				return false
			}
		}
		return !e.facts.files[word]
	})
	x.mentions[word] = found
	return found
}

// Parents returns the templates that may include a file, by its name or through aliases.
func (x *Index) Parents(path string) []*Entry {
	parents, known := x.parents[path]
	if !known {
		parents = slices.DeleteFunc(x.users(path, x.mentioning(path), map[string]bool{}), func(e *Entry) bool { return e.File.Path == path })
		x.parents[path] = parents
	}
	return parents
}

// users returns the templates among the entries that mention a word, and those that use an alias which leads to it.
func (x *Index) users(word string, mentioning []*Entry, seen map[string]bool) (templates []*Entry) {
	for _, e := range mentioning {
		if e.Kind == glance.Template {
			templates = append(templates, e)
		}
		for _, alias := range e.facts.aliases {
			if key := e.File.Path + "\x00" + alias.Name; cmp.Or(alias.File, alias.Target) == word && !seen[key] {
				seen[key] = true
				templates = append(templates, x.users(alias.Name, x.servedBy(e, alias.Name), seen)...)
			}
		}
	}
	return templates
}

// manyDefinitions is the number of environments above which an alias is taken to be a name that each folder uses for itself.
const manyDefinitions = 32

// servedBy returns the entries that mention an alias and may get it from an environment.
func (x *Index) servedBy(env *Entry, alias string) []*Entry {
	if x.complete && len(x.aliased().defining[alias]) > manyDefinitions {
		return nearest(x.mentioning(alias), env, nil)
	}
	return x.mentioning(alias)
}

// Reaching returns the templates that are among the files or may read one, at any depth, sorted.
// gone holds the old versions of deleted files.
func (x *Index) Reaching(paths []string, gone []*Entry) []*Entry {
	reached := map[*Entry]bool{}
	var add func(templates []*Entry)
	add = func(templates []*Entry) {
		for _, e := range templates {
			if !reached[e] {
				reached[e] = true
				add(x.Parents(e.File.Path))
			}
		}
	}
	for _, path := range paths {
		add(x.Parents(path))
		e := x.byPath[path]
		if at := slices.IndexFunc(gone, func(e *Entry) bool { return e.File.Path == path }); at >= 0 && gone[at].Kind == glance.Environment {
			e = gone[at]
		}
		switch {
		case e == nil:
		case e.Kind == glance.Template:
			add([]*Entry{e})
		default:
			add(x.owners(e).templates)
			for _, alias := range x.factsOf(e).aliases {
				add(x.users(alias.Name, x.servedBy(e, alias.Name), map[string]bool{}))
			}
		}
	}
	return slices.SortedFunc(maps.Keys(reached), byPath)
}

func byPath(a, b *Entry) int { return strings.Compare(a.File.Path, b.File.Path) }

// within returns those of some sorted entries that lie under a folder.
func within(entries []*Entry, dir string) []*Entry {
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	entries = entries[sort.Search(len(entries), func(i int) bool { return entries[i].File.Path >= prefix }):]
	return entries[:sort.Search(len(entries), func(i int) bool { return !strings.HasPrefix(entries[i].File.Path, prefix) })]
}
