package update

import (
	"slices"
	"strconv"

	"stack-lint/internal/stack/plan"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/internal/value"
)

// awaitedDifferences finds the arguments that keep their values, but that the plan cannot know before the apply.
// If a.id is not known until then, neither is can(a.id), and so what reads that is changed.
func awaitedDifferences(v *plan.Verdict, known []value.Difference) (found []value.Difference) {
	var visit func(path []string, before, after *value.Value)
	visit = func(path []string, before, after *value.Value) {
		isKnown := func(d value.Difference) bool { return !d.Uncertain && edit.HasPrefix(path, d.Path) }
		if before == nil || v.After.Ignores(path) || slices.ContainsFunc(known, isKnown) {
			return
		}
		if awaited, certain := v.Comparer().PendingAwaited(after); awaited != nil && len(path) > 0 {
			// It is as if both versions read what is awaited, so the edit to blame is the one that changes that.
			found = append(found, value.Difference{Path: slices.Clone(path), Before: awaited, After: awaited, Uncertain: !certain})
			return
		}
		for _, field := range after.Fields {
			if old := before.Field(field.Name); old != nil {
				visit(append(path, field.Name), old.Value, field.Value)
			}
		}
		for i := range min(len(before.Items), len(after.Items)) {
			visit(append(path, strconv.Itoa(i)), before.Items[i], after.Items[i])
		}
	}
	visit(nil, v.Before.Properties(), v.After.Planned())
	return found
}
