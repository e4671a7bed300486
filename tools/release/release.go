package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const summary = "Checks cloud templates, and warns of the resources that an edit would destroy"

// A release is one run: what all targets share, and the sums of the files that have been written.
type release struct {
	options
	scratch string
	// module is the path that the checkout's go.mod declares.
	module string
	// date is that of the commit. Every packed file gets it.
	date time.Time
	// support has the manual pages, the completions and the configuration's schema.
	support files
	// manual has the docs, the examples and the editors' set-ups.
	manual files
	// extension has the content of the .vsix that holds no server.
	extension files

	mutex sync.Mutex
	// sums has each written file's SHA-256, by its name.
	sums map[string]string
}

// A build is what is compiled for one target.
type build struct {
	target
	programs files
	// legal has LICENSE, NOTICES.txt and the licences of what is linked in. Every package carries it.
	legal files
	// licence is the SPDX expression of the programs as a whole.
	licence string
}

// prepare gathers what does not depend on the target.
func (r *release) prepare() (err error) {
	if r.repository != nil {
		if err := r.checkCanCommit(); err != nil {
			return err
		}
	}
	if r.module, err = output(r.goCommand("list", "-m")); err != nil {
		return err
	}
	committed, err := output(r.git("log", "-1", "--no-show-signature", "--format=%ct"))
	if err != nil {
		return err
	}
	seconds, err := strconv.ParseInt(committed, 10, 64)
	if err != nil {
		return err
	}
	r.date = time.Unix(seconds, 0).UTC()
	if r.manual, err = r.tracked("docs", "examples", "editors/emacs", "editors/helix", "editors/neovim"); err != nil {
		return err
	}
	if r.support, err = r.supportFiles(); err != nil {
		return err
	}
	if slices.Contains(r.kinds, "vsix") {
		if r.extension, err = r.packageExtension(); err != nil {
			return err
		}
	}
	return os.MkdirAll(r.dist, 0o755)
}

func (r *release) supportFiles() (files, error) {
	folder := filepath.Join(r.scratch, "support")
	day := r.date.Format(time.DateOnly)
	generator := r.goCommand("run", "lint/internal/cli/generate_support_files.go", folder, r.version.given, day)
	if _, err := output(generator); err != nil {
		return nil, err
	}
	support, err := readAll(os.DirFS(folder))
	if err != nil {
		return nil, err
	}
	support["man/stack-lsp.1"] = text("stack-lsp.1", map[string]string{"Version": r.version.given, "Date": day})
	return support, nil
}

func (r *release) compile(t target) (*build, error) {
	folder := filepath.Join(r.scratch, t.os+"_"+t.arch)
	linkerFlags := fmt.Sprintf("-s -w -X %s/internal/version.release=%s", r.module, r.version.given)
	if _, err := output(r.goFor(t, "build", "-ldflags", linkerFlags, "-o", folder+"/", "./cmd/...")); err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	programs, err := readAll(os.DirFS(folder))
	if err != nil {
		return nil, err
	}
	for name, program := range programs {
		programs[name] = file{data: program.data, executable: true}
	}
	legal, licence, err := r.notices(t)
	return &build{target: t, programs: programs, legal: legal, licence: licence}, err
}

// tracked reads the files that git knows under some paths, so that nothing that lies about in a checkout is packed.
func (r *release) tracked(paths ...string) (files, error) {
	listing, err := output(r.git(append([]string{"ls-files", "-z", "--"}, paths...)...))
	if err != nil {
		return nil, err
	}
	found := files{}
	for _, name := range strings.FieldsFunc(listing, func(c rune) bool { return c == 0 }) {
		data, err := os.ReadFile(filepath.Join(r.root, name))
		if err != nil {
			return nil, err
		}
		found[name] = file{data: data}
	}
	return found, nil
}

// write adds a file to the release, and prints its path.
func (r *release) write(name string, content func(io.Writer) error) error {
	var buffer bytes.Buffer
	if err := content(&buffer); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	path := filepath.Join(r.dist, name)
	if err := os.WriteFile(path, buffer.Bytes(), 0o644); err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.sums[name] = fmt.Sprintf("%x", sha256.Sum256(buffer.Bytes()))
	fmt.Println(path)
	return nil
}

// writeSums writes SHA256SUMS. It also lists this version's archives from earlier runs, so that targets can be built
// one at a time.
func (r *release) writeSums() error {
	entries, err := os.ReadDir(r.dist)
	if err != nil {
		return err
	}
	sums := maps.Clone(r.sums)
	for _, entry := range entries {
		if sums[entry.Name()] != "" || !strings.HasPrefix(entry.Name(), archivePrefix(r.version)) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(r.dist, entry.Name()))
		if err != nil {
			return err
		}
		sums[entry.Name()] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return os.WriteFile(filepath.Join(r.dist, "SHA256SUMS"), formatSums(sums), 0o644)
}

func formatSums(sums map[string]string) (lines []byte) {
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		lines = fmt.Appendf(lines, "%s  %s\n", sums[name], name)
	}
	return lines
}

func (r *release) git(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.root
	return cmd
}

// goCommand runs Go without those of the user's settings that would change a program's bytes.
func (r *release) goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = r.root
	cmd.Env = append(cmd.Environ(),
		"GOFLAGS=-trimpath -buildvcs=false", "CGO_ENABLED=0", "GOWORK=off", "GOAMD64=v1", "GOARM64=v8.0")
	return cmd
}

func (r *release) goFor(t target, args ...string) *exec.Cmd {
	cmd := r.goCommand(args...)
	cmd.Env = append(cmd.Env, "GOOS="+t.os, "GOARCH="+t.arch)
	return cmd
}

// output runs a command, and returns what it prints. What it says on stderr is shown only if it fails.
func output(cmd *exec.Cmd) (string, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, bytes.TrimSpace(complaints.Bytes()))
	}
	return strings.TrimSpace(string(printed)), nil
}
