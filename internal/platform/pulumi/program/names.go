package program

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/source"
)

// Extensions are the endings of a project's and a stack's file.
var Extensions = []string{".yaml", ".yml", ".json"}

// runsYAML matches "runtime: yaml", and the longer form in which "name: yaml" stands under that key.
var runsYAML = sync.OnceValue(func() *regexp.Regexp {
	const yaml = `["']?yaml["']?\s*(?:[,}#]|$)`
	const key = `(?:^|[{,]\s*|^\s+")["']?runtime["']?\s*:`
	const below = `(?:[^\n]*\n(?:[ \t#][^\n]*\n|\r?\n)*?[ \t]+|\s*\{(?:[^}]|\{[^}]*\})*?)["']?name["']?\s*:\s*`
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

// IsProject reports whether a decoded file is that of a project in YAML. It needs no valid syntax.
func IsProject(f *source.File) bool {
	return stem(f.Path) == "Pulumi" && runsYAML().MatchString(f.Text)
}

// StackName returns "dev" for the path of Pulumi.dev.yaml, and "" for a file that is no stack's.
func StackName(path string) string {
	if name, ok := strings.CutPrefix(stem(path), "Pulumi."); ok {
		return name
	}
	return ""
}
