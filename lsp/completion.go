package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
)

func (r *request) completion(ctx context.Context, params *protocol.CompletionParams) (any, error) {
	found, err := r.Complete(ctx, r.path, r.cursor)
	if err != nil {
		return nil, err
	}
	list := &protocol.CompletionList{IsIncomplete: found.Partial, Items: []protocol.CompletionItem{}}
	// Indenting a line, opening a block or typing a sentence must not bring up a list.
	if trigger := params.Context.TriggerCharacter; trigger != nil && strings.Contains(" {[:", *trigger) && !found.Expected {
		return list, nil
	}
	takes := r.client.TextDocument.Completion
	replaced := r.rangeOf(found.Location)
	for i, completion := range found.Items {
		edit := &protocol.TextEdit{Range: replaced, NewText: completion.Text}
		item := protocol.CompletionItem{
			Label:    completion.Label,
			Kind:     takes.CompletionItemKind.pick(completionKinds[completion.Kind]),
			Detail:   optional(completion.Detail),
			SortText: optional(fmt.Sprintf("%04d", i)), // keeps our order
			TextEdit: edit,
		}
		if completion.Snippet != "" && takes.CompletionItem.SnippetSupport {
			edit.NewText = completion.Snippet
			item.InsertTextFormat = protocol.InsertTextFormatSnippet
		}
		if formats := takes.CompletionItem.DocumentationFormat; completion.Doc != "" && len(formats) > 0 {
			item.Documentation = markup(formats, completion.Doc)
		} else if completion.Doc != "" {
			item.Documentation = protocol.String(plainText(completion.Doc))
		}
		if completion.Deprecated && takes.CompletionItem.TagSupport.has(protocol.CompletionItemTagDeprecated) {
			item.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}
