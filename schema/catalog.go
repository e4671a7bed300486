package schema

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/jsonscan"
)

// Catalog is a Provider that works from its types' tables alone: it has no rules
// of validation, and plans a change by [Type.Updates]. It is safe for concurrent
// use. A built-in catalogue decodes each type when it is first asked for, so a
// run pays only for the types that it uses.
type Catalog struct {
	entries map[string]*catalogEntry
}

// catalogEntry is one type: given, or decoded from its file on first use.
type catalogEntry struct {
	file            *zip.File
	inflate, decode sync.Once
	source          string
	typ             *Type
}

// text returns the content of the entry's file. It is kept, as the type's strings are parts of it.
func (e *catalogEntry) text() string {
	e.inflate.Do(func() {
		r, err := e.file.Open()
		checkEmbedded(e.file.Name, err)
		defer r.Close()
		data := make([]byte, e.file.UncompressedSize64)
		_, err = io.ReadFull(r, data)
		checkEmbedded(e.file.Name, err)
		e.source = string(data)
	})
	return e.source
}

// NewCatalog returns a catalogue of the given types. Of two with one name, the
// later is kept.
func NewCatalog(types ...*Type) *Catalog {
	c := &Catalog{entries: make(map[string]*catalogEntry, len(types))}
	for _, t := range types {
		c.entries[t.Name] = &catalogEntry{typ: t}
	}
	return c
}

// openArchive reads the directory of an embedded archive, as written by
// tools/catalog/archive.py. The tests decode every entry, so a fault in one is a
// broken build, and panics.
func openArchive(archive string) *Catalog {
	r, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	checkEmbedded("the archive", err)
	c := &Catalog{entries: make(map[string]*catalogEntry, len(r.File))}
	for _, f := range r.File {
		name := strings.ReplaceAll(strings.TrimSuffix(f.Name, ".json"), "/", "::")
		c.entries[name] = &catalogEntry{file: f}
	}
	return c
}

// checkEmbedded panics on an error in the embedded data, which no input can cause.
func checkEmbedded(what string, err error) {
	if err != nil {
		panic(fmt.Sprintf("schema: embedded catalogue: %s: %v", what, err))
	}
}

// Types lists the type names, sorted.
func (c *Catalog) Types() []string { return slices.Sorted(maps.Keys(c.entries)) }

// Schema returns a type, or nil if the catalogue does not have it.
func (c *Catalog) Schema(name string) *Type {
	e := c.entries[name]
	if e == nil {
		return nil
	}
	if e.file != nil {
		e.decode.Do(func() {
			var err error
			root := jsonscan.Decode(e.text(), func(n json.Number) any { return n })
			e.typ, err = decodeType(&document{root: node{value: root}})
			checkEmbedded(name, err)
		})
	}
	return e.typ
}

// Source returns a type's schema file, with the keywords that Decode ignores,
// or nil if the catalogue does not have the type.
func (c *Catalog) Source(name string) []byte {
	e := c.entries[name]
	if e == nil {
		return nil
	}
	if e.file == nil {
		return Encode(e.typ)
	}
	return []byte(e.text())
}

// ValidateResource finds nothing: a catalogue has no rules beyond its schemas.
func (c *Catalog) ValidateResource(Resource) []Problem { return nil }

// PlanChange applies the Updates of the new version's type, which need not be
// one of the catalogue's.
func (c *Catalog) PlanChange(change Change) []Impact { return planUpdates(change) }
