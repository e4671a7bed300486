package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/engine/internal/query"
)

// mostSymbols bounds the answer of FindSymbols.
const mostSymbols = 500

// Symbol is an entry of an outline.
type Symbol struct {
	// Location is the name, and Extent the name with all that follows it.
	Location
	Extent       Location
	Name, Detail string
	Kind         Kind
	Children     []Symbol
}

// Symbols returns the sections of a file, each with the names in it as its children.
func (s *Snapshot) Symbols(ctx context.Context, path string) (sections []Symbol, err error) {
	if p := s.project(ctx, path); p != nil {
		sections = symbolsOf(p.Symbols(path))
	}
	return sections, ctx.Err()
}

func symbolsOf(found []query.Symbol) (symbols []Symbol) {
	for _, f := range found {
		symbols = append(symbols, Symbol{locate(f.Span), locate(f.Extent), f.Name, f.Detail, Kind(f.Kind), symbolsOf(f.Children)})
	}
	return symbols
}

// FindSymbols returns the declarations in the project whose names have the
// letters of text, in order: the best few hundred, each as the child of its section.
func (s *Snapshot) FindSymbols(ctx context.Context, text string) ([]Symbol, error) {
	files, err := s.index(ctx, s.workspace.options.Dir)
	if err != nil {
		return nil, err
	}
	// By how well they match: the whole name, a part of it, or scattered letters.
	var ranks [3][]query.Symbol
	for _, file := range files {
		if file.Environment || ctx.Err() != nil {
			continue
		}
		p := s.projectOn(ctx, file.Path, file.Platform, func() []indexed { return files })
		for _, section := range p.Symbols(file.Path) {
			section.Name = filepath.Base(file.Path) + ": " + section.Name
			for _, child := range section.Children {
				rank := slices.Index([]bool{
					strings.EqualFold(child.Name, text), strings.Contains(strings.ToLower(child.Name), strings.ToLower(text)), query.Matches(text, child.Name),
				}, true)
				if rank >= 0 && len(ranks[rank]) < mostSymbols {
					section.Children = []query.Symbol{child}
					ranks[rank] = append(ranks[rank], section)
				}
			}
		}
	}
	found := slices.Concat(ranks[:]...)
	return symbolsOf(found[:min(len(found), mostSymbols)]), ctx.Err()
}
