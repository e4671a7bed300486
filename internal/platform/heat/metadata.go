package heat

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// MetadataComparer follows Heat, which evaluates a resource's old metadata afresh, against the new resources of its
// stack. What is passed in from outside the stack was stored as a value, and so is all of a member's metadata.
func (updates) MetadataComparer(v *plan.Verdict, usual *value.Comparer) *value.Comparer {
	if v.After.Member != nil {
		return usual
	}
	stack := v.After.Stack
	return &value.Comparer{SameReadsEqual: true, Renewed: func(address string) value.Sameness {
		if r := stack.Nearest(address); r != nil && r.Path.HasPrefix(stack.Path()) {
			return value.Same
		}
		return usual.Renewed(address)
	}}
}

// Postpone takes out the differences that only come from the metadata of the stack's owner. Heat stores
// that metadata after it has updated the stack, so they take effect in the update after this one.
func (updates) Postpone(v *plan.Verdict, differences []value.Difference) []value.Difference {
	owner := v.After.Stack.Owner
	if owner == nil || len(differences) == 0 || owner.Key(model.RoleMetadata) == nil {
		return differences
	}
	metadata := owner.Key(model.RoleMetadata)
	origin := v.Blame(owner.Previous().Key(model.RoleMetadata), metadata)
	if origin == nil {
		return differences
	}
	causedByEdit := func(of *plan.Verdict, d value.Difference) bool {
		other := of.BlameProperty(d)
		return other != nil && other.Edit == origin.Edit
	}
	// The same edit may reach the stack through a property, which takes effect at once.
	outer := v.Owner()
	if slices.ContainsFunc(outer.Differences(), func(d value.Difference) bool { return causedByEdit(outer, d) }) {
		return differences
	}
	var now, later []value.Difference
	for _, d := range differences {
		if causedByEdit(v, d) && reads(d.After, metadata) {
			later = append(later, d)
		} else {
			now = append(now, d)
		}
	}
	mayReplace := func(impact schema.Impact) bool { return impact.Effect >= schema.MayReplace }
	if len(later) > 0 && slices.ContainsFunc(v.Impacts(later), mayReplace) {
		property := later[0].Path[0]
		d := model.Errorf(model.RulePossibleReplacement, origin.Edit,
			"%s may be replaced by the update after this one: %s reads the metadata of %s, which is stored last",
			model.Quote(v.After.Address), property, model.Quote(owner.Address))
		v.Warn(d.As(model.Warning).Note(v.PropertyKey(property), "the metadata is read here"))
	}
	return now
}

// reads reports whether a value is made of another, or of a part of it, that is written in the same place.
func reads(v, of *value.Value) (found bool) {
	v.Sources(func(part *value.Value) bool {
		within := func(span source.Span) bool {
			return span.File == of.Span.File && of.Span.Start <= span.Start && span.End <= of.Span.End
		}
		found = within(part.Span) || slices.ContainsFunc(part.Hops(), func(hop value.Hop) bool {
			return within(hop.Span)
		})
		return !found
	})
	return found
}
