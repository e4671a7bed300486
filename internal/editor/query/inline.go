package query

import (
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// inlineParameter puts the default of the parameter at an offset in the place of each use, and removes it.
//
// A plan does not compare outputs, nor resources that a condition turns off. So it cannot vouch for a parameter
// that something gives another value, which is refused here.
func (f *file) inlineParameter(offset int) (none answer.Refactoring) {
	mentions := f.wordAt(offset).mentionsAt(offset)
	if len(mentions) != 1 || mentions[0].kind != answer.Parameter || mentions[0].path != f.path {
		return none
	}
	parameter := f.template.Parameters.Get(mentions[0].name)
	hasPlainDefault := parameter.Default != nil && parameter.Type != nil && !parameter.Type.Indirect
	if !hasPlainDefault || authoring.IsSecret(parameter) || f.template.ComputedNames || f.hasDefaultElsewhere(parameter.Name) {
		return none
	}
	if isRespelled(parameter.Node.Get(f.language().ParameterKeys.For(model.RoleDefault).Name), parameter.Default) {
		return none
	}
	var edits []model.Edit
	for _, o := range f.occurrences(mentions[0].symbol) {
		if o.declares() {
			continue
		}
		edit := f.inlineUse(o, parameter.Default)
		if !edit.Span.Valid() {
			return none
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 || f.isNamedOutside(parameter, edits) {
		return none
	}
	section := f.language().Sections.For(model.RoleParameters).Name
	if declared := f.doc.Root.Get(section); len(declared.Pairs) > 1 {
		edits = append(edits, f.removePair(declared, parameter.Name))
	} else {
		edits = append(edits, f.removePair(f.doc.Root, section))
	}
	slices.SortFunc(edits, func(a, b model.Edit) int { return authoring.CompareSpans(a.Span, b.Span) })
	title := "Inline parameter " + model.Quote(parameter.Name)
	return answer.Refactoring{Title: title, Inlines: true, Edits: authoring.LocateEdits(slices.Compact(edits)...)}
}

// isNamedOutside reports whether a parameter's name is a value at some place that neither its declaration nor some
// edits cover. That may be a use in a section which only another tool reads.
func (f *file) isNamedOutside(parameter *model.Parameter, edits []model.Edit) (named bool) {
	read.Walk(f.doc.Root, func(node *syntax.Node) {
		at := int(node.Span.Start)
		covers := func(edit model.Edit) bool { return edit.Span.Contains(at) }
		if node.Is(syntax.String) && node.Text == parameter.Name && !parameter.Node.Span.Contains(at) {
			named = named || !slices.ContainsFunc(edits, covers)
		}
	})
	return named
}

// embeddable matches the texts that mean the same inside a string, however that is quoted.
var embeddable = regexp.MustCompile(`^\w([\w./:@=+-]*\w)?$`)

// inlineUse returns the edit that puts a value in the place of one use of a parameter, or no edit if it cannot.
func (f *file) inlineUse(use occurrence, v *value.Value) model.Edit {
	text := f.doc.File
	if use.span.File.Path != f.path {
		return model.Edit{}
	}
	start := int(use.span.Start)
	end := int(use.span.End)
	if strings.HasSuffix(text.Text[:start], "${") && strings.HasPrefix(text.Text[end:], "}") {
		if !v.Scalar() || !embeddable.MatchString(v.JSONText()) {
			return model.Edit{}
		}
		return model.Edit{Span: text.Span(start-len("${"), end+len("}")), Text: v.JSONText()}
	}
	path := f.doc.PathAt(start)
	if len(path) < 2 || !isScalar(path[len(path)-1].Target()) {
		return model.Edit{}
	}
	call := path[len(path)-1]
	if call.Target().Tag == "" {
		call = path[len(path)-2]
	}
	if function, _ := f.callAt(call.Target()); function == nil || !readsParameter(function) {
		return model.Edit{}
	}
	return f.replaceValue(call.Pair, call.Target(), f.valueText(v))
}

// valueText writes a value on one line.
func (f *file) valueText(v *value.Value) string {
	switch v.Kind {
	case value.String:
		return layout.Scalar(v.Str, f.doc.JSON)
	case value.List:
		var items []string
		for _, item := range v.Parts() {
			items = append(items, f.valueText(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case value.Map:
		var entries []layout.Entry
		for _, field := range v.Fields {
			entries = append(entries, layout.Entry{Name: field.Name, Value: f.valueText(field.Value)})
		}
		return "{" + f.layout().FlowText(entries, ", ") + "}"
	case value.Null:
		return "null"
	}
	return v.JSONText()
}
