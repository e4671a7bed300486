package engine

import (
	"context"

	"stack-lint/engine/internal/analysis"
	"stack-lint/engine/internal/query"
	"stack-lint/engine/internal/source"
)

// Kind says what a name stands for.
type Kind uint8

// The kinds of name. An output is of KindAttribute.
const (
	KindKeyword   = Kind(query.Keyword)
	KindType      = Kind(query.Type)
	KindProperty  = Kind(query.Property)
	KindValue     = Kind(query.Value)
	KindFunction  = Kind(query.Function)
	KindParameter = Kind(query.Parameter)
	KindResource  = Kind(query.Resource)
	KindAttribute = Kind(query.Attribute)
	KindCondition = Kind(query.Condition)
	KindMapping   = Kind(query.Mapping)
	KindFile      = Kind(query.File)
	KindFolder    = Kind(query.Folder)
)

// Completions is what may be written at a position.
type Completions struct {
	// Location is what each item replaces.
	Location
	// Items are in order, best first.
	Items []Completion
	// Partial means that more typing would give other items.
	Partial bool
	// Expected means that one of a set of names belongs here, and not any text.
	Expected bool
}

// Completion is one thing that may be written.
type Completion struct {
	Label string
	Kind  Kind
	// Doc is Markdown.
	Detail, Doc string
	// Text is what is inserted. Snippet, if set, is a fuller form in the snippet syntax of LSP.
	Text, Snippet string
	Deprecated    bool
}

// Complete returns what may be written at a byte offset of a file, however little of it can be read.
func (s *Snapshot) Complete(ctx context.Context, path string, offset int) (Completions, error) {
	var found query.Completions
	if p := s.projectInHaste(ctx, path); p != nil {
		found = p.Complete(path, offset)
	} else if file, err := s.files.Read(path); err == nil {
		found = query.Start(file, offset, analysis.Platforms)
	}
	out := Completions{Location: locate(found.Span), Partial: found.Partial, Expected: found.Expected}
	for _, c := range found.Items {
		out.Items = append(out.Items, Completion{c.Label, Kind(c.Kind), c.Detail, c.Doc, c.Text, c.Snippet, c.Deprecated})
	}
	return out, ctx.Err()
}

// Hover describes a word.
type Hover struct {
	Location
	Markdown string
}

// Hover describes the word at a byte offset of a file, or returns nil. It never shows a hidden parameter's value.
func (s *Snapshot) Hover(ctx context.Context, path string, offset int) (*Hover, error) {
	if p := s.project(ctx, path); p != nil {
		if markdown, span := p.Hover(path, offset); markdown != "" {
			return &Hover{locate(span), markdown}, ctx.Err()
		}
	}
	return nil, ctx.Err()
}

// Definition returns where the word at a byte offset of a file is declared, or the file that it names.
func (s *Snapshot) Definition(ctx context.Context, path string, offset int) (found []Location, err error) {
	if p := s.project(ctx, path); p != nil {
		found = locateAll(p.Definition(path, offset))
	}
	return found, ctx.Err()
}

// References returns the declarations and the uses of the name at a byte offset of a file, in all files.
func (s *Snapshot) References(ctx context.Context, path string, offset int) (declarations, uses []Location, err error) {
	if p := s.project(ctx, path); p != nil {
		declared, used := p.References(path, offset)
		declarations, uses = locateAll(declared), locateAll(used)
	}
	return declarations, uses, ctx.Err()
}

// Link is a word that leads to a file, by absolute path, or else to a URL.
type Link struct {
	Location
	File, URL string
}

// Links returns the links in a file.
func (s *Snapshot) Links(ctx context.Context, path string) (links []Link, err error) {
	if p := s.project(ctx, path); p != nil {
		for _, link := range p.Links(path) {
			links = append(links, Link{locate(link.Span), link.File, link.URL})
		}
	}
	return links, ctx.Err()
}

func locateAll(spans []source.Span) (locations []Location) {
	for _, span := range spans {
		locations = append(locations, locate(span))
	}
	return locations
}
