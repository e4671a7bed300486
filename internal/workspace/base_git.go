package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"stack-lint/internal/memo"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/git"
	"stack-lint/internal/workspace/project"
)

// revisionKey identifies a revision, such as "HEAD", of one checkout.
type revisionKey struct{ checkout, revision string }

// commit is the files of a revision. The workspace keeps it for as long as the revision names it.
type commit struct {
	id    string
	tree  *git.Tree
	files memo.Table[string, readResult]
}

// keepCommit stores a commit in place of the one that its revision named before.
func (w *Workspace) keepCommit(key revisionKey, c *commit) {
	if before, known := w.commits.Get(key); known {
		_ = before.tree.Close() // it only ends a process, which starts again if it is needed
	}
	w.commits.Set(key, c)
}

// openCommit returns the old version at a revision. An empty revision means that the user has named none.
func (p *Project) openCommit(revision string) (*OldVersion, error) {
	repo, err := p.repo()
	if err != nil {
		return p.withoutCommit(revision, "", err)
	}
	resolved := p.Snapshot.revisions.GetOrCompute(revisionKey{p.Checkout, revision}, func() resolvedRevision {
		stamp := repo.Stamp()
		resolved := p.resolve(repo, revision)
		resolved.repoStamp = stamp
		return resolved
	})
	p.Snapshot.staleTests.Set(repo, func() bool { return repo.Stamp() != resolved.repoStamp })
	if resolved.err != nil {
		return p.withoutCommit(revision, resolved.name, resolved.err)
	}

	w := p.Snapshot.Workspace
	key := revisionKey{p.Checkout, resolved.name}
	c, known := w.commits.Get(key)
	if !known || c.id != resolved.id {
		tree, err := repo.Tree(resolved.id)
		if err != nil {
			return nil, fmt.Errorf("cannot read the base %s: %w", resolved.name, err)
		}
		c = &commit{id: resolved.id, tree: tree}
		w.keepCommit(key, c)
	}
	old := &OldVersion{Name: resolved.name, Commit: resolved.id, project: p, tree: c.tree}
	old.Note = cmp.Or(resolved.note, p.unfetchedNote())
	read := func(path string) (*source.File, error) { return old.readFromCommit(c, path) }
	list := func(dir string) ([]string, error) {
		if project.Downloaded(source.ListingPath(dir)) {
			return c.tree.List(dir)
		}
		return p.listInGit(c.tree, dir)
	}
	old.setFiles(funcFS{read, list}, c.tree.Files)
	return old, nil
}

// readFromCommit reads the old version of a file. One that git cannot have is taken to be as it is now.
func (old *OldVersion) readFromCommit(c *commit, path string) (*source.File, error) {
	newFiles := old.project.Files
	read, known := c.files.Get(path)
	if !known {
		now, err := newFiles.Read(path)
		filter := ""
		switch {
		case errors.Is(err, errNotFetched):
			return nil, err // the stack that needs it reports that, and to ask git would only repeat it
		case err == nil && c.tree.Same(path, now.Text):
			// Most files are unchanged, and their hash shows that without asking git for the text.
			read = readResult{file: now}
		default:
			read.file, filter, read.err = c.tree.ReadFiltered(path)
		}
		if filter != "" {
			// This is not kept, as git may yet find the file to be unchanged.
			return old.behindFilter(read.file, now, filter), nil
		}
	}
	if read.err != nil && !isPermanent(read.err) {
		old.failures.Set(path, read.err)
		return nil, read.err
	}
	if errors.Is(read.err, git.ErrNoHistory) { // this is not kept either, as a submodule may yet be cloned
		old.outsideGit.Set(path, true)
		return newFiles.Read(path)
	}
	c.files.Set(path, read)
	if errors.Is(read.err, fs.ErrNotExist) && old.project.gitIgnores(path) {
		if !isLockFile(path) {
			old.ignored.Set(path, true)
		}
		return newFiles.Read(path)
	}
	return read.file, read.err
}

// behindFilter returns the old version of an edited file that git stores through a filter. What is stored will do
// for a script, of which it only matters that it differs. A template or an environment that is stored as something
// else, as when it is encrypted, is taken to be as it is now and recorded, so that its stacks can warn of it.
func (old *OldVersion) behindFilter(stored, now *source.File, filter string) *source.File {
	if now == nil {
		return stored
	}
	kind := old.project.Snapshot.Workspace.Classify(now).Kind
	if kind == sniff.Other || kind == project.NewEntry(stored).Kind {
		return stored
	}
	old.filtered.Set(now.Path, filter)
	return now
}

// isPermanent reports whether an error states a fact about a commit, and not a failure of git.
func isPermanent(err error) bool {
	facts := []error{fs.ErrNotExist, git.ErrNoHistory, source.ErrTooLarge, source.ErrNotRegular, source.ErrLinkLoop}
	return slices.ContainsFunc(facts, func(fact error) bool { return errors.Is(err, fact) })
}
