package program

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// Extensions are the endings of a project's and a stack's file.
var Extensions = []string{".yaml", ".yml", ".json"}

// runsYAML matches "runtime: yaml", and the longer form in which "name: yaml" stands under that key.
// It also matches the usual misspellings, which are then reported.
var runsYAML = sync.OnceValue(func() *regexp.Regexp {
	const yaml = `["']?(?i:ya?ml)["']?\s*(?:[,}#]|$)`
	const key = `(?:^|[{,]\s*|^\s+")["']?runtime["']?\s*:`
	const below = `(?:[^\n]*\n(?:[ \t#][^\n]*\n|\n)*?[ \t]+|\s*\{(?:[^}]|\{[^}]*\})*?)["']?name["']?\s*:\s*`
	return regexp.MustCompile(`(?m)` + key + `(?:\s*|` + below + `)` + yaml)
})

// stem is a file's name without its ending, or "" if that is none of Extensions.
func stem(path string) string {
	name := filepath.Base(path)
	if !slices.Contains(Extensions, strings.ToLower(filepath.Ext(name))) {
		return ""
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// IsProjectName reports whether a path is that of a project's file, in whatever language.
func IsProjectName(path string) bool { return stem(path) == "Pulumi" }

// IsProject reports whether a decoded file is that of a project in YAML. It needs no valid syntax. One that has resources
// but names no runtime counts too, so that the slip is reported.
func IsProject(f *source.File) bool {
	if !IsProjectName(f.Path) {
		return false
	}
	if runsYAML().MatchString(strings.ReplaceAll(f.Text, "\r", "\n")) {
		return true
	}
	keys := slices.Collect(syntax.Sniff(f.Text))
	return slices.Contains(keys, "resources") && !slices.Contains(keys, "runtime")
}

// StackName returns "dev" for the path of Pulumi.dev.yaml, and "" for a file that is no stack's.
func StackName(path string) string {
	if name, ok := strings.CutPrefix(stem(path), "Pulumi."); ok {
		return name
	}
	return ""
}
