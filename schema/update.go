package schema

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// EffectOf returns the worst effect that Updates gives to a change of the value
// at a path, in which "*" may stand for a list index. Rules for what lies deeper
// do not count, nor do those that only a Provider knows.
func (t *Type) EffectOf(path Path) Effect {
	effect := InPlace
	for _, rule := range t.Updates {
		if len(rule.Path) <= len(path) && rule.agrees(path) {
			effect = max(effect, rule.Effect)
		}
	}
	return effect
}

// agrees reports whether the rule's path and another match as far as both go.
func (r UpdateRule) agrees(path Path) bool {
	for i := range min(len(r.Path), len(path)) {
		if r.Path[i] != "*" && r.Path[i] != path[i] {
			return false
		}
	}
	return true
}

var reasons = [...]string{
	Rebuild:    "cannot be updated without a rebuild",
	MayReplace: "cannot always be updated in place",
	Replace:    "cannot be updated in place",
	Forbidden:  "cannot be changed once the resource exists",
}

// planUpdates applies the new type's Updates to a change.
func planUpdates(c Change) []Impact {
	t := c.New.Type()
	var impacts []Impact
	add := func(d Difference, effect Effect) {
		impacts = append(impacts, Impact{Path: d.Path, Effect: effect, Uncertain: d.Uncertain, Reason: reasons[effect]})
	}
	for _, d := range c.Differences {
		effect := t.EffectOf(d.Path)
		if effect > InPlace {
			add(d, effect)
		}
		for _, rule := range t.Updates {
			if rule.Effect <= effect || len(rule.Path) <= len(d.Path) || !rule.agrees(d.Path) {
				continue
			}
			for _, below := range differencesAt(d, rule.Path[len(d.Path):], c.Old.Get(d.Path...), c.New.Get(d.Path...)) {
				add(below, rule.Effect)
			}
		}
	}
	return impacts
}

// differencesAt narrows a difference between two values to the places that the
// steps lead to.
func differencesAt(d Difference, steps []string, before, after any) []Difference {
	if len(steps) == 0 {
		if holdsUnknown(before) || holdsUnknown(after) {
			appears := before == nil && present(after) || after == nil && present(before)
			return []Difference{{Path: d.Path, Uncertain: d.Uncertain || !appears}}
		}
		if reflect.DeepEqual(before, after) {
			return nil
		}
		return []Difference{d}
	}
	keys := steps[:1]
	if steps[0] == "*" {
		if isUnknown(before) || isUnknown(after) {
			return []Difference{{Path: d.Path, Uncertain: true}}
		}
		keys = slices.Compact(slices.Sorted(slices.Values(append(keysOf(before), keysOf(after)...))))
	}
	var found []Difference
	for _, key := range keys {
		below := Difference{Path: append(slices.Clip(d.Path), key), Uncertain: d.Uncertain}
		found = append(found, differencesAt(below, steps[1:], child(before, key), child(after, key))...)
	}
	return found
}

// child returns the item or member of plain data at a step, or nil.
func child(v any, step string) any {
	switch v := v.(type) {
	case Unknown:
		return Unknown{}
	case map[string]any:
		return v[step]
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v) {
			return v[i]
		}
	}
	return nil
}

func keysOf(v any) []string {
	var keys []string
	switch v := v.(type) {
	case map[string]any:
		keys = slices.Collect(maps.Keys(v))
	case []any:
		for i := range v {
			keys = append(keys, strconv.Itoa(i))
		}
	}
	return keys
}

func isUnknown(v any) bool {
	_, ok := v.(Unknown)
	return ok
}

func present(v any) bool {
	unknown, ok := v.(Unknown)
	return v != nil && (!ok || unknown.Present)
}

func holdsUnknown(v any) bool {
	return isUnknown(v) || slices.ContainsFunc(keysOf(v), func(key string) bool { return holdsUnknown(child(v, key)) })
}
