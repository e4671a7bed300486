package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

func (r *request) symbols(ctx context.Context, _ *protocol.DocumentSymbolParams) (any, error) {
	found, err := r.Symbols(ctx, r.path)
	if r.client.TextDocument.DocumentSymbol.HierarchicalDocumentSymbolSupport {
		return convert(found, r.outline), err
	}
	return flatten(r.view, r.encoding, r.client.TextDocument.DocumentSymbol.SymbolKind, found), err
}

func (r *request) outline(symbol answer.Symbol) protocol.DocumentSymbol {
	return protocol.DocumentSymbol{
		Name:           symbol.Name,
		Detail:         &symbol.Detail,
		Kind:           r.client.TextDocument.DocumentSymbol.SymbolKind.pick(symbolKinds[symbol.Kind]),
		Range:          r.rangeOf(symbol.Extent),
		SelectionRange: r.rangeOf(symbol.Location),
		Children:       convert(symbol.Children, r.outline),
	}
}

// flatten lists the names in some sections without their tree, each with its section as its container.
func flatten(
	v *view, enc encoding, kinds valueSet[protocol.SymbolKind], sections []answer.Symbol,
) []protocol.SymbolInformation {
	flat := []protocol.SymbolInformation{}
	for _, section := range sections {
		if section.Kind != answer.Keyword {
			section = answer.Symbol{Children: []answer.Symbol{section}}
		}
		for _, symbol := range section.Children {
			flat = append(flat, protocol.SymbolInformation{
				BaseSymbolInformation: protocol.BaseSymbolInformation{
					Name:          symbol.Name,
					Kind:          kinds.pick(symbolKinds[symbol.Kind]),
					ContainerName: &section.Name,
				},
				Location: v.location(enc, symbol.Location),
			})
		}
	}
	return flat
}

// workspaceSymbols searches every workspace folder, and the project of every open file.
func (s *server) workspaceSymbols(raw []byte) (any, error) {
	params, err := decode[protocol.WorkspaceSymbolParams](raw)
	if err != nil {
		return nil, err
	}
	dirs := s.state.folderPaths()
	for path := range s.state.openDocuments() {
		dirs = append(dirs, s.state.projectDir(path))
	}
	slices.Sort(dirs)
	return task(func(ctx context.Context) (any, error) {
		all := []protocol.SymbolInformation{}
		seen := map[protocol.Location]bool{}
		for _, projectDir := range slices.Compact(dirs) {
			found, err := s.symbolsIn(ctx, projectDir, params.Query)
			if err != nil {
				return nil, err
			}
			for _, symbol := range found {
				if !seen[symbol.Location] {
					seen[symbol.Location] = true
					all = append(all, symbol)
				}
			}
		}
		return all, nil
	}), nil
}

func (s *server) symbolsIn(ctx context.Context, projectDir, text string) ([]protocol.SymbolInformation, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err() // after the session's end, nobody would close the project
	}
	v, err := s.state.view(projectDir)
	if err != nil {
		return nil, err
	}
	defer v.release()
	found, err := v.FindSymbols(ctx, text)
	return flatten(v, s.client.encoding(), s.client.Workspace.Symbol.SymbolKind, found), err
}
