package update

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
)

// noteUpgrade lists a change of a provider's major version, or of its source, as not examined. A new major may have
// other defaults and other rules, and both versions are compared by one set of them.
func noteUpgrade(v *plan.Verdict) {
	local := blockOf(v.After).Provider.Name
	source := sourceOf(v.After.Stack, local)
	const why = "%s, and what that alone does to its resources is not known"
	oldRoot, newRoot := config.ModuleOf(v.Before.Stack.Root().Template), config.ModuleOf(v.Top().Template)
	was, is := oldRoot.Locked[source], newRoot.Locked[source]
	if was != "" && is != "" {
		if !slices.Equal(majors(was), majors(is)) {
			change := fmt.Sprintf("the lock file takes provider %s to another major version", model.Quote(local))
			v.LeaveUnexamined(model.Unexamined{
				Path: filepath.Join(newRoot.Dir, ".terraform.lock.hcl"), Why: fmt.Sprintf(why, change),
			})
			return
		}
	}
	for old, now := v.Before.Stack, v.After.Stack; old != nil && now != nil; old, now = caller(old), caller(now) {
		before := config.ModuleOf(old.Template).Requirements[local]
		after := config.ModuleOf(now.Template).Requirements[local]
		change := ""
		switch {
		case before == nil || after == nil || !after.Span.Valid():
		case sourceOf(old, local) != sourceOf(now, local):
			change = fmt.Sprintf("provider %s has another source", model.Quote(local))
		case before.Constraint != after.Constraint && !slices.Equal(majors(before.Constraint), majors(after.Constraint)):
			change = fmt.Sprintf("another major version of provider %s is asked for", model.Quote(local))
		}
		if change != "" {
			v.LeaveUnexamined(model.UnexaminedAt(after.Span, "", fmt.Sprintf(why, change)))
		}
	}
}

func caller(s *eval.Stack) *eval.Stack {
	if s.Owner == nil {
		return nil
	}
	return s.Owner.Stack
}

// majors lists the major versions that a version or a constraint names.
func majors(constraint string) (found []string) {
	for clause := range strings.SplitSeq(constraint, ",") {
		major, _, _ := strings.Cut(strings.TrimLeft(clause, " =!<>~v"), ".")
		found = append(found, strings.TrimSpace(major))
	}
	slices.Sort(found)
	return slices.Compact(found)
}
