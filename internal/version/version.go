// Package version says which build this is.
package version

import "runtime/debug"

// release is set by the linker when a release is built.
var release string

// String returns the release, or else the version that Go recorded from git.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
