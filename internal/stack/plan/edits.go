package plan

import (
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
)

// edits tells which places differ between the files of two versions. Documents are compared by
// structure, so that moving or reformatting something does not count.
type edits struct {
	before, after *eval.Stack
	// known remembers answers, since all the members of a group ask the same questions.
	known map[source.Span]*Origin
	pairs map[*source.File]filePair
	// folders is set if the modules are folders, and modules then remembers the one that each file is part of.
	folders bool
	modules map[*source.File]*folderPair
}

// filePair is the other version of a file, and the parses of both if they are documents. It is empty if they do not differ.
type filePair struct {
	theirs     *source.File
	own, their *syntax.Document
}

func newEdits(before, after *eval.Stack) *edits {
	e := &edits{before: before, after: after, known: map[source.Span]*Origin{}, pairs: map[*source.File]filePair{}}
	if before != nil && isFolder(after) {
		e.folders = true
		e.modules = map[*source.File]*folderPair{}
	}
	return e
}

// counterpart returns the other version of a file of the stack in, and both parses. All are nil if the file is not edited.
func (e *edits) counterpart(file *source.File, in, other *eval.Stack) (theirs *source.File, own, their *syntax.Document) {
	pair, ok := e.pairs[file]
	if !ok {
		pair = pairUp(file, in, other)
		e.pairs[file] = pair
	}
	return pair.theirs, pair.own, pair.their
}

func pairUp(file *source.File, in, other *eval.Stack) filePair {
	path := file.Path
	if path == in.Input.Template {
		path = other.Input.Template
	}
	theirs, err := other.Files.Read(path)
	if err != nil || source.Same(theirs, file) {
		return filePair{}
	}
	pair := filePair{theirs: theirs, own: in.Files.Document(file.Path)}
	if pair.own != nil {
		pair.their = other.Files.Document(path)
		if pair.their == nil {
			pair.their = in.Files.ParseLike(file.Path, theirs)
		}
		if pair.own.Root == nil || pair.their.Root == nil {
			return filePair{}
		}
	}
	return pair
}

func (e *edits) remember(span source.Span, find func() source.Span) *Origin {
	if !span.Valid() || e.before == nil {
		return nil
	}
	o, ok := e.known[span]
	if !ok {
		if edit := find(); edit.Valid() {
			o = &Origin{Edit: edit}
		}
		e.known[span] = o
	}
	return o
}

// changed returns the edit within a span of the new version, or nil.
func (e *edits) changed(span source.Span) *Origin {
	return e.remember(span, func() source.Span {
		if folder := e.folderOf(span.File, e.after, e.before); folder != nil {
			return folder.changed(span)
		}
		oldFile, doc, oldDoc := e.counterpart(span.File, e.after, e.before)
		switch {
		case oldFile == nil && e.isNewEnvironment(span.File):
			return span
		case oldFile == nil:
			return source.Span{}
		case doc == nil:
			return firstOtherLine(oldFile.Span(0, len(oldFile.Text)), span, func(line string) string { return line })
		}
		path, isKey, ok := doc.Locate(span)
		if !ok {
			return source.Span{}
		}
		return changedAt(oldDoc.Root.Lookup(path), doc, path, span, isKey)
	})
}

// changedAt returns the edit in the key or the node at a path, given its old version, which may be nil.
func changedAt(old *syntax.Node, doc *syntax.Document, path []string, span source.Span, isKey bool) source.Span {
	switch node := doc.Root.Lookup(path); {
	case node == nil:
	case old == nil && (isKey || node.Style != syntax.Block):
		return span
	case old == nil:
		return keyOf(doc, path)
	case !isKey && !syntax.Equal(old, node):
		return narrow(old, node, keyOf(doc, path))
	}
	return source.Span{}
}

// removed returns the place in the new version where a span of the old version was taken away or changed, or nil.
func (e *edits) removed(span source.Span) *Origin {
	if !span.Valid() {
		return nil
	}
	if folder := e.folderOf(span.File, e.before, e.after); folder != nil {
		if edit := folder.removed(span); edit.Valid() {
			return &Origin{Edit: edit}
		}
		return nil
	}
	newFile, oldDoc, doc := e.counterpart(span.File, e.before, e.after)
	if newFile == nil || oldDoc == nil {
		return nil
	}
	return e.remember(span, func() source.Span {
		path, isKey, _ := oldDoc.Locate(span)
		return removedAt(oldDoc.Root, doc.Root, path, isKey, func(at []string) source.Span { return keyOf(doc, at) })
	})
}

// removedAt follows a path through both versions of a node. Key gives the nearest key on a path in the new one.
func removedAt(old, node *syntax.Node, path []string, isKey bool, key func(path []string) source.Span) source.Span {
	for i := range path {
		inner := node.Lookup(path[i : i+1])
		if inner == nil || len(node.Items) < len(old.Items) {
			return key(path[:i])
		}
		old, node = old.Lookup(path[i:i+1]), inner
		if old == nil {
			return source.Span{}
		}
	}
	if isKey || syntax.Equal(old, node) {
		return source.Span{}
	}
	return narrow(old, node, key(path))
}

// kept returns where the new version has the name of a resource of either version, if it does.
func (e *edits) kept(r *eval.Resource) source.Span {
	if r.Stack.Run == e.after.Run {
		return r.Span
	}
	if r.Span.Valid() {
		if file, err := e.after.Files.Read(r.Span.File.Path); err == nil && source.Same(file, r.Span.File) {
			return r.Span
		}
	}
	return source.Span{}
}
