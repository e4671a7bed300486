package load

import (
	"stack-lint/internal/syntax"
)

// Parse returns the tree of a file that an expression names, such as a text with placeholders. The file is then a
// Document, so that an edit of it is found by its structure. It must always be parsed in the same format.
func (l *Loader) Parse(path string, format syntax.Format) (*syntax.Document, error) {
	loaded := l.load(path)
	if loaded.err != nil {
		return nil, loaded.err
	}
	doc := loaded.document(readingKey{reader: l.Reader, unit: path}, format)
	if loaded.doc == nil {
		loaded.doc = doc
		loaded.format = format
	}
	return doc, nil
}
