// Package lsp is the language server: it speaks the protocol, keeps the
// editor's unsaved text, and decides when to ask the engine. It knows nothing
// of templates.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// Options are the settings of a server that do not come from the editor.
type Options struct {
	// Log receives the server's log. Nil discards it.
	Log *zap.Logger
	// Version is reported to the editor.
	Version string
}

var errNoShutdown = errors.New("the editor sent exit without shutdown")

// Serve runs one session. It returns when the editor asks it to exit, in ends
// or ctx is done; a read from in may then still be waiting.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return newServer(options).serve(ctx, in, out)
}

type phase uint8

const (
	starting phase = iota
	running
	shutDown
)

type server struct {
	log     *zap.Logger
	version string
	conn    jsonrpc2.Conn
	// ctx lasts as long as the session. The library's own contexts are pooled, and must not be kept.
	ctx    context.Context
	exited chan error

	// These belong to the handlers that run in wire order. client does not change after initialize.
	phase  phase
	client client

	calls     calls
	state     state
	scheduler scheduler
	// watcher belongs to the goroutine that publishes diagnostics.
	watcher watcher
	// pulls counts the requests for settings. Only the answer to the last is applied, under applying.
	pulls    atomic.Int64
	applying sync.Mutex
	// said holds the messages that the user has been shown, so that none comes with every keystroke.
	said sync.Map
}

func newServer(options Options) *server {
	s := &server{log: options.Log, version: options.Version, exited: make(chan error, 1)}
	if s.log == nil {
		s.log = zap.NewNop()
	}
	s.scheduler.wake = make(chan struct{}, 1)
	s.watcher = watcher{log: s.log, suspect: s.scheduler.suspect, budget: watchBudget}
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	ctx, stop := context.WithCancel(ctx)
	s.ctx = ctx
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.skipped), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(ctx, s.handle)

	var background sync.WaitGroup
	background.Go(s.schedule)
	select {
	case err = <-s.exited:
	case <-s.conn.Done():
		select {
		case err = <-s.exited:
		default:
			err = s.conn.Err()
		}
	case <-ctx.Done():
	}
	stop()
	background.Wait()
	s.watcher.close()
	s.state.close()
	return err
}

func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.ctx, method, params); err != nil {
		s.log.Debug("cannot notify the editor", zap.String("method", method), zap.Error(err))
	}
}

// ask calls the editor and reports whether it answered. A handler that runs in wire order must not wait for it.
func (s *server) ask(method string, params, result any) bool {
	_, err := s.conn.Call(s.ctx, method, params, result)
	if err != nil {
		s.log.Debug("the editor did not answer", zap.String("method", method), zap.Error(err))
	}
	return err == nil
}

func (s *server) show(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: "stack-lint: " + message})
}

func (s *server) firstTime(message string) bool {
	_, said := s.said.LoadOrStore(message, true)
	return !said
}

// complain tells the user of a problem that no diagnostic can carry.
func (s *server) complain(err error) {
	if s.firstTime(err.Error()) {
		s.log.Warn(err.Error())
		s.show(protocol.MessageTypeWarning, err.Error())
	}
}
