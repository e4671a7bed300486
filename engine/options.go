package engine

import (
	"stack-lint/internal/workspace"
	"stack-lint/schema"
)

// Options are the settings of a Workspace. The zero value checks the current
// folder against HEAD, as its configuration file says.
type Options struct {
	// Dir is the folder that relative paths start from.
	Dir string
	// Platform is "heat", "aws", "terraform" or "pulumi". Empty means that it is worked out for each template.
	Platform string
	// Isolated ignores the configuration file, and every environment but Environments.
	Isolated bool
	// Environments take the place of those that are configured or inferred. Later ones win.
	Environments []string
	// Parameters apply to the old and the new version.
	Parameters map[string]string
	// OldParameters apply to the old version alone, and win over Parameters there.
	OldParameters map[string]string
	// Base is the old version. The zero Base is the configured one, else the one that Getenv names, else HEAD.
	Base Base
	// Getenv, if set, gives the variables through which pre-commit and CI systems name the base.
	Getenv func(name string) string
	// Changed leaves out the stacks whose files are all as they are in the base.
	Changed bool
	// NewOnly leaves out the findings that the old version has too, as "new-only: true" in a configuration does.
	// Losses are always new.
	NewOnly bool
	// AllFindings keeps the old findings, whatever NewOnly and the configuration say.
	AllFindings bool
	// Staged checks what git is about to commit, and not the files on disk.
	Staged bool
	// Revision, if set, checks that git revision, and neither the files on disk nor what is staged.
	Revision string
	// AllowReplacement lists patterns for the addresses or types whose loss is accepted,
	// or for the files whose edits may cause one.
	AllowReplacement []string
	// Providers take the place of the built-in catalogues, by platform.
	Providers map[string]schema.Provider
}

// Base says where the old version of the files is.
type Base struct{ base workspace.Base }

// NoBase validates only.
func NoBase() Base { return Base{workspace.Base{None: true}} }

// GitBase is a git revision. "REV..." is its merge base with HEAD, and "" is the zero Base.
func GitBase(revision string) Base { return Base{workspace.Base{Revision: revision}} }

// DirBase is a folder that stands for Options.Dir.
func DirBase(dir string) Base { return Base{workspace.Base{Dir: dir}} }
