package assist

import (
	"os"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// wordAt returns the word at an offset of a file. It is nil if there is none.
func (a assistant) wordAt(path string, offset int) (f *file, w *word, span source.Span) {
	f = a.open(path)
	if f != nil {
		w, span = f.wordAt(offset)
	}
	return f, w, span
}

// Hover implements authoring.Assistant.
func (a assistant) Hover(path string, offset int) *answer.Hover {
	f, w, span := a.wordAt(path, offset)
	if w == nil || w.doc == nil || f.isInSecret(offset) && w.symbol.name == "" && w.kind != answer.Function {
		return nil
	}
	// A name that nothing declares or sets is a mistake, and no config key.
	isOwnKey := w.symbol.kind == answer.Parameter && !strings.Contains(w.symbol.name, ":")
	if isOwnKey && !slices.Contains(f.configNames(), w.symbol.name) {
		return nil
	}
	text := w.doc()
	if w.more != nil {
		text = markdown.Paragraphs(text, w.more())
	}
	if text == "" {
		return nil
	}
	return &answer.Hover{Location: authoring.Locate(span), Markdown: text}
}

// isInSecret reports whether an offset is in the argument of fn::secret.
func (f *file) isInSecret(offset int) bool {
	return slices.ContainsFunc(f.doc.PathAt(offset), func(step syntax.Step) bool {
		return !step.InKey && strings.EqualFold(step.Name(), "fn::secret")
	})
}

// Definition implements authoring.Assistant. A config key's declaration leads on to the stacks that set it.
func (a assistant) Definition(path string, offset int) []answer.Location {
	f, w, span := a.wordAt(path, offset)
	switch {
	case f == nil:
		return nil
	case w != nil && w.symbol.name != "":
		all := f.occurrences(w.symbol)
		declarations := spansOf(all, declares)
		isDeclaration := slices.ContainsFunc(declarations, func(at source.Span) bool {
			return at.File.Path == path && span.Contains(int(at.Start))
		})
		if values := spansOf(all, sets); len(values) > 0 && (isDeclaration || len(declarations) == 0) {
			return authoring.LocateAll(values...)
		}
		return authoring.LocateAll(declarations...)
	case w != nil && w.declared.Valid():
		return authoring.LocateAll(w.declared)
	}
	for _, named := range f.namedFiles() {
		if named.span.Contains(offset) && named.File != "" {
			start := answer.Position{Line: 1}
			return []answer.Location{{Path: named.File, Start: start, End: start}}
		}
	}
	return nil
}

// References implements authoring.Assistant.
func (a assistant) References(path string, offset int) (declarations, uses []answer.Location) {
	f, w, _ := a.wordAt(path, offset)
	if w == nil || w.symbol.name == "" {
		return nil, nil
	}
	all := f.occurrences(w.symbol)
	return authoring.LocateAll(spansOf(all, declares)...), authoring.LocateAll(spansOf(all, sets, reads, readsByKey)...)
}

// A namedFile is a link with its span.
type namedFile struct {
	answer.Link
	span source.Span
}

// namedFiles returns the files that exist among those that the program reads, and the addresses that it fetches.
func (f *file) namedFiles() (found []namedFile) {
	add := func(written *syntax.Node, link answer.Link) {
		info, err := os.Stat(link.File)
		if link.URL != "" || err == nil && info.Mode().IsRegular() {
			span := model.Within(written.Span, written.Text)
			link.Location = authoring.Locate(span)
			found = append(found, namedFile{link, span})
		}
	}
	if f.isStack {
		return nil
	}
	if main := child(f.doc.Root, "main"); main.Is(syntax.String) && f.doc != f.programDoc() {
		add(main, answer.Link{File: f.programDoc().File.Path})
	}
	read.Walk(f.doc.Root, func(n *syntax.Node) {
		if len(n.Pairs) != 1 || !n.Pairs[0].Value.Is(syntax.String) {
			return
		}
		argument := n.Pairs[0].Value
		name, _ := program.FunctionName(n.Pairs[0].Name)
		// An address may hold credentials, or a signature in its query.
		isPublic := strings.HasPrefix(argument.Text, "http") && !strings.ContainsAny(argument.Text, "$@?")
		switch function := program.Language().Functions[name]; {
		case function == nil:
		case slices.Contains(function.Names, model.FileName):
			add(argument, answer.Link{File: f.localPath(program.ProjectOf(f.module).Folder, argument.Text)})
		case function.Usage == "url" && isPublic && !f.isInSecret(int(argument.Span.Start)):
			add(argument, answer.Link{URL: argument.Text})
		}
	})
	return found
}

// Links implements authoring.Assistant.
func (a assistant) Links(path string) (links []answer.Link) {
	if f := a.open(path); f != nil {
		for _, named := range f.namedFiles() {
			links = append(links, named.Link)
		}
	}
	return links
}

// Symbols implements authoring.Assistant.
func (a assistant) Symbols(path string) (outline []answer.Symbol) {
	f := a.open(path)
	if f == nil {
		return nil
	}
	for _, pair := range f.doc.Root.Pairs {
		at := slices.IndexFunc(sections, func(s section) bool { return strings.EqualFold(s.name, pair.Name) })
		if at < 0 || len(pair.Value.Pairs) == 0 {
			continue
		}
		holder := layout.Symbol(pair, answer.Keyword)
		for _, declared := range pair.Value.Pairs {
			entry := layout.Symbol(declared, sections[at].kind)
			if !f.isStack && (entry.Kind == answer.Resource || entry.Kind == answer.Parameter) {
				entry.Detail = textOf(child(declared.Value, "type"))
			}
			// An entry that a YAML merge brings in is written elsewhere.
			if markdown.OneLine(declared.Name) != "" && layout.Extent(pair).Contains(int(declared.Key.Start)) {
				holder.Children = append(holder.Children, entry)
			}
		}
		outline = append(outline, holder)
	}
	return outline
}

// ResourcesLine implements authoring.Assistant.
func (a assistant) ResourcesLine(path string) int {
	if f := a.open(path); f != nil {
		if pair := entry(f.doc.Root, "resources"); pair != nil {
			return f.doc.File.LineOf(int(pair.Key.Start))
		}
	}
	return 1
}
