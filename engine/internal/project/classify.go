// Package project works out what a repository holds: which files are templates
// and environments, which go together, and what its configuration and comments say.
package project

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/spell"
	"stack-lint/engine/internal/syntax"
)

// Kind is what a file is, by its content.
type Kind uint8

// The kinds of file.
const (
	Other Kind = iota
	Template
	Environment
)

// The platforms' names.
const (
	heat = "heat"
	aws  = "aws"
)

// Class is what can be told of a file without parsing it.
type Class struct {
	Kind Kind
	// Platform is empty for a template that either platform could read.
	Platform string
	// Doubtful marks an environment that could as well be another tool's file.
	Doubtful bool
}

// Candidate reports whether discovery looks into a file with this name.
func Candidate(path string) bool {
	name := filepath.Base(path)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml", ".json", ".template", ".hot", ".env":
		return !strings.Contains(name, ".j2.") && !strings.Contains(name, ".jinja")
	}
	return false
}

var (
	hotSections         = []string{"description", "parameter_groups", "parameters", "conditions", "resources", "outputs"}
	environmentSections = []string{"parameters", "parameter_defaults", "resource_registry", "encrypted_param_names", "event_sinks", "parameter_merge_strategies"}
)

// Classify tells what a file is from its top-level keys. It works on broken files too.
func Classify(f *source.File) Class {
	var keys []string
	for key := range syntax.Sniff(f.Text) {
		if keys = append(keys, key); key == "heat_template_version" || key == "AWSTemplateFormatVersion" {
			break
		}
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(keys, name) })
	}
	only := func(names ...string) bool {
		return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(names, key) })
	}
	// A slip in a section's name must be reported, and not make the file vanish from the check.
	nearly := func(names ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool {
			return slices.Contains(names, key) || spell.Nearest(key, slices.Values(names)) != ""
		})
	}
	dir, name := filepath.Split(f.Path)
	switch {
	case has("heat_template_version", "HeatTemplateFormatVersion"), has("resources") && nearly("heat_template_version"):
		return Class{Kind: Template, Platform: heat}
	case has("AWSTemplateFormatVersion"), has("Resources") && len(typeNames(f.Text, "Type", "AWS::", "OS::", "Custom::")) > 0:
		if strings.Contains(f.Text, "OS::") && len(typeNames(f.Text, "Type", "OS::")) > 0 {
			return Class{Kind: Template, Platform: heat}
		}
		return Class{Kind: Template}
	case slices.ContainsFunc(keys, func(key string) bool {
		return spell.OneApart(key, "resource_registry") || spell.OneApart(key, "parameter_defaults")
	}):
		return Class{Kind: Environment, Platform: heat}
	case has("resources") && only(hotSections...) && len(typeNames(f.Text, "type", "OS::")) > 0:
		return Class{Kind: Template, Platform: heat}
	case only(environmentSections...), strings.Contains(filepath.Base(dir)+name, "env") && !has("Parameters") && nearly(environmentSections[:3]...):
		return Class{Kind: Environment, Platform: heat, Doubtful: true}
	case strings.HasSuffix(f.Path, ".json") && (only("Parameters", "Tags", "StackPolicy") && has("Parameters") || isParameterList(f.Text)):
		return Class{Kind: Environment, Platform: aws, Doubtful: true}
	}
	return Class{}
}

func isParameterList(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "\uFEFF \t\r\n"), "[") && strings.Contains(text, `"ParameterKey"`)
}

// typeNames returns the names with one of the prefixes that follow a key, outside comments.
func typeNames(text, key string, prefixes ...string) (names []string) {
	for at := 0; ; {
		next := strings.Index(text[at:], key)
		if next < 0 {
			return names
		}
		before := text[max(0, at+next-80) : at+next]
		at += next + len(key)
		rest, isKey := strings.CutPrefix(strings.TrimLeft(text[at:], `"' `), ":")
		rest = strings.TrimLeft(rest, "\"' \t")
		if !isKey || !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(rest, prefix) }) ||
			strings.HasPrefix(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), "#") {
			continue
		}
		if end := strings.IndexAny(rest, "\"' \t\r\n,}"); end >= 0 {
			rest = rest[:end]
		}
		names = append(names, rest)
	}
}

// isJinja reports whether a document fails to parse because it is the source of a template, and not one yet.
func isJinja(doc *syntax.Document) bool {
	if doc.Root != nil || len(doc.Problems) == 0 {
		return false
	}
	text, at := "\n"+doc.File.Text, doc.Problems[0].Span
	line := doc.File.Line(doc.File.LineOf(int(at.Start))).Text()
	return slices.ContainsFunc([]string{"{%", "{#", "{{"}, func(opener string) bool {
		return strings.Contains(text, "\n"+opener) || !doc.JSON && strings.Contains(line, opener)
	})
}
