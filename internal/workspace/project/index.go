package project

import (
	"maps"
	"path/filepath"
	"slices"

	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax/sniff"
)

// Setup is what an Index takes from its surroundings. The functions must be safe for concurrent use.
type Setup struct {
	Cache *load.Cache
	// Root is the project's top folder.
	Root string
	// Target returns what a symbolic link leads to, or else the path itself.
	Target func(path string) string
	// Stated returns the name of the platform that a flag or the configuration gives to a file, if any.
	Stated func(path string) string
	// Entry reads a file. It returns nil if there is none, and may for a file of kind Other.
	Entry func(path string) *Entry
	// Old returns the old version of a file, or nil.
	Old func(path string) *source.File
	// Unpairable marks the environments that must not be inferred.
	Unpairable func(path string) bool
}

// An Index holds the templates and environments of one version of a project, and answers how they relate.
//
// Checking one file of thousands must not parse them all. So the index first searches the files' text for a name,
// parses only those that contain it, and remembers each answer. [Index.Preload] may instead parse everything, which
// makes the index complete; that is quicker when many questions will follow.
//
// An Index is for one goroutine at a time. Its entries may be shared with other indexes.
type Index struct {
	Setup
	// Entries are sorted by path.
	Entries []*Entry
	// Unreadable are the files that cannot be opened, and that neither version shows to be of any kind.
	Unreadable []*Entry
	// DeploymentFiles may describe stacks. They are sorted, and not all are among Entries.
	DeploymentFiles []*Entry

	moduleTables

	byPath       map[string]*Entry
	environments []*Entry
	// hasTemplates marks the platforms that recognise at least one of the templates.
	hasTemplates map[*stack.Platform]bool

	// complete is set once every entry has been parsed and mentions has every file and type.
	complete bool
	// mentions gives the entries that name a file's path or a type.
	mentions map[string][]*Entry

	// The rest are remembered answers.
	platforms      map[*Entry]*stack.Platform
	templateCounts map[templateCountsKey]templateCounts
	parents        map[string][]*Entry
	// marked gives, for a marker, the entries that have it.
	marked  map[string][]markedText
	formers map[*Entry]*Entry
	pairing *pairing
}

// NewIndex reads and classifies the files with the given paths, which must be sorted. It parses none of them.
func NewIndex(setup Setup, paths []string) *Index {
	idx := &Index{
		Setup:          setup,
		moduleTables:   moduleTables{modules: map[string]*Module{}},
		byPath:         make(map[string]*Entry, len(paths)),
		hasTemplates:   map[*stack.Platform]bool{},
		mentions:       map[string][]*Entry{},
		platforms:      map[*Entry]*stack.Platform{},
		templateCounts: map[templateCountsKey]templateCounts{},
		parents:        map[string][]*Entry{},
		marked:         map[string][]markedText{},
		formers:        map[*Entry]*Entry{},
	}
	entries := make([]*Entry, len(paths))
	forEach(paths, func(i int, path string) { entries[i] = setup.Entry(path) })
	for i, e := range entries {
		if e != nil && e.Kind == sniff.Other && e.Err != nil {
			idx.Unreadable = append(idx.Unreadable, e)
		}
		if e != nil && e.Deployer != nil {
			idx.DeploymentFiles = append(idx.DeploymentFiles, e)
		}
		if e == nil || e.Kind == sniff.Other {
			continue
		}
		idx.byPath[paths[i]] = e
		if e.InFolder() {
			idx.addModuleFile(e)
			continue
		}
		idx.Entries = append(idx.Entries, e)
		if e.Kind == sniff.Template {
			idx.hasTemplates[e.Platform] = true
		} else if !e.Deploys {
			idx.environments = append(idx.environments, e)
		}
	}
	return idx
}

// Lookup returns a template or an environment, even one that discovery passes over, or else nil.
func (idx *Index) Lookup(path string) *Entry {
	e, known := idx.byPath[path]
	if !known {
		e = idx.Entry(path)
		if e != nil && e.Kind == sniff.Other {
			e = nil
		}
		idx.byPath[path] = e
	}
	return e
}

// Broken reports whether an environment cannot be read in full.
func (idx *Index) Broken(env *Entry) bool { return idx.factsOf(env).broken }

// Includes reports whether a template or an environment names a file.
func (idx *Index) Includes(e *Entry, path string) bool { return idx.factsOf(e).files[path] }

// Declares reports whether a template has a parameter.
func (idx *Index) Declares(e *Entry, name string) bool {
	return slices.Contains(idx.factsOf(e).parameters, name)
}

// factsOf returns an entry's facts, parsing the file on first use.
func (idx *Index) factsOf(e *Entry) *facts {
	e.once.Do(func() { idx.parse(e, idx.PlatformOf(e)) })
	return &e.facts
}

// parse fills in an entry's facts. It reads no other file. Callers go through e.once.
func (idx *Index) parse(e *Entry, platform *stack.Platform) {
	// A panic here recurs in the file's analysis, which reports it.
	defer func() { _ = recover() }()
	defer e.parsed.Store(true)
	onlyThisFile := source.Overlay{Files: map[string]*source.File{e.File.Path: e.File}, Base: source.Memory{}}
	loader := load.New(idx.Cache, onlyThisFile, platform.Reader)
	if e.Kind == sniff.Template {
		if t, err := loader.Template(e.File.Path); err == nil {
			e.facts = templateFacts(t)
		}
	} else if env, err := loader.Environment(e.File.Path); err == nil {
		e.facts = environmentFacts(env, platform)
		if e.Deploys {
			e.facts.parameters = nil // it names its template, and must not be paired with another by its values
		}
	}
}

// parseAll parses those of the entries that are not yet parsed, on all cores.
func (idx *Index) parseAll(entries []*Entry) {
	var unparsed []*Entry
	var platforms []*stack.Platform
	for _, e := range entries {
		if !e.parsed.Load() {
			unparsed = append(unparsed, e)
			platforms = append(platforms, idx.PlatformOf(e)) // not safe for concurrent use, so it is asked here
		}
	}
	forEach(unparsed, func(i int, e *Entry) {
		e.once.Do(func() { idx.parse(e, platforms[i]) })
	})
}

// fewEntries is the number of files up to which searching all the others for their names beats parsing those.
const fewEntries = 1000

// Preload parses the selected files and those that may name a file in one of the folders. It returns the paths that
// they mention, sorted. If that would be most files, it parses all and makes the index complete, which is quicker
// than searching their texts for each of many questions.
func (idx *Index) Preload(selected func(path string) bool, folders []string) (mentioned []string) {
	entries := filter(idx.Entries, func(e *Entry) bool {
		namesFolder := func(dir string) bool { return e.containsText(filepath.Base(dir) + "/") }
		return selected(e.File.Path) || slices.ContainsFunc(folders, namesFolder)
	})
	many := len(entries) > fewEntries || 2*len(entries) > len(idx.Entries)
	if idx.complete || len(folders) == 0 || many {
		entries = idx.Entries
		idx.complete = true
		idx.mentions = map[string][]*Entry{}
	}
	idx.parseAll(entries)
	files := map[string]bool{}
	for _, e := range entries {
		maps.Copy(files, e.facts.files)
		if idx.complete {
			idx.addMentions(e)
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// MentionedFiles returns, sorted, the paths that templates and environments name and that end as one of some files
// does. With all set, it parses everything and returns every path.
func (idx *Index) MentionedFiles(files []string, all bool) []string {
	if all {
		return idx.Preload(func(string) bool { return true }, nil)
	}
	var mentioned []string
	for _, file := range files {
		name := filepath.Base(file)
		entries := idx.entriesContaining(name)
		idx.parseAll(entries)
		for _, e := range entries {
			for path := range e.facts.files {
				if filepath.Base(path) == name {
					mentioned = append(mentioned, path)
				}
			}
		}
	}
	slices.Sort(mentioned)
	return slices.Compact(mentioned)
}

func (idx *Index) addMentions(e *Entry) {
	for path := range e.facts.files {
		idx.mentions[path] = append(idx.mentions[path], e)
	}
	for name := range e.facts.types {
		idx.mentions[name] = append(idx.mentions[name], e)
	}
}
