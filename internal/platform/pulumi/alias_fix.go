package pulumi

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
)

// ExplainRename implements plan.RenameAdviser.
func (semantics) ExplainRename(before, after *eval.Resource) (message, remedy string) {
	alias := aliasFor(before, after)
	if alias == nil {
		return "", ""
	}
	return "it is renamed to " + model.Quote(after.Name) + ", which destroys it and creates another", aliasRemedy(alias)
}

// FixRename implements plan.RenameFixer.
func (semantics) FixRename(before, after *eval.Resource) []model.Fix {
	return addAlias(after, aliasFor(before, after))
}

// aliasFor returns the entries of the alias by which a new resource is an old one, as key and value. It is nil if the
// old parent is gone, so that only a URN with the stack's name could say it.
func aliasFor(before, after *eval.Resource) (entries [][2]string) {
	was := program.URNOf(before)
	if was.Name != program.URNOf(after).Name {
		entries = append(entries, [2]string{"name", strings.ReplaceAll(was.Name, "$", "$$")})
	}
	if before.Type().Name != after.Type().Name {
		entries = append(entries, [2]string{"type", before.Type().Name})
	}
	oldParent := program.Parent(before)
	newParent := program.Parent(after)
	hasOldTypes := func(r *eval.Resource) bool {
		return r != nil && program.URNOf(r).Types == program.URNOf(oldParent).Types
	}
	switch {
	case oldParent == nil && newParent != nil:
		return append(entries, [2]string{"noParent", "true"})
	case oldParent == nil || hasOldTypes(newParent):
		return entries
	}
	parent := after.Stack.Find(oldParent)
	if !hasOldTypes(parent) {
		return nil
	}
	name := parent.Name
	if strings.ContainsAny(name, ".[}") {
		name = "[" + strconv.Quote(name) + "]"
	}
	return append(entries, [2]string{"parent", "${" + name + "}"})
}

// plainText matches what YAML reads as that string without quotes, even in brackets.
var plainText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][\w./-]*(:[\w./-]+)*$`) })

// writeEntries writes each entry of an alias, in JSON if need be.
func writeEntries(alias [][2]string, isJSON bool) (written []string) {
	for _, entry := range alias {
		key := entry[0]
		text := entry[1]
		isKeyword := slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text))
		if key != "noParent" && (isJSON || isKeyword || !plainText().MatchString(text)) {
			text = strconv.Quote(text)
		}
		if isJSON {
			key = strconv.Quote(key)
		}
		written = append(written, key+": "+text)
	}
	return written
}

func aliasRemedy(alias [][2]string) string {
	return fmt.Sprintf("add {%s} to its aliases", strings.Join(writeEntries(alias, false), ", "))
}

// addAlias returns the fix that gives a resource one more alias, in the style of what is written.
func addAlias(r *eval.Resource, alias [][2]string) []model.Fix {
	// holder is the innermost of the resource, its options and their aliases that is written, and missing the rest.
	holder := r.Definition.Node
	missing := []string{"options", "aliases"}
	for len(missing) > 0 && holder.Get(missing[0]) != nil {
		holder = holder.Get(missing[0])
		missing = missing[1:]
	}
	if alias == nil || len(missing) > 0 && !holder.Is(syntax.Map) || len(missing) == 0 && !holder.Is(syntax.List) {
		return nil
	}
	edit := flowInsertion(holder, missing, alias)
	if holder.Style == syntax.Block {
		edit = blockInsertion(r.Definition, holder, missing, alias)
	}
	return []model.Fix{{Title: "Keep the resource with an alias", Edits: []model.Edit{edit}}}
}

// flowInsertion puts the alias first within a holder's brackets.
func flowInsertion(holder *syntax.Node, missing []string, alias [][2]string) model.Edit {
	file := holder.Span.File
	isJSON := strings.HasSuffix(strings.ToLower(file.Path), ".json")
	text := "{" + strings.Join(writeEntries(alias, isJSON), ", ") + "}"
	key := func(name string) string {
		if isJSON {
			name = strconv.Quote(name)
		}
		return name + ": "
	}
	if len(missing) > 0 {
		text = key("aliases") + "[" + text + "]"
	}
	if len(missing) > 1 {
		text = key("options") + "{" + text + "}"
	}
	if len(holder.Items)+len(holder.Pairs) > 0 {
		text += ", "
	}
	at := int(holder.Span.Start) + 1
	return model.Edit{Span: file.Span(at, at), Text: text}
}

// blockInsertion adds lines for the alias: first in a holder, but after the type in the resource itself. It stays clear
// of a holder's end, where it could alter a block of text.
func blockInsertion(resource *model.Resource, holder *syntax.Node, missing []string, alias [][2]string) model.Edit {
	file := holder.Span.File
	indent := column(holder.Span)
	step := max(2, column(resource.Node.Span)-column(resource.Key))
	var lines []string
	for _, key := range missing {
		lines = append(lines, strings.Repeat(" ", indent)+key+":")
		indent += step
	}
	marker := "- "
	for _, entry := range writeEntries(alias, false) {
		lines = append(lines, strings.Repeat(" ", indent)+marker+entry)
		marker = "  "
	}
	newline := "\n"
	if strings.Contains(file.Text, "\r\n") {
		newline = "\r\n"
	}
	if holder == resource.Node {
		at := int(resource.Type.Span.End)
		at += strings.IndexAny(file.Text[at:]+"\n", "\r\n")
		return model.Edit{Span: file.Span(at, at), Text: newline + strings.Join(lines, newline)}
	}
	at := int(holder.Span.Start) - column(holder.Span)
	return model.Edit{Span: file.Span(at, at), Text: strings.Join(lines, newline) + newline}
}

// column counts the bytes of its line that come before a span.
func column(span source.Span) int {
	return int(span.Start) - strings.LastIndexByte(span.File.Text[:span.Start], '\n') - 1
}
