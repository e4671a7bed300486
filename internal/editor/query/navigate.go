package query

import (
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// wordAt opens a file and returns the word at an offset. If the file cannot be read, both are zero.
func (p *Project) wordAt(path string, offset int) (*file, word) {
	f := p.open(path)
	if f == nil {
		return nil, word{}
	}
	if f.repaired {
		// Repair it again, at the cursor: a syntax error is most likely where the author is typing.
		if doc, _ := syntax.Repair(f.doc.File, offset, p.Platform.Grammar().Mode); doc.Root != nil {
			f = p.cache(fileKey{path, f.environment != nil}, p.readRepaired(doc, f.environment != nil))
		}
	}
	return f, f.wordAt(offset)
}

// Hover describes the word at an offset in Markdown: for a property, say, its
// type, its constraints and what changing it does. It returns nil if there is nothing to say.
func (p *Project) Hover(path string, offset int) *answer.Hover {
	_, w := p.wordAt(path, offset)
	if w.meaning == nil || w.doc == nil {
		return nil
	}
	text := w.doc()
	if w.hoverDoc != nil {
		text = markdown.Paragraphs(text, w.hoverDoc())
	}
	if text == "" {
		return nil
	}
	return &answer.Hover{Location: authoring.Locate(w.span), Markdown: text}
}

// Definition returns where the word at an offset is declared, or the start of the file that it names.
func (p *Project) Definition(path string, offset int) []answer.Location {
	_, w := p.wordAt(path, offset)
	switch {
	case w.meaning == nil:
		return nil
	case w.file != "":
		if text, err := p.Loader.Read(w.file); err == nil {
			return authoring.LocateAll(text.Span(0, 0))
		}
	}
	if w.definition.Valid() {
		return authoring.LocateAll(w.definition)
	}
	var found []source.Span
	for _, m := range w.mentionsAt(offset) {
		if m.declared.Valid() {
			found = append(found, model.Within(m.declared, m.name))
		}
	}
	return authoring.LocateAll(found...)
}

// Links returns a file's links to files that exist, and to the web.
func (p *Project) Links(path string) (links []answer.Link) {
	f := p.open(path)
	if f == nil {
		return nil
	}
	all := f.words(func(text string) bool { return text != "" })
	slices.SortStableFunc(all, func(a, b word) int { return authoring.CompareSpans(a.span, b.span) })
	for _, w := range all {
		if w.file != "" {
			if _, err := p.Loader.Read(w.file); err == nil {
				links = append(links, answer.Link{Location: authoring.Locate(w.span), File: w.file})
			}
		} else if markdown.WebLink("", w.url) != "" {
			links = append(links, answer.Link{Location: authoring.Locate(w.span), URL: w.url})
		}
	}
	return slices.CompactFunc(links, func(a, b answer.Link) bool { return a.Start == b.Start })
}
