package query

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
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
		section := symbolOf(pair, answer.Keyword)
		declared := key.valueSlot(pair.Value).keys
		for _, entry := range pair.Value.Pairs {
			child := symbolOf(entry, answer.Property)
			if found := declared.get(entry.Name); found != nil {
				child.Kind = found.kind
				child.Detail = found.detail
			}
			// An entry that a YAML merge brings in is written elsewhere.
			if isBlank := markdown.OneLine(entry.Name) == ""; !isBlank && extentOf(pair).Contains(int(entry.Key.Start)) {
				section.Children = append(section.Children, child)
			}
		}
		sections = append(sections, section)
	}
	return sections
}

func extentOf(pair syntax.Pair) source.Span {
	extent := pair.Key
	extent.End = max(extent.End, pair.Value.Span.End)
	return extent
}

func symbolOf(pair syntax.Pair, kind answer.Kind) answer.Symbol {
	return answer.Symbol{
		Name:     pair.Name,
		Kind:     kind,
		Location: authoring.Locate(model.Within(pair.Key, pair.Name)),
		Extent:   authoring.Locate(extentOf(pair)),
	}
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
