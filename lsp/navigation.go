package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"stack-lint/internal/authoring/answer"
)

func (r *request) locations(found []answer.Location) []protocol.Location {
	return convert(found, func(location answer.Location) protocol.Location { return r.location(r.encoding, location) })
}

func (r *request) definition(ctx context.Context, _ *protocol.DefinitionParams) (any, error) {
	found, err := r.Definition(ctx, r.path, r.cursor)
	return r.locations(found), err
}

func (r *request) references(ctx context.Context, params *protocol.ReferenceParams) (any, error) {
	declarations, uses, err := r.References(ctx, r.path, r.cursor)
	if params.Context.IncludeDeclaration {
		uses = slices.Concat(declarations, uses)
	}
	return r.locations(uses), err
}

func (r *request) highlights(ctx context.Context, _ *protocol.DocumentHighlightParams) (any, error) {
	declarations, uses, err := r.References(ctx, r.path, r.cursor)
	found := []protocol.DocumentHighlight{}
	for i, location := range slices.Concat(declarations, uses) {
		kind := protocol.DocumentHighlightKindRead
		if i < len(declarations) {
			kind = protocol.DocumentHighlightKindWrite
		}
		if location.Path == r.path {
			found = append(found, protocol.DocumentHighlight{Range: r.rangeOf(location), Kind: kind})
		}
	}
	return found, err
}

func (r *request) links(ctx context.Context, _ *protocol.DocumentLinkParams) (any, error) {
	found, err := r.Links(ctx, r.path)
	links := []protocol.DocumentLink{}
	for _, link := range found {
		target := uri.URI(link.URL)
		if link.File != "" {
			target = r.documents.uri(link.File)
		}
		links = append(links, protocol.DocumentLink{Range: r.rangeOf(link.Location), Target: &target})
	}
	return links, err
}

func (r *request) hover(ctx context.Context, _ *protocol.HoverParams) (any, error) {
	found, err := r.Hover(ctx, r.path, r.cursor)
	if found == nil {
		return nil, err
	}
	contents := markup(r.client.TextDocument.Hover.ContentFormat, found.Markdown)
	return &protocol.Hover{Contents: contents, Range: new(r.rangeOf(found.Location))}, nil
}
