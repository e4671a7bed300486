package lsp

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

const (
	codeNotInitialized jsonrpc2.Code = -32002
	codeRequestFailed  jsonrpc2.Code = -32803
)

// A handler runs in wire order. It answers at once, or returns a task.
type handler func(s *server, params []byte) (any, error)

// A task is the part of a request that runs beside later messages, on the state that its handler saw.
type task func(ctx context.Context) (any, error)

var handlers = sync.OnceValue(func() map[string]handler {
	return map[string]handler{
		protocol.MethodInitialize:    (*server).initialize,
		protocol.MethodInitialized:   (*server).initialized,
		protocol.MethodShutdown:      (*server).shutdown,
		protocol.MethodExit:          (*server).exit,
		protocol.MethodCancelRequest: notification((*server).cancelRequest),

		protocol.MethodTextDocumentDidOpen:   notification((*server).didOpen),
		protocol.MethodTextDocumentDidChange: (*server).didChange,
		protocol.MethodTextDocumentDidClose:  notification((*server).didClose),
		protocol.MethodTextDocumentDidSave:   nothingMore,

		protocol.MethodWorkspaceDidChangeWatchedFiles:     nothingMore,
		protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
		protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeFolders),
		protocol.MethodWorkspaceSymbol:                    (*server).workspaceSymbols,

		protocol.MethodTextDocumentCompletion:        query((*request).completion),
		protocol.MethodTextDocumentHover:             query((*request).hover),
		protocol.MethodTextDocumentDefinition:        query((*request).definition),
		protocol.MethodTextDocumentReferences:        query((*request).references),
		protocol.MethodTextDocumentDocumentHighlight: query((*request).highlights),
		protocol.MethodTextDocumentDocumentLink:      query((*request).links),
		protocol.MethodTextDocumentDocumentSymbol:    query((*request).symbols),
		protocol.MethodTextDocumentPrepareRename:     query((*request).prepareRename),
		protocol.MethodTextDocumentRename:            onFreshFiles(query((*request).rename)),
		protocol.MethodTextDocumentCodeAction:        query((*request).codeActions),
		protocol.MethodTextDocumentCodeLens:          query((*request).codeLenses),
		protocol.MethodTextDocumentInlayHint:         query((*request).inlayHints),
	}
})

// nothingMore handles word of a change on disk. Every message leads to a look at the disk.
func nothingMore(*server, []byte) (any, error) { return nil, nil }

// handle serves one message. The library would hang up on a panic, or on an error from a notification.
func (s *server) handle(pooled context.Context, message *jsonrpc2.Request) (result any, err error) {
	method, isCall, started := strings.Clone(message.Method()), message.IsCall(), time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(method, cause)
			result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "%s failed inside stack-lsp; its log has the details", method)
		}
		s.log.Debug("handled", zap.String("method", method), zap.Duration("took", time.Since(started)), zap.Error(err))
		if err = wireError(err); !isCall {
			result, err = nil, nil
		}
	}()

	run := handlers()[method]
	switch {
	case method == protocol.MethodExit:
	case s.phase == starting && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(codeNotInitialized, "the first request must be initialize")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case run == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", method)
	}
	// Watching can fail, and does so silently on a network drive.
	s.scheduler.suspect()
	result, err = run(s, message.Params())
	rest, ok := result.(task)
	if !ok {
		return result, err
	}
	ctx, done := s.calls.begin(s.ctx, message.ID())
	defer done()
	jsonrpc2.Async(pooled)
	if result, err = rest(ctx); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, err
}

func (s *server) logPanic(during string, cause any) {
	s.log.Error("panic", zap.String("during", during), zap.Any("cause", cause), zap.StackSkip("stack", 1))
}

func wireError(err error) error {
	var coded *jsonrpc2.Error
	switch {
	case err == nil || errors.As(err, &coded):
		return err
	case errors.Is(err, context.Canceled):
		return protocol.ErrRequestCancelled
	}
	return jsonrpc2.NewError(codeRequestFailed, err.Error())
}

func decode[P any](params []byte) (*P, error) {
	decoded := new(P)
	if err := protocol.Unmarshal(params, decoded); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "bad params: %v", err)
	}
	return decoded, nil
}

func notification[P any](run func(*server, *P)) handler {
	return func(s *server, raw []byte) (any, error) {
		params, err := decode[P](raw)
		if err == nil {
			run(s, params)
		}
		return nil, err
	}
}

// calls are the requests that are being answered.
type calls struct{ cancels sync.Map }

func (c *calls) begin(parent context.Context, id jsonrpc2.ID) (ctx context.Context, done func()) {
	ctx, cancel := context.WithCancel(parent)
	c.cancels.Store(id, cancel)
	return ctx, func() {
		c.cancels.Delete(id)
		cancel()
	}
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel, ok := s.calls.cancels.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
}
