package query

import (
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
)

// Symbols returns a file's sections, each with the names in it. It never shows a value.
func (p *Project) Symbols(path string) (sections []answer.Symbol) {
	f := p.open(path)
	if f == nil {
		return nil
	}
	top := f.topSlot()
	for _, pair := range f.doc.Root.Pairs {
		key := top.keys.get(pair.Name)
		if key == nil || len(pair.Value.Pairs) == 0 {
			continue
		}
		section := layout.Symbol(pair, answer.Keyword)
		declared := key.valueSlot(pair.Value).keys
		for _, entry := range pair.Value.Pairs {
			child := layout.Symbol(entry, answer.Property)
			if found := declared.get(entry.Name); found != nil {
				child.Kind = found.kind
				child.Detail = found.detail
			}
			// An entry that a YAML merge brings in is written elsewhere.
			if isBlank := markdown.OneLine(entry.Name) == ""; !isBlank && layout.Extent(pair).Contains(int(entry.Key.Start)) {
				section.Children = append(section.Children, child)
			}
		}
		sections = append(sections, section)
	}
	return sections
}

// ResourcesLine returns the line of a template's section of resources, or else the first.
func (p *Project) ResourcesLine(path string) int {
	if f := p.templateAt(path); f != nil {
		if pair := f.doc.Root.Pair(f.language().Sections.For(model.RoleResources).Name); pair != nil {
			return f.doc.File.LineOf(int(pair.Key.Start))
		}
	}
	return 1
}
