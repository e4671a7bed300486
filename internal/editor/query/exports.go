package query

import (
	"strings"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
)

// An export is an output that other stacks can import by a name.
type export struct {
	output *model.Output
	// name is a string, which may embed other names: "${Stack}-Vpc".
	name   *syntax.Node
	embeds bool
}

// isImport reports whether a function reads what another stack exports.
func (f *file) isImport(function *model.Function) bool {
	return function == f.language().Functions[f.Platform.Guide().ImportFunction]
}

// exports lists the exports of the project's other templates. A stack cannot import its own.
func (f *file) exports() []export {
	if f.exported != nil {
		return f.exported
	}
	f.exported = []export{}
	steps := f.Platform.Guide().ExportPath
	templates, _ := f.Index()
	for _, path := range templates {
		text, err := f.Loader.Read(path)
		if err != nil || path == f.path || !strings.Contains(text.Text, steps[0]) {
			continue
		}
		other := f.templateAt(path)
		if other == nil {
			continue
		}
		for _, output := range other.template.Outputs.All {
			name := output.Node.Lookup(steps)
			function, argument := other.callAt(name)
			switch {
			case function == nil && name.Is(syntax.String):
				f.exported = append(f.exported, export{output, name, false})
			case function != nil && function.Embeds && argument.Is(syntax.String):
				f.exported = append(f.exported, export{output, argument, strings.Contains(argument.Text, "${")})
			}
		}
	}
	return f.exported
}

// callAt returns the function that a node calls, in its long or its short form, and the argument. Both may be nil.
func (f *file) callAt(node *syntax.Node) (*model.Function, *syntax.Node) {
	switch {
	case node == nil:
		return nil, nil
	case node.Tag != "":
		return f.language().Functions[f.language().Tags[node.Tag]], node
	case len(node.Pairs) == 1:
		return f.language().Functions[node.Pairs[0].Name], node.Pairs[0].Value
	}
	return nil, nil
}

// importNames returns the exported names that are written out in full.
func (f *file) importNames() nameSet {
	return f.exportedNames(func(e export) (string, bool) { return e.name.Text, !e.embeds })
}

// completeImportEnding completes a name that starts with an embedded one, as in "${Network}-Vpc". Exports commonly
// start with their stack's name, which the importer gets as a parameter, so it offers how each of those ends.
func (f *file) completeImportEnding(typed string) (nameSet, int) {
	return f.exportedNames(func(e export) (string, bool) {
		return e.name.Text[strings.LastIndexByte(e.name.Text, '}')+1:], e.embeds
	}), strings.LastIndexByte(typed, '}') + 1
}

// exportedNames returns the set of the names that some exports are known by.
func (f *file) exportedNames(nameOf func(export) (name string, ok bool)) nameSet {
	return lazy(func() nameSet {
		var names []string
		byName := map[string]export{}
		for _, e := range f.exports() {
			name, ok := nameOf(e)
			if _, taken := byName[name]; ok && !taken {
				names = append(names, name)
				byName[name] = e
			}
		}
		return setOf(answer.Attribute, names...).with(func(found *meaning) {
			e := byName[found.name]
			found.detail = f.relative(e.name.Span.File.Path)
			found.definition = model.Within(e.name.Span, e.name.Text)
			found.doc = func() string {
				source := "The output " + markdown.Code(e.output.Name) + " at " + f.link(e.output.Key) + "."
				return markdown.Paragraphs(markdown.Heading("export", e.name.Text, ""), markdown.Escape(e.output.Description), source)
			}
		})
	})
}
