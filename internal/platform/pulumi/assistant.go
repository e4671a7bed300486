package pulumi

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/platform/pulumi/assist"
)

// Assistant implements authoring.Assisted.
func (semantics) Assistant(p *authoring.Project) authoring.Assistant { return assist.New(p) }

// Claims implements authoring.Claimant.
func (semantics) Claims(path string) bool { return assist.Claims(path) }
