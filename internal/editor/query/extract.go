package query

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// literalKinds gives the type of the parameter that each kind of scalar becomes.
var literalKinds = map[syntax.Kind]schema.Kind{
	syntax.String: schema.String,
	syntax.Int:    schema.Number,
	syntax.Float:  schema.Number,
	syntax.Bool:   schema.Boolean,
}

// extractParameter moves the scalar at an offset to the default of a new parameter.
func (f *file) extractParameter(offset int) (none answer.Refactoring) {
	path := f.doc.PathAt(offset)
	if len(path) == 0 || path[len(path)-1].InKey {
		return none
	}
	node := path[len(path)-1].Target()
	if !isScalar(node) || node.Tag != "" || strings.Contains(node.Span.Text(), "\n") || !f.isData(path) {
		return none
	}
	if isRespelled(node, value.FromNode(node)) || f.isSafeguard(path) {
		return none
	}
	typeName := f.parameterTypeFor(literalKinds[node.Kind])
	name := f.freeParameterName(path)
	reference := f.referenceText(name, path)
	if typeName == "" || reference == "" {
		return none
	}
	written := node.Span.Text()
	if node.Kind == syntax.String && node.Style == syntax.Plain {
		written = layout.Scalar(node.Text, f.doc.JSON) // it may land between braces, where less can go without quotes
	}
	keys := f.language().ParameterKeys
	body := []layout.Entry{
		{Name: keys.For(model.RoleType).Name, Value: layout.Scalar(typeName, f.doc.JSON)},
		{Name: keys.For(model.RoleDefault).Name, Value: written},
	}
	if hidden := keys.For(model.RoleHidden); hidden != nil && value.Sensitive(name) && node.Kind == syntax.String {
		body = append(body, layout.Entry{Name: hidden.Name, Value: "true"})
	}
	declaration := f.addParameter(layout.Entry{Name: name, Entries: body})
	if !declaration.Span.Valid() {
		return none
	}
	edits := []model.Edit{declaration, {Span: node.Span, Text: reference}}
	slices.SortFunc(edits, func(a, b model.Edit) int { return authoring.CompareSpans(a.Span, b.Span) })
	return answer.Refactoring{Title: "Extract to parameter " + model.Quote(name), Edits: authoring.LocateEdits(edits...)}
}

// isSafeguard reports whether a path leads to a resource's policy for its deletion or replacement. What guards data
// should not be left to each deployment, and an engine may take a call there only under a transform.
func (f *file) isSafeguard(path []syntax.Step) bool {
	const keyDepth = 2 // below the section and the resource's name
	if len(path) <= keyDepth {
		return false
	}
	key := f.language().ResourceKeys.Named(path[keyDepth].Name())
	return key != nil && (key.Role == model.RoleDeletionPolicy || key.Role == model.RoleReplacePolicy)
}

// isData reports whether the scalar at a path could be computed, and is no name, path or text with names in it.
func (f *file) isData(path []syntax.Step) bool {
	s := f.slotAt(path)
	node := path[len(path)-1].Target()
	named := s.values.get(node.Text)
	return s.calls != nil && s.completePart == nil && (named == nil || named.kind == answer.Value)
}

// parameterTypeFor returns the language's name for a type of parameter, or for strings if it has no such type.
// Each language has its own letter case for them.
func (f *file) parameterTypeFor(kind schema.Kind) string {
	for _, wanted := range []schema.Kind{kind, schema.String} {
		for _, name := range slices.Sorted(maps.Keys(f.language().ParameterTypes)) {
			if strings.EqualFold(name, wanted.String()) {
				return name
			}
		}
	}
	return ""
}

// freeParameterName names a parameter after the nearest key on a path. If that is taken, the name of the declaration
// that it stands in goes before it, and then a number after it.
func (f *file) freeParameterName(path []syntax.Step) string {
	var keys []string
	for _, step := range path[1:] {
		isCall := step.Pair != nil && len(step.Node.Pairs) == 1 && f.language().Functions[step.Pair.Name] != nil
		if step.Pair != nil && !isCall {
			keys = append(keys, step.Pair.Name)
		}
	}
	if len(keys) == 0 {
		keys = []string{"value"}
	}
	nearest := keys[len(keys)-1]
	name := f.joinWords(nearest)
	if len(keys) > 1 && (!f.isFreeParameterName(name) || len(name) <= len("value")) {
		name = f.joinWords(keys[0], nearest) // a word such as "name" or "size" says too little alone
	}
	stem := name
	if stem == "" || !unicode.IsLetter(rune(stem[0])) {
		stem = f.joinWords("value", stem)
		name = stem
	}
	for n := 2; !f.isFreeParameterName(name); n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

var nameWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// joinWords makes a name in the style of the language's own keys: "flavor_name" or "FlavorName".
func (f *file) joinWords(parts ...string) string {
	words := nameWord.FindAllString(strings.Join(parts, " "), -1)
	if key := f.language().ParameterKeys.For(model.RoleDefault).Name; key == strings.ToLower(key) {
		return strings.Join(words, "_")
	}
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

// isFreeParameterName reports whether nothing is declared by a name, and no environment gives it a value.
func (f *file) isFreeParameterName(name string) bool {
	return layout.IsPlain(name) && f.namesOfKind(model.ParameterOrResourceName, "").get(name) == nil && !f.hasDefaultElsewhere(name)
}

// hasDefaultElsewhere reports whether an environment gives a value to all the parameters of some name.
func (f *file) hasDefaultElsewhere(name string) bool {
	return slices.ContainsFunc(f.inStacks(), func(tree *stackTree) bool { return tree.env.Default(name) != nil })
}

// referenceText writes the call that reads a parameter at a path, or returns "" if none can stand there.
// The short form is used in a file that uses short forms.
func (f *file) referenceText(name string, path []syntax.Step) string {
	calls := f.slotAt(path).calls
	// A language may also have another's function, which it capitalizes. Its own sorts last.
	for _, function := range slices.Backward(slices.Sorted(maps.Keys(calls))) {
		if !readsParameter(calls[function]) || calls[function].Removed != "" || calls[function].Embeds {
			continue
		}
		for tag, long := range f.language().Tags {
			if long == function && len(f.doc.Tagged) > 0 {
				return tag + " " + name
			}
		}
		return "{" + f.layout().FlowText([]layout.Entry{{Name: function, Value: layout.Scalar(name, f.doc.JSON)}}, "") + "}"
	}
	return ""
}
