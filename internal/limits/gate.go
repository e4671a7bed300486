package limits

import (
	"slices"
	"sync"
)

// A Gate bounds the memory of tasks that run side by side, when nobody can tell beforehand which of them are large.
//
// Each task takes a Ticket and reports its work as it goes. While all of them together hold little, none waits, so
// small tasks use every core. Past SharedWork, all but the two oldest wait where they stand, and past PairedWork all
// but the oldest. That one never waits, so the tasks always end, provided that none reports work while it holds a lock
// that another needs.
//
//	ticket := gate.Enter()
//	defer ticket.Leave()
//	ticket.Spend(bytes)
type Gate struct {
	changed *sync.Cond
	// running holds the tickets that have not left, oldest first, and work the sum of what they have reported.
	running []*Ticket
	work    int
}

// NewGate returns a gate that no task has entered. It is safe for concurrent use.
func NewGate() *Gate { return &Gate{changed: sync.NewCond(&sync.Mutex{})} }

// A Ticket is one task's part in a Gate. It is for one goroutine. A nil Ticket never waits.
type Ticket struct {
	gate *Gate
	// reported is the work that the gate knows of, and pending what it has yet to be told.
	reported, pending int
	// task is the ticket that entered the gate: this one, or the one that it is a share of.
	task *Ticket
}

// reportStep is how much work a ticket gathers before it takes the gate's lock. Most tasks never get that far.
const reportStep = 1 << 20

// Enter starts a task.
func (g *Gate) Enter() *Ticket {
	g.changed.L.Lock()
	defer g.changed.L.Unlock()
	t := &Ticket{gate: g}
	t.task = t
	g.running = append(g.running, t)
	return t
}

// Share returns a ticket by which another goroutine spends for the same task. It must be done before the task leaves.
func (t *Ticket) Share() *Ticket {
	if t == nil {
		return nil
	}
	return &Ticket{gate: t.gate, task: t.task}
}

// Spend counts bytes that the task holds until it leaves, and waits until the task may go on.
func (t *Ticket) Spend(work int) {
	if t == nil {
		return
	}
	t.pending += work
	if t.pending >= reportStep {
		t.report()
	}
}

func (t *Ticket) report() {
	g := t.gate
	g.changed.L.Lock()
	defer g.changed.L.Unlock()
	g.work += t.pending
	t.task.reported += t.pending
	t.pending = 0
	for !g.admits(t.task) {
		g.changed.Wait()
	}
}

func (g *Gate) admits(t *Ticket) bool {
	switch slices.Index(g.running, t) {
	case 0:
		return true
	case 1:
		return g.work <= PairedWork
	}
	return g.work <= SharedWork
}

// Leave ends the task, whose memory is then free for the others.
func (t *Ticket) Leave() {
	g := t.gate
	g.changed.L.Lock()
	defer g.changed.L.Unlock()
	g.running = slices.DeleteFunc(g.running, func(other *Ticket) bool { return other == t })
	g.work -= t.reported
	g.changed.Broadcast()
}
