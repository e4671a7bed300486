// Package schemafile reads a project's own schema files and lays them over a catalogue.
//
// Load turns a folder of files into a Set, and Set.Over makes a schema.Provider of that and a platform's built-in
// types. A file is written by hand or pulled from a cloud's API. Its references may lead to other files of the folder,
// but nothing is fetched, and nothing outside the folder is read.
package schemafile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"stack-lint/internal/jsonpointer"
	"stack-lint/internal/limits"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

// Problem is a fault in a schema file. A file that has one is not used, unless it is only doubtful.
type Problem struct {
	Span     source.Span
	Message  string
	Doubtful bool
	// Name is a name in Span that is not known, if that is the problem, and Suggestion the one that was probably meant.
	Name, Suggestion string
}

// Set is the types of one schema folder. It never changes.
type Set struct {
	types []*ownType
	// faulty names the types whose files have problems.
	faulty  []string
	foreign []*foreignTypes
}

// ownType is a resource type that a file of the project defines.
type ownType struct {
	name string
	span source.Span
	// decoded is nil if the file turns out to be faulty.
	decoded func() *schema.Type
	// text is the file as JSON, with what it refers to in other files.
	text []byte
	// platform is empty for a type that every platform has.
	platform string
	// pulled marks a file that was written from a cloud's API.
	pulled bool
}

// IsSchemaFile reports whether a file in the schema folder is read, by its name.
func IsSchemaFile(path string) bool {
	isHidden := strings.HasPrefix(filepath.Base(path), ".")
	return !isHidden && slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(path))
}

// Load reads the files at the absolute paths, which lie in the folder dir.
// Nothing outside that folder is read. Only a file in one of the formats may be larger than limits.FileSize.
func Load(fs source.Reader, dir string, paths []string, formats ...ForeignFormat) (*Set, []Problem) {
	confined := source.Confine(fs, dir)
	paths = slices.Sorted(slices.Values(paths))
	files := make([]*bundle, len(paths))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		files[i] = &bundle{fs: confined, dir: dir, documents: map[string]*syntax.Node{}}
		group.Go(func() error {
			// Confining resolves links, which is slow, and a plain file right in the folder has none.
			if isPlainFileIn(dir, path) {
				files[i].load(fs, path, formats)
			} else {
				files[i].load(confined, path, formats)
			}
			return nil
		})
	}
	_ = group.Wait() // Faults are kept as each file's problems, so no task fails.

	set := &Set{}
	var problems []Problem
	for _, file := range files {
		problems = append(problems, file.problems...)
		if file.foreign != nil {
			set.foreign = append(set.foreign, file.foreign)
		} else if file.defined != nil {
			problems = append(problems, set.add(file.defined)...)
		} else if name := file.root.Get("typeName"); name.Is(syntax.String) {
			set.faulty = append(set.faulty, name.Text)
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

func isPlainFileIn(dir, path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && filepath.Dir(path) == dir
}

// add puts a type in the set, unless a file of the same origin has already defined it for the same platform.
func (s *Set) add(t *ownType) []Problem {
	for _, other := range s.types {
		apart := other.platform != t.platform && other.platform != "" && t.platform != ""
		if other.name == t.name && other.pulled == t.pulled && !apart {
			message := fmt.Sprintf("%q is already defined in %s; remove one of the two",
				t.name, filepath.Base(other.span.File.Path))
			return []Problem{{Span: t.span, Message: message}}
		}
	}
	s.types = append(s.types, t)
	return nil
}

// asPulled recognises, by its checksum, a file that is as a pull wrote it. Such a
// file is sound, and there are hundreds, so it is decoded only if its type is used.
func asPulled(file *source.File) *ownType {
	file = syntax.Decode(file)
	header, rest, _ := strings.Cut(file.Text, ",\n")
	text := []byte(file.Text)
	if header != fmt.Sprintf("{\n  \"x-pulled\": \"%08x\"", crc32.ChecksumIEEE(text[len(text)-len(rest):])) {
		return nil
	}
	t := &ownType{text: text, pulled: true}
	// A pull writes the platform right after the checksum.
	line, _, _ := strings.Cut(rest, ",\n")
	platform, ok := strings.CutPrefix(line, `  "x-platform": `)
	if !ok {
		return nil
	}
	if err := json.Unmarshal([]byte(platform), &t.platform); err != nil {
		return nil
	}
	_, rest, _ = strings.Cut(rest, "\n  \"typeName\": ")
	name, _, _ := strings.Cut(rest, ",\n")
	if err := json.Unmarshal([]byte(name), &t.name); err != nil {
		return nil
	}
	start := len(text) - len(rest)
	t.span = file.Span(start, start+len(name))
	t.decoded = sync.OnceValue(func() *schema.Type {
		decoded, _ := schema.Decode(text)
		return decoded
	})
	return t
}

// load reads one schema file. It sets b.defined if the file defines a type that can be used, and records its problems.
func (b *bundle) load(fs source.Reader, path string, formats []ForeignFormat) {
	file, err := fs.Read(path)
	if err == nil && b.claim(syntax.Decode(file), formats) {
		return
	}
	if err == nil && len(file.Text) > limits.FileSize {
		err = source.ErrTooLarge
	}
	if err != nil {
		b.report(source.NewFile(path, "").Span(0, 0), "this schema file cannot be read: %v", source.Cause(err))
		return
	}
	b.defined = asPulled(file)
	if b.defined != nil {
		return
	}
	b.root = b.parse(file)
	if b.root == nil {
		return
	}
	data := b.assemble()
	if len(b.problems) == 0 {
		b.checkShape(data)
	}
	name := b.root.Get("typeName")
	// A file of definitions alone is there for others to refer to.
	onlyDefinitions := name == nil && b.root.Get("definitions") != nil && b.root.Get("properties") == nil
	if len(b.problems) > 0 || onlyDefinitions {
		return
	}
	var decoded *schema.Type
	t := &ownType{pulled: data["x-pulled"] != nil, decoded: func() *schema.Type { return decoded }}
	t.text, err = json.Marshal(data)
	if err == nil {
		decoded, err = schema.Decode(t.text)
	}
	if fault, ok := errors.AsType[*schema.DecodeError](err); ok {
		b.report(b.locate(jsonpointer.Split(fault.Pointer)), "%s", fault.Message)
		return
	} else if err != nil {
		b.report(b.locate(nil), "%v", err)
		return
	}
	t.name = decoded.Name
	t.span = name.Span
	b.checkPointers(decoded)
	t.platform, _ = data["x-platform"].(string)
	if t.platform == "" {
		t.platform = platformOf(t.name)
	}
	b.defined = t
}
