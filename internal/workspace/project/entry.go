package project

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/sniff"
)

// An Entry is one version of a file, with its kind and, once it is parsed, the few facts that pairing needs.
// It keeps no syntax tree, so that a large project stays small in memory. Indexes on several goroutines may share it.
type Entry struct {
	sniff.Class
	// Platform is the one that knows the file. It is nil for a file of kind Other.
	Platform *stack.Platform
	// Deployer is the platform whose deployment tool may describe stacks in the file, whatever its kind, or nil.
	Deployer *stack.Platform
	File     *source.File
	// Err says why the file cannot be read, if so. File is then empty.
	Err error

	// once guards facts, and parsed tells without waiting whether they are there.
	once   sync.Once
	parsed atomic.Bool
	facts  facts

	markers markerOffsets

	// These are for a file that is InFolder, which is scanned and not parsed.
	callsOnce, outlineOnce sync.Once
	calls                  []string
	outline                stack.Outline
}

// NewEntry classifies a file by its top-level keys, without parsing it.
func NewEntry(f *source.File) *Entry {
	e := &Entry{File: syntax.Decode(f)}
	e.classify()
	return e
}

// facts are what an index remembers of a parsed file.
type facts struct {
	// files are the absolute paths that the file may include, and types the type names that it may use.
	// Both err on the side of too many; evaluation has the last word.
	files, types map[string]bool
	// parameters are those that a template declares or an environment sets; defaults are an environment's.
	parameters, defaults []string
	aliases              []model.Alias
	// jinja is set for a Jinja source, and broken for an environment that cannot be read in full.
	jinja, broken bool
	// parses is set if the file has no syntax error.
	parses bool
	// aliasesPlaceholder is set if an alias leads to a type that does nothing.
	aliasesPlaceholder bool
}

// longestName is the length past which a string is not taken for a file's or a type's name.
const longestName = 1024

func templateFacts(t *model.Module) facts {
	f := facts{files: map[string]bool{}, types: map[string]bool{}, jinja: isJinja(t.Doc), parses: t.Doc.Root != nil}
	for _, p := range t.Parameters.All {
		f.parameters = append(f.parameters, p.Name)
	}
	path := t.Doc.File.Path
	for _, reference := range slices.Concat(t.References, t.Includes) {
		if reference.Kind == model.FileName {
			f.addFile(reference.Name, path)
		}
	}
	// Groups name the types of their members in ordinary properties.
	var walk func(key string, n *syntax.Node)
	walk = func(key string, n *syntax.Node) {
		switch {
		case n.Kind != syntax.String || len(n.Text) > longestName || strings.Contains(n.Text, "\n"):
		case Candidate(n.Text):
			f.addFile(n.Text, path)
		case strings.Contains(n.Text, "::") || strings.EqualFold(key, "type"):
			f.types[n.Text] = true
		}
		for _, item := range n.Items {
			walk("", item)
		}
		for _, pair := range n.Pairs {
			walk(pair.Name, pair.Value)
		}
	}
	if t.Doc.Root != nil {
		for _, section := range t.Doc.Root.Pairs {
			if !strings.EqualFold(section.Name, "parameters") && !strings.EqualFold(section.Name, "description") {
				walk("", section.Value)
			}
		}
	}
	return f
}

func (f *facts) addFile(name, from string) {
	if path, local := model.LocalPath(name, from); local {
		f.files[path] = true
	}
}

func environmentFacts(e *model.EnvironmentFile, platform *stack.Platform) facts {
	f := facts{
		files:   map[string]bool{},
		types:   map[string]bool{},
		aliases: e.Aliases,
		jinja:   isJinja(e.Doc),
		broken:  e.Broken,
		parses:  e.Doc.Root != nil,
	}
	for _, field := range e.Parameters {
		f.parameters = append(f.parameters, field.Name)
	}
	for _, field := range e.Defaults {
		f.defaults = append(f.defaults, field.Name)
	}
	for _, alias := range e.Aliases {
		if alias.File != "" {
			f.files[alias.File] = true
			continue
		}
		f.types[alias.Target] = true
		if t := platform.Catalog().Schema(alias.Target); t != nil && t.Placeholder {
			f.aliasesPlaceholder = true
		}
	}
	return f
}

// aliasMatches reports whether an alias applies to a type name. An alias that ends in "*" matches by prefix.
func aliasMatches(alias, name string) bool {
	prefix, wild := strings.CutSuffix(alias, "*")
	return name == alias || wild && strings.HasPrefix(name, prefix)
}
