// Package cli holds the command line and the output formats.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"stack-lint/engine"
	"stack-lint/internal/version"
)

// Process is what a run sees of the world.
type Process struct {
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
}

// app is one run.
type app struct {
	Process
	flags flags
}

// errFindings ends a run with status 1. The findings have been printed.
var errFindings = errors.New("there are findings")

// Run runs the command line and returns the exit status.
func Run(ctx context.Context, args []string, process Process) int {
	a := &app{Process: process}
	err := a.fillDefaults()
	if err == nil {
		root := a.rootCommand()
		root.SetArgs(append([]string{}, args...)) // given nil, cobra reads os.Args
		err = root.ExecuteContext(ctx)
	}
	if err == nil {
		return 0
	}
	if errors.Is(err, errFindings) {
		return 1
	}
	if bad, ok := errors.AsType[*engine.ConfigError](err); ok {
		a.say("%s: %s", place(a.Dir, bad.Location), bad.Message)
	} else {
		a.say("%v", err)
	}
	return 2
}

func (a *app) fillDefaults() (err error) {
	if a.Stdin == nil {
		a.Stdin = strings.NewReader("")
	}
	if a.Stdout == nil {
		a.Stdout = io.Discard
	}
	if a.Stderr == nil {
		a.Stderr = io.Discard
	}
	if a.Getenv == nil {
		a.Getenv = func(string) string { return "" }
	}
	a.Dir, err = filepath.Abs(a.Dir)
	return err
}

// say writes one line to stderr.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.Stderr, "stack-lint:", inert(fmt.Sprintf(format, args...)))
}

func (a *app) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(a.Dir, path)
}

const examples = `  stack-lint                              check this folder against HEAD
  stack-lint scripts/boot.sh              check every stack that reads a file
  stack-lint --base origin/main...        check all that this branch changes
  stack-lint -e prod.yaml stack.yaml      check one template with one environment
  stack-lint plan stack.yaml              show what an update would do, and why
  stack-lint - < stack.yaml               check a template on standard input`

func (a *app) rootCommand() *cobra.Command {
	root := a.checkCommand()
	root.Use = "stack-lint [flags] [PATH...]"
	root.Long = `Check OpenStack Heat and AWS CloudFormation templates, offline, and warn of the
resources that an edit would destroy and recreate.

Exit status: 0 if nothing reaches --fail-on, 1 if something does, and 2 if the
check could not be made.`
	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("stack-lint {{.Version}}\n")
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	})
	root.AddCommand(a.checkCommand(), a.planCommand(), a.rulesCommand(), a.schemaCommand())
	return root
}
