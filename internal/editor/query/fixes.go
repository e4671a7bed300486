package query

import (
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

// Fixes returns the fixes for a finding that depend on the layout of its file:
// adding a missing property, declaring a parameter, or suppressing the finding
// with a comment. Simple replacements come with the finding and are not repeated.
// There are none if the file has changed since the finding, or does not parse.
func (p *Project) Fixes(finding model.Diagnostic) (fixes []answer.Fix) {
	f := p.open(finding.Span.File.Path)
	if f == nil || f.repaired || f.doc.File.Text != finding.Span.File.Text {
		return nil
	}
	add := func(title string, edit model.Edit) {
		if edit.Span.Valid() {
			fixes = append(fixes, answer.Fix{Title: title, Edits: authoring.LocateEdits(edit)})
		}
	}
	if f.template != nil && f.language() != nil && len(finding.Names) > 0 {
		quoted := make([]string, len(finding.Names))
		for i, name := range finding.Names {
			quoted[i] = model.Quote(name)
		}
		switch finding.Rule {
		case model.RuleMissingProperty:
			add("Add "+model.Join(quoted, "and"), f.addProperties(finding))
		case model.RuleUndefinedParameter:
			add("Declare parameter "+quoted[0], f.declareParameter(finding.Names[0]))
		}
	}
	if title, comment := authoring.Suppression(finding); comment != "" && !f.doc.JSON { // JSON has no comments
		add(title, f.layout().AddComment(int(finding.Span.Start), comment))
	}
	return fixes
}

// addProperties looks, from the finding outwards, for the map that lacks the properties.
func (f *file) addProperties(finding model.Diagnostic) model.Edit {
	around := f.doc.PathAt(int(finding.Span.Start))
	for depth := len(around); depth > 0; depth-- {
		path := slices.Clone(around[:depth])
		path[depth-1].InKey = false
		s := f.slotAt(path)
		node := path[depth-1].Target()
		missingKey := "" // the key of the properties, if that must be added too
		if key := f.propertiesKeyOf(s, node); key != "" {
			pair := node.Pair(key)
			if pair == nil {
				missingKey = key
				pair = &syntax.Pair{Value: &syntax.Node{}}
			} else {
				path = append(path, syntax.Step{Node: node, Pair: pair})
			}
			s = s.keys.get(key).valueSlot(pair.Value)
		}
		var entries []layout.Entry
		for _, name := range finding.Names {
			if found := s.keys.get(name); found != nil && found.required {
				entries = append(entries, layout.Entry{Name: name, Value: f.blankValue(found)})
			}
		}
		if len(entries) == 0 {
			continue
		}
		if missingKey != "" {
			entries = []layout.Entry{{Name: missingKey, Entries: entries}}
		}
		return f.layout().AddEntries(path, entries)
	}
	return model.Edit{}
}

// propertiesKeyOf returns the key that holds the properties, if a map defines a resource or a group's members.
func (f *file) propertiesKeyOf(s *slot, node *syntax.Node) string {
	for _, pair := range node.Pairs {
		if found := s.keys.get(pair.Name); found != nil && found.valueSlot != nil {
			if key := found.valueSlot(pair.Value).propertiesKey; key != "" && s.keys.get(key) != nil {
				return key
			}
		}
	}
	return ""
}

// blankValue returns a value of the right type, for the author to fill in.
func (f *file) blankValue(found *meaning) string {
	switch found.valueKind {
	case schema.List:
		return "[]"
	case schema.Map:
		return "{}"
	}
	values := found.valueSlot(&syntax.Node{}).values
	for _, name := range values.all() {
		if v := values.get(name); v != nil && v.literal {
			return name
		} else if v != nil && v.kind == answer.Value {
			return layout.Scalar(name, f.doc.JSON)
		}
	}
	if found.valueKind == schema.Integer || found.valueKind == schema.Number {
		return "0"
	}
	return `""`
}

// declareParameter returns an edit that declares a string parameter.
func (f *file) declareParameter(name string) model.Edit {
	typeName := f.parameterTypeFor(schema.String)
	if typeName == "" {
		return model.Edit{}
	}
	typeEntry := layout.Entry{Name: f.language().ParameterKeys.For(model.RoleType).Name, Value: layout.Scalar(typeName, f.doc.JSON)}
	return f.addParameter(layout.Entry{Name: name, Entries: []layout.Entry{typeEntry}})
}

// addParameter returns an edit that adds a parameter's declaration, and the section for it if there is none.
func (f *file) addParameter(parameter layout.Entry) model.Edit {
	language := f.language()
	section := language.Sections.For(model.RoleParameters)
	if section == nil {
		return model.Edit{}
	}
	declaration := []layout.Entry{parameter}
	if pair := f.doc.Root.Pair(section.Name); pair != nil {
		return f.layout().AddEntries([]syntax.Step{{Node: f.doc.Root, Pair: pair}}, declaration)
	}
	laterSections := []model.Role{model.RoleConditions, model.RoleResources, model.RoleOutputs}
	for _, pair := range f.doc.Root.Pairs {
		key := language.Sections.Named(pair.Name)
		if key != nil && slices.Contains(laterSections, key.Role) {
			return f.layout().AddSection(pair, layout.Entry{Name: section.Name, Entries: declaration})
		}
	}
	return model.Edit{}
}
