package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

// request is a question about an open document, with the state in which it was
// asked. Its methods each answer one kind of question, by asking the view's
// snapshot and converting the answer.
type request struct {
	*server
	*view
	encoding
	path string
	// cursor is the cursor's offset, if the request has one.
	cursor int
}

func (r *request) rangeOf(location answer.Location) protocol.Range {
	return r.rangeIn(r.encoding, location)
}

// query makes the handler of a question about a document. The handler takes a
// view, and leaves the answering to a task. A document that is not open gets null.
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
		v, err := s.state.view(s.state.projectDir(path))
		if err != nil {
			return nil, err
		}
		enc := s.client.encoding()
		r := &request{server: s, view: v, encoding: enc, path: path, cursor: enc.offset(doc.text, place.Position)}
		return task(func(ctx context.Context) (any, error) {
			defer v.release()
			return answer(r, ctx, params)
		}), nil
	}
}

// onFreshFiles has the disk read anew first. It is for requests that edit files
// that are not open, where an edit that was made for older text would do damage.
func onFreshFiles(next handler) handler {
	return func(s *server, raw []byte) (any, error) {
		s.state.reread()
		return next(s, raw)
	}
}

// warnOfFailure tells the user once why a check has failed, in place of failing the
// request. Editors make some requests by themselves, and would show the error every time.
func (s *server) warnOfFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.warnOnce(err)
	}
}
