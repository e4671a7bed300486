package pulumi

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/platform/pulumi/assist"
	"stack-lint/internal/platform/pulumi/program"
)

// Assistant implements authoring.Assisted.
func (semantics) Assistant(p *authoring.Project) authoring.Assistant { return assist.New(p) }

// Claims implements authoring.Claimant.
func (semantics) Claims(path string) bool { return program.IsProgramName(path) }
