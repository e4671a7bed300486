// Package assist answers an editor's questions about Terraform's files: modules and files of values.
//
// All features rest on one walk. It goes through a file as the parser has it, however half-typed, and yields each word
// with the set of names that may stand there (walk.go, expression.go). Completion lists that set, hover and definition
// look the word up in it, and references and rename collect the words that stand for one symbol. So in
//
//	module.db[0].port
//
// the set of "port" is the outputs of the called module. Sets are worked out only for the word that is asked about.
//
// What must stay true:
//   - Names are followed without evaluating, so that every branch is seen. Only a hover's values are evaluated.
//   - A value is shown only by way of secrets.go. No completion, symbol or title of a fix has one.
//   - A rename leaves no resource to be destroyed without saying so.
package assist

import (
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

// assistant implements authoring.Assistant.
type assistant struct {
	*authoring.Project
	// path is the file that the question is about. Links are relative to it.
	path string
	// call is the name of the module call whose input a hover is about, if it is.
	call string

	modules map[string]*module
	// objects has the result of objectOf for each expression. It is nil while that is being worked out.
	objects map[*syntax.Node]object
	// callers has the folders of the modules that call each folder. It is nil until it is needed.
	callers map[string][]string
}

// New returns the assistant for one request.
func New(p *authoring.Project) authoring.Assistant {
	return &assistant{Project: p, modules: map[string]*module{}, objects: map[*syntax.Node]object{}}
}

// open returns the tree of the file that a question is about, or nil.
func (a *assistant) open(path string) *syntax.Document {
	a.path = path
	return a.parse(path)
}

func (a *assistant) parse(path string) *syntax.Document {
	doc, err := a.Loader.Parse(path, reader.Parse)
	if err != nil || doc.Root == nil {
		return nil
	}
	return doc
}

// Refactorings has none to offer.
func (*assistant) Refactorings(string, int) []answer.Refactoring { return nil }

// ResourcesLine is the first, since a file has no section of resources.
func (*assistant) ResourcesLine(string) int { return 1 }

// isDownloaded reports whether a path is in a copy of someone else's module, which the next "init" may overwrite.
func (a *assistant) isDownloaded(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool {
		return slices.Contains(a.Platform.Folders.Downloads, name)
	})
}

func isJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// isText reports whether a node is a string that is written out.
func isText(n *syntax.Node) bool { return n.Is(syntax.String) && n.Tag == "" }

// unquoted returns a span without the quotes around it.
func unquoted(span source.Span) source.Span {
	if strings.HasPrefix(span.Text(), `"`) {
		span.Start++
	}
	if strings.HasSuffix(span.Text(), `"`) {
		span.End--
	}
	return span
}

// touches reports whether an offset is in a span or at its end.
func touches(span source.Span, offset int) bool {
	return span.Valid() && int(span.Start) <= offset && offset <= int(span.End)
}
