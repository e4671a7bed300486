package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

// The tables give the icons of each kind of name, best first. The last is always one of the protocol's first version,
// which every editor knows.
var (
	completionKinds = [...][]protocol.CompletionItemKind{
		answer.Keyword:   {protocol.CompletionItemKindKeyword},
		answer.Type:      {protocol.CompletionItemKindClass},
		answer.Property:  {protocol.CompletionItemKindProperty},
		answer.Value:     {protocol.CompletionItemKindEnumMember, protocol.CompletionItemKindValue},
		answer.Function:  {protocol.CompletionItemKindFunction},
		answer.Parameter: {protocol.CompletionItemKindVariable},
		answer.Resource:  {protocol.CompletionItemKindStruct, protocol.CompletionItemKindReference},
		answer.Attribute: {protocol.CompletionItemKindField},
		answer.Condition: {protocol.CompletionItemKindConstant, protocol.CompletionItemKindValue},
		answer.Mapping:   {protocol.CompletionItemKindModule},
		answer.File:      {protocol.CompletionItemKindFile},
		answer.Folder:    {protocol.CompletionItemKindFolder, protocol.CompletionItemKindFile},
		answer.Skeleton:  {protocol.CompletionItemKindSnippet},
	}
	symbolKinds = [...][]protocol.SymbolKind{
		answer.Keyword:   {protocol.SymbolKindNamespace},
		answer.Type:      {protocol.SymbolKindClass},
		answer.Property:  {protocol.SymbolKindProperty},
		answer.Value:     {protocol.SymbolKindConstant},
		answer.Function:  {protocol.SymbolKindFunction},
		answer.Parameter: {protocol.SymbolKindVariable},
		answer.Resource:  {protocol.SymbolKindObject, protocol.SymbolKindClass},
		answer.Attribute: {protocol.SymbolKindField},
		answer.Condition: {protocol.SymbolKindBoolean},
		answer.Mapping:   {protocol.SymbolKindStruct, protocol.SymbolKindConstant},
		answer.File:      {protocol.SymbolKindFile},
		answer.Folder:    {protocol.SymbolKindPackage},
	}
)

// A valueSet is the values of an enumeration that an editor has declared.
type valueSet[T comparable] struct{ ValueSet []T }

func (s valueSet[T]) has(value T) bool { return slices.Contains(s.ValueSet, value) }

// pick returns the first of some choices that the editor has declared, or else the last.
func (s valueSet[T]) pick(choices []T) T {
	if at := slices.IndexFunc(choices, s.has); at >= 0 {
		return choices[at]
	}
	return choices[len(choices)-1]
}
