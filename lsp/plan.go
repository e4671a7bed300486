package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

// codeLenses shows what the plan does to each resource, above its name.
func (r *request) codeLenses(ctx context.Context, _ *protocol.CodeLensParams) (any, error) {
	found, err := r.Outcomes(ctx, r.path)
	r.warnOfFailure(ctx, err)
	return convert(found, func(outcome answer.Outcome) protocol.CodeLens {
		return protocol.CodeLens{
			Range:   r.rangeOf(outcome.Location),
			Command: protocol.Command{Title: outcome.Summary, Tooltip: &outcome.Detail},
		}
	}), nil
}

// inlayHints shows the same at the end of the line, for editors that have no code lenses.
func (r *request) inlayHints(ctx context.Context, params *protocol.InlayHintParams) (any, error) {
	found, err := r.Outcomes(ctx, r.path)
	r.warnOfFailure(ctx, err)
	hints := []protocol.InlayHint{}
	for _, outcome := range found {
		at := r.position(outcome.End)
		if at.Line < params.Range.Start.Line || at.Line > params.Range.End.Line {
			continue
		}
		hints = append(hints, protocol.InlayHint{
			Position:    at,
			Label:       protocol.String(outcome.Summary),
			Tooltip:     protocol.String(outcome.Detail),
			PaddingLeft: new(true),
		})
	}
	return hints, nil
}
