package graph

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/stack/plan"
)

// A fate is what becomes of a resource. Fates are in order of harm.
type fate uint8

const (
	unchanged fate = iota
	created
	updated
	forgotten
	// lostElsewhere is any loss that happens only under other parameter values.
	lostElsewhere
	rebuilt
	perhapsReplaced
	replaced
	deleted
	forbidden
)

// fates says how each fate is shown: in the box of one resource, after a number of them, and by its colours.
var fates = [...]struct {
	outcome, counted string
	look             look
}{
	unchanged:       {"", "unchanged", plainLook},
	created:         {"created", "created", createdLook},
	updated:         {"updated in place", "updated", updatedLook},
	forgotten:       {"forgotten, not destroyed", "forgotten", updatedLook},
	lostElsewhere:   {"", "lost under other values", elsewhereLook},
	rebuilt:         {"rebuilt", "rebuilt", atRiskLook},
	perhapsReplaced: {"may be replaced", "perhaps replaced", atRiskLook},
	replaced:        {"replaced", "replaced", lostLook},
	deleted:         {"deleted", "deleted", lostLook},
	forbidden:       {"the update fails here", "forbidden", lostLook},
}

var fateOfAction = map[plan.Action]fate{
	plan.Create:     created,
	plan.Update:     updated,
	plan.Forget:     forgotten,
	plan.MayReplace: perhapsReplaced,
	plan.Replace:    replaced,
	plan.Delete:     deleted,
	plan.Forbidden:  forbidden,
}

// isLoss reports whether the resource is destroyed, may be, or makes the update fail.
func (f fate) isLoss() bool { return f >= lostElsewhere }

// fateWhereItHappens is the fate under the parameter values that bring the change about.
func (c *Change) fateWhereItHappens() fate {
	if c.Rebuild && c.Action == plan.Update {
		return rebuilt
	}
	return fateOfAction[c.Action]
}

func (c *Change) fate() fate {
	f := c.fateWhereItHappens()
	if c.When != "" && f.isLoss() {
		return lostElsewhere
	}
	return f
}

// outcome words a change: `replaced where Env is "prod", losing its data`.
func (c *Change) outcome() string {
	f := c.fateWhereItHappens()
	event := fates[f].outcome
	if c.Partial {
		event = "updated"
	}
	text := strings.TrimSpace(event + " " + c.When)
	switch {
	case !f.isLoss() || f == forbidden:
		return text
	case c.Retained:
		return text + "; its policy keeps the old one"
	case c.Loses != "":
		return text + ", losing " + c.Loses
	}
	return text
}

// A tally counts resources by their fate.
type tally [len(fates)]int

// add counts some nodes, and all that they hold.
func (t *tally) add(nodes []*node) {
	for _, n := range nodes {
		t[n.fate()] += n.copies
		t.add(n.children)
	}
}

func (t *tally) worst() fate {
	for f, count := range slices.Backward(t[:]) {
		if count > 0 {
			return fate(f)
		}
	}
	return unchanged
}

// words gives "2 replaced, 30 unchanged". If the plan is incomplete, it only counts those that have no change.
func (t *tally) words(incomplete bool) string {
	var parts []string
	for f, count := range slices.Backward(t[:]) {
		switch {
		case count > 0 && fate(f) == unchanged && incomplete:
			parts = append(parts, fmt.Sprint(count, " more"))
		case count > 0:
			parts = append(parts, fmt.Sprint(count, " ", fates[f].counted))
		}
	}
	return strings.Join(parts, ", ")
}
