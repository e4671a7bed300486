package lsp

import (
	"context"

	"go.lsp.dev/protocol"
)

// request is a question about an open document, with the state in which it was asked.
type request struct {
	*server
	*view
	encoding
	path string
	// at is the cursor's offset, if the request has one.
	at int
}

// query makes the handler of a question about a document. One that is not open gets null.
func query[P any](answer func(*request, context.Context, *P) (any, error)) handler {
	return func(s *server, raw []byte) (any, error) {
		params, err := decode[P](raw)
		if err != nil {
			return nil, err
		}
		place, err := decode[protocol.TextDocumentPositionParams](raw)
		if err != nil {
			return nil, err
		}
		path := pathOf(place.TextDocument.URI)
		doc := s.state.document(path)
		if doc == nil {
			return nil, nil
		}
		v, err := s.state.view(s.state.home(path))
		if err != nil {
			return nil, err
		}
		e := s.client.encoding()
		r := &request{s, v, e, path, e.offset(doc.text, place.Position)}
		return task(func(ctx context.Context) (any, error) {
			defer v.release()
			return answer(r, ctx, params)
		}), nil
	}
}

// onFreshFiles is for requests that edit files that are not open: what was read a moment ago may be out of date.
func onFreshFiles(next handler) handler {
	return func(s *server, raw []byte) (any, error) {
		s.state.reread()
		return next(s, raw)
	}
}

// tolerate says once why a check has failed. Editors would show the error of each request that they make unbidden.
func (s *server) tolerate(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.complain(err)
	}
}

func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

func optional(text string) (o protocol.Optional[string]) {
	if text != "" {
		o.Set(text)
	}
	return o
}
