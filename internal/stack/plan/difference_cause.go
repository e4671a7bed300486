package plan

import (
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// DifferenceCause explains one of the Differences, to which the platform gives an impact of its own.
func (v *Verdict) DifferenceCause(d value.Difference, impact schema.Impact) Cause {
	return v.propertyCause(d, impact)
}
