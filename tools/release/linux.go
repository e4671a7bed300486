package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/goreleaser/nfpm/v2"
	"github.com/goreleaser/nfpm/v2/apk"
	"github.com/goreleaser/nfpm/v2/deb"
	nfpmfiles "github.com/goreleaser/nfpm/v2/files"
	"github.com/goreleaser/nfpm/v2/rpm"
)

// A linuxFormat is a distribution's kind of package. nfpm writes them all.
type linuxFormat struct {
	packager nfpm.Packager
	version  func(version) string
	// revision counts the packagings of one version, where the format requires that.
	revision string
	// zshFolder is where the distribution's zsh looks for completions, below /usr/share/zsh.
	zshFolder string
}

var (
	debFormat = linuxFormat{deb.Default, version.withTilde, "", "vendor-completions"}
	rpmFormat = linuxFormat{rpm.DefaultRPM, version.withTilde, "1", "site-functions"}
	apkFormat = linuxFormat{apk.Default, version.alpine, "0", "site-functions"}
)

// completions returns the shells' completions by their paths below a "share" folder.
func (r *release) completions(zshFolder string) files {
	return files{
		"bash-completion/completions/stack-lint":    r.support["completions/stack-lint.bash"],
		"fish/vendor_completions.d/stack-lint.fish": r.support["completions/stack-lint.fish"],
		"zsh/" + zshFolder + "/_stack-lint":         r.support["completions/stack-lint.zsh"],
	}
}

func (f linuxFormat) write(r *release, b *build) error {
	if b.os != "linux" {
		return nil
	}
	content, err := f.layout(r, b)
	if err != nil {
		return err
	}
	info := nfpm.WithDefaults(&nfpm.Info{
		Name:            "stack-lint",
		Arch:            b.arch,
		Version:         f.version(r.version),
		VersionSchema:   "none",
		Release:         f.revision,
		Section:         "devel",
		Priority:        "optional",
		Maintainer:      "The stack-lint authors",
		Description:     summary,
		License:         b.licence,
		MTime:           r.date,
		DisableGlobbing: true,
	})
	// Only a comparison with a commit needs git.
	info.Recommends = []string{"git"}
	info.RPM.BuildHost = "localhost"
	if r.repository != nil {
		info.Homepage = r.repository.home
	}
	if info.Contents, err = r.stage(content); err != nil {
		return err
	}
	// GitHub renames a release's file that has a tilde in its name.
	name := strings.ReplaceAll(f.packager.ConventionalFileName(info), "~", "-")
	return r.write(name, func(w io.Writer) error { return f.packager.Package(info, w) })
}

func (f linuxFormat) layout(r *release, b *build) (files, error) {
	content := files{
		"/usr/share/doc/stack-lint/copyright":          b.legal["NOTICES.txt"],
		"/usr/share/stack-lint/stack-lint.schema.json": r.support["stack-lint.schema.json"],
	}
	content.add("/usr/bin", b.programs)
	content.add("/usr/share", r.completions(f.zshFolder))
	content.add("/usr/share/doc/stack-lint", b.legal)
	content.add("/usr/share/doc/stack-lint", r.manual)
	for name, page := range r.support.under("man") {
		var compressed bytes.Buffer
		writer := gzip.NewWriter(&compressed)
		_, err := writer.Write(page.data)
		if err := errors.Join(err, writer.Close()); err != nil {
			return nil, err
		}
		content["/usr/share/man/man1/"+name+".gz"] = file{data: compressed.Bytes()}
	}
	return content, nil
}

// stage puts files on disk, which is where nfpm reads them from, and lists them for it.
func (r *release) stage(content files) (nfpmfiles.Contents, error) {
	folder, err := os.MkdirTemp(r.scratch, "package")
	if err != nil {
		return nil, err
	}
	var listed nfpmfiles.Contents
	// rpm removes only the folders that a package names as its own.
	owned := map[string]bool{}
	for _, name := range content.names() {
		for dir := path.Dir(name); strings.Contains(dir, "/stack-lint") && !owned[dir]; dir = path.Dir(dir) {
			owned[dir] = true
			details := &nfpmfiles.ContentFileInfo{Mode: 0o755, MTime: r.date}
			listed = append(listed, &nfpmfiles.Content{Destination: dir, Type: nfpmfiles.TypeDir, FileInfo: details})
		}
		source := filepath.Join(folder, strconv.Itoa(len(listed)))
		if err := os.WriteFile(source, content[name].data, 0o600); err != nil {
			return nil, err
		}
		details := &nfpmfiles.ContentFileInfo{Mode: content[name].mode(), MTime: r.date}
		listed = append(listed, &nfpmfiles.Content{Source: source, Destination: name, FileInfo: details})
	}
	return listed, nil
}
