package program

import (
	"testing"

	"stack-lint/internal/source"
)

func TestOnlyProjectsInYAMLAreOurs(t *testing.T) {
	for text, want := range map[string]bool{
		"name: a\nruntime: yaml\n":                                          true,
		"name: a\r\nruntime: 'yaml' # why\r\n":                              true,
		"name: a\rruntime: yaml\rresources: {}\r":                           true,
		"runtime: YAML":                                                     true,
		"runtime:\n  options:\n    compiler: cue\n\n  name: yaml\n":         true,
		"runtime: {options: {compiler: cue}, name: yaml}\n":                 true,
		"{\n  \"name\": \"a\",\n  \"runtime\": \"yaml\"\n}":                 true,
		"name: a\nresources: {}\n":                                          true,
		"name: a\nruntime: nodejs\n":                                        false,
		"runtime:\n  name: python\nname: yaml\n":                            false,
		"# runtime: yaml\nruntime: go\n":                                    false,
		"runtime: yaml-ish\n":                                               false,
		"runtime: go\ntemplate:\n  config:\n    runtime: yaml\nname: thing": false,
	} {
		if got := IsProject(source.NewFile("/a/Pulumi.yaml", text)); got != want {
			t.Errorf("IsProject(%q) = %v", text, got)
		}
	}
}
