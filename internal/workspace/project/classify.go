package project

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
)

// Candidate reports whether a file's name suggests a template or an environment, so that discovery should read it.
func Candidate(path string) bool {
	extension := filepath.Ext(path)
	if extension == "" || !slices.Contains(platform.Extensions(), strings.ToLower(extension)) && !namedAsEnvironment(path) {
		return false
	}
	name := filepath.Base(path)
	isJinjaSource := strings.Contains(name, ".j2.") || strings.Contains(name, ".jinja")
	return !isJinjaSource && !Downloaded(path)
}

func namedAsEnvironment(path string) bool {
	return slices.ContainsFunc(platform.All(), func(p *stack.Platform) bool {
		return p.NamesEnvironment != nil && p.NamesEnvironment(path)
	})
}

// classifyByName asks the platforms whose modules are folders, which need none of a file's keys.
func classifyByName(f *source.File) (*stack.Platform, sniff.Class) {
	for _, p := range platform.All() {
		if p.Folders == nil {
			continue
		}
		if class := p.Recognize(&sniff.File{File: f}); class.Kind != sniff.Other {
			return p, class
		}
	}
	return nil, sniff.Class{}
}

// classify asks each platform about the entry's file, and takes the first that knows it. One that is in doubt gives way
// to a later one that is sure of a deployment tool's file.
func (e *Entry) classify() {
	platforms := platform.All()
	e.Platform, e.Class = classifyByName(e.File)
	if e.Platform != nil {
		return
	}
	f := sniff.At(e.File, func(key string) bool {
		return slices.ContainsFunc(platforms, func(p *stack.Platform) bool { return p.Grammar().IsVersionKey(key) })
	})
	for _, platform := range platforms {
		class := platform.Recognize(f)
		if class.Kind != sniff.Other && (e.Kind == sniff.Other || class.Deploys && !class.Doubtful) {
			e.Class = class
			e.Platform = platform
		}
		if class.Deploys {
			e.Deployer = platform
			e.Scope = class.Scope
		}
		if e.Kind != sniff.Other && !e.Doubtful {
			return
		}
	}
}
