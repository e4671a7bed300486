package schemafile

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"stack-lint/internal/jsonpointer"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// filesKey holds the other files that a schema refers to, by path within the
// folder, so that every reference is local to one document.
const filesKey = "x-files"

// A bundle is one schema file, with the files that it refers to.
type bundle struct {
	fs   source.Reader
	dir  string
	root *syntax.Node
	// documents is keyed by path within the folder. A broken file is nil.
	documents map[string]*syntax.Node
	// pending lists the documents that have been read, in the order in which assemble converts them.
	pending []string

	defined  *ownType
	foreign  *foreignTypes
	problems []Problem
}

func (b *bundle) report(span source.Span, format string, args ...any) {
	b.problems = append(b.problems, Problem{Span: span, Message: fmt.Sprintf(format, args...)})
}

// parse returns the object that a file holds, or reports why it holds none and returns nil.
func (b *bundle) parse(file *source.File) *syntax.Node {
	doc := syntax.Parse(file, syntax.Verbatim)
	for _, problem := range doc.Problems {
		if problem.Kind != syntax.NoBreakSpace {
			b.report(problem.Span, "%s", problem.Message)
		}
	}
	if doc.Root != nil && !doc.Root.Is(syntax.Map) {
		b.report(doc.Root.Span.FirstLine(), `a schema file is an object with "typeName" and "properties"`)
		return nil
	}
	return doc.Root
}

// assemble returns the schema as JSON data.
func (b *bundle) assemble() map[string]any {
	data := b.convert(b.root, false).(map[string]any)
	files := map[string]any{}
	for i := 0; i < len(b.pending); i++ {
		files[b.pending[i]] = b.convert(b.documents[b.pending[i]], false)
	}
	if len(files) > 0 {
		data[filesKey] = files
	}
	return data
}

// convert turns a node into JSON data. In literal data, "$ref" is a key like any other.
func (b *bundle) convert(n *syntax.Node, literal bool) any {
	switch n.Kind {
	case syntax.Bool:
		return n.Bool
	case syntax.Int:
		return n.Int
	case syntax.Float:
		if math.IsInf(n.Float, 0) || math.IsNaN(n.Float) {
			b.report(n.Span, "expected a finite number")
		} else if n.Float == math.Trunc(n.Float) {
			return json.Number(strconv.FormatFloat(n.Float, 'f', 1, 64)) // Stays a float.
		}
		return n.Float
	case syntax.String:
		return n.Text
	case syntax.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = b.convert(item, literal)
		}
		return items
	case syntax.Map:
		return b.members(n, literal)
	}
	return nil
}

// members converts a map, and makes its reference local to the bundle.
func (b *bundle) members(n *syntax.Node, literal bool) map[string]any {
	members := make(map[string]any, len(n.Pairs))
	for _, pair := range n.Pairs {
		switch name, value := pair.Name, pair.Value; {
		case literal:
			members[name] = b.convert(value, true)
		case name == "$ref" && value.Is(syntax.String):
			members[name] = b.reference(value)
		case value.Is(syntax.Map) && (name == "properties" || name == "definitions"):
			// The keys here are the user's names, so one may be "default".
			schemas := make(map[string]any, len(value.Pairs))
			for _, named := range value.Pairs {
				schemas[named.Name] = b.convert(named.Value, false)
			}
			members[name] = schemas
		default:
			holdsData := name == "default" || name == "const" || name == "enum" || name == "examples"
			members[name] = b.convert(value, holdsData)
		}
	}
	return members
}

// reference returns a reference as it is within the bundle.
func (b *bundle) reference(ref *syntax.Node) string {
	link, err := url.Parse(ref.Text)
	if err != nil || link.Scheme != "" || link.Host != "" || strings.HasPrefix(link.Path, "/") {
		b.report(ref.Span, "a reference is never fetched: "+
			`copy the file into the schema folder and refer to it as "common.json#/definitions/Name"`)
		return "#"
	}
	path := ref.Span.File.Path
	if link.Path != "" {
		path = filepath.Join(filepath.Dir(path), filepath.FromSlash(link.Path))
	}
	document := b.root
	prefix := ""
	if path != b.root.Span.File.Path {
		var key string
		document, key = b.include(path, ref.Span)
		prefix = jsonpointer.Join(filesKey, key)
	}
	pointer := link.Fragment
	isPointer := pointer == "" || pointer[0] == '/'
	if document != nil && (!isPointer || document.Lookup(jsonpointer.Split(pointer)) == nil) {
		b.report(ref.Span, "%s has nothing at %q", filepath.Base(path), "#"+pointer)
	}
	return "#" + strings.ReplaceAll(prefix+pointer, "%", "%25")
}

// include reads a file that is referred to, once. It returns the file's root, or nil, and its key in documents.
func (b *bundle) include(path string, from source.Span) (document *syntax.Node, key string) {
	key, _ = filepath.Rel(b.dir, path)
	key = filepath.ToSlash(key)
	if document, seen := b.documents[key]; seen {
		return document, key
	}
	file, err := b.fs.Read(path)
	switch {
	case errors.Is(err, source.ErrOutside):
		b.report(from, "a reference cannot leave the schema folder: copy the file into it")
	case err != nil:
		b.report(from, "%q cannot be read: %v", key, source.Cause(err))
	default:
		document = b.parse(file)
		if document != nil {
			b.pending = append(b.pending, key)
		}
	}
	b.documents[key] = document
	return document, key
}

// locate returns the place of a value of the assembled data, or of its nearest parent.
func (b *bundle) locate(steps []string) source.Span {
	n := b.root
	if len(steps) > 1 && steps[0] == filesKey && b.documents[steps[1]] != nil {
		n = b.documents[steps[1]]
		steps = steps[2:]
	}
	for n.Lookup(steps) == nil {
		steps = steps[:len(steps)-1]
	}
	return n.Lookup(steps).Span.FirstLine()
}
