package stack

import (
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/rules"
)

// oldCheck is the validation of a stack's old version. It costs as much as that of the new one and does not depend on
// it, so it may run beside it. A stack is for one goroutine, so nothing may use the old version before it has waited.
type oldCheck struct {
	running sync.WaitGroup
	// panicked is the cause of a panic that has yet to be passed on.
	panicked any
	// findings are valid if done is set.
	findings []model.Diagnostic
	done     bool
}

// wait returns when the check is not running. If that panicked, so does this, where a caller can make a finding of it.
func (c *oldCheck) wait() {
	c.running.Wait()
	if cause := c.panicked; cause != nil {
		c.panicked = nil
		panic(cause)
	}
}

// checkOldAhead starts to validate the old version, if the files that the new one has read so far show that the plan
// will need that. It does not if the new one has asked for the old already, and so may hold parts of it.
func (u *update) checkOldAhead(stack *eval.Stack) {
	if u.old != nil || u.oldErr != nil || stack.Template.Language == nil || !u.isEdited(stack.Files.Reads()) {
		return
	}
	if u.takeKeptOld() {
		return
	}
	u.oldInput.Ticket = u.Ticket.Share()
	u.oldCheck.running.Go(func() {
		defer func() { u.oldCheck.panicked = recover() }()
		if old := u.openOld(); old != nil && old.Template.Language != nil {
			u.oldFindings()
		}
	})
}

// oldFindings validates the old version, which must be a stack, unless that has been done.
func (u *update) oldFindings() []model.Diagnostic {
	if !u.oldCheck.done {
		u.oldCheck.findings, _ = rules.Check(u.old, rules.Release{})
		u.oldCheck.done = true
	}
	return u.oldCheck.findings
}
