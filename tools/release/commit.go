package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// This file makes the release commit: a child of HEAD that only the version's tag points to.
//
// "go install PATH@VERSION" needs a module that is named after its repository, while those who import ours know it as
// stack-lint. So the name changes in this commit, and on no branch. The commit also records the release's sums, in
// .release, so whoever pins it has pinned the programs too. They are built from its parent, or they could not be in it.

// A repository is where a release will be served.
type repository struct {
	// home is its web page, and module the path that Go finds it by.
	home, module string
	// downloads is the URL of the folder with the release's files.
	downloads string
}

func parseRepository(address, downloads string, v version) (*repository, error) {
	if !v.isSemantic() {
		return nil, fmt.Errorf("--url needs a version such as 1.2.3 or 1.2.3-rc.1, not %q", v.given)
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || parsed.User != nil {
		return nil, errors.New("--url takes https://HOST/PATH, with no user or password")
	}
	name := strings.ToLower(parsed.Host) + strings.TrimRight(parsed.Path, "/")
	home := "https://" + strings.TrimSuffix(name, ".git")
	// Go refuses the suffix on these hosts. On others it tells Go to use git, without asking the web server.
	if strings.HasPrefix(name, "github.com/") || strings.HasPrefix(name, "bitbucket.org/") {
		name = strings.TrimSuffix(name, ".git")
	}
	if major := semver.Major(v.tag()); major != "v0" && major != "v1" {
		name += "/" + major
	}
	if err := module.Check(name, v.tag()); err != nil {
		return nil, fmt.Errorf("--url cannot name a Go module: %w", err)
	}
	if downloads == "" {
		downloads = home + "/releases/download/" + v.tag()
	}
	if parsed, err := url.Parse(downloads); err != nil || !parsed.IsAbs() || parsed.User != nil {
		return nil, errors.New("--downloads takes a URL, with no user or password")
	}
	return &repository{home: home, module: name, downloads: strings.TrimRight(downloads, "/")}, nil
}

// checkCanCommit fails before the long build does its work for nothing.
func (r *release) checkCanCommit() error {
	changes, err := output(r.git("status", "--porcelain", "--untracked-files=normal"))
	if err != nil {
		return err
	}
	if changes != "" {
		return fmt.Errorf("--url needs a clean checkout, or the programs would not be those of the commit:\n%s", changes)
	}
	tagged, err := output(r.git("log", "--no-walk", "--no-show-signature", "--ignore-missing", "--format=parent %P",
		"refs/tags/"+r.version.tag()))
	if err != nil {
		return err
	}
	head, err := output(r.git("rev-parse", "HEAD"))
	if err != nil {
		return err
	}
	if tagged != "" && tagged != "parent "+head {
		return fmt.Errorf("the tag %s exists, and is no release commit of HEAD", r.version.tag())
	}
	_, err = output(r.git("var", "GIT_COMMITTER_IDENT"))
	return err
}

// commit makes and tags the release commit. It touches no branch, and neither the index nor the files on disk.
func (r *release) commit() error {
	sources, err := r.tracked("go.mod", "*.go", "internal/api.txt", ":!tools/release")
	if err != nil {
		return err
	}
	changed := files{
		".release/SHA256SUMS": {data: formatSums(r.sums)},
		".release/url":        {data: []byte(r.repository.downloads + "\n")},
	}
	for name, source := range sources {
		renamed, err := renameModule(name, source.data, r.module, r.repository.module)
		if err != nil {
			return err
		}
		if !bytes.Equal(renamed, source.data) {
			changed[name] = file{data: renamed}
		}
	}
	identity, err := output(r.git("var", "GIT_COMMITTER_IDENT"))
	if err != nil {
		return err
	}
	person, _, _ := strings.Cut(identity, ">")
	tag := r.version.tag()
	message := fmt.Sprintf("Release %s\n\nName the module after its repository, so that go install finds it, and\n"+
		"record the sums of the files that were built from the parent commit.\n", tag)

	// git fast-import refuses to move the tag if an earlier run made another commit.
	stream := fmt.Appendf(nil, "commit refs/tags/%s\ncommitter %s> %d +0000\n", tag, person, r.date.Unix())
	stream = fmt.Appendf(stream, "data %d\n%s\nfrom HEAD^0\n", len(message), message)
	for _, name := range changed.names() {
		stream = fmt.Appendf(stream, "M 644 inline %s\ndata %d\n%s\n", name, len(changed[name].data), changed[name].data)
	}
	importer := r.git("fast-import", "--quiet")
	importer.Stdin = bytes.NewReader(stream)
	if _, err := output(importer); err != nil {
		return fmt.Errorf("the tag %s was not written; if it exists, it records other files: %w", tag, err)
	}
	fmt.Fprintf(os.Stderr, "Tagged %s. Push the tag, and serve the files at %s.\nThen: go install %s/cmd/...@%s\n",
		tag, r.repository.downloads, r.repository.module, tag)
	return nil
}

// renameModule returns a file with the module's path changed from one name to another.
func renameModule(name string, data []byte, from, to string) ([]byte, error) {
	switch {
	case name == "go.mod":
		parsed, err := modfile.Parse(name, data, nil)
		if err != nil {
			return nil, err
		}
		if err := parsed.AddModuleStmt(to); err != nil {
			return nil, err
		}
		return parsed.Format()
	case path.Ext(name) != ".go":
		return bytes.ReplaceAll(data, []byte(from+"/"), []byte(to+"/")), nil
	case path.Dir(name) == "internal":
		// The tests of the layers and of the API name packages in strings too.
		return format.Source(bytes.ReplaceAll(data, []byte(`"`+from+"/"), []byte(`"`+to+"/")))
	}
	// Elsewhere only imports change. The module's name is the program's too, and no output may differ.
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, name, data, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	for _, imported := range slices.Backward(parsed.Imports) {
		if strings.HasPrefix(imported.Path.Value[1:], from+"/") {
			start := positions.Position(imported.Path.Pos()).Offset + 1
			data = slices.Concat(data[:start], []byte(to), data[start+len(from):])
		}
	}
	return format.Source(data)
}
