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
	// The disk is looked at often after some activity, and then ever more rarely.
	quickestPoll, slowestPoll = 500 * time.Millisecond, 5 * time.Second
	// pollShare keeps the looking under one part in so many of a core, in a large project.
	pollShare = 500
)

// scheduler is the work that waits for the goroutine that publishes diagnostics.
type scheduler struct {
	wake chan struct{}

	mu sync.Mutex
	// edited holds the files to check at once.
	edited map[string]bool
	// due is when to check all open files, or zero. It stays set until that is done.
	due time.Time
	// pollAt is when to look at the disk, and pollEvery the time from then to the next look.
	pollAt    time.Time
	pollEvery time.Duration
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
		q.pollAt, q.pollEvery = q.due.Add(quickestPoll), quickestPoll
		if q.interrupt != nil {
			q.interrupt()
		}
	})
}

// suspect notes that files on disk may have changed.
func (q *scheduler) suspect() {
	q.signal(func() {
		if soon := time.Now().Add(pause); q.pollAt.After(soon) {
			q.pollAt = soon
		}
		q.pollEvery = quickestPoll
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

// schedule runs for the whole session. With no file open it sleeps until there is one.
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
	edited, due, pollAt := slices.Sorted(maps.Keys(q.edited)), q.due, q.pollAt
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
	case len(s.state.open()) == 0:
		return -1
	case pollAt.After(now):
		return pollAt.Sub(now)
	default:
		finish(func() { s.poll(p) }, func() {
			q.pollAt = time.Now().Add(max(q.pollEvery, min(time.Since(now)*pollShare, 2*slowestPoll)))
			q.pollEvery = min(q.pollEvery+q.pollEvery/8, slowestPoll)
		})
	}
	return 0
}

func (s *server) poll(p *publisher) {
	if p.stale() {
		s.scheduler.changed("")
	}
}

func (s *server) guarded(work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic("diagnostics", cause)
		}
	}()
	work()
}
