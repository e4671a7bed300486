package provider

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/schema"
)

// An updateTable holds the rules that depend on values, by the types' names without the version of an API.
//
// What a rule says of a replacement is what the provider plans. Those that testdata/verdicts.txt has were confirmed
// by asking it, and the others are from its source. A caution or a partial loss is planned as a plain update, and
// happens only when that is applied, so none of those was confirmed.
type updateTable map[string][]edit.Rule

// add gives the same rules to several types. Spaces separate their names.
func (t updateTable) add(names string, rules ...edit.Rule) {
	for name := range strings.FieldsSeq(names) {
		t[name] = append(t[name], rules...)
	}
}

var updateRules = sync.OnceValue(func() updateTable {
	t := updateTable{}
	for _, addRules := range []func(updateTable){
		addAWSDatabases, addAWSStorage, addAWSServers, addGoogleData, addGoogleServers,
		addAzureDatabases, addAzureStorage, addAzureServers, addKubernetes, addOpenStack, addEverydayEdits,
	} {
		addRules(t)
	}
	return t
})

// PlanChange returns the catalogue's impacts, as the type's rules settle and extend them.
func (p provider) PlanChange(change schema.Change) []schema.Impact {
	t := change.New.Type()
	change.Differences = moreslices.Filter(change.Differences, func(d schema.Difference) bool {
		return !Suppressed(change, d.Path)
	})
	if len(change.Differences) == 0 {
		return nil
	}
	flagged := weighSameness(change, append(p.Provider.PlanChange(change), resizeImpacts(change)...))

	isBuiltIn := Release(t) != nil
	change.Old = asDeployed{change.Old}
	var ruled []schema.Impact
	for _, r := range updateRules()[unversioned(t.Name)] {
		for _, path := range pathsOf(r, change) {
			impacts, settled := r.Apply(change, path)
			ruled = append(ruled, impacts...)
			if settled && r.Decides() {
				// The catalogue has the answer for a sample of values. A project's own schema has the last word.
				flagged = slices.DeleteFunc(flagged, func(impact schema.Impact) bool {
					return edit.HasPrefix(impact.Path, path) && (isBuiltIn || impact.Effect == schema.MayReplace)
				})
			}
		}
	}
	return append(flagged, edit.UnlessReplaced(ruled, slices.Concat(flagged, ruled))...)
}

// weighSameness drops the impacts of values that the provider takes for the same, and makes uncertain those of values
// that it may. An impact can lie deeper than the difference that it comes from.
func weighSameness(change schema.Change, impacts []schema.Impact) []schema.Impact {
	var kept []schema.Impact
	for _, impact := range impacts {
		path := impact.Path
		differs := edit.Not(func(e edit.Edit) rule.Tally { return same(change.New.Type(), path, e.Before(), e.After()) })
		kept = append(kept, rule.Provided(differs(edit.Edit{Change: change, Path: path}), impact)...)
	}
	return kept
}

// asDeployed is the old version of a resource, in which a value that was left to the provider is unknown.
type asDeployed struct{ schema.Resource }

func (r asDeployed) Get(path ...string) any {
	v := r.Resource.Get(path...)
	if property := propertyAt(r.Type(), path); v == nil && property != nil && property.Computed {
		return schema.Unknown{}
	}
	return v
}

// resizeImpacts finds the lists of blocks that gain or lose an item, and cannot do so in place.
func resizeImpacts(change schema.Change) []schema.Impact {
	t := change.New.Type()
	release := Release(t)
	if release == nil {
		return nil
	}
	var impacts []schema.Impact
	for _, resize := range release.Facts(t.Name).Resizes {
		for _, path := range pathsMatching(change, nil, resize.Path) {
			e := edit.Edit{Change: change, Path: path}
			if len(e.Differences()) == 0 {
				continue
			}
			impact := schema.Impact{Path: path, Effect: resize.Effect, Reason: "cannot gain or lose a block in place"}
			if resize.Effect == schema.MayReplace {
				impact.Reason = "cannot always gain or lose a block in place"
			}
			impacts = append(impacts, rule.Provided(isResized(e), impact)...)
		}
	}
	return impacts
}

func isResized(e edit.Edit) rule.Tally {
	before, after := e.Before(), e.After()
	if mayDropItems(before) || mayDropItems(after) {
		if rule.Changed(e.Change, e.Path...) == rule.No || !slices.ContainsFunc(e.Differences(), isAtItemsOf(e.Path)) {
			return rule.No
		}
		return rule.Maybe
	}
	// The provider keeps the blocks that it chose, or would have chosen, itself.
	if property := propertyAt(e.Change.New.Type(), e.Path); property != nil && property.Computed {
		if blockCount(after) == 0 {
			return rule.No
		}
		if blockCount(before) == 0 {
			return rule.Maybe
		}
	}
	return rule.FromBool(blockCount(before) != blockCount(after))
}

// isAtItemsOf returns a test for a difference in a whole list or a whole item, and not only inside an item.
func isAtItemsOf(list schema.Path) func(schema.Difference) bool {
	return func(d schema.Difference) bool { return len(d.Path) <= len(list)+1 }
}

// mayDropItems reports whether the number of blocks in a value is unknown.
func mayDropItems(v any) bool {
	items, _ := v.([]any)
	return edit.IsUnknown(v) || slices.ContainsFunc(items, edit.IsUnknown)
}

// blockCount counts the blocks of a list or map of them. A single block counts as the one that it is.
func blockCount(v any) int {
	switch v := v.(type) {
	case nil:
		return 0
	case []any:
		return len(v)
	}
	return 1
}

func pathsOf(r edit.Rule, change schema.Change) []schema.Path {
	var paths []schema.Path
	for _, steps := range r.Paths {
		paths = append(paths, pathsMatching(change, nil, steps)...)
	}
	return paths
}

// pathsMatching returns the paths below start that fit some steps, with an index of either version for each "*".
func pathsMatching(change schema.Change, start schema.Path, steps []string) []schema.Path {
	star := slices.Index(steps, "*")
	if star < 0 {
		return []schema.Path{slices.Concat(start, steps)}
	}
	list := slices.Concat(start, steps[:star])
	var paths []schema.Path
	for i := range max(blockCount(change.Old.Get(list...)), blockCount(change.New.Get(list...))) {
		paths = append(paths, pathsMatching(change, append(slices.Clip(list), strconv.Itoa(i)), steps[star+1:])...)
	}
	return paths
}
