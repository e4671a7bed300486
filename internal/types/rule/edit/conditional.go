package edit

import "stack-lint/schema"

// Conditional lists the impacts that the rule has for some edits only. It leaves out the plain updates in place.
func (r Rule) Conditional() (impacts []schema.Impact) {
	for _, o := range r.outcomes {
		if o.applies != nil && o.impact.Reason != "" {
			impacts = append(impacts, o.impact)
		}
	}
	return impacts
}
