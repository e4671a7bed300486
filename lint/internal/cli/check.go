package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"stack-lint/engine"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check [flags] [PATH...]",
		Short:   "Report the findings for files and folders (the default command)",
		Example: examples,
		Args:    cobra.ArbitraryArgs,
		RunE:    a.check,
	}
	a.flags.add(cmd)
	cmd.Flags().BoolVar(&a.flags.changed, "changed", false, "check only the stacks that read a file which differs from the base")
	cmd.Flags().BoolVar(&a.flags.fix, "fix", false, "apply the safe fixes, then report what is left")
	return cmd
}

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [flags] TEMPLATE",
		Short: "Show what an update would do to every resource, and why",
		Example: `  stack-lint plan stack.yaml
  stack-lint plan stack.yaml -e prod.yaml --base v1.2
  stack-lint plan stack.yaml --base origin/main... --format markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("plan takes one template, as in \"stack-lint plan stack.yaml\"")
			}
			return nil
		},
		RunE: a.plan,
	}
	a.flags.add(cmd)
	return cmd
}

func (a *app) check(cmd *cobra.Command, paths []string) error {
	options, err := a.options(cmd)
	if err != nil {
		return err
	}
	// Git names an index to its hooks, and pre-commit hands that on. Without it, or a
	// range, "pre-commit run --all-files" cannot be told from a run on a few files.
	preCommit := a.Getenv("PRE_COMMIT") != ""
	committing := preCommit && a.Getenv("GIT_INDEX_FILE") != ""
	options.Staged = options.Staged || committing && !a.flags.fix
	options.Changed = a.flags.changed && (!preCommit || committing || a.Getenv("PRE_COMMIT_FROM_REF") != "")

	overlay, err := a.readStdin(paths, &options)
	if err != nil {
		return err
	}
	if a.flags.fix && (overlay != nil || options.Staged) {
		return errors.New("--fix changes files on disk, so it cannot go with --staged or standard input")
	}
	workspace, err := engine.New(options)
	if err != nil {
		return err
	}
	defer workspace.Close()
	if a.flags.fix {
		if err := a.fix(cmd.Context(), workspace.Snapshot(nil), paths); err != nil {
			return err
		}
	}
	report, err := workspace.Snapshot(overlay).Check(cmd.Context(), paths...)
	if err != nil {
		return err
	}
	return a.print(report, false)
}

func (a *app) plan(cmd *cobra.Command, paths []string) error {
	options, err := a.options(cmd)
	if err != nil {
		return err
	}
	overlay, err := a.readStdin(paths, &options)
	if err != nil {
		return err
	}
	workspace, err := engine.New(options)
	if err != nil {
		return err
	}
	defer workspace.Close()
	report, err := workspace.Snapshot(overlay).Plan(cmd.Context(), paths[0])
	if err != nil {
		return err
	}
	return a.print(report, true)
}

// stdinLimit is more than the engine takes, so that the engine is the one to refuse a text.
const stdinLimit = 16 << 20

// readStdin gives the path "-" a name, and returns the text for that name.
func (a *app) readStdin(paths []string, options *engine.Options) (map[string]string, error) {
	at := slices.Index(paths, "-")
	if at < 0 {
		if a.flags.stdinName != "" {
			return nil, errors.New("--stdin-filename needs the path \"-\"")
		}
		return nil, nil
	}
	text, err := io.ReadAll(io.LimitReader(a.Stdin, stdinLimit))
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	if a.flags.stdinName == "" {
		if a.flags.revision != "" || a.flags.baseDir != "" {
			return nil, errors.New("standard input has no old version until --stdin-filename gives it a name")
		}
		if options.Base.IsDefault() {
			options.Base = engine.NoBase()
		}
	}
	paths[at] = a.absolute(cmp.Or(a.flags.stdinName, "<stdin>"))
	return map[string]string{paths[at]: string(text)}, nil
}

func (a *app) print(report *engine.Report, planning bool) error {
	if err := a.checkOneStack(report); err != nil {
		return err
	}
	for _, note := range report.Notes {
		a.say("%s", note)
	}
	out := &output{Report: report, dir: a.Dir, planning: planning, quiet: a.flags.quiet, verbose: a.flags.verbose, style: a.style()}
	if a.flags.verbose {
		for _, stack := range report.Stacks {
			a.say("%s (%s; %s; %s)", out.title(stack), stack.Platform, stack.Pairing, against(stack.Plan))
		}
	}
	if a.flags.quiet {
		report.Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d engine.Diagnostic) bool { return d.Severity == engine.Info })
	}
	var text bytes.Buffer
	formats()[a.flags.format](&text, out)
	if _, err := text.WriteTo(a.Stdout); err != nil {
		return err
	}
	if path := a.Getenv("GITHUB_STEP_SUMMARY"); path != "" && a.flags.format == "github" {
		if err := appendFile(path, stepSummary(out)); err != nil {
			return fmt.Errorf("the step summary: %w", err)
		}
	}
	if slices.ContainsFunc(report.Diagnostics, a.flags.fails) {
		return errFindings
	}
	return nil
}
