package query

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// References returns the declarations and the uses of the name at an offset.
func (p *Project) References(path string, offset int) (declarations, uses []answer.Location) {
	var declared, used []source.Span
	f, w := p.wordAt(path, offset)
	seen := map[symbol]bool{}
	for _, m := range w.mentionsAt(offset) {
		if seen[m.symbol] {
			continue
		}
		seen[m.symbol] = true
		for _, o := range f.occurrences(m.symbol) {
			if o.declares() {
				declared = append(declared, o.span)
			} else {
				used = append(used, o.span)
			}
		}
	}
	return authoring.LocateAll(declared...), authoring.LocateAll(used...)
}

// occurrence is a place where a symbol is written. Its siblings and definedBy are those of the word there.
type occurrence struct {
	span      source.Span
	siblings  *syntax.Node
	definedBy string
	// mentions are the symbols that the place stands for: it may set a parameter of several templates.
	mentions []mention
}

// declares reports whether the occurrence is a declaration, as opposed to a use.
func (o occurrence) declares() bool {
	return slices.ContainsFunc(o.mentions, func(m mention) bool {
		return m.declared.File == o.span.File && m.declared.Contains(int(o.span.Start))
	})
}

// occurrences returns every place where a symbol is written, in any file.
func (f *file) occurrences(s symbol) (found []occurrence) {
	files := f.filesReferringTo(s)
	if !slices.Contains(files, f) {
		files = append(files, f)
	}
	for _, other := range files {
		for _, w := range other.words(func(text string) bool { return strings.Contains(text, s.name) }) {
			for _, m := range w.mentions {
				if m.symbol == s {
					span := w.spanOf(m)
					found = append(found, occurrence{span, w.siblings, w.definedBy, w.mentionsAt(int(span.Start))})
				}
			}
		}
	}
	return found
}

// filesReferringTo returns the files that may refer to a symbol which was met in f: the
// templates and environments of every stack that its own template is part of.
func (f *file) filesReferringTo(s symbol) []*file {
	if home := f.templateAt(s.path); s.path != "" && home != nil {
		f = home
	}
	files := []*file{f}
	if s.kind == answer.Condition || s.kind == answer.Mapping {
		return files // these are private to their template
	}
	for _, tree := range f.inStacks() {
		for _, other := range slices.Concat(tree.allTemplates(), tree.environments) {
			if !slices.Contains(files, other) {
				files = append(files, other)
			}
		}
	}
	return slices.DeleteFunc(files, func(other *file) bool {
		return !strings.Contains(other.doc.File.Text, s.name)
	})
}
