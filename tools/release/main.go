// Command release builds the archives and packages of a release. tools/release.sh runs it.
//
// Each target is compiled once, and every format packs those same programs. A commit and a version of Go give the same
// bytes on every run, so no format may record the clock, the user, the host, the umask or the order of a map.
// Nothing is published.
//
// It is a module of its own, so that what it needs is not needed by those who install or import stack-lint.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const usage = "usage: tools/release.sh [--only KINDS] [--url URL [--downloads URL]] VERSION [OS/ARCH...]"

// formats has the writer of each kind of file. One writes nothing for a target that its kind does not serve.
var formats = map[string]func(*release, *build) error{
	"archive": writeArchive,
	"deb":     debFormat.write,
	"rpm":     rpmFormat.write,
	"apk":     apkFormat.write,
	"wheel":   writeWheel,
	"npm":     writeNPMPackage,
	"vsix":    writeExtensions,
}

// options are what the command line asks for.
type options struct {
	root, dist string
	version    version
	targets    []target
	kinds      []string
	// repository is nil unless a release commit is wanted.
	repository *repository
}

func main() {
	chosen, err := parseOptions(os.Args[1:])
	if err != nil {
		fmt.Fprintf(os.Stderr, "release: %v\n%s\n", err, usage)
		os.Exit(2)
	}
	if err := run(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (o options, err error) {
	flags := flag.NewFlagSet("tools/release.sh", flag.ExitOnError)
	root := flags.String("root", ".", "the checkout")
	dist := flags.String("dist", "dist", "the folder to write to")
	only := flags.String("only", "archive,deb,rpm,apk,wheel,npm,vsix", "the kinds of file to write")
	url := flags.String("url", "", "make and tag a release commit for the repository at this URL")
	downloads := flags.String("downloads", "", "where the files will be served; by default URL/releases/download/TAG")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if o.root, err = filepath.Abs(*root); err != nil {
		return o, err
	}
	if o.dist, err = filepath.Abs(*dist); err != nil {
		return o, err
	}
	if o.version, err = parseVersion(flags.Arg(0)); err != nil {
		return o, err
	}
	if o.targets, err = parseTargets(flags.Args()[1:]); err != nil {
		return o, err
	}
	o.kinds = slices.Compact(slices.Sorted(strings.SplitSeq(*only, ",")))
	for _, kind := range o.kinds {
		if formats[kind] == nil {
			return o, fmt.Errorf("--only takes some of %s, not %q", flags.Lookup("only").DefValue, kind)
		}
	}
	if *url != "" {
		o.repository, err = parseRepository(*url, *downloads, o.version)
	} else if *downloads != "" {
		err = errors.New("--downloads needs --url")
	}
	return o, err
}

func run(o options) error {
	if !o.version.isSemantic() {
		if !slices.Contains(o.kinds, "archive") {
			return fmt.Errorf("packages need a version such as 1.2.3 or 1.2.3-rc.1, not %q", o.version.given)
		}
		fmt.Fprintln(os.Stderr, "release: only archives are written: packages need a version such as 1.2.3 or 1.2.3-rc.1")
		o.kinds = []string{"archive"}
	}
	if _, err := exec.LookPath("npm"); err != nil && slices.Contains(o.kinds, "vsix") {
		return errors.New("the .vsix files need npm; install it, or name the other kinds with --only")
	}
	scratch, err := os.MkdirTemp("", "stack-lint-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	r := &release{options: o, scratch: scratch, sums: map[string]string{}}
	if err := r.prepare(); err != nil {
		return err
	}
	for _, target := range o.targets {
		if err := r.writeTarget(target); err != nil {
			return fmt.Errorf("%s/%s: %w", target.os, target.arch, err)
		}
	}
	if o.repository != nil && slices.Contains(o.kinds, "npm") {
		if err := writeNPMLauncher(r); err != nil {
			return err
		}
	}
	if err := r.writeSums(); err != nil {
		return err
	}
	if o.repository != nil {
		return r.commit()
	}
	return nil
}

func (r *release) writeTarget(t target) error {
	built, err := r.compile(t)
	if err != nil {
		return err
	}
	var writers errgroup.Group
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for _, kind := range r.kinds {
		writers.Go(func() error { return formats[kind](r, built) })
	}
	return writers.Wait()
}
