package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// pause is how long after the last edit has been checked the files that depend on it are checked.
	pause = 150 * time.Millisecond
	// After a look at the disk comes a rest of lookShare times as long, so that a large and busy project costs little.
	lookShare, longestRest = 50, 2 * time.Second
)

// scheduler is the work that waits for the goroutine that publishes diagnostics.
type scheduler struct {
	wake chan struct{}

	mu sync.Mutex
	// edited holds the files to check at once.
	edited map[string]bool
	// due is when to check all open files, or zero. It stays set until that is done.
	due time.Time
	// lookAt is when to see whether the disk has changed, or zero. It is never before restUntil.
	lookAt, restUntil time.Time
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

// suspect notes that files on disk may have changed.
func (q *scheduler) suspect() {
	q.signal(func() {
		if q.lookAt.IsZero() {
			q.lookAt = time.Now().Add(max(pause, time.Until(q.restUntil)))
		}
	})
}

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
	p := &publisher{server: s}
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

// step does the most urgent work and returns zero, or says how long there is none: for ever, if negative.
func (s *server) step(p *publisher) time.Duration {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	q, now := &s.scheduler, time.Now()
	q.mu.Lock()
	q.interrupt = cancel
	edited, due, lookAt := slices.Sorted(maps.Keys(q.edited)), q.due, q.lookAt
	q.mu.Unlock()

	// finish does work and then records that it is done, unless a change has come in between.
	finish := func(work, record func()) {
		s.guarded(work)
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
	case lookAt.IsZero():
		return -1
	case lookAt.After(now):
		return lookAt.Sub(now)
	default:
		s.guarded(func() { q.look(p.stale) })
	}
	return 0
}

// look has everything checked again if the disk has changed. A suspicion that comes meanwhile leads to another look.
func (q *scheduler) look(stale func() bool) {
	q.signal(func() { q.lookAt = time.Time{} })
	started := time.Now()
	if stale() {
		q.changed("")
	}
	q.signal(func() { q.restUntil = time.Now().Add(min(lookShare*time.Since(started), longestRest)) })
}

func (s *server) guarded(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic("diagnostics", cause)
		}
	}()
	work()
}
