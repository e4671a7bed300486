package plan

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
)

// This file finds edits in a module that is a folder, where it does not matter which file a block is in.

// isFolder reports whether the modules of a stack are folders.
func isFolder(s *eval.Stack) bool {
	return s.Files.Reader.Unit(s.Template.Doc.File.Path) != s.Template.Doc.File.Path
}

// folderPair is the two versions of the module that a file is part of.
type folderPair struct {
	own, their *model.Module
	// doc is the file itself, and twin the file of its name in the other version, or nil.
	doc, twin *syntax.Document
	// gaps gives, for each block of doc, the position in twin behind the last block before it that stays.
	gaps map[string]int
	// inherited keeps the result of heir.
	inherited source.Span
}

// folderOf returns nil unless a file of the stack in is part of a folder that both versions have.
func (e *edits) folderOf(file *source.File, in, other *eval.Stack) *folderPair {
	if !e.folders {
		return nil
	}
	pair, known := e.modules[file]
	if !known {
		pair = pairFolders(file, in, other)
		e.modules[file] = pair
	}
	return pair
}

func pairFolders(file *source.File, in, other *eval.Stack) *folderPair {
	unit := in.Files.Reader.Unit(file.Path)
	doc := in.Files.Document(file.Path)
	if doc == nil || doc.Root == nil || unit == file.Path {
		return nil
	}
	own, err := in.Files.Template(file.Path)
	if err != nil || !slices.ContainsFunc(own.Docs, func(d *syntax.Document) bool { return d.File.Path == file.Path }) {
		return nil
	}
	pair := &folderPair{own: own, their: other.Template, doc: doc}
	if own.Doc.File.Path != in.Template.Doc.File.Path {
		pair.their, err = other.Files.Template(unit)
	}
	if err != nil {
		return nil
	}
	for _, d := range pair.their.Docs {
		if d.Root == nil {
			return nil
		}
		if baseName(d) == baseName(doc) {
			pair.twin = d
		}
	}
	return pair
}

// holder returns the file of the other version that has the block which a path starts with, or nil.
func (f *folderPair) holder(path []string) *syntax.Document {
	has := func(d *syntax.Document) bool { return d != nil && len(path) > 0 && d.Root.Pair(path[0]) != nil }
	if has(f.twin) {
		return f.twin
	}
	if at := slices.IndexFunc(f.their.Docs, has); at >= 0 {
		return f.their.Docs[at]
	}
	return nil
}

// locals returns both versions of the named value that a span lies in. The block that holds one does not count.
func (f *folderPair) locals(span source.Span, path []string) (own, their *model.Local) {
	if len(path) < 2 {
		return nil, nil
	}
	own = f.own.Locals.Get(path[1])
	if own == nil || own.Node == nil || own.Key.File != span.File || own.Node != f.doc.Root.Lookup(path[:2]) {
		return nil, nil
	}
	return own, f.their.Locals.Get(path[1])
}

// changed is edits.changed.
func (f *folderPair) changed(span source.Span) source.Span {
	path, isKey, ok := f.doc.Locate(span)
	if !ok || f.twin != nil && source.Same(f.twin.File, f.doc.File) {
		return source.Span{}
	}
	var old *syntax.Node
	if own, their := f.locals(span, path); their != nil {
		old = their.Node.Lookup(path[2:])
	} else if holder := f.holder(path); own == nil && holder != nil {
		old = holder.Root.Lookup(path)
	}
	return changedAt(old, f.doc, path, span, isKey)
}

// removed is edits.removed.
func (f *folderPair) removed(span source.Span) source.Span {
	path, isKey, ok := f.doc.Locate(span)
	if !ok || len(path) == 0 || f.twin != nil && source.Same(f.twin.File, f.doc.File) {
		return source.Span{}
	}
	if own, their := f.locals(span, path); their != nil && their.Node != nil {
		key := func(below []string) source.Span { return keyWithin(their.Node, below, their.Key) }
		return removedAt(own.Node, their.Node, path[2:], isKey, key)
	}
	if holder := f.holder(path); holder != nil {
		return removedAt(f.doc.Root, holder.Root, path, isKey, func(at []string) source.Span { return keyOf(holder, at) })
	}
	return f.gap(path[0])
}

// gap is where a block was that is gone: at what now follows the last block before it that stays, or else at that one.
func (f *folderPair) gap(name string) source.Span {
	if f.twin == nil {
		return f.heir()
	}
	now := f.twin.Root.Pairs
	if len(now) == 0 {
		return f.twin.File.Line(1)
	}
	if f.gaps == nil {
		positions := make(map[string]int, len(now))
		for i, pair := range now {
			positions[pair.Name] = i
		}
		f.gaps = map[string]int{}
		next := 0
		for _, old := range f.doc.Root.Pairs {
			f.gaps[old.Name] = next
			if at, stays := positions[old.Name]; stays {
				next = at + 1
			}
		}
	}
	return now[min(f.gaps[name], len(now)-1)].Key
}

// heir stands for a file that is gone: the first of its blocks that lives on in another file, as when it is renamed.
// Failing that it is the module's main file.
func (f *folderPair) heir() source.Span {
	if f.inherited.Valid() {
		return f.inherited
	}
	f.inherited = keyOf(f.their.Doc, nil)
	for _, old := range f.doc.Root.Pairs {
		// A block without a name of its own, such as one of locals, may be in any file.
		if holder := f.holder([]string{old.Name}); holder != nil && f.declaresOnce(old.Name) {
			f.inherited = keyOf(holder, []string{old.Name})
			break
		}
	}
	return f.inherited
}

func (f *folderPair) declaresOnce(name string) bool {
	return !slices.ContainsFunc(f.own.Docs, func(d *syntax.Document) bool { return d != f.doc && d.Root.Pair(name) != nil })
}

// isNewEnvironment reports whether a file of values is only in the new version, so that all in it is an edit.
func (e *edits) isNewEnvironment(file *source.File) bool {
	if !e.folders || e.after.Files.Document(file.Path) == nil {
		return false
	}
	if _, err := e.before.Files.Read(file.Path); err == nil {
		return false
	}
	module, err := e.after.Files.Template(file.Path)
	return err != nil || !slices.ContainsFunc(module.Docs, func(d *syntax.Document) bool { return d.File.Path == file.Path })
}

func baseName(d *syntax.Document) string { return filepath.Base(d.File.Path) }
