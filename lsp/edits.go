package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"stack-lint/internal/authoring/answer"
)

func (r *request) prepareRename(ctx context.Context, _ *protocol.PrepareRenameParams) (any, error) {
	name, at, err := r.Renamable(ctx, r.path, r.cursor)
	if err != nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: r.rangeOf(at), Placeholder: name}, nil
}

func (r *request) rename(ctx context.Context, params *protocol.RenameParams) (any, error) {
	edits, warning, err := r.Rename(ctx, r.path, r.cursor, params.NewName)
	if err != nil {
		return nil, err
	}
	return r.workspaceEdit(edits, warning), nil
}

// workspaceEdit converts edits to the richest form that the editor supports. If
// there is a warning, the editor shows it and, if it can, asks before it applies them.
func (r *request) workspaceEdit(edits []answer.Edit, warning string) *protocol.WorkspaceEdit {
	const annotation = "warning"
	byPath := map[string][]protocol.TextEdit{}
	for _, edit := range edits {
		converted := protocol.TextEdit{Range: r.rangeOf(edit.Location), NewText: edit.Text}
		byPath[edit.Path] = append(byPath[edit.Path], converted)
	}
	out := &protocol.WorkspaceEdit{}
	supports := r.client.Workspace.WorkspaceEdit
	confirm := warning != "" && supports.DocumentChanges && supports.ChangeAnnotationSupport != nil
	if confirm {
		out.ChangeAnnotations = map[protocol.ChangeAnnotationIdentifier]protocol.ChangeAnnotation{
			annotation: {Label: warning, NeedsConfirmation: new(true)},
		}
	}
	// VS Code asks without showing the annotation's label.
	if warning != "" {
		r.show(protocol.MessageTypeWarning, warning)
	}
	if !supports.DocumentChanges {
		out.Changes = map[uri.URI][]protocol.TextEdit{}
		for path, edits := range byPath {
			out.Changes[r.documents.uri(path)] = edits
		}
		return out
	}
	annotate := func(edit protocol.TextEdit) protocol.TextDocumentEditElement {
		if confirm {
			return &protocol.AnnotatedTextEdit{TextEdit: edit, AnnotationID: annotation}
		}
		return &edit
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		change := &protocol.TextDocumentEdit{Edits: convert(byPath[path], annotate)}
		change.TextDocument.URI = r.documents.uri(path)
		if doc := r.documents[path]; doc != nil {
			change.TextDocument.Version = new(doc.version)
		}
		out.DocumentChanges = append(out.DocumentChanges, change)
	}
	return out
}
