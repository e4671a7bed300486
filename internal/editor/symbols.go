package editor

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
)

// mostSymbols bounds the answer of FindSymbols.
const mostSymbols = 500

// Links returns a file's links to files that exist, and to the web.
func (s *Snapshot) Links(ctx context.Context, path string) (links []answer.Link, err error) {
	if p := s.project(ctx, path); p != nil {
		links = p.Links(path)
	}
	return links, ctx.Err()
}

// Symbols returns the sections of a file, each with the names in it as its children.
func (s *Snapshot) Symbols(ctx context.Context, path string) (sections []answer.Symbol, err error) {
	if p := s.project(ctx, path); p != nil {
		sections = p.Symbols(path)
	}
	return sections, ctx.Err()
}

// FindSymbols returns the declarations in the project whose names have the
// letters of text, in order: the best few hundred, each as the child of its section.
func (s *Snapshot) FindSymbols(ctx context.Context, text string) ([]answer.Symbol, error) {
	files, err := s.filesAround(ctx, s.workspace.files.Options.Dir)
	if err != nil {
		return nil, err
	}
	var byRank [3][]answer.Symbol
	for _, file := range files {
		if file.isEnvironment || ctx.Err() != nil {
			continue
		}
		p := assistantOf(s.newProject(ctx, file.path, file.platform, func() []projectFile { return files }))
		for _, section := range p.Symbols(file.path) {
			if section.Kind == answer.Keyword {
				section.Name = filepath.Base(file.path) + ": " + section.Name
			} else {
				section = answer.Symbol{Name: s.shortName(file.path), Children: []answer.Symbol{section}}
			}
			for _, child := range section.Children {
				if rank := matchRank(text, child.Name); rank >= 0 && len(byRank[rank]) < mostSymbols {
					section.Children = []answer.Symbol{child}
					byRank[rank] = append(byRank[rank], section)
				}
			}
		}
	}
	found := slices.Concat(byRank[:]...)
	return found[:min(len(found), mostSymbols)], ctx.Err()
}

// matchRank is 0 if a text is the whole name, 1 if a part of it, 2 if scattered letters of it, and otherwise -1.
func matchRank(text, name string) int {
	text = strings.ToLower(text)
	name = strings.ToLower(name)
	return slices.Index([]bool{name == text, strings.Contains(name, text), authoring.Matches(text, name)}, true)
}
