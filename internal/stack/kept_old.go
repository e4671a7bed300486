package stack

import (
	"sync/atomic"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
)

// KeptOld hands the evaluated old version of a stack from one analysis to the next. While someone types, that stays
// the same, and to evaluate it again would be nearly half of the work. It can be handed on because it never learns of
// the new version: a plan only has more of it evaluated.
//
// The requests that share one must have the same old version, platform and types. The zero KeptOld is ready to use.
// It is safe for concurrent use, as an analysis takes the version out for as long as it runs.
type KeptOld struct{ version atomic.Pointer[validated] }

// validated is a stack with the findings of its validation.
type validated struct {
	stack    *eval.Stack
	findings []model.Diagnostic
}

// mostKeptWork bounds the memory of a kept version, and how much of its budget earlier plans may have spent.
const mostKeptWork = limits.Work / 8

// keepOld hands the old version on. It is for an analysis that has come to its end, as one that panics may leave a
// value half evaluated.
func (u *update) keepOld() {
	if u.KeptOld == nil || u.semantics != nil || !u.oldCheck.done {
		return
	}
	// What the members of a group share depends on what has been asked of their pattern.
	if u.old.Limit == nil && u.old.Work() <= mostKeptWork && !u.old.HasPatterns() {
		u.KeptOld.version.Store(&validated{u.old, u.oldCheck.findings})
	}
}

// takeKeptOld makes the kept version the old one, if there is one and the files that it has read are still the same.
func (u *update) takeKeptOld() bool {
	if u.KeptOld == nil || u.semantics != nil {
		return false
	}
	kept := u.KeptOld.version.Swap(nil)
	if kept == nil || !u.oldInput.Files.Adopt(kept.stack.Files) {
		return false
	}
	u.old = kept.stack
	u.old.Files = u.oldInput.Files
	u.old.Ticket = u.oldInput.Ticket
	u.oldCheck.findings = kept.findings
	u.oldCheck.done = true
	return true
}
