// Package cli is the command line of stack-lint: its commands, flags and output formats.
//
// A command turns its flags into engine.Options, asks the engine for a report, and hands that to one of the formats
// (the format_*.go files). Nothing here knows what a template means.
//
// Reports quote templates, which may come from a stranger's pull request, and are printed to terminals, build logs
// and review comments. So every such text must pass through one of the functions in escape.go on its way out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"stack-lint/engine"
	"stack-lint/internal/version"
)

// Process is the surroundings of a run. It must have the same fields as lint.Process, which documents them.
type Process struct {
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
}

// app is the state of one run. Commands do their input and output through it, so that runs can go side by side.
type app struct {
	Process
	// args is the command line as it was typed.
	args  []string
	flags flags
	// deployed is the stack that --base-stack names, once it has been read.
	deployed *engine.DeployedStack
	// wholeChange is set for the plan command with no template.
	wholeChange bool
}

// errFindings ends a run with status 1. The findings have been printed.
var errFindings = errors.New("there are findings")

// Run runs the command line and returns the exit status: 0 for a pass, 1 if a finding reaches --fail-on, and 2 for
// any error, which it prints on one line.
func Run(ctx context.Context, args []string, process Process) int {
	a := &app{Process: process, args: args}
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
		a.logf("%s: %s", formatLocation(a.Dir, bad.Location), bad.Message)
	} else {
		a.logf("%v", err)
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

// logf writes one line to stderr, after the program's name.
func (a *app) logf(format string, args ...any) {
	fmt.Fprintln(a.Stderr, "stack-lint:", sanitize(fmt.Sprintf(format, args...)))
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
  stack-lint infra --var-file x.tfvars    check one Terraform module with some values
  stack-lint --new-only                   leave out what was wrong before the change
  stack-lint plan                         show every stack that the change touches
  stack-lint plan stack.yaml              show what an update would do, and why
  stack-lint - < stack.yaml               check a template on standard input`

func (a *app) rootCommand() *cobra.Command {
	root := a.checkCommand()
	root.Use = "stack-lint [flags] [PATH...]"
	root.Long = `Check Terraform and OpenTofu modules, AWS CloudFormation and OpenStack Heat
templates, and Pulumi YAML programs, offline, and warn of the resources that an
edit would destroy and recreate.

For Terraform, a "template" is a module's folder, an "environment" a .tfvars
file, and a "parameter" a variable. For Pulumi, they are Pulumi.yaml, a stack's
file such as Pulumi.prod.yaml, and a config key.

Exit status: 0 if nothing reaches --fail-on, 1 if something does, and 2 if the
check could not be made.`
	root.Version = version.String()
	root.SilenceErrors = true // Run prints them
	root.SilenceUsage = true
	root.SetVersionTemplate("stack-lint {{.Version}}\n")
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if name := longFlagWithOneDash(cmd, a.args); name != "" {
			// The parser's own message would repeat the value, which may be a secret.
			return fmt.Errorf("the flag -%s takes two dashes: --%s", name, name)
		}
		return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	})
	root.AddCommand(a.checkCommand(), a.planCommand(), a.graphCommand(), a.rulesCommand(), a.schemaCommand())
	root.RunE = a.checkOrSuggest
	root.SuggestionsMinimumDistance = 2

	// By default, "completion" with an unknown shell prints help and succeeds, and the shell would then run the help.
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		requireSubcommand(completion)
	}
	return root
}

// longFlagWithOneDash returns the name of a long flag that is written as Terraform writes its own, or "".
func longFlagWithOneDash(cmd *cobra.Command, args []string) string {
	for _, arg := range args {
		written, _, _ := strings.Cut(arg, "=")
		name, hasDash := strings.CutPrefix(written, "-")
		if hasDash && cmd.Flags().Lookup(name) != nil {
			return name
		}
	}
	return ""
}

// checkOrSuggest runs check when no command is named. If that fails and the first path does not exist, the path may
// be a misspelt command, and the error then suggests the right one.
func (a *app) checkOrSuggest(root *cobra.Command, args []string) error {
	err := a.check(root, args)
	if err == nil || errors.Is(err, errFindings) || len(args) == 0 {
		return err
	}
	_, statErr := os.Lstat(a.absolute(args[0]))
	if near := root.SuggestionsFor(args[0]); len(near) > 0 && errors.Is(statErr, fs.ErrNotExist) {
		return fmt.Errorf("%w; did you mean %q?", err, root.Name()+" "+near[0])
	}
	return err
}

// requireSubcommand makes a command that only groups others fail without one of them.
func requireSubcommand(group *cobra.Command) {
	group.Args = cobra.ArbitraryArgs
	group.RunE = func(*cobra.Command, []string) error {
		names := mapSlice(group.Commands(), (*cobra.Command).Name)
		return fmt.Errorf("%s takes one of %s", group.Name(), strings.Join(names, ", "))
	}
}

// argCount limits how many arguments a command gets, and says in words what they are.
func argCount(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s; see %q", cmd.Name(), what, cmd.CommandPath()+" --help")
		}
		return nil
	}
}
