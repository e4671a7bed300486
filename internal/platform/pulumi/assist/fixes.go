package assist

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
)

// openUnchanged returns the file of a finding, or nil if that has changed since or does not parse.
func (a assistant) openUnchanged(finding model.Diagnostic) *file {
	f := a.open(finding.Span.File.Path)
	if f == nil || f.repaired[f.path] != nil || f.doc.File.Text != finding.Span.File.Text {
		return nil
	}
	return f
}

// Fixes implements authoring.Assistant: it adds missing properties, declares a config key, or suppresses the finding.
func (a assistant) Fixes(finding model.Diagnostic) (fixes []answer.Fix) {
	f := a.openUnchanged(finding)
	if f == nil {
		return nil
	}
	add := func(title string, edit model.Edit) {
		if edit.Span.Valid() {
			fixes = append(fixes, answer.Fix{Title: title, Edits: authoring.LocateEdits(edit)})
		}
	}
	quoted := moreslices.Map(finding.Names, model.Quote)
	switch {
	case f.isStack:
	case finding.Rule == model.RuleMissingProperty:
		add("Add "+model.Join(quoted, "and"), f.addProperties(finding))
	case finding.Rule == model.RuleUndefinedParameter || finding.Rule == model.RuleUnpaired:
		if w, _ := f.wordAt(int(finding.Span.Start)); w != nil && w.kind == answer.Parameter {
			add("Declare config key "+model.Quote(w.name), f.declareConfig(w.name))
		}
	}
	// JSON has no comments.
	if title, comment := authoring.Suppression(finding); comment != "" && !f.doc.JSON {
		add(title, layoutOf(f.doc).AddComment(int(finding.Span.Start), comment))
	}
	return fixes
}

// addProperties looks, from the finding outwards, for the map that lacks the properties.
func (f *file) addProperties(finding model.Diagnostic) model.Edit {
	around := f.doc.PathAt(int(finding.Span.Start))
	for depth := len(around); depth > 0; depth-- {
		path := slices.Clone(around[:depth])
		path[depth-1].InKey = false
		at := f.placeAt(path)
		written := path[depth-1].Target()
		// A finding at a resource or an invocation is about the map under one of its keys, which may be missing too.
		missingKey := ""
		for _, key := range []string{"properties", "arguments"} {
			holder := named(keysOf(at), key)
			if holder == nil || holder.kind != answer.Keyword {
				continue
			}
			at = holder.value(nil)
			if pair := entry(written, key); pair != nil {
				path = append(path, syntax.Step{Node: written, Pair: pair})
			} else {
				missingKey = key
			}
		}
		var entries []layout.Entry
		for _, name := range finding.Names {
			if w := named(keysOf(at), name); w != nil && w.required {
				entries = append(entries, layout.Entry{Name: name, Value: f.blankValue(w)})
			}
		}
		if len(entries) == 0 {
			continue
		}
		if missingKey != "" {
			entries = []layout.Entry{{Name: missingKey, Entries: entries}}
		}
		return layoutOf(f.doc).AddEntries(path, entries)
	}
	return model.Edit{}
}

func keysOf(at *place) []*word {
	if at.keys == nil {
		return nil
	}
	return at.keys()
}

// blankValues has a value of each type, by the first word of its name.
var blankValues = map[string]string{"list": "[]", "map": "{}", "integer": "0", "number": "0"}

// blankValue returns a value of a property's type, for the author to fill in.
func (f *file) blankValue(property *word) string {
	allowed, _ := property.value(nil).values("")
	kind, _, _ := strings.Cut(property.detail, " ")
	switch {
	case len(allowed) > 0 && allowed[0].isLiteral:
		return allowed[0].name
	case len(allowed) > 0:
		return layout.Scalar(allowed[0].name, f.doc.JSON)
	case blankValues[kind] != "":
		return blankValues[kind]
	}
	return `""`
}

// declareConfig returns an edit that declares a string among the project's config.
func (f *file) declareConfig(name string) model.Edit {
	doc := f.module.Doc
	if f.repaired[doc.File.Path] != nil || f.module.Parameters.Get(name) != nil || !nameForm().MatchString(name) {
		return model.Edit{}
	}
	isString := layout.Entry{Name: "type", Value: layout.Scalar("string", doc.JSON)}
	declaration := []layout.Entry{{Name: name, Entries: []layout.Entry{isString}}}
	if pair := entry(doc.Root, "config"); pair != nil {
		return layoutOf(doc).AddEntries([]syntax.Step{{Node: doc.Root, Pair: pair}}, declaration)
	}
	section := layout.Entry{Name: "config", Entries: declaration}
	for _, pair := range doc.Root.Pairs {
		if slices.Contains([]string{"variables", "resources", "outputs"}, pair.Name) {
			return layoutOf(doc).AddSection(pair, section)
		}
	}
	return layoutOf(doc).AddSection(doc.Root.Pairs[len(doc.Root.Pairs)-1], section)
}

// WaysOut implements authoring.Assistant: it offers to ignore the changes that replace a resource. The alias for a renamed
// one comes with the finding.
func (a assistant) WaysOut(loss authoring.Loss) (escapes []authoring.Escape) {
	for _, group := range authoring.ByDefinition(loss.Lost) {
		at := group[0].Span
		f := a.open(at.File.Path)
		if f == nil || loss.IsOld(at) || f.repaired[f.path] != nil {
			continue
		}
		properties := forcingProperties(group)
		path := f.doc.PathAt(int(at.Start))
		if len(properties) == 0 || len(path) != 2 {
			continue
		}
		path[1].InKey = false
		if edit := f.ignoreChanges(path, properties); edit.Span.Valid() {
			title := "Ignore changes to " + authoring.SomeOf(properties) + " of " + model.Quote(path[1].Name())
			fix := answer.Fix{Title: title, Edits: authoring.LocateEdits(edit)}
			escapes = append(escapes, authoring.Escape{Fix: fix, Spares: group})
		}
	}
	return escapes
}

// forcingProperties lists the paths of the properties whose changes destroy a resource.
func forcingProperties(changes []plan.Change) (paths []string) {
	for _, change := range changes {
		for _, reason := range change.Reasons {
			_, err := program.PropertyPath(stringNode(reason.Property))
			if reason.Forces && err == nil && !slices.Contains(paths, reason.Property) {
				paths = append(paths, reason.Property)
			}
		}
	}
	return paths
}

// ignoreChanges returns the edit that adds some properties to that option of the resource at a path.
func (f *file) ignoreChanges(path []syntax.Step, properties []string) model.Edit {
	file := layoutOf(f.doc)
	items := moreslices.Map(properties, func(property string) string { return layout.Scalar(property, f.doc.JSON) })
	option := []layout.Entry{{Name: "ignoreChanges", Value: "[" + strings.Join(items, ", ") + "]"}}
	resource := path[len(path)-1].Target()
	options := entry(resource, "options")
	list := child(resource, "options", "ignoreChanges")
	switch {
	case options == nil:
		return file.AddEntries(path, []layout.Entry{{Name: "options", Entries: option}})
	case list == nil:
		return file.AddEntries(append(path, syntax.Step{Node: resource, Pair: options}), option)
	case len(list.Items) == 0:
		return model.Edit{Span: list.Span, Text: option[0].Value}
	}
	separator := ", "
	if list.Style == syntax.Block {
		separator = file.LineBreak() + layout.MarginOf(list.Span) + "- "
	}
	start := list.Items[0].Span
	start.End = start.Start
	return model.Edit{Span: start, Text: strings.Join(items, separator) + separator}
}

// Refactorings implements authoring.Assistant. There are none for Pulumi.
func (assistant) Refactorings(string, int) []answer.Refactoring { return nil }
