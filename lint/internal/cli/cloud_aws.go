package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"stack-lint/engine"
	"stack-lint/lint/internal/cloud/awscli"
)

// baseStackIsOnAWS reports whether --base-stack names a CloudFormation stack. Unless a flag says that it is Heat's, the
// template decides. If AWS's templates are among several stacks, that is an error before any cloud is asked.
func (a *app) baseStackIsOnAWS(cmd *cobra.Command, options engine.Options) (bool, error) {
	f := &a.flags
	isHeats := f.cloud.Cloud != "" || f.cloud.Endpoint != "" || f.platform == "heat"
	report, err := a.validate(cmd, options)
	if err != nil {
		if isHeats {
			return false, nil // the real run says it again, if the deployed stack does not mend it
		}
		return false, err
	}
	isInACloud := func(s engine.Stack) bool { return s.Platform == "heat" || s.Platform == "aws" }
	if len(report.Stacks) > 0 && !slices.ContainsFunc(report.Stacks, isInACloud) {
		return false, errors.New("--base-stack reads a Heat or CloudFormation stack, and not the state of Terraform " +
			"or Pulumi; name the deployed revision with --base")
	}
	if isHeats || !slices.ContainsFunc(report.Stacks, func(s engine.Stack) bool { return s.Platform == "aws" }) {
		return false, nil
	}
	return true, a.checkOneStack(report)
}

// validate checks what the command names with no old version. It leaves standard input to be read again.
func (a *app) validate(cmd *cobra.Command, options engine.Options) (*engine.Report, error) {
	var consumed bytes.Buffer
	stdin := a.Stdin
	a.Stdin = io.TeeReader(stdin, &consumed)
	paths := slices.Clone(cmd.Flags().Args())
	overlay, err := a.readStdin(paths, &options)
	a.Stdin = io.MultiReader(&consumed, stdin)
	if err != nil {
		return nil, err
	}
	// A given parameter may be one that only the old version has.
	options.Parameters = nil
	options.OldParameters = nil
	options.Base = engine.NoBase()
	workspace, err := engine.New(options)
	if err != nil {
		return nil, err
	}
	defer workspace.Close()
	if takesRoot := cmd.Name() == "plan" || cmd.Name() == "graph"; takesRoot && len(paths) == 1 {
		return workspace.Snapshot(overlay).Plan(cmd.Context(), paths[0])
	}
	return workspace.Snapshot(overlay).Check(cmd.Context(), paths...)
}

// useCloudFormationStack reads the stack that --base-stack names from AWS, as the old version.
func (a *app) useCloudFormationStack(cmd *cobra.Command, options *engine.Options) error {
	client, err := awscli.Find(a.Dir)
	if err != nil {
		return err
	}
	a.progress(fmt.Sprintf("reading the stack %q with the AWS CLI", a.flags.baseStack))
	stack, err := client.FetchStack(cmd.Context(), a.flags.baseStack)
	if err != nil {
		return err
	}
	var keepValues *bool
	if cmd.Flags().Changed("existing") {
		keepValues = &a.flags.existing
	}
	options.Base = engine.CloudFormationBase(stack, keepValues)
	return nil
}
