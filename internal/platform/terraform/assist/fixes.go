package assist

import (
	"cmp"
	"path/filepath"
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// Fixes returns the fixes that add a missing argument, declare a variable, or suppress a finding with a comment.
// There are none in JSON, or if the file has changed since the finding or does not parse.
func (a *assistant) Fixes(finding model.Diagnostic) (fixes []answer.Fix) {
	path := finding.Span.File.Path
	doc := a.open(path)
	if doc == nil || isJSON(path) || a.checkReadable([]string{path}) != nil || doc.File.Text != finding.Span.File.Text {
		return nil
	}
	add := func(title string, edit model.Edit) {
		if edit.Span.Valid() {
			fixes = append(fixes, answer.Fix{Title: title, Edits: authoring.LocateEdits(edit)})
		}
	}
	offset := int(finding.Span.Start)
	switch {
	case len(finding.Names) == 0:
	case finding.Rule == model.RuleMissingProperty:
		add("Add "+model.Join(moreslices.Map(finding.Names, model.Quote), "and"), a.addArguments(doc, offset, finding.Names))
	case finding.Rule == model.RuleUndefinedParameter:
		add("Declare variable "+model.Quote(finding.Names[0]), a.declareVariable(finding.Names[0]))
	}
	if title, comment := authoring.Suppression(finding); comment != "" {
		add(title, addComment(doc, offset, "# "+comment))
	}
	return fixes
}

// addArguments looks, from an offset outwards, for the body that lacks some arguments or blocks.
func (a *assistant) addArguments(doc *syntax.Document, offset int, names []string) (edit model.Edit) {
	w := a.around(offset)
	w.onBody = func(b *body) {
		var fields []authoring.Field
		for _, name := range names {
			if b.Type == "" || b.keys().get(name) == nil || slices.Contains(writtenNames(b.Body, -1), name) {
				return
			}
			fields = append(fields, authoring.Field{Name: name, Property: cmp.Or(b.valueOf(name).property, &schema.Property{})})
		}
		edit = addEntries(b.Body, (&snippet{filled: true}).entries(fields))
	}
	w.walk(doc)
	return edit
}

// declareVariable adds a variable to the file that has the module's last, or else to its main one.
func (a *assistant) declareVariable(name string) model.Edit {
	m := a.module(filepath.Dir(a.path))
	if a.IsEnvironment(a.path) {
		m = nil
		if readers := a.readersOf(a.path); len(readers) == 1 {
			m = readers[0]
		}
	}
	if m == nil || !hcl.IsName(name) || m.nativeFile() == nil {
		return model.Edit{}
	}
	block := "variable " + quote(name) + " {\n\ttype = string\n}"
	for _, p := range slices.Backward(m.Parameters.All) {
		if !isJSON(p.Key.File.Path) && p.Node.Span.Valid() {
			return insertBlockAfter(p.Node.Span, block)
		}
	}
	return appendBlock(m.nativeFile(), block)
}

// addComment adds a comment that covers an offset: at the end of its line, or else above the entry that holds it.
func addComment(doc *syntax.Document, offset int, comment string) model.Edit {
	file := doc.File
	end := lineAt(file, offset).End
	var edits []model.Edit
	if !slices.ContainsFunc(doc.Comments(), func(c source.Span) bool { return c.End == end }) {
		edits = append(edits, insertAt(file, int(end), " "+comment))
	}
	above := func(at int) model.Edit {
		return insertAt(file, int(lineAt(file, at).Start), marginAt(file, at)+comment+laidOut(file, "\n", ""))
	}
	edits = append(edits, above(offset))
	for _, step := range slices.Backward(doc.PathAt(offset)) {
		if step.Pair != nil {
			edits = append(edits, above(int(step.Pair.Key.Start)))
		}
	}
	for _, edit := range edits {
		// Inside a heredoc it would be no comment, but a part of the text.
		after := reader.Parse(source.NewFile(file.Path, file.Text[:edit.Span.Start]+edit.Text+file.Text[edit.Span.End:]))
		if len(after.Problems) == len(doc.Problems) && syntax.Equal(after.Root, doc.Root) {
			return edit
		}
	}
	return model.Edit{}
}
