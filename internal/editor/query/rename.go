package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// nouns names the kinds of symbol that can be renamed.
var nouns = map[answer.Kind]string{
	answer.Parameter: "parameter",
	answer.Resource:  "resource",
	answer.Attribute: "output",
	answer.Condition: "condition",
	answer.Mapping:   "mapping",
}

var errNotRenamable = errors.New(
	"only a parameter, resource, output, condition or mapping that the project declares can be renamed")

// Renamable returns the name at an offset, if it can be renamed.
func (p *Project) Renamable(path string, offset int) (name string, at answer.Location, err error) {
	_, w := p.wordAt(path, offset)
	mentions := w.mentionsAt(offset)
	if len(mentions) == 0 || nouns[mentions[0].kind] == "" {
		return "", at, errNotRenamable
	}
	if first := mentions[0]; first.declared.Valid() && !strings.Contains(first.declared.Text(), first.name) {
		return "", at, fmt.Errorf("%s is generated, so it cannot be renamed by itself", model.Quote(first.name))
	}
	span := w.spanOf(mentions[0])
	return span.Text(), authoring.Locate(span), nil
}

// Rename returns the edits that rename the name at an offset, in every file that
// refers to it, and what the author should know before making them: above all,
// that renaming a resource destroys it. It returns an error and no edits if the
// new name is invalid or taken, or if some use is known not to be safe to edit.
func (p *Project) Rename(path string, offset int, to string) (_ []answer.Edit, warning string, err error) {
	if _, _, err := p.Renamable(path, offset); err != nil {
		return nil, "", err
	}
	f, w := p.wordAt(path, offset)
	renamed, places := f.linkedSymbols(w.mentionsAt(offset))
	from := renamed[0].name
	if to == from {
		return nil, "", nil
	}
	if to == "" || strings.ContainsAny(to, ".:/ \t'\"\\$*%") || !layout.IsPlain(to) {
		return nil, "", fmt.Errorf("%s cannot be a name: use letters, digits, _ and -, "+
			"and nothing that YAML reads as a number or a boolean", model.Quote(to))
	}
	var spans []source.Span
	for _, o := range places {
		where := authoring.LineName(f.path, o.span)
		switch {
		case o.span.Text() != from:
			return nil, "", fmt.Errorf("the name is not spelt out at %s, so it cannot be renamed", where)
		case o.definedBy != "":
			return nil, "", fmt.Errorf("at %s the name may also be that of %s, so it cannot be renamed",
				where, o.definedBy)
		case o.siblings.Pair(to) != nil:
			return nil, "", fmt.Errorf("%s is already taken, beside %s", model.Quote(to), where)
		}
		spans = append(spans, o.span)
	}
	var edits []model.Edit
	for _, span := range authoring.SortedSpans(spans) {
		edits = append(edits, model.Edit{Span: span, Text: to})
	}
	for _, m := range renamed {
		if err := f.checkRename(m.symbol, to, edits); err != nil {
			return nil, "", err
		}
	}
	return authoring.LocateEdits(edits...), f.renameWarning(renamed, to), nil
}

// linkedSymbols returns the symbols that must be renamed together, and their places. One
// key of an environment may set parameters of several templates, and ties them.
func (f *file) linkedSymbols(start []mention) (symbols []mention, places []occurrence) {
	add := func(mentions []mention) {
		for _, m := range mentions {
			if !slices.ContainsFunc(symbols, func(known mention) bool { return known.symbol == m.symbol }) {
				symbols = append(symbols, m)
			}
		}
	}
	add(start)
	for i := 0; i < len(symbols); i++ { // symbols grows meanwhile
		for _, o := range f.occurrences(symbols[i].symbol) {
			places = append(places, o)
			add(o.mentions)
		}
	}
	return symbols, places
}

// checkRename refuses a rename that could miss a place, or that the language's own rules forbid.
func (f *file) checkRename(s symbol, to string, edits []model.Edit) error {
	for _, other := range f.filesReferringTo(s) {
		if other.repaired {
			return fmt.Errorf("mend the syntax error in %s first: a use of the name could be missed",
				f.relative(other.path))
		}
	}
	home := f.templateAt(s.path)
	isParameterOrResource := s.kind == answer.Parameter || s.kind == answer.Resource
	for name, function := range home.language().Functions {
		readsBoth := isParameterOrResource && nameKind(function, 0) == model.ParameterOrResourceName
		if readsBoth && home.namesOfKind(model.ParameterOrResourceName, "").get(to) != nil {
			return fmt.Errorf("%s is already taken: %s could not tell the parameter from the resource",
				model.Quote(to), name)
		}
	}
	if s.kind == answer.Parameter {
		for _, tree := range home.inStacks() {
			if tree.env.Default(to) != nil {
				return fmt.Errorf("an environment already gives a value to parameters named %s", model.Quote(to))
			}
		}
	}
	return home.newErrorAfter(edits)
}

// newErrorAfter returns an error that reading the template would give only after some edits, or nil.
func (f *file) newErrorAfter(edits []model.Edit) error {
	var text strings.Builder
	old := f.doc.File.Text
	var done int32 // how much of old has been copied
	for _, edit := range edits {
		if edit.Span.File.Path == f.path {
			text.WriteString(old[done:edit.Span.Start] + edit.Text)
			done = edit.Span.End
		}
	}
	text.WriteString(old[done:])
	after := f.Platform.Grammar().Template(syntax.Parse(source.NewFile(f.path, text.String()), f.Platform.Grammar().Mode))
	before := map[string]int{}
	for _, finding := range f.template.Findings {
		before[finding.Rule]++
	}
	for _, finding := range after.Findings {
		before[finding.Rule]--
		if before[finding.Rule] < 0 && finding.Severity == model.Error {
			return errors.New(finding.Text())
		}
	}
	return nil
}

// renameWarning returns what the author should know before a rename, or "".
func (f *file) renameWarning(renamed []mention, to string) string {
	first := renamed[0]
	var warnings, homes []string
	for _, m := range renamed {
		homes = append(homes, f.relative(m.path))
		if m.kind == answer.Parameter && f.templateAt(m.path).template.ComputedNames {
			warnings = append(warnings,
				f.relative(m.path)+" computes the names of parameters, and those uses are not renamed.")
		}
	}
	if first.kind == answer.Resource {
		warnings = append(warnings, fmt.Sprintf(
			"Renaming %s destroys it: the next update deletes it and creates a new, empty resource.",
			model.Quote(first.name)))
		for _, m := range renamed {
			warnings = append(warnings, f.patternWarnings(m.symbol, to)...)
		}
	}
	if len(homes) > 1 {
		warnings = append(warnings, fmt.Sprintf("The %s %s is renamed in %s, because one line refers to them all.",
			nouns[first.kind], model.Quote(first.name), model.Join(homes, "and")))
	}
	return strings.Join(warnings, " ")
}
