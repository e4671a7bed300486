package plan

import (
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
)

// A RenameAdviser is an eval.Semantics for templates in which the author does not choose the names of resources.
type RenameAdviser interface {
	// ExplainRename returns the cause of the deletion of a resource that gets another name, and how to avoid it. The
	// remedy may be empty. An empty message asks for the usual words.
	ExplainRename(before, after *eval.Resource) (message, remedy string)
}

// A RenameFixer is an eval.Semantics that can write down that a resource is the same under another name.
type RenameFixer interface {
	FixRename(before, after *eval.Resource) []model.Fix
}

// adviseOnRename gives the cause of a rename the platform's words, if it has any.
func (v *Verdict) adviseOnRename(c *Cause) {
	if fixer, ok := v.Before.Stack.Semantics.(RenameFixer); ok {
		c.Fixes = fixer.FixRename(v.Before, v.renamedTo.After)
	}
	adviser, ok := v.Before.Stack.Semantics.(RenameAdviser)
	if !ok {
		return
	}
	if message, remedy := adviser.ExplainRename(v.Before, v.renamedTo.After); message != "" {
		c.Message = message
		c.Remedy = remedy
	}
}
