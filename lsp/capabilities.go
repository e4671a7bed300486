package lsp

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
)

// client is the part of the editor's capabilities that the server heeds. The fields are named as in the protocol.
type client struct {
	General struct {
		PositionEncodings []protocol.PositionEncodingKind
	}
	Workspace struct {
		Configuration, ApplyEdit bool
		Symbol                   struct{ SymbolKind valueSet[protocol.SymbolKind] }
		DidChangeWatchedFiles    struct{ DynamicRegistration bool }
		CodeLens, InlayHint      struct{ RefreshSupport bool }
		WorkspaceEdit            struct {
			DocumentChanges         bool
			ChangeAnnotationSupport any
		}
	}
	TextDocument struct {
		Completion struct {
			CompletionItem struct {
				SnippetSupport      bool
				DocumentationFormat []protocol.MarkupKind
				TagSupport          valueSet[protocol.CompletionItemTag]
			}
			CompletionItemKind valueSet[protocol.CompletionItemKind]
		}
		Hover         struct{ ContentFormat []protocol.MarkupKind }
		SignatureHelp struct {
			SignatureInformation struct {
				ParameterInformation struct{ LabelOffsetSupport bool }
			}
		}
		DocumentSymbol struct {
			HierarchicalDocumentSymbolSupport bool
			SymbolKind                        valueSet[protocol.SymbolKind]
		}
		PublishDiagnostics struct {
			RelatedInformation, VersionSupport bool
			TagSupport                         valueSet[protocol.DiagnosticTag]
		}
		CodeAction struct {
			CodeActionLiteralSupport any
			IsPreferredSupport       bool
		}
		Rename   struct{ PrepareSupport bool }
		CodeLens any
	}
}

// encoding picks UTF-8 if the editor offers it, and otherwise the protocol's default.
func (c *client) encoding() encoding {
	if slices.Contains(c.General.PositionEncodings, protocol.PositionEncodingKindUTF8) {
		return encoding(protocol.PositionEncodingKindUTF8)
	}
	return encoding(protocol.PositionEncodingKindUTF16)
}

// showsLenses picks one of the two ways to show the plan, so that no editor shows it twice.
func (c *client) showsLenses() bool { return c.TextDocument.CodeLens != nil }

// takesActionLiterals reports whether a code action may carry its edit. Otherwise it must be a command.
func (c *client) takesActionLiterals() bool {
	return c.TextDocument.CodeAction.CodeActionLiteralSupport != nil
}

// capabilities returns what the server offers to this editor.
func (s *server) capabilities() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	capabilities := protocol.ServerCapabilities{
		PositionEncoding: protocol.PositionEncodingKind(s.client.encoding()),
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
			Save:      yes,
		},
		CompletionProvider: &protocol.CompletionOptions{
			TriggerCharacters: []string{" ", "\"", "!", ".", "/", "{", "[", ":"},
		},
		HoverProvider:             yes,
		DefinitionProvider:        yes,
		ReferencesProvider:        yes,
		DocumentHighlightProvider: yes,
		DocumentSymbolProvider:    yes,
		WorkspaceSymbolProvider:   yes,
		DocumentLinkProvider:      &protocol.DocumentLinkOptions{},
		RenameProvider:            yes,
		CodeActionProvider:        yes,
		SignatureHelpProvider: &protocol.SignatureHelpOptions{
			TriggerCharacters:   []string{"[", ",", "("},
			RetriggerCharacters: []string{" "},
		},
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: yes,
			},
		},
	}
	if s.client.TextDocument.Rename.PrepareSupport {
		capabilities.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if s.client.takesActionLiterals() {
		capabilities.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{
			protocol.CodeActionKindQuickFix, protocol.CodeActionKindRefactorExtract, protocol.CodeActionKindRefactorInline,
		}}
	}
	if s.client.showsLenses() {
		capabilities.CodeLensProvider = &protocol.CodeLensOptions{}
	} else {
		capabilities.InlayHintProvider = yes
	}
	return capabilities
}
