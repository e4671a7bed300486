package git

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"stack-lint/engine/internal/source"
)

// Files returns the absolute paths of the files that are tracked, or untracked
// and not ignored, sorted. A tracked file may be gone from the disk, and a
// submodule is listed as one path.
func (r *Repo) Files() ([]string, error) {
	output, err := r.run(call{args: []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}, walks: true})
	return r.paths(records(output)), err
}

// Changed returns the absolute paths that differ between a commit and the
// working tree or the index, sorted. Deleted files are among them, and so are
// untracked files that are not ignored.
func (r *Repo) Changed(commit string) ([]string, error) {
	tree, err := r.Tree(commit)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	env, err := r.withoutFilters()
	if err != nil {
		return nil, err
	}
	// Unlike "git diff", diff-index never writes the index; it lists files that were only touched.
	diff := []string{"diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=all"}
	var lists [3][]string
	for i, args := range [][]string{
		slices.Concat(diff, []string{"--cached", commit, "--"}),
		slices.Concat(diff, []string{commit, "--"}),
		{"ls-files", "-z", "--others", "--exclude-standard"},
	} {
		output, err := r.run(call{args: args, env: env, walks: true})
		if err != nil {
			return nil, err
		}
		lists[i] = records(output)
	}
	staged, touched, untracked := lists[0], lists[1], lists[2]
	return r.paths(slices.Concat(staged, slices.DeleteFunc(touched, tree.unchanged), untracked)), nil
}

// unchanged reports whether the working tree has just what the tree has under a name.
func (t *Tree) unchanged(name string) bool {
	e := t.search(name)
	if e.name != name {
		return false
	}
	if target, err := os.Readlink(t.repo.path(name)); err == nil {
		return e.mode == linkMode && hashesTo(target, e.id)
	}
	file, err := source.Disk{}.Read(t.repo.path(name))
	return err == nil && t.holds(e, file.Text)
}

// withoutFilters returns variables that turn off the configured filters, which
// git would run to compare a file that was written just as it was staged.
func (r *Repo) withoutFilters() ([]string, error) {
	output, err := r.git("config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	var env []string
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset is none
	for _, key := range records(output) {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", count))
		count++
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count)), nil
}

func (r *Repo) paths(names []string) []string {
	// An untracked repository inside this one is listed as its folder.
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "/") })
	for i, name := range names {
		names[i] = r.path(name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
