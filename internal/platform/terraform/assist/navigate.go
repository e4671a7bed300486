package assist

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
)

// meaningAt returns the word at an offset, and its meaning or nil.
func (a *assistant) meaningAt(path string, offset int) (word, *meaning) {
	w, ok := a.wordAt(a.open(path), offset)
	if !ok {
		return w, nil
	}
	return w, w.meaning()
}

// Hover describes the word at an offset.
func (a *assistant) Hover(path string, offset int) *answer.Hover {
	w, found := a.meaningAt(path, offset)
	if found == nil || found.doc == nil {
		return nil
	}
	if len(w.variablesSet()) > 0 && len(w.body.Labels) > 0 {
		a.call = w.body.Labels[0].Text
	}
	text := found.doc()
	if found.hoverDoc != nil {
		text = markdown.Paragraphs(text, found.hoverDoc())
	}
	return &answer.Hover{Location: authoring.Locate(w.span), Markdown: text}
}

// Definition returns where the word at an offset is declared, or the start of the file that it names.
func (a *assistant) Definition(path string, offset int) []answer.Location {
	w, found := a.meaningAt(path, offset)
	if found == nil {
		return nil
	}
	if found.file != "" {
		if file, err := a.Loader.Read(found.file); err == nil {
			return authoring.LocateAll(file.Span(0, 0))
		}
	}
	var places []source.Span
	for _, each := range append(w.variablesSet(), found) {
		if each.declared.Valid() {
			places = append(places, each.declared)
		}
	}
	return authoring.LocateAll(places...)
}

// variablesSet returns the variables that a word sets. A file of values may serve several modules.
func (w word) variablesSet() (variables []*meaning) {
	if w.role != asKey || w.body == nil || w.holder != w.body.Body || w.body.shape.Argument(w.text) != nil {
		return nil
	}
	for _, m := range w.body.modules() {
		if found := m.variables().get(w.text); found != nil {
			variables = append(variables, found)
		}
	}
	return variables
}

// Links returns the words that name a file or a module that exists.
func (a *assistant) Links(path string) (links []answer.Link) {
	w := &walker{assistant: a, wanted: func(source.Span) bool { return true }}
	w.onWord = func(each word) {
		if each.role != asPath {
			return
		}
		if file := each.meaning().file; file != "" {
			if _, err := a.Loader.Read(file); err == nil {
				links = append(links, answer.Link{Location: authoring.Locate(each.span), File: file})
			}
		}
	}
	w.walk(a.open(path))
	return links
}

// References returns the declarations and the uses of the name at an offset.
func (a *assistant) References(path string, offset int) (declarations, uses []answer.Location) {
	w, found := a.meaningAt(path, offset)
	var all []word
	switch {
	case found == nil:
	case found.symbol.address != "":
		all = a.occurrences(found.symbol, a.filesThatMayUse(found.symbol))
	case found.declared.Valid():
		// It is a name of a loop, or the key of an object.
		all = a.search(w.text, []string{path}, func(other word) bool {
			meant := other.meaning()
			return meant != nil && meant.declared == found.declared
		})
	}
	var declared, used []source.Span
	for _, each := range all {
		if each.role == asDeclaration {
			declared = append(declared, each.span)
		} else {
			used = append(used, each.span)
		}
	}
	return authoring.LocateAll(declared...), authoring.LocateAll(used...)
}

// filesThatMayUse lists the files that have a symbol's name, among those of its module, of the callers, and of values.
func (a *assistant) filesThatMayUse(s symbol) (paths []string) {
	home := a.module(s.dir)
	modules := []*module{home}
	if s.prefix() != "local." {
		modules = home.withCallers()
	}
	if s.prefix() == "var." {
		paths = home.valueFiles()
	}
	for _, m := range modules {
		paths = append(paths, m.files()...)
	}
	if !slices.Contains(paths, a.path) {
		paths = append(paths, a.path)
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		doc, err := a.Loader.Parse(path, reader.Parse)
		return err != nil || !strings.Contains(doc.File.Text, s.name())
	})
}

// occurrences returns the words that stand for a symbol in some files.
func (a *assistant) occurrences(s symbol, paths []string) []word {
	return a.search(s.name(), paths, func(w word) bool {
		// Only a module's variables are set by a key, so no provider's schema need be looked at.
		if w.role == asKey {
			return slices.ContainsFunc(w.variablesSet(), func(variable *meaning) bool { return variable.symbol == s })
		}
		found := w.meaning()
		return found != nil && found.symbol == s
	})
}

// search returns the words of some files that have a text, and pass a test.
func (a *assistant) search(text string, paths []string, test func(word) bool) (found []word) {
	hasText := func(span source.Span) bool { return span.Valid() && strings.Contains(span.Text(), text) }
	w := &walker{assistant: a, wanted: hasText}
	w.onWord = func(each word) {
		if each.text == text && test(each) {
			found = append(found, each)
		}
	}
	for _, path := range paths {
		w.walk(a.parse(path))
	}
	return found
}
