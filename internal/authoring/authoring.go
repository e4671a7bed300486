// Package authoring is where a platform meets the editor. It has the questions that an editor asks of a platform
// ([Assistant]), what the editor knows that helps to answer them ([Project]), and the parts of answers that are the same
// on every platform: the description of a property and of what changing it does, a parameter's values under each
// deployment, and the order of completions. Package answer has the replies, and package markdown writes their texts.
//
// A platform whose language fits the tables of a read.Grammar needs no assistant: editor/query answers for it. Any other
// makes its Semantics an [Assisted]. Either way the editor itself gives the findings with their own fixes, the lenses
// and the plan, and it plans each way out and refactoring before it offers one.
//
// What must stay true: a secret is never shown, and an author's text is escaped before it becomes Markdown.
package authoring

import (
	"cmp"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/load"
	"stack-lint/schema"
)

// An Assisted is a Semantics whose platform answers an editor's questions itself.
type Assisted interface {
	Assistant(p *Project) Assistant
}

// An Assistant answers questions about the files of one platform. It is made for one request, on one goroutine, so it
// may keep what it reads. Paths are absolute, and offsets count bytes of the decoded text, which need not parse.
type Assistant interface {
	// Complete returns what may be written at an offset, best first.
	Complete(path string, offset int) answer.Completions
	// Signature describes the call that is being written at an offset, or returns nil.
	Signature(path string, offset int) *answer.Signature
	// Hover describes the word at an offset, or returns nil.
	Hover(path string, offset int) *answer.Hover

	// Definition returns where the word at an offset is declared, or the file that it names.
	Definition(path string, offset int) []answer.Location
	// References returns the declarations and the uses of the name at an offset, in all files.
	References(path string, offset int) (declarations, uses []answer.Location)
	// Links returns a file's links to files that exist, and to the web.
	Links(path string) []answer.Link
	// Symbols returns a file's outline. It never shows a value.
	Symbols(path string) []answer.Symbol
	// ResourcesLine returns the line at which to tell of the resources that were deleted from a file.
	ResourcesLine(path string) int

	// Renamable returns the name at an offset. The error says why it cannot be renamed.
	Renamable(path string, offset int) (name string, at answer.Location, err error)
	// Rename returns the edits, in all files, and what the author should know before making them.
	Rename(path string, offset int, to string) (edits []answer.Edit, warning string, err error)

	// Fixes returns the fixes for a finding that depend on the layout of its file, such as a comment that suppresses it.
	// Those that come with the finding, and its "did you mean", are not repeated.
	Fixes(finding model.Diagnostic) []answer.Fix
	// WaysOut returns the edits that may avoid a loss, best first. The editor adds that of keeping a renamed
	// resource's name, by way of Rename.
	WaysOut(loss Loss) []Escape
	// Refactorings returns rewritings of what is at an offset. The editor offers those whose plan is empty.
	Refactorings(path string, offset int) []answer.Refactoring
}

// A Project is the editor's view of the files of one platform, unsaved texts included.
type Project struct {
	Platform *stack.Platform
	// Loader reads the new version. Cache keeps its parses from one request to the next.
	Loader *load.Loader
	Cache  *load.Cache
	// Stacks returns the stacks that a file is part of. That takes a check of them, which is usually cached. For
	// completion and signatures they are those of the last check, and have neither Files nor an Old version.
	Stacks func(path string) []stack.Request
	// LastStacks returns those of the file's last check, in that short form, and is quick even just after an edit.
	LastStacks func(path string) []stack.Request
	// OldVersions returns a loader of the old version for each of its stacks that has one, and Secrets the places whose
	// text none of them may show. Both always take a check.
	OldVersions func(path string) []*load.Loader
	Secrets     func(path string) []source.Span
	// Index lists the platform's templates and environments.
	Index func() (templates, environments []string)
	// IsEnvironment reports whether a file is to be read as an environment, and not as a template.
	IsEnvironment func(path string) bool
}

// StacksOrSelf is Stacks, but takes a template that is in none for a root.
func (p *Project) StacksOrSelf(path string) []stack.Request {
	requests := p.Stacks(path)
	if len(requests) == 0 && !p.IsEnvironment(path) {
		return []stack.Request{{Platform: p.Platform, New: stack.Version{Template: p.Platform.Reader.Unit(path)}}}
	}
	return requests
}

// TypesOf returns the resource types of a stack, with the platform's rules.
func (p *Project) TypesOf(request stack.Request) schema.Provider {
	types := request.Types
	if types == nil {
		types = p.Platform.Catalog()
	}
	return cmp.Or(request.Cache, p.Cache).Provider(p.Platform.Name, types, p.Platform.Provider)
}
