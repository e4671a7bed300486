package stack

import (
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
)

// PartlyRead is a Semantics under which a module may have parts that no plan can see, such as those that a program writes.
type PartlyRead interface {
	// Unread lists those parts. They are listed even if no file that was read is edited.
	Unread(top *eval.Stack) []model.Unexamined
}

// PartlyCompared is a Semantics under which an edit outside all resources can put the whole plan in doubt.
type PartlyCompared interface {
	// Uncompared lists such edits between two versions of the top stack.
	Uncompared(before, after *eval.Stack) []model.Unexamined
}

// unseenChanges lists the edited resources of which the platform says that it cannot see all.
func (u *update) unseenChanges(after *eval.Stack, changes []plan.Change) (found []model.Unexamined) {
	if u.Platform.Unseen == nil || u.old == nil {
		return nil
	}
	for _, change := range changes {
		r := after.At(change.Address)
		if change.Action != plan.Update && change.Action != plan.MayReplace || r == nil || r.Previous() == nil {
			continue
		}
		if why := u.Platform.Unseen(r.Previous(), r); why != "" {
			found = append(found, model.UnexaminedAt(r.Span, r.Address, why))
		}
	}
	return found
}
