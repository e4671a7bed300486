package terraform

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/platform/terraform/assist"
)

// Assistant implements authoring.Assisted.
func (semantics) Assistant(p *authoring.Project) authoring.Assistant { return assist.New(p) }
