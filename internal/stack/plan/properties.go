package plan

import (
	"cmp"
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// propertyCauses gives one cause for each top-level property that differs or has an effect: its worst.
func (v *Verdict) propertyCauses() (causes []Cause) {
	differences := v.planner.updates.Postpone(v, v.Differences())
	impacts := v.Impacts(differences)
	slices.SortStableFunc(impacts, func(a, b schema.Impact) int {
		return cmp.Compare(effectOf(b, false), effectOf(a, false))
	})
	explained := map[string]bool{}
	for _, impact := range impacts {
		if len(impact.Path) == 0 {
			causes = append(causes, v.pathlessCause(impact))
			continue
		}
		if explained[impact.Path[0]] {
			continue
		}
		explained[impact.Path[0]] = true
		at := slices.IndexFunc(differences, func(d value.Difference) bool { return bringsAbout(d, impact) })
		if at >= 0 {
			causes = append(causes, v.propertyCause(differences[at], impact))
		} else {
			causes = append(causes, v.uneditedPropertyCause(impact))
		}
	}
	for _, d := range differences {
		if !explained[d.Path[0]] {
			explained[d.Path[0]] = true
			causes = append(causes, v.propertyCause(d, schema.Impact{}))
		}
	}
	return causes
}

// bringsAbout reports whether a difference lies on an impact's path, and is as certain as the impact.
func bringsAbout(d value.Difference, impact schema.Impact) bool {
	shared := min(len(d.Path), len(impact.Path))
	return slices.Equal(d.Path[:shared], impact.Path[:shared]) && (impact.Uncertain || !d.Uncertain)
}

// Differences compares the effective properties, but for those that are ignored. Each difference has a path.
func (v *Verdict) Differences() []value.Difference {
	before, after := v.Before.Properties(), v.After.Planned()
	found := v.Comparer().Diff(before, after)
	if !slices.ContainsFunc(found, func(d value.Difference) bool { return len(d.Path) == 0 }) {
		return found
	}
	// The properties as a whole are unknown, so any one of them may be what differs.
	byName := func(properties *value.Value) *value.Value {
		var fields []value.Field
		for _, name := range slices.Sorted(maps.Keys(v.After.Type().Properties.Fields)) {
			fields = append(fields, value.Field{Name: name, Value: cmp.Or(properties.Lookup(name), value.Of(value.Null))})
		}
		return value.NewMap(fields...)
	}
	return v.Comparer().Diff(byName(before), byName(after))
}

// Impacts asks the provider what some differences do to the resource.
func (v *Verdict) Impacts(differences []value.Difference) (impacts []schema.Impact) {
	before, after := v.Before, v.After
	if after.Resolution().Type != "" && before.Resolution().Type != "" {
		change := schema.Change{Old: before.PlanView(), New: after.PlanView()}
		for _, d := range differences {
			change.Differences = append(change.Differences, schema.Difference{Path: d.Path, Uncertain: d.Uncertain})
		}
		if d, differs := v.MetadataDifference(); differs {
			change.Metadata = &schema.Difference{Uncertain: d.Uncertain}
		}
		impacts = after.Stack.Types.PlanChange(change)
	}
	if (after.Opaque() || before.Opaque()) && len(differences) > 0 {
		impacts = append(impacts, schema.Impact{
			Path: differences[0].Path, Uncertain: differences[0].Uncertain,
			Effect: schema.MayReplace, Reason: v.planner.updates.Wording().UnseenInput,
		})
	}
	if forced := v.planner.forced; forced != nil {
		if impact := forced(after.Address, after.Type()); impact != nil {
			impacts = append(impacts, *impact)
		}
	}
	return impacts
}

// uneditedPropertyCause explains an impact of a property that does not differ itself, such as a policy to replace always.
func (v *Verdict) uneditedPropertyCause(impact schema.Impact) Cause {
	c := newCause(impact, false)
	c.Property = model.PropertyPath(impact.Path)
	c.Message = c.Property + " " + impact.Reason
	c.ofProperty = true
	if c.Forces {
		c.Edit = v.PropertyKey(impact.Path[0])
	}
	return c
}

// pathlessCause explains an impact of the metadata, or of no part of the definition.
func (v *Verdict) pathlessCause(impact schema.Impact) Cause {
	if d, differs := v.MetadataDifference(); differs && impact.Effect != schema.InPlace {
		return v.KeyCause(string(model.RoleMetadata), d, impact)
	}
	c := newCause(impact, false)
	c.Message = cmp.Or(impact.Reason, "it is updated every time")
	if c.Forces {
		c.Edit = v.After.Span
	}
	return c
}
