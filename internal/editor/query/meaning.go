package query

import (
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

// symbol identifies a declared name by its kind and the template that declares
// it. A type belongs to no template, so its path is empty.
type symbol struct {
	kind       answer.Kind
	path, name string
}

// mention is a symbol that a word refers to, in whole or in part. For example,
// "resource.server" mentions the resource "server" at offset 9.
type mention struct {
	symbol
	// offset is where the symbol's name starts in the word.
	offset int
	// declared is where the symbol is declared, if anywhere.
	declared source.Span
}

// meaning is what a name stands for at some place: a property, a parameter, a
// function, a file and so on. Every feature reads it: completion offers it, hover
// describes it, and navigation follows its mentions. Whatever is costly to work
// out is a function, which is called only by the feature that needs it.
type meaning struct {
	name string
	kind answer.Kind
	// detail is a few plain words to show beside the name, such as a type.
	detail string
	// literal marks a number or a boolean, which takes no quotes.
	literal bool
	// Completion puts required names first, and deprecated ones last.
	required, deprecated bool
	// hidden marks a name that is understood where it is written, but never offered.
	hidden bool
	// doc returns a description in Markdown. It may be nil.
	doc func() string
	// hoverDoc returns further Markdown that takes too long for a list of completions. It may be nil.
	hoverDoc func() string

	mentions []mention
	// definedBy names a resource type whose schema has this name too, which rules out renaming it.
	definedBy string
	// file or url is what the word links to.
	file, url string
	// definition is where "go to definition" leads if there is no file. It takes precedence over mentions.
	definition source.Span

	// valueSlot returns the slot of a key's value, given what is written there.
	valueSlot func(node *syntax.Node) *slot
	// opensMap says that a key's value is a map, which starts on the next line.
	opensMap bool
	// valueKind is the kind of value that a property takes.
	valueKind schema.Kind
	// requiredProperties lists the properties that a type requires.
	requiredProperties func() []string
	// function is set for the name of a function.
	function *model.Function
}
