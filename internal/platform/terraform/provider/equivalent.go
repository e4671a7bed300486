package provider

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/schema"
)

// Suppressed reports whether a provider plans nothing for the difference at a path: the values are [Equivalent], or
// the resource's other arguments make it pass over the change.
func Suppressed(change schema.Change, path []string) bool {
	e := edit.Edit{Change: change, Path: path}
	t := change.New.Type()
	if isIgnored := ignoredChanges[t.Name+" "+strings.Join(path, "/")]; isIgnored != nil && isIgnored(e) == rule.Yes {
		return true
	}
	return Equivalent(t, path, e.Before(), e.After())
}

// ignoredChanges is keyed by a type and a path. A disk that grows by itself is expected to be larger than it says.
var ignoredChanges = map[string]edit.Question{
	"google_sql_database_instance settings/0/disk_size": edit.AllOf(edit.Shrinks, growsByItself),
	"aws_db_instance allocated_storage":                 edit.AllOf(edit.Shrinks, hasRoomToGrow),
}

func hasRoomToGrow(e edit.Edit) rule.Tally {
	limit, isLimited := rule.In(e.Change.New).Number("max_allocated_storage")
	size, isKnown := rule.In(e.Change.Old).Number("allocated_storage")
	return rule.FromBool(isLimited && isKnown && size <= limit)
}

// Equivalent reports whether a provider surely takes two values at a path for the same, as it does a policy with other
// white space, or "West Europe" and "westeurope". The values are plain data. It is false if either holds an unknown.
func Equivalent(t *schema.Type, path []string, before, after any) bool {
	return same(t, path, before, after) == rule.Yes
}

// same is Equivalent, but it also has an answer for values that are the same only in some projects.
func same(t *schema.Type, path []string, before, after any) rule.Tally {
	if len(path) == 0 || Release(t) == nil || !constraint.Known(before) || !constraint.Known(after) {
		return rule.No
	}
	oldText, wasText := before.(string)
	newText, isText := after.(string)
	switch {
	case before == nil && after == nil:
		return rule.No // The engine has a reason for this difference that the data does not show.
	case before == nil || after == nil:
		return rule.FromBool(isUnsetAgain(t, path, before, after))
	case wasText && isText && oldText != newText:
		if compare := comparisonFor(t.Name, path); compare != nil {
			return compare(oldText, newText)
		}
		return rule.No
	}
	return sameParts(t, path, before, after)
}

// sameParts compares two lists or maps that differ, part by part.
func sameParts(t *schema.Type, path []string, before, after any) rule.Tally {
	oldParts := partsOf(before)
	newParts := partsOf(after)
	_, isMap := after.(map[string]any)
	if oldParts == nil || newParts == nil || !isMap && len(oldParts) != len(newParts) || constraint.Equal(before, after) {
		return rule.No
	}
	answer := rule.Yes
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(oldParts)), maps.Keys(newParts)) {
		if constraint.Equal(oldParts[key], newParts[key]) {
			continue
		}
		switch same(t, append(slices.Clip(path), key), oldParts[key], newParts[key]) {
		case rule.No:
			return rule.No
		case rule.Maybe:
			answer = rule.Maybe
		}
	}
	return answer
}

// partsOf returns the items of a list or the members of a map, by their steps. It is nil for a scalar.
func partsOf(v any) map[string]any {
	items, isList := v.([]any)
	if !isList {
		members, _ := v.(map[string]any)
		return members
	}
	parts := make(map[string]any, len(items))
	for i, item := range items {
		parts[strconv.Itoa(i)] = item
	}
	return parts
}

// isUnsetAgain reports whether a value that is added or removed makes no difference.
func isUnsetAgain(t *schema.Type, path []string, before, after any) bool {
	if after == nil && slices.Contains(onlyAtCreation[t.Name], strings.Join(path, "/")) {
		return true
	}
	// An argument that is left out is only a zero if it has no default, which an undecided one may have.
	parent := propertyAt(t, path[:len(path)-1])
	if !Release(t).Facts(t.Name).ZeroIsUnset || parent == nil || parent.Fields[path[len(path)-1]] == nil {
		return false
	}
	property := parent.Fields[path[len(path)-1]]
	if property.Computed || property.Default != nil || t.EffectOf(path) == schema.MayReplace {
		return false
	}
	return isZero(before) && isZero(after) && (!property.Block || property.Kind == schema.List)
}

func isZero(v any) bool {
	if parts := partsOf(v); parts != nil {
		return len(parts) == 0
	}
	return slices.ContainsFunc([]any{nil, false, "", int64(0)}, func(zero any) bool { return constraint.Equal(v, zero) })
}

// onlyAtCreation lists the arguments that may be removed once a resource has been made from them.
var onlyAtCreation = map[string][]string{
	"aws_db_instance":     {"snapshot_identifier"},
	"aws_rds_cluster":     {"snapshot_identifier"},
	"aws_docdb_cluster":   {"snapshot_identifier"},
	"aws_neptune_cluster": {"snapshot_identifier"},
}
