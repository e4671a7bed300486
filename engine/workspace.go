// Package engine validates OpenStack Heat and AWS CloudFormation templates, and
// predicts which resources an edit replaces. It never uses the network.
//
// A Workspace holds the settings and the caches; a Snapshot is the project at one moment.
package engine

import (
	"stack-lint/schema"
)

// Options are the settings of a Workspace. The zero value checks the current
// folder against HEAD, as its configuration file says.
type Options struct {
	// Dir is the folder that relative paths start from.
	Dir string
	// Platform is "heat" or "aws". Empty means that it is worked out for each template.
	Platform string
	// Isolated ignores the configuration file, and every environment but Environments.
	Isolated bool
	// Environments take the place of those that are configured or inferred. Later ones win.
	Environments []string
	// Parameters apply to the old and the new version.
	Parameters map[string]string
	// Base is the old version. The zero Base is the configured one, or else HEAD.
	Base Base
	// Staged checks what git is about to commit, and not the files on disk.
	Staged bool
	// AllowReplacement lists patterns for the addresses or types whose loss is accepted.
	AllowReplacement []string
	// Providers take the place of the built-in catalogues, by platform.
	Providers map[string]schema.Provider
}
