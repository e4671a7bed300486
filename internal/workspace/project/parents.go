package project

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/syntax/sniff"
)

// mentioning returns the entries that name a file, a type, or a type that an alias with "*" covers.
func (idx *Index) mentioning(word string) []*Entry {
	needle, wild := strings.CutSuffix(word, "*")
	if found, known := idx.mentions[word]; known || idx.complete && !wild {
		return found
	}
	if filepath.IsAbs(word) {
		needle = filepath.Base(word)
	}
	found := idx.entriesContaining(needle)
	// A file's name may be written as in a URL.
	if escaped := url.PathEscape(needle); filepath.IsAbs(word) && escaped != needle {
		found = append(found, idx.entriesContaining(escaped)...)
		found = slices.Compact(slices.SortedFunc(slices.Values(found), byPath))
	}
	idx.parseAll(found)
	found = slices.DeleteFunc(found, func(e *Entry) bool {
		for name := range e.facts.types {
			if aliasMatches(word, name) {
				return false
			}
		}
		return !e.facts.files[word]
	})
	idx.mentions[word] = found
	return found
}

// Parents returns the templates that may include a file, by its name or through aliases.
func (idx *Index) Parents(path string) []*Entry {
	parents, known := idx.parents[path]
	if !known {
		parents = idx.templatesUsing(path, idx.mentioning(path), map[string]bool{})
		parents = slices.DeleteFunc(parents, func(e *Entry) bool { return e.File.Path == path })
		idx.parents[path] = parents
	}
	return parents
}

// isRoot reports whether no other template includes a template.
func (idx *Index) isRoot(t *Entry) bool { return len(idx.Parents(t.File.Path)) == 0 }

// templatesUsing returns the templates among the entries that mention a file or a type, and those that use an alias
// which leads to it. seen holds the aliases that were followed already, since they may form a cycle.
func (idx *Index) templatesUsing(word string, mentioning []*Entry, seen map[string]bool) (templates []*Entry) {
	for _, e := range mentioning {
		if e.Kind == sniff.Template {
			templates = append(templates, e)
		}
		for _, alias := range e.facts.aliases {
			key := e.File.Path + "\x00" + alias.Name
			if cmp.Or(alias.File, alias.Target) == word && !seen[key] {
				seen[key] = true
				templates = append(templates, idx.templatesUsing(alias.Name, idx.aliasUsers(e, alias.Name), seen)...)
			}
		}
	}
	return templates
}

// manyDefinitions is the number of environments above which an alias is taken to be a name that each folder defines
// for its own templates.
const manyDefinitions = 32

// aliasUsers returns the entries that mention an alias and may get it from an environment.
func (idx *Index) aliasUsers(env *Entry, alias string) []*Entry {
	if idx.complete && len(idx.aliasTables().defining[alias]) > manyDefinitions {
		return nearest(idx.mentioning(alias), env, anyEntry)
	}
	return idx.mentioning(alias)
}

// Dependents returns the templates that are among the files or may read one, at any depth, sorted.
// gone holds the old versions of deleted files.
func (idx *Index) Dependents(paths []string, gone []*Entry) []*Entry {
	reached := map[*Entry]bool{}
	var add func(templates []*Entry)
	add = func(templates []*Entry) {
		for _, e := range templates {
			if !reached[e] {
				reached[e] = true
				add(idx.Parents(e.File.Path))
			}
		}
	}
	for _, path := range paths {
		add(idx.Parents(path))
		e := idx.byPath[path]
		at := slices.IndexFunc(gone, func(e *Entry) bool { return e.File.Path == path })
		if at >= 0 && gone[at].Kind == sniff.Environment {
			e = gone[at]
		}
		switch {
		case e == nil || e.InFolder():
		case e.Kind == sniff.Template:
			add([]*Entry{e})
		default:
			add(idx.owners(e).templates)
			for _, alias := range idx.factsOf(e).aliases {
				add(idx.templatesUsing(alias.Name, idx.aliasUsers(e, alias.Name), map[string]bool{}))
			}
		}
	}
	return slices.SortedFunc(maps.Keys(reached), byPath)
}
