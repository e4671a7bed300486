package git

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"stack-lint/internal/memo"
	"stack-lint/internal/source"
)

// A Tree is the files of a commit or of the index, under their paths in the working tree. It is a source.FS.
// It lists the names once, and reads a file's content only when asked.
//
// A file that the user has not edited must read the same here as on the disk, or it would pass for an edit.
// So Read allows for what git does on checkout: converted line breaks and encodings, "$Id$", and filters.
type Tree struct {
	repo *Repo
	// commit is "HEAD" for the index.
	commit string
	// entries are sorted by name.
	entries []entry
	// These ask git on the first call. attributes is keyed by a file's name, and then by the attribute's.
	attributes func() (map[string]map[string]string, error)
	autoCRLF   func() (bool, error)
	paths      func() []string
	// submodules holds those that were read, by name.
	submodules memo.Table[string, *Tree]
}

// entry is a file, a symbolic link or a submodule. The zero entry stands for none.
type entry struct {
	name, mode, id string
	// path is where a checkout puts it.
	path       string
	conflicted bool
}

const (
	linkMode      = "120000"
	submoduleMode = "160000"
	maxLinks      = 40
)

// Tree returns the files of a commit that Resolve gave.
func (r *Repo) Tree(commit string) (*Tree, error) {
	if !isObjectID(commit) {
		return nil, fmt.Errorf("%w %q", ErrUnknownRevision, commit)
	}
	parse := func(fields [3]string) entry { return entry{mode: fields[0], id: fields[2]} }
	t, err := r.list(commit, parse, "ls-tree", "-r", "-z", "--full-tree", commit)
	if _, refused := errors.AsType[*exitError](err); refused {
		// It may be the whole repository that git refuses, as when it is another user's.
		return nil, cmp.Or(r.ping(), lostObject(commit, err))
	}
	return t, err
}

// Index returns the staged files: what "git commit" is about to record.
func (r *Repo) Index() (*Tree, error) {
	return r.list("HEAD", func(fields [3]string) entry {
		return entry{mode: fields[0], id: fields[1], conflicted: fields[2] != "0"}
	}, "ls-files", "--stage", "-z")
}

// list runs a command whose records are "FIELD FIELD FIELD\tNAME", and makes a tree of them.
func (r *Repo) list(commit string, parse func(fields [3]string) entry, args ...string) (*Tree, error) {
	output, err := r.git(args...)
	if err != nil {
		return nil, err
	}
	lines := splitNUL(output)
	t := &Tree{repo: r, commit: commit, entries: make([]entry, len(lines))}
	t.attributes = untilSuccess(t.findAttributes)
	t.paths = sync.OnceValue(t.findPaths)
	t.autoCRLF = untilSuccess(r.autoCRLF)
	for i, line := range lines {
		var fields [3]string
		fields[0], line, _ = strings.Cut(line, " ")
		fields[1], line, _ = strings.Cut(line, " ")
		fields[2], line, _ = strings.Cut(line, "\t")
		t.entries[i] = parse(fields)
		t.entries[i].name = line
		t.entries[i].path = r.path(line)
	}
	slices.SortFunc(t.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	t.entries = slices.CompactFunc(t.entries, func(a, b entry) bool { return a.name == b.name })
	return t, nil
}

// untilSuccess is sync.OnceValues, but does not keep a failure: an editor's trees outlive a moment in which git hangs.
func untilSuccess[T any](compute func() (T, error)) func() (T, error) {
	var (
		lock  sync.Mutex
		value T
		known bool
	)
	return func() (_ T, err error) {
		lock.Lock()
		defer lock.Unlock()
		if !known {
			value, err = compute()
			known = err == nil
		}
		return value, err
	}
}

// Close ends the git process that reading may have started. The repository's
// trees stay usable, and start another if they need one.
func (t *Tree) Close() error {
	for _, sub := range t.submodules.All() {
		_ = sub.Close() // it cannot fail
	}
	t.repo.objects.Lock()
	defer t.repo.objects.Unlock()
	t.repo.objects.stop()
	return nil
}

// Files returns the absolute paths of the files and symbolic links in the tree, sorted. Those of submodules are left out.
// The list must not be changed.
func (t *Tree) Files() []string { return t.paths() }

func (t *Tree) findPaths() []string {
	paths := make([]string, 0, len(t.entries))
	for _, e := range t.entries {
		if e.mode != submoduleMode {
			paths = append(paths, e.path)
		}
	}
	slices.Sort(paths) // where the separator is not a slash, the order differs
	return paths
}

// List implements source.FS.
func (t *Tree) List(dir string) ([]string, error) {
	name, inside := t.repo.name(dir)
	if e, _ := t.longestPrefix(name); inside && e.mode == submoduleMode {
		sub, err := t.submodule(e)
		if errors.Is(err, ErrNoHistory) {
			return source.Disk{}.List(dir)
		}
		if err != nil {
			return nil, source.ReadError(dir, err)
		}
		return sub.List(dir)
	}
	top, _ := source.CutTree(dir)
	files := t.Files()
	first, _ := slices.BinarySearch(files, source.ListingPath(top))
	count := sort.Search(len(files)-first, func(i int) bool { return !source.Within(top, files[first+i]) })
	return source.ListAmong(dir, slices.Values(files[first:first+count])), nil
}

// Read implements source.FS. The text is as a checkout would write it, as far as that can be told without a filter.
// A file outside the repository, or in a submodule that was never cloned, gives ErrNoHistory.
func (t *Tree) Read(path string) (*source.File, error) {
	file, _, err := t.ReadFiltered(path)
	return file, err
}

// ReadFiltered is Read, and also names the filter that stands between the text and the file on the disk, if one does.
// The text is then what git stores, which may be encrypted, and the file on the disk has been written since.
func (t *Tree) ReadFiltered(path string) (_ *source.File, filter string, _ error) {
	owner, e, err := t.resolve(path)
	if err != nil {
		return nil, "", source.ReadError(path, err)
	}
	text, filter, err := owner.text(e)
	if err != nil {
		return nil, "", source.ReadError(path, err)
	}
	return source.NewFile(path, text), filter, nil
}

func (t *Tree) text(e entry) (text, filter string, err error) {
	working, _ := source.Disk{}.Read(e.path) // with no file on the disk, there is nothing to match
	if working == nil {
		text, err = t.blob(e)
		if content, ok := t.repo.lfsContent(text, ""); ok {
			text = content
		}
		return text, "", err
	}
	// Most files are unchanged, and hashing one is cheaper than asking git for it.
	if t.hasContent(e, working.Text) {
		return working.Text, "", nil
	}
	c, err := t.conversion(e, working.Text)
	if err != nil {
		return "", "", err
	}
	if c.filter != "" || c.encoded {
		if same, err := t.repo.checkedOut(e); same || err != nil {
			return working.Text, "", err
		}
	}
	blob, err := t.blob(e)
	if err != nil {
		return "", "", err
	}
	if content, ok := t.repo.lfsContent(blob, working.Text); ok {
		return content, "", nil
	}
	if strings.HasPrefix(blob, gitCryptHeader) {
		c.filter = cmp.Or(c.filter, "git-crypt")
	}
	return c.toWorking(blob, e.id, working.Text), c.filter, nil
}

func (t *Tree) blob(e entry) (string, error) {
	text, err := t.repo.blob(e.id)
	if errors.Is(err, errNoObject) {
		err = lostObject(t.commit, err)
	}
	return text, err
}

// Same reports whether the tree's file at a path has the given text, but for
// what git itself converts. It hashes the text and does not read the file.
func (t *Tree) Same(path, text string) bool {
	owner, e, err := t.resolve(path)
	return err == nil && owner.hasContent(e, text)
}

// hasContent reports whether an entry's blob is the given text, but for what git itself converts.
func (t *Tree) hasContent(e entry, text string) bool {
	if hashesTo(text, e.id) {
		return true
	}
	if !mayBeConverted(text) {
		return false
	}
	c, err := t.conversion(e, text)
	return err == nil && hashesTo(c.toStored(text), e.id)
}
