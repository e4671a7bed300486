package query

import (
	"fmt"
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/read"
	"stack-lint/internal/syntax"
)

// settings returns the edits that give a resource the settings of some ways out, which all have the same place.
// The resource is given by the span of its name, or for a group's members by that of their definition.
// There are no edits if it has those settings already, or if one of them cannot be written cleanly.
func (p *Project) settings(resource source.Span, ways []model.WayOut) []answer.Edit {
	f := p.open(resource.File.Path)
	if f == nil || f.repaired || f.template == nil || f.language() == nil || f.doc.File.Text != resource.File.Text {
		return nil
	}
	path, propertiesKey := f.definitionAround(int(resource.Start))
	if path == nil {
		return nil
	}
	holder := path[len(path)-1].Target()
	if ways[0].Place == model.InProperties {
		pair := holder.Pair(propertiesKey)
		if pair == nil {
			return nil
		}
		path = append(path, syntax.Step{Node: holder, Pair: pair})
		holder = pair.Value
	}
	var edits []model.Edit
	var added []layout.Entry
	for _, way := range ways {
		text := f.settingText(way)
		switch written := holder.Get(way.Key); {
		case written == nil:
			added = append(added, layout.Entry{Name: way.Key, Value: text})
		case written.Text != fmt.Sprint(way.Value) || written.Tag != "":
			edits = append(edits, f.replaceValue(holder.Pair(way.Key), written, text))
		}
	}
	if len(added) > 0 {
		edits = append(edits, f.addSettings(path, added))
	}
	if slices.ContainsFunc(edits, func(edit model.Edit) bool { return !edit.Span.Valid() }) {
		return nil
	}
	return authoring.LocateEdits(edits...)
}

// rewrites returns one edit for each place in a template at which the key of a way out has another value.
func (p *Project) rewrites(path string, way model.WayOut) (edits []answer.Edit) {
	f := p.open(path)
	if f == nil || f.repaired {
		return nil
	}
	read.Walk(f.doc.Root, func(node *syntax.Node) {
		if pair := node.Pair(way.Key); pair != nil && pair.Value.Text != fmt.Sprint(way.Value) {
			edits = append(edits, authoring.LocateEdits(f.replaceValue(pair, pair.Value, f.settingText(way)))...)
		}
	})
	return edits
}

func (f *file) settingText(way model.WayOut) string {
	if text, ok := way.Value.(string); ok {
		return layout.Scalar(text, f.doc.JSON)
	}
	return fmt.Sprint(way.Value)
}

// definitionAround returns the path to the innermost definition of a resource or of a group's members that lies
// around an offset, and the key of its properties.
func (f *file) definitionAround(offset int) (path []syntax.Step, propertiesKey string) {
	around := f.doc.PathAt(offset)
	for depth := len(around); depth > 0; depth-- {
		path := slices.Clone(around[:depth])
		path[depth-1].InKey = false
		if key := f.propertiesKeyOf(f.slotAt(path), path[depth-1].Target()); key != "" {
			return path, key
		}
	}
	return nil, ""
}

// addSettings adds entries to a map. In block style they go above its last key, and not at its end: that is often
// a long script, below which a policy would be overlooked.
func (f *file) addSettings(path []syntax.Step, entries []layout.Entry) model.Edit {
	node := path[len(path)-1].Target()
	if node.Style != syntax.Block || len(node.Pairs) < 2 {
		return f.layout().AddEntries(path, entries)
	}
	last := node.Pairs[len(node.Pairs)-1]
	text := f.doc.File
	line := text.LineOf(int(last.Key.Start))
	if !node.Span.Contains(int(last.Key.Start)) || text.LineOf(int(f.endOf(last.Value))) == line {
		return f.layout().AddEntries(path, entries)
	}
	above := f.layout().EndOfLine(int(text.Line(f.firstCommentAbove(last.Key)).Start) - 1)
	edit := model.Edit{Span: above, Text: f.layout().BlockText(entries, layout.MarginOf(last.Key))}
	return f.layout().VerifyAddition(edit, syntax.Names(path), entries[0].Name)
}
