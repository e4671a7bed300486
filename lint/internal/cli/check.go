package cli

import (
	"cmp"
	"errors"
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
	cmd.Flags().BoolVar(&a.flags.changed, "changed", false,
		"check only the stacks that read a file which differs from the base")
	cmd.Flags().BoolVar(&a.flags.fix, "fix", false, "apply the safe fixes, then report what is left")
	return cmd
}

const whatATemplateIs = "TEMPLATE is a Heat or CloudFormation template, a Terraform module's folder, or a Pulumi.yaml."

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan [flags] [TEMPLATE]",
		Short: "Show what an update would do to every resource, and why",
		Long:  "Show what an update would do to every resource, and why.\n" + whatATemplateIs,
		Example: `  stack-lint plan                  every stack that the change touches, worst first
  stack-lint plan stack.yaml
  stack-lint plan stack.yaml -e prod.yaml --base v1.2
  stack-lint plan infra --var-file infra/prod.tfvars
  stack-lint plan Pulumi.yaml -e Pulumi.prod.yaml
  stack-lint plan stack.yaml --base origin/main... --format markdown`,
		Args: argCount(0, 1, "one template, or none"),
		RunE: a.plan,
	}
	a.flags.add(cmd)
	return cmd
}

// check runs the default command: it applies the fixes if asked, and prints the findings for the paths.
func (a *app) check(cmd *cobra.Command, paths []string) error {
	options, err := a.options(cmd)
	if err != nil {
		return err
	}
	a.followPreCommit(&options)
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
	var unfixed []string
	if a.flags.fix {
		if unfixed, err = a.fix(cmd.Context(), workspace.Snapshot(nil), paths); err != nil {
			return err
		}
	}
	report, err := a.report(cmd, workspace, options, overlay, func(s *engine.Snapshot) (*engine.Report, error) {
		return s.Check(cmd.Context(), paths...)
	})
	if err != nil {
		return err
	}
	err = a.print(report, false)
	if len(unfixed) > 0 && (err == nil || errors.Is(err, errFindings)) {
		return unfixedError(unfixed)
	}
	return err
}

// report runs a command's analysis, and completes its report for printing.
func (a *app) report(
	cmd *cobra.Command, workspace *engine.Workspace, options engine.Options, overlay map[string]string, analyse analysis,
) (*engine.Report, error) {
	snapshot := workspace.Snapshot(overlay)
	report, err := analyse(snapshot)
	if err != nil {
		return nil, err
	}
	if slices.Contains(formatsWithFingerprints, a.flags.format) {
		narrowSubjects(snapshot, report)
	}
	return report, a.warnOfFullUpdate(cmd, report, options, overlay, analyse)
}

// followPreCommit narrows a run by pre-commit to what is being committed or pushed.
func (a *app) followPreCommit(options *engine.Options) {
	if a.Getenv("PRE_COMMIT") == "" {
		return
	}
	// What is pushed need not be checked out. For the first push of a whole history, only its branch is named.
	pushed := cmp.Or(a.Getenv("PRE_COMMIT_TO_REF"), a.Getenv("PRE_COMMIT_LOCAL_BRANCH"))
	if !a.flags.fix && !options.Staged {
		options.Revision = pushed
	}
	switch {
	case a.Getenv("GIT_INDEX_FILE") != "": // git sets it for the hooks of a commit
		options.Staged = options.Staged || !a.flags.fix
	case a.Getenv("PRE_COMMIT_FROM_REF") == "":
		// "pre-commit run --all-files" cannot be told from a run on a few files, so both check everything.
		options.Changed = false
	}
}

// plan runs the plan command, for the one template in paths or, with none, for all that the change touches.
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
	report, err := a.report(cmd, workspace, options, overlay, func(s *engine.Snapshot) (*engine.Report, error) {
		if len(paths) == 0 {
			return s.PlanTouched(cmd.Context())
		}
		return s.Plan(cmd.Context(), paths[0])
	})
	if err != nil {
		return err
	}
	a.wholeChange = len(paths) == 0
	return a.print(report, true)
}
