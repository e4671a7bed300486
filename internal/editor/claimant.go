package editor

import (
	"stack-lint/internal/authoring"
	"stack-lint/internal/platform"
	"stack-lint/internal/stack"
)

// claimantOf returns the platform that answers for a file because of its name, or nil.
func claimantOf(path string) *stack.Platform {
	for _, p := range platform.All() {
		if claimant, ok := p.Semantics.(authoring.Claimant); ok && claimant.Claims(path) {
			return p
		}
	}
	return nil
}
