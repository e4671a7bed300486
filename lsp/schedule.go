package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// pause is the time from the check of an edited file to the check of all open files.
	pause = 150 * time.Millisecond
	// After a poll of the disk comes a rest of restFactor times as long as it took, up to
	// maxRest, so that a large and busy project costs little.
	restFactor = 50
	maxRest    = 2 * time.Second
)

// scheduler holds the work that waits for the goroutine that publishes
// diagnostics. There are three kinds, most urgent first:
//
//  1. An edited file is checked at once, and only its own diagnostics are published.
//     If that would take long, it is only validated; see Snapshot.Preview in package editor.
//  2. When the edits pause, all open files are checked, with the stacks that they are part of.
//  3. When the disk may have changed, it is polled. If it has, that leads to 2.
//
// An edit cancels the check that is running. Work is struck off only when it ends
// without being cancelled, so none is lost. The methods may be called from any goroutine.
type scheduler struct {
	wake chan struct{}

	mu sync.Mutex
	// edited holds the files to check at once.
	edited map[string]bool
	// due is when to check all open files, or zero. It stays set until that is done.
	due time.Time
	// pollAt is when to see whether the disk has changed, or zero. It is never before restUntil.
	pollAt, restUntil time.Time
	// interrupt cancels the work that has been started.
	interrupt context.CancelFunc
}

// changed notes that a document has changed, or with no path that something else has.
func (q *scheduler) changed(path string) {
	q.signal(func() {
		if q.edited == nil {
			q.edited = map[string]bool{}
		}
		if path != "" {
			q.edited[path] = true
		}
		q.due = time.Now().Add(pause)
		if q.interrupt != nil {
			q.interrupt()
		}
	})
}

// requestPoll notes that files on disk may have changed.
func (q *scheduler) requestPoll() {
	q.signal(func() {
		if q.pollAt.IsZero() {
			q.pollAt = time.Now().Add(max(pause, time.Until(q.restUntil)))
		}
	})
}

// signal makes a change under the lock, and wakes the goroutine that does the work.
func (q *scheduler) signal(change func()) {
	q.mu.Lock()
	change()
	q.mu.Unlock()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// schedule runs for the whole session. When there is no work it sets no timer.
func (s *server) schedule() {
	p := &publisher{server: s, previews: map[string][]string{}}
	for s.ctx.Err() == nil {
		wait := s.step(p)
		if wait == 0 {
			continue
		}
		var timer <-chan time.Time
		if wait > 0 {
			timer = time.After(wait)
		}
		select {
		case <-s.scheduler.wake:
		case <-timer:
		case <-s.ctx.Done():
		}
	}
}

// step does the most urgent work and returns zero. If nothing is due yet, it
// returns how long to wait, or a negative duration if nothing is planned at all.
func (s *server) step(p *publisher) time.Duration {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	q := &s.scheduler
	now := time.Now()
	q.mu.Lock()
	q.interrupt = cancel
	edited := slices.Sorted(maps.Keys(q.edited))
	due := q.due
	pollAt := q.pollAt
	q.mu.Unlock()

	// finish does work and then records that it is done, unless a change has come in between.
	finish := func(work, record func()) {
		s.runRecovering(work)
		q.mu.Lock()
		defer q.mu.Unlock()
		if ctx.Err() == nil {
			record()
		}
	}
	switch {
	case len(edited) > 0:
		finish(func() { p.publishOnly(ctx, edited) }, func() {
			clear(q.edited)
			q.due = time.Now().Add(pause)
		})
	case due.After(now):
		return due.Sub(now)
	case !due.IsZero():
		finish(func() { p.publishAll(ctx) }, func() { q.due = time.Time{} })
	case pollAt.IsZero():
		return -1
	case pollAt.After(now):
		return pollAt.Sub(now)
	default:
		s.runRecovering(func() { q.poll(p.stale) })
	}
	return 0
}

// poll has everything checked again if the disk has changed. A poll that is
// requested meanwhile is not lost, since pollAt is cleared first.
func (q *scheduler) poll(stale func() bool) {
	q.signal(func() { q.pollAt = time.Time{} })
	started := time.Now()
	if stale() {
		q.changed("")
	}
	q.signal(func() { q.restUntil = time.Now().Add(min(restFactor*time.Since(started), maxRest)) })
}

// runRecovering runs work, and logs a panic in it so that the session goes on.
func (s *server) runRecovering(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic("diagnostics", cause)
		}
	}()
	work()
}
