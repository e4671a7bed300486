package provider

import (
	"slices"
	"sync"

	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/schema"
)

// An updateTable holds what is known of updates beyond the schemas' flags, by the name of the type.
//
// None of it was confirmed on AWS. A comment beside each rule names its source:
//
//   - reference: the text of CloudFormation's resource reference, as the CDK's model carries it;
//   - guide: the archived user guide of that year, which marks more properties than the reference does today;
//   - an operation's name, such as ModifyVolume: botocore's description of that call to the service;
//   - the CDK's model: its own marks of what replaces;
//   - handler: the code with which CloudFormation updates RDS.
type updateTable map[string][]edit.Rule

var updateRules = sync.OnceValue(func() updateTable {
	all := updateTable{}
	for _, table := range []updateTable{
		relationalUpdates(), tableUpdates(), cacheUpdates(), searchUpdates(), storageUpdates(), streamUpdates(),
		computeUpdates(), networkUpdates(), identityUpdates(), serviceUpdates(),
	} {
		for name, rules := range table {
			all[name] = append(all[name], rules...)
		}
	}
	for name, properties := range updatableAfterAll() {
		all[name] = append(all[name], edit.On(properties, edit.InPlace))
	}
	for name, properties := range createOnlyAfterAll() {
		all[name] = append(all[name], edit.On(properties, edit.Replaced))
	}
	return all
})

// PlanChange returns the catalogue's impacts, as the type's rules settle and extend them.
func (p *provider) PlanChange(change schema.Change) []schema.Impact {
	flagged := p.Provider.PlanChange(change)
	if len(change.Differences) == 0 {
		return flagged
	}
	name := change.New.Type().Name
	if name == "AWS::EC2::Volume" {
		markUncertainRefusals(change, flagged)
	}
	var ruled []schema.Impact
	for _, r := range updateRules()[name] {
		for _, path := range r.Paths {
			impacts, settled := r.Apply(change, path)
			ruled = append(ruled, impacts...)
			if settled {
				flagged = slices.DeleteFunc(flagged, func(impact schema.Impact) bool {
					return impact.Effect == schema.MayReplace && edit.HasPrefix(impact.Path, path)
				})
			}
		}
	}
	return append(flagged, edit.UnlessReplaced(ruled, slices.Concat(flagged, ruled))...)
}

// markUncertainRefusals keeps a volume's refusal of a change certain only where one known value gives way to another.
// A setting that is added may state what the volume has, and a replaced instance is usually in the old one's zone.
func markUncertainRefusals(change schema.Change, impacts []schema.Impact) {
	known := func(v any) bool { return v != nil && constraint.Known(v) }
	for i, impact := range impacts {
		if impact.Effect != schema.Forbidden {
			continue
		}
		if !known(change.Old.Get(impact.Path...)) || !known(change.New.Get(impact.Path...)) {
			impacts[i].Uncertain = true
		}
	}
}
