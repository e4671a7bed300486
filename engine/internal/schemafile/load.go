// Package schemafile reads a project's own schema files and lays them over a catalogue.
package schemafile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/syntax"
	"stack-lint/schema"
)

// Problem is a fault in a schema file. A file that has one is not used.
type Problem struct {
	Span    source.Span
	Message string
}

// Set is the types of one schema folder. It never changes.
type Set struct {
	types []*ownType
}

type ownType struct {
	*schema.Type
	// text is the file as JSON, with what it refers to in other files.
	text []byte
	name source.Span
	// platform is empty for a type that every platform has.
	platform string
	// pulled marks a file that was written from a cloud's API.
	pulled bool
}

// IsSchemaFile reports whether a file in the schema folder is read, by its name.
func IsSchemaFile(path string) bool {
	return !strings.HasPrefix(filepath.Base(path), ".") && slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(path))
}

// Load reads the files at the absolute paths, which lie in the folder dir.
// Nothing outside that folder is read.
func Load(fs source.FS, dir string, paths []string) (*Set, []Problem) {
	fs = source.Confine(fs, dir)
	paths = slices.Sorted(slices.Values(paths))
	files := make([]*bundle, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		group.Go(func() error {
			files[i] = &bundle{fs: fs, dir: dir, documents: map[string]*syntax.Node{}}
			files[i].load(path)
			return nil
		})
	}
	_ = group.Wait()

	set := &Set{}
	var problems []Problem
	for _, file := range files {
		problems = append(problems, file.problems...)
		if file.typ != nil {
			problems = append(problems, set.add(file.typ)...)
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Span.File.Path, b.Span.File.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	// A shared file's fault is met once for each file that refers to it.
	return set, slices.CompactFunc(problems, func(a, b Problem) bool {
		return a.Span.File.Path == b.Span.File.Path && a.Span.Start == b.Span.Start && a.Message == b.Message
	})
}

func (s *Set) add(t *ownType) []Problem {
	for _, other := range s.types {
		apart := other.platform != t.platform && other.platform != "" && t.platform != ""
		if other.Name == t.Name && other.pulled == t.pulled && !apart {
			return []Problem{{t.name, fmt.Sprintf("%q is already defined in %s; remove one of the two", t.Name, filepath.Base(other.name.File.Path))}}
		}
	}
	s.types = append(s.types, t)
	return nil
}

func (b *bundle) load(path string) {
	file, err := b.fs.Read(path)
	if err != nil {
		b.report(source.NewFile(path, "").Span(0, 0), "this schema file cannot be read: %v", source.Cause(err))
		return
	}
	if b.root = b.parse(file); b.root == nil {
		return
	}
	data := b.assemble()
	if len(b.problems) == 0 {
		b.checkShape(data)
	}
	name := b.root.Get("typeName")
	if len(b.problems) > 0 || name == nil && b.root.Get("definitions") != nil && b.root.Get("properties") == nil {
		return // A file of definitions alone is there for others to refer to.
	}
	t := &ownType{pulled: data["x-pulled"] == true}
	if t.text, err = json.Marshal(data); err == nil {
		t.Type, err = schema.Decode(t.text)
	}
	if fault, ok := errors.AsType[*schema.DecodeError](err); ok {
		b.report(b.locate(splitPointer(fault.Pointer)), "%s", fault.Message)
		return
	} else if err != nil {
		b.report(b.locate(nil), "%v", err)
		return
	}
	t.name = name.Span
	t.platform, _ = data["x-platform"].(string)
	if vendor, _, _ := strings.Cut(t.Name, "::"); t.platform == "" {
		t.platform = map[string]string{"AWS": "aws", "OS": "heat"}[vendor]
	}
	b.typ = t
}
