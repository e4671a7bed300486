package job

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/workspace"
)

// This file deals with a template that is only a part of one, which some tool puts together. It may read names that
// other parts declare, and hold the tool's variables, so none of its faults is certain. What an edit destroys still is.

// findFragment sets isFragment and otherFragments.
func (j *Job) findFragment() {
	if j.Platform.Fragment == nil || j.Template == "" || j.isFragment || len(j.Environments) > 0 {
		return
	}
	if file, err := j.project().Files.Read(j.mainFile()); err == nil {
		j.otherFragments, j.isFragment = j.Platform.Fragment(file, withinProject{j.project()})
	}
}

// withinProject reads a project's files, and does not so much as look at others, which an editor would then watch.
type withinProject struct{ *workspace.Project }

// Read implements source.Reader.
func (p withinProject) Read(path string) (*source.File, error) {
	if !source.Within(cmp.Or(p.Checkout, p.Root), path) {
		return nil, source.ReadError(path, source.ErrOutside)
	}
	return p.Files.Read(path)
}

// isDoubtfulInFragment reports whether a finding may only come from seeing a part alone.
func (j *Job) isDoubtfulInFragment(d *model.Diagnostic) bool {
	if j.isModule() {
		// The other files can only declare names, and read them.
		aboutNames := []string{
			model.RuleUndefinedParameter, model.RuleUndefinedResource, model.RuleUndefinedLocal, model.RuleUnusedParameter,
		}
		return j.isFragment && slices.Contains(aboutNames, d.Rule)
	}
	certain := []string{
		model.RuleSyntax, model.RuleDuplicateKey, model.RuleInputLimit, model.RuleForbiddenUpdate, model.RuleInternal,
	}
	return j.isFragment && len(d.Losses) == 0 && !slices.Contains(certain, d.Rule)
}

// withoutFragmentDoubts returns the result without those findings, and without the deletion of what only moves to
// another part.
func (j *Job) withoutFragmentDoubts(whole *Result) *Result {
	if !j.isFragment {
		return whole
	}
	result := *whole // the cache shares the original
	result.Diagnostics = slices.DeleteFunc(slices.Clone(whole.Diagnostics), func(d model.Diagnostic) bool {
		stays := func(loss model.Loss) bool { return !j.isInOtherFragment(loss.Address) }
		return j.isDoubtfulInFragment(&d) || d.Rule == model.RuleDeletion && !slices.ContainsFunc(d.Losses, stays)
	})
	if whole.Plan != nil {
		result.Plan = new(*whole.Plan)
		result.Plan.Changes = slices.DeleteFunc(slices.Clone(whole.Plan.Changes), func(c plan.Change) bool {
			return c.Action == plan.Delete && j.isInOtherFragment(c.Address)
		})
	}
	return &result
}

// isInOtherFragment reports whether another part has a key of a resource's name.
func (j *Job) isInOtherFragment(name string) bool {
	return slices.ContainsFunc(j.otherFragments, func(path string) bool {
		file, err := j.project().Files.Read(path)
		return err == nil && (strings.Contains(file.Text, " "+name+":") || strings.Contains(file.Text, `"`+name+`":`))
	})
}

// markFragment says that the plan of an edited part is not that of its stack.
func (j *Job) markFragment() {
	if j.isFragment && j.isModule() && j.edited() {
		const why = "a tool adds other files to this folder, which is planned without them"
		j.Unexamined = append(j.Unexamined, model.Unexamined{Path: j.mainFile(), Why: why})
	}
	if file := j.Reads[j.Template]; j.isFragment && file != nil && isEdited(j.Old, file) {
		const why = "this file is a part of a template that a tool puts together, and is planned without the other parts"
		j.Unexamined = append(j.Unexamined, model.Unexamined{Path: j.Template, Why: why})
	}
}
