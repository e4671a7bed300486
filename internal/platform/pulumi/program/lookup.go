package program

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// This file lets an editor look names up by the very rules that the reader has.

// BuiltInName is the name whose fields are BuiltIns.
const BuiltInName = builtInName

// IsProgramName reports whether a file is named so that it may hold a project or its program.
func IsProgramName(path string) bool {
	return IsProjectName(path) || slices.Contains(programNames, filepath.Base(path))
}

// ProjectOfStack returns the project that a stack's file belongs to, in whatever language, or nil.
func ProjectOfStack(path string, files load.Files) *syntax.Document { return findProject(path, files) }

// ConfigName returns the name of a config key as it is written anywhere: without the project's own namespace.
func ConfigName(m *model.Module, written string) string { return ProjectOf(m).ownKey(written) }

// StoredKey returns the name under which a stack's file sets a config key.
func StoredKey(p *model.Parameter) string { return configOf(p).key }

// ConfigValue returns the value of a config key in a stack, declared or not. It is nil if there is surely none.
func ConfigValue(s *eval.Stack, name string) *value.Value {
	if s.Template.Parameters.Get(name) != nil {
		return s.Parameter(name)
	}
	return StackOf(s).undeclared(name)
}

// FunctionName returns the usual spelling of a function's name, or "". A short invocation, "fn::package:name", has its
// token instead.
func FunctionName(key string) (name, token string) {
	if !isFunctionName(key) {
		return "", ""
	}
	if rest := key[len(functionPrefix):]; strings.Contains(rest, ":") {
		return "", rest
	}
	return functionNames()[strings.ToLower(key)], ""
}
