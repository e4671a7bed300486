package stack

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/stack/scenario"
)

// update is the step from the old version of a stack to the new. The old one is only evaluated if something needs it.
type update struct {
	*Request
	oldInput eval.Input

	// old and oldErr are set by oldStack.
	old    *eval.Stack
	oldErr error

	oldCheck oldCheck
}

func newUpdate(r *Request) *update { return &update{Request: r, oldInput: r.input(r.Old)} }

// oldStack returns the old version, or nil if its template cannot be read.
func (u *update) oldStack() *eval.Stack {
	u.oldCheck.wait()
	return u.openOld()
}

// openOld is oldStack for the goroutine that has the old version to itself.
func (u *update) openOld() *eval.Stack {
	if u.old == nil && u.oldErr == nil && !u.takeKeptOld() {
		// An environment that is new was no part of the old version.
		u.oldInput.Environments = slices.DeleteFunc(slices.Clone(u.oldInput.Environments), func(path string) bool {
			_, err := u.oldInput.Files.Read(path)
			return errors.Is(err, fs.ErrNotExist)
		})
		u.old, u.oldErr = eval.New(u.oldInput)
	}
	return u.old
}

// isEdited reports whether the old version has other settings, or other texts for the files that the new one read.
func (u *update) isEdited(reads map[string]*source.File) bool {
	before, after := u.Old, &u.New
	if before.Template != after.Template || !slices.Equal(before.Environments, after.Environments) ||
		!maps.Equal(before.Parameters, after.Parameters) || !slices.Equal(before.Masked, after.Masked) {
		return true
	}
	for path, file := range reads {
		if old, _ := u.oldInput.Files.Read(path); !source.Same(old, file) {
			return true
		}
	}
	return false
}

// rejects reports whether the engine would turn a stack down for a finding.
func (u *update) rejects(d model.Diagnostic) bool {
	return d.Severity == model.Error && (!d.NeedsEnvironment || !u.Inferred) && !u.isSuppressedError(d)
}

func (u *update) isSuppressedError(d model.Diagnostic) bool {
	return d.Severity == model.Error && u.Suppressed != nil && u.Suppressed(&d)
}

// hidingRules are those whose errors keep a file, or a section of one, from being read.
var hidingRules = []string{
	model.RuleSyntax, model.RuleInputLimit, model.RuleVersion, model.RuleMissingFile, model.RuleStructure,
	model.RuleEnvironment,
}

// hiddenBySuppressedErrors lists what the plan lacks for errors of which the user is not told.
func (u *update) hiddenBySuppressedErrors(findings []model.Diagnostic) (hidden []model.Unexamined) {
	for _, d := range findings {
		if slices.Contains(hidingRules, d.Rule) && u.isSuppressedError(d) {
			why := "a " + d.Rule + " error is suppressed here, and the plan leaves out what it makes unreadable"
			hidden = append(hidden, model.UnexaminedAt(d.Span, d.Address, why))
		}
	}
	return hidden
}

// updateRules returns the platform's rules, made to look past errors if all of those are suppressed.
func (u *update) updateRules(findings []model.Diagnostic) plan.Updates {
	if slices.ContainsFunc(findings, u.isSuppressedError) && !slices.ContainsFunc(findings, u.rejects) {
		return plan.PastErrors(u.Platform.Updates)
	}
	return u.Platform.Updates
}

// addPlan adds the plan, and its findings, to the result of validating the new version.
func (u *update) addPlan(result *Result) {
	u.oldCheck.wait()
	stack := result.Stack
	result.Plan = &plan.Result{Rejected: slices.ContainsFunc(result.Diagnostics, u.rejects)}
	if hidden := u.hiddenBySuppressedErrors(result.Diagnostics); hidden != nil && u.isEdited(stack.Files.Reads()) {
		result.Plan.Unexamined = hidden
	}
	if stack.Template.Language == nil {
		return
	}
	if partial, ok := stack.Semantics.(PartlyRead); ok {
		result.Plan.Unexamined = append(result.Plan.Unexamined, partial.Unread(stack)...)
	}
	edited := u.isEdited(stack.Files.Reads())
	if !edited && !u.Stated {
		scenario.ReadAllFiles(stack)
		edited = u.isEdited(stack.Files.Reads())
	}
	if !edited && !u.Unedited && u.Forced == nil {
		return
	}
	old := u.oldStack()
	// Findings about the stack as a whole stand at its version.
	top := cmp.Or(stack.Template.Version, stack.Template.Doc.File.Line(1))
	var findings []model.Diagnostic
	switch {
	case errors.Is(u.oldErr, fs.ErrNotExist):
		result.Plan.Base = plan.Absent
	case u.oldErr != nil || old.Template.Language == nil:
		result.Plan.Base = plan.Broken
		result.Diagnostics = Merge(append(result.Diagnostics, u.unreadableBase(top)))
		return
	default:
		if d, broken := u.mendedBase(result.Diagnostics, top); broken {
			result.Plan.Base = plan.Broken
			findings = append(findings, d)
		}
	}

	limitReported := stack.Limit != nil
	updates := u.updateRules(result.Diagnostics)
	var search plan.Search
	if edited && !u.Stated && old != nil {
		search = scenario.New(old, stack, updates).Search
	}
	planned, losses := plan.Compare(stack, updates, u.Forced, search)
	// Validation looks at one member of a group, and a plan at all of them, in both versions.
	if !limitReported && (stack.Limit != nil || old != nil && old.Limit != nil) {
		const message = "the stack is too large to compare in full with its old version, so losses may go unreported"
		findings = append(findings, model.Errorf(model.RuleInputLimit, top, message).As(model.Warning))
	}
	if stack.Limit != nil || old != nil && old.Limit != nil {
		const why = "the stack is too large to compare in full"
		result.Plan.Unexamined = append(result.Plan.Unexamined, model.UnexaminedAt(top, "", why))
	}
	result.Plan.Changes = planned.Changes
	result.Plan.Elsewhere = planned.Elsewhere
	result.Plan.Unexamined = append(result.Plan.Unexamined, planned.Unexamined...)
	result.Plan.Unexamined = append(result.Plan.Unexamined, u.unseenChanges(stack, planned.Changes)...)
	if partial, ok := stack.Semantics.(PartlyCompared); ok && old != nil {
		result.Plan.Unexamined = append(result.Plan.Unexamined, partial.Uncompared(old, stack)...)
	}
	if edited {
		result.Exports = u.brokenExports(stack, updates)
	}
	result.Plan.Rejected = result.Plan.Rejected || planned.Rejected
	result.Diagnostics = Merge(slices.Concat(result.Diagnostics, findings, losses))
	if old != nil {
		result.Secrets = old.Secrets
	}
}
