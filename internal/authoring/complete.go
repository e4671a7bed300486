package authoring

import (
	"maps"
	"os"
	"slices"
	"strings"

	"stack-lint/schema"
)

// Matches reports whether a name has the typed letters in that order, in any case.
func Matches(typed, name string) bool {
	rest := strings.ToLower(name)
	for _, r := range strings.ToLower(typed) {
		_, after, found := strings.Cut(rest, string(r))
		if !found {
			return false
		}
		rest = after
	}
	return true
}

// A Field is a property that may be written in a map.
type Field struct {
	Name string
	*schema.Property
	Required, Deprecated bool
}

// Fields lists the fields of a map in the order to offer them: required ones first, and deprecated ones last.
// It leaves out the retired ones.
func Fields(of *schema.Property) (fields []Field) {
	if of == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(of.Fields)) {
		property := of.Fields[name]
		if deprecated, retired := StatusOf(property.Support); !retired {
			required := property.Default == nil && slices.Contains(of.Required, name)
			fields = append(fields, Field{name, property, required, deprecated})
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int {
		return Rank(a.Required, a.Deprecated) - Rank(b.Required, b.Deprecated)
	})
	return fields
}

// Rank orders completions: required names first, and deprecated ones last.
func Rank(required, deprecated bool) int {
	switch {
	case required:
		return 0
	case deprecated:
		return 2
	}
	return 1
}

// AllowedValues returns the values of a property that is a boolean or has a list of allowed values.
func AllowedValues(p *schema.Property) []any {
	for _, c := range p.Constraints {
		if len(c.Allowed) > 0 {
			return c.Allowed
		}
	}
	if p.Kind == schema.Boolean {
		return []any{true, false}
	}
	return nil
}

// maxEntries bounds how much of a folder is offered.
const maxEntries = 2000

// ListFolder returns the names to offer in a path: those of a folder's files, and those of its folders with a slash.
// Hidden ones are left out.
func ListFolder(dir string) (files, folders []string) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, nil
	}
	entries, _ := os.ReadDir(dir) // what could be listed is offered
	for _, entry := range entries[:min(len(entries), maxEntries)] {
		switch name := entry.Name(); {
		case name[0] == '.':
		case entry.IsDir():
			folders = append(folders, name+"/")
		default:
			files = append(files, name)
		}
	}
	return files, folders
}
