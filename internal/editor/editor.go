// Package editor answers what only the language server asks: findings for unsaved text, completion, hover, navigation
// and renaming. It knows nothing of the protocol; its answers are the plain data of package answer. Findings come from
// package check, as the linter's do, and questions about a place in a file go to the platform's own
// authoring.Assistant, or else to package query.
//
// The server opens a [Workspace] for each folder, and takes a [Snapshot] of it after each edit.
package editor

import (
	"strings"
	"sync/atomic"

	"stack-lint/internal/check"
	"stack-lint/internal/check/job"
	"stack-lint/internal/memo"
	"stack-lint/internal/platform"
	"stack-lint/internal/workspace"
)

// Settings are the user's choices. Empty ones leave the matter to the configuration file and the defaults.
type Settings struct {
	// Environments maps a template to its environment files. Paths start at the workspace's folder.
	Environments map[string][]string
	// Base is a git revision.
	Base     string
	Platform string
}

// A Workspace holds the settings and caches of one folder. It is safe for concurrent use.
type Workspace struct {
	files *workspace.Workspace
	// results has the analyses of the new version, and oldResults those that "new-only" makes of the old.
	results, oldResults job.Cache
	// lastSeen holds, for each open file that has been checked, what completion needs to know of its project.
	lastSeen memo.Table[string, fileContext]
}

// Open returns the workspace of a folder. It must be closed.
func Open(dir string, settings Settings) (*Workspace, error) {
	files, err := workspace.New(workspace.Options{
		Dir:                    dir,
		Platform:               settings.Platform,
		Base:                   workspace.Base{Revision: settings.Base},
		EnvironmentsByTemplate: settings.Environments,
	})
	if err != nil {
		return nil, err
	}
	return &Workspace{files: files}, nil
}

// Close ends the processes that the workspace has started.
func (w *Workspace) Close() error { return w.files.Close() }

// Snapshot returns the files on disk, with the texts of the open ones laid over them by absolute path.
func (w *Workspace) Snapshot(open map[string]string) *Snapshot {
	for path := range w.lastSeen.All() {
		if _, isOpen := open[path]; !isOpen {
			w.lastSeen.Delete(path)
			w.files.Parses.Forget(path)
		}
	}
	disk := w.files.Snapshot(nil)
	return &Snapshot{workspace: w, disk: disk, files: w.files.Snapshot(asSaved(disk, open))}
}

// A Snapshot is the project at one moment. It is safe for concurrent use.
// Paths are absolute, and offsets count the bytes of the text as the editor sent it.
type Snapshot struct {
	workspace *Workspace
	// files has the open texts laid over the disk, and disk does not.
	files, disk *workspace.Snapshot
	// withoutBase is the same files with no old version. It is made once that turns out to be unreadable.
	withoutBase atomic.Pointer[workspace.Snapshot]
}

// With returns a snapshot with other unsaved texts. It is quicker than a new one,
// because it takes the files on disk, and git's revisions, to be as this one has seen them.
func (s *Snapshot) With(open map[string]string) *Snapshot {
	return &Snapshot{workspace: s.workspace, disk: s.disk, files: s.files.WithUnsaved(asSaved(s.disk, open))}
}

func (s *Snapshot) checker(files *workspace.Snapshot) check.Checker {
	return check.Checker{Snapshot: files, Cache: &s.workspace.results, OldCache: &s.workspace.oldResults}
}

// FilePattern is a glob for every file that may be a template or an environment.
func FilePattern() string {
	return "**/*.{" + strings.ReplaceAll(strings.Join(platform.Extensions(), ","), ".", "") + "}"
}
