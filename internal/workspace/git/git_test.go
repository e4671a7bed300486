package git

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
)

type fixture struct {
	*testing.T
	dir string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func folder(t *testing.T) fixture {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, name := range locationVariables {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	return fixture{t, source.RealPath(t.TempDir())}
}

func repository(t *testing.T, options ...string) fixture {
	f := folder(t)
	f.git(append([]string{"init", "-q", "-b", "main"}, options...)...)
	return f
}

func (f fixture) git(args ...string) string {
	f.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	cmd := exec.Command("git", append(identity, args...)...)
	cmd.Dir = f.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (f fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// write takes names and texts in turn. A text that starts with "->" makes a symbolic link.
func (f fixture) write(files ...string) {
	for pair := range slices.Chunk(files, 2) {
		path := f.path(pair[0])
		f.check(os.MkdirAll(filepath.Dir(path), 0o755))
		os.Remove(path)
		if target, ok := strings.CutPrefix(pair[1], "->"); ok {
			f.check(os.Symlink(target, path))
		} else {
			f.check(os.WriteFile(path, []byte(pair[1]), 0o755))
		}
	}
}

func (f fixture) commit(files ...string) string {
	f.write(files...)
	f.git("add", "-A")
	f.git("commit", "-qm", "change")
	return f.git("rev-parse", "HEAD")
}

func (f fixture) head(dir string) *Tree {
	repo := must(Open(dir))
	tree := must(repo.Tree(must(repo.Resolve("HEAD"))))
	f.Cleanup(func() { tree.Close() })
	return tree
}

// expect checks that reading a file gives a text or an error.
func (f fixture) expect(tree *Tree, name string, want any) {
	f.Helper()
	file, err := tree.Read(f.path(name))
	if wantErr, ok := want.(error); ok {
		if !errors.Is(err, wantErr) {
			f.Errorf("%s: got error %v, want %v", name, err, wantErr)
		}
	} else if err != nil || file.Text != want || file.Path != f.path(name) {
		f.Errorf("%s: got %+v, %v; want %q", name, file, err, want)
	}
}

func (f fixture) expectPaths(got []string, names ...string) {
	f.Helper()
	for i, name := range names {
		names[i] = f.path(name)
	}
	if !slices.Equal(got, names) {
		f.Errorf("got %q, want %q", got, names)
	}
}

func TestTree(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			f := repository(t, "--object-format="+format)
			f.write("a", "old", "dé/\"ü\" x", "odd", "dé.txt", "beside", "kept", "kept", "gone", "gone",
				"wide", "\xff\xfea\x00",
				"link", "->a", "folder", "->dé", "dé/up", "->../link", "loop", "->loop", "out", "->../x",
				"big", strings.Repeat("x", limits.FileSize+1))
			f.git("add", "-A")
			f.git("update-index", "--add", "--cacheinfo", "160000,"+f.git("write-tree")+",module")
			f.git("commit", "-qm", "first")
			f.write("a", "new", "dé/\"ü\" x", "new", "added", "new", "link", "->kept")
			f.check(os.Remove(f.path("gone")))
			tree := f.head(f.path("dé/absent"))
			for name, want := range map[string]any{
				"a": "old", "dé/\"ü\" x": "odd", "kept": "kept", "gone": "gone", "wide": "\xff\xfea\x00",
				"link": "old", "folder/up": "old", "folder/\"ü\" x": "odd",
				"added": fs.ErrNotExist, "a/b": fs.ErrNotExist, "dé": source.ErrNotRegular, "loop": source.ErrLinkLoop,
				"out": ErrNoHistory, "../x": ErrNoHistory, "module/x": ErrNoHistory, "big": source.ErrTooLarge,
			} {
				f.expect(tree, name, want)
			}
			if !tree.Same(f.path("a"), "old") || tree.Same(f.path("a"), "new") || tree.Same(f.path("added"), "new") {
				t.Error("Same is wrong")
			}
			if files := tree.Files(); !slices.Contains(files, f.path("gone")) || slices.Contains(files, f.path("module")) {
				t.Errorf("Files: %q", files)
			}
		})
	}
}

func TestWorktreeThroughLink(t *testing.T) {
	f, other := repository(t), folder(t)
	f.commit("sub/a", "main")
	f.git("worktree", "add", "-q", "-b", "side", other.path("tree"))
	side := fixture{t, other.path("tree")}
	side.commit("sub/a", "side")
	side.write("sub/a", "edited")
	other.write("top", "->tree", "inner", "->tree/sub")
	tree := f.head(other.path("top/sub"))
	if tree.repo.Root != other.path("top") {
		t.Errorf("Root is %s", tree.repo.Root)
	}
	for _, name := range []string{"top/sub/a", "tree/sub/a", "inner/a"} {
		other.expect(tree, name, "side")
		other.expect(f.head(other.path("inner")), name, "side")
	}
}

func TestResolve(t *testing.T) {
	f := repository(t)
	repo := must(Open(f.dir))
	fails := func(repo *Repo, rev string, want error) {
		t.Helper()
		if commit, err := repo.Resolve(rev); !errors.Is(err, want) {
			t.Errorf("%s: got %q, %v; want %v", rev, commit, err, want)
		}
	}
	fails(repo, "HEAD", ErrNoCommits)
	first, second := f.commit("a", "1"), f.commit("a", "2")
	f.git("tag", "-am", "tag", "v1", first)
	f.git("checkout", "-qb", "side", first)
	third := f.commit("a", "3")
	for range 2 {
		for rev, want := range map[string]string{
			"HEAD": third, "HEAD~": first, "v1": first, "main": second, "main...": first, "main...side": first,
		} {
			if got, err := repo.Resolve(rev); got != want {
				t.Errorf("%s: got %s, %v; want %s", rev, got, err, want)
			}
		}
		f.git("pack-refs", "--all")
	}
	for _, rev := range []string{"", "nope", "nope...", "--all", "^main", "main..side", "HEAD:a",
		strings.Repeat("1", 40)} {
		fails(repo, rev, ErrUnknownRevision)
	}
	clone := folder(t)
	clone.git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+f.dir, ".")
	fails(must(Open(clone.dir)), "HEAD~", ErrShallow)
	fails(must(Open(clone.dir)), "origin/main...", ErrShallow)
}

func TestNoRepository(t *testing.T) {
	f := folder(t)
	f.write("fake/.git/x", "")
	t.Setenv("GIT_CEILING_DIRECTORIES", f.dir)
	if _, err := Open(f.path("fake")); !errors.Is(err, ErrNoRepository) {
		t.Errorf("got %v", err)
	}
	f = repository(t)
	t.Setenv("PATH", f.dir)
	if _, err := Open(f.dir); !errors.Is(err, ErrNoRepository) || !strings.Contains(err.Error(), "not installed") {
		t.Errorf("got %v", err)
	}
}

func TestOpenAgreesWithGit(t *testing.T) {
	layouts := map[string]func(f fixture){
		"ordinary":             func(fixture) {},
		"packed refs":          func(f fixture) { f.git("pack-refs", "--all") },
		"working tree above":   func(f fixture) { f.git("config", "core.worktree", filepath.Dir(f.dir)) },
		"bare":                 func(f fixture) { f.git("config", "core.bare", "true") },
		"separate repository":  func(f fixture) { f.git("init", "-q", "--separate-git-dir", filepath.Join(f.TempDir(), "git")) },
		"without its branches": func(f fixture) { f.check(os.RemoveAll(f.path(".git/refs"))) },
	}
	for name, arrange := range layouts {
		t.Run(name, func(t *testing.T) {
			f := repository(t)
			f.commit("a", "1")
			arrange(f)
			asked := newRepo(limits.GitTime)
			asked.locate(f.dir)
			wantErr := asked.askForFolders()
			got, err := Open(f.dir)
			if !errors.Is(err, wantErr) {
				t.Fatalf("got %v, want %v", err, wantErr)
			}
			if err == nil && (got.realRoot != asked.realRoot || got.gitDir != asked.gitDir || got.commonDir != asked.commonDir) {
				t.Errorf("got %s and %s, want %s and %s", got.realRoot, got.gitDir, asked.realRoot, asked.gitDir)
			}
		})
	}
}

func TestStamp(t *testing.T) {
	f := repository(t)
	repo := must(Open(f.dir))
	for i, change := range []func(){
		func() { f.commit("a", "1") },
		func() { f.commit("a", "2"); f.git("pack-refs", "--all") },
		func() { f.git("checkout", "-q", "HEAD~") },
	} {
		before := repo.Stamp()
		if f.write("untracked", "x"); repo.Stamp() != before {
			t.Errorf("%d: an edit changed the stamp", i)
		}
		if change(); repo.Stamp() == before {
			t.Errorf("%d: the stamp stayed", i)
		}
	}
}

func TestLineBreaks(t *testing.T) {
	f := repository(t)
	f.commit(".gitattributes", "marked eol=crlf\nraw -text\n", "plain", "a\nb\n", "marked", "a\nb\n", "raw", "a\nb\n",
		"edited", "a\nb\n")
	f.write("plain", "a\r\nb\r\n", "marked", "a\r\nb\r\n", "raw", "a\r\nb\r\n", "edited", "a\r\nc\r\n")
	tree := f.head(f.dir)
	f.expect(tree, "plain", "a\nb\n")
	f.expect(tree, "marked", "a\r\nb\r\n")
	f.git("config", "core.autocrlf", "true")
	tree = f.head(f.dir)
	f.expect(tree, "plain", "a\r\nb\r\n")
	f.expect(tree, "edited", "a\r\nb\r\n")
	f.expect(tree, "raw", "a\nb\n")
}

func TestFilteredFilesAreNotEdits(t *testing.T) {
	f := repository(t)
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize 4\n",
		sha256.Sum256([]byte("text")))
	f.commit("large", pointer, "edited", pointer, "secret", gitCryptHeader+"noise")
	f.write("large", "text", "edited", "other", "secret", "text")
	tree := f.head(f.dir)
	f.expect(tree, "large", "text")
	f.expect(tree, "edited", pointer)
	if _, filter, err := tree.ReadFiltered(f.path("secret")); filter != "git-crypt" {
		t.Errorf("got the filter %q, %v", filter, err)
	}
	id := fmt.Sprintf("%x", sha256.Sum256([]byte("text")))
	f.write(".git/lfs/objects/"+id[:2]+"/"+id[2:4]+"/"+id, "text")
	f.expect(tree, "edited", "text")
}

func TestReadingRunsAndWritesNothing(t *testing.T) {
	f := repository(t)
	commit := f.commit(".gitignore", "ignored\n", ".gitattributes", "* filter=spy\n", "edited", "1", "gone", "1",
		"staged", "1", "touched", "1", "racy", "1")
	f.write("staged", "2")
	f.git("add", "staged")
	f.write("edited", "2", "staged", "1", "touched", "1", "new", "1", "ignored", "1")
	f.check(os.Remove(f.path("gone")))
	f.check(os.Chtimes(f.path(".git/index"), time.Unix(1, 0), time.Unix(1, 0))) // makes git compare contents
	f.git("config", "filter.spy.clean", "touch .git/ran; cat")
	f.git("config", "filter.spy.required", "true")
	f.git("config", "core.fsmonitor", "touch .git/ran")
	repo := must(Open(f.dir))
	tree := must(repo.Tree(commit))
	f.expect(tree, "edited", "1")
	f.expectPaths(must(repo.Files()), ".gitattributes", ".gitignore", "edited", "gone", "new", "racy", "staged", "touched")
	index := must(repo.Index())
	defer index.Close()
	f.expect(index, "staged", "2")
	f.expect(index, "new", fs.ErrNotExist)
	if _, err := os.Stat(f.path(".git/ran")); err == nil {
		t.Error("a configured program ran")
	}
	if must(os.Stat(f.path(".git/index"))).ModTime().Unix() != 1 {
		t.Error("the index was written")
	}
}

func TestUnderHook(t *testing.T) {
	f, other := repository(t), repository(t)
	f.commit("sub/a", "committed")
	other.commit("a", "other")
	f.write("sub/a", "staged")
	t.Chdir(f.dir)
	t.Setenv("GIT_INDEX_FILE", ".git/next-index")
	f.git("add", "-A")
	f.write("sub/a", "working")
	for _, gitDir := range []string{"", ".git", f.path(".git")} {
		t.Setenv("GIT_DIR", gitDir)
		index := must(must(Open(f.path("sub"))).Index())
		f.expect(index, "sub/a", "staged")
		index.Close()
		f.expect(f.head(f.path("sub")), "sub/a", "committed")
		other.expect(must(must(Open(other.dir)).Index()), "a", "other")
	}
	f.check(os.Rename(f.path(".git"), other.path("store")))
	t.Setenv("GIT_DIR", other.path("store"))
	t.Setenv("GIT_WORK_TREE", ".")
	f.expect(f.head(f.path("sub")), "sub/a", "committed")
}

func TestLostBlobIsNotAbsent(t *testing.T) {
	f := repository(t)
	f.commit("a", "1", "b", "2", "c", "3")
	f.write("a", "x", "b", "x", "c", "x")
	tree := f.head(f.dir)
	f.expect(tree, "c", "3")
	tree.Close()
	for _, name := range []string{"a", "c"} {
		id := f.git("rev-parse", "HEAD:"+name)
		f.check(os.Remove(f.path(".git/objects/" + id[:2] + "/" + id[2:])))
	}
	if _, err := tree.Read(f.path("a")); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	f.expect(tree, "b", "2")
	f.expect(tree, "c", "3") // from the cache
}

func TestHangingGit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	f, bin := repository(t), folder(t)
	f.commit("a", "1")
	f.write("a", "2")
	tree := f.head(f.dir)
	tree.repo.timeLimit = 50 * time.Millisecond
	tree.repo.walkTimeLimit = 50 * time.Millisecond
	bin.write("git", "#!/bin/sh\nexec sleep 60\n")
	t.Setenv("PATH", bin.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	f.expect(tree, "a", ErrTimeout)
	_, err := must(open(f.dir, 50*time.Millisecond)).Files()
	if !errors.Is(err, ErrTimeout) || !strings.Contains(err.Error(), "after 50ms") {
		t.Errorf("listing: got %v", err)
	}
	f.write(".git/commondir", ".")
	if _, err := open(f.dir, 50*time.Millisecond); !errors.Is(err, ErrTimeout) {
		t.Errorf("opening: got %v", err)
	}
}
