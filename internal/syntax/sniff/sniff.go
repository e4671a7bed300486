// Package sniff tells what a file is without parsing it, so that it is quick and works on broken files too.
//
// A platform is shown a File, which is a text with its top-level keys, and answers with a Class. Every YAML and JSON
// file of a project passes through here, so nothing in this package may cost as much as a parse.
package sniff

import (
	"slices"
	"strings"

	"stack-lint/internal/source"
	"stack-lint/internal/spell"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/scan"
)

// Kind is what a file is, by its content.
type Kind uint8

// The kinds of file.
const (
	Other Kind = iota
	Template
	Environment
)

// Class is a platform's opinion of a file.
type Class struct {
	Kind Kind
	// Shared marks a template that another platform could read too.
	Shared bool
	// Doubtful marks an environment that could as well be another tool's file.
	Doubtful bool
	// Deploys marks the file of a deployment tool, which names its template and so needs no pairing. If only reading it
	// can tell, it is Doubtful, and its Kind may be Other.
	Deploys bool
	// Scope is a folder in which such a file may mean a template without spelling its name, or "". For a template, it is
	// one in which that may read any file without spelling its name.
	Scope string
}

// File is a file with its top-level keys.
type File struct {
	*source.File
	Keys []string
}

// At finds a file's keys. It stops at one that gives a template's version, since that settles what the file is.
func At(file *source.File, isVersion func(key string) bool) *File {
	f := &File{File: file}
	for key := range syntax.Sniff(file.Text) {
		f.Keys = append(f.Keys, key)
		if isVersion(key) {
			break
		}
	}
	return f
}

// Has reports whether the file has one of the keys.
func (f *File) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(f.Keys, name) })
}

// Only reports whether the file has some of the keys, and no others.
func (f *File) Only(names ...string) bool {
	isOther := func(key string) bool { return !slices.Contains(names, key) }
	return len(f.Keys) > 0 && !slices.ContainsFunc(f.Keys, isOther)
}

// HasSimilar is Has for keys that may be misspelt: a slip must be reported, and not make the file vanish from the check.
func (f *File) HasSimilar(names ...string) bool {
	return slices.ContainsFunc(f.Keys, func(key string) bool {
		return slices.Contains(names, key) || spell.Nearest(key, slices.Values(names)) != ""
	})
}

// Values returns the words with one of the prefixes that follow a key at any depth, outside comments.
func Values(text, key string, prefixes ...string) (words []string) {
	if !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.Contains(text, prefix) }) {
		return nil
	}
	for at := 0; ; {
		next := strings.Index(text[at:], key)
		if next < 0 {
			return words
		}
		before := text[max(0, at+next-80) : at+next]
		at += next + len(key)
		rest, isKey := strings.CutPrefix(strings.TrimLeft(text[at:], `"' `), ":")
		rest = strings.TrimLeft(rest, "\"' \t")
		if !isKey || !hasAnyPrefix(rest, prefixes) || endsInComment(before) {
			continue
		}
		if end := strings.IndexAny(rest, "\"' \t\r\n,}"); end >= 0 {
			rest = rest[:end]
		}
		words = append(words, rest)
	}
}

// Mentions reports whether a text has a word outside the lines that are comments.
func Mentions(text, word string) bool {
	for {
		before, after, found := strings.Cut(text, word)
		if !found || !endsInComment(before) {
			return found
		}
		text = after[scan.LineEnd(after, 0):]
	}
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// endsInComment reports whether the last line of a text is a comment.
func endsInComment(text string) bool {
	lastLine := text[strings.LastIndexAny(text, "\r\n")+1:]
	return strings.HasPrefix(strings.TrimSpace(lastLine), "#")
}
