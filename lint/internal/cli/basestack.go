package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"stack-lint/engine"
)

func (f *flags) addBaseStack(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.baseStack, "base-stack", "", "the old version is what the Heat stack `NAME` runs now")
	f.addCloud(cmd)
}

// useBaseStack reads the stack that --base-stack names, if it does, as the old version.
func (a *app) useBaseStack(cmd *cobra.Command, options *engine.Options) error {
	if f := &a.flags; f.baseStack == "" {
		if f.cloud.Cloud != "" || f.cloud.Endpoint != "" {
			return errors.New("--os-cloud and --endpoint need --base-stack")
		}
		return nil
	}
	defer a.progress("")
	client, err := a.connect(cmd)
	if err != nil {
		return err
	}
	a.progress("reading the stack")
	stack, err := client.FetchStack(cmd.Context(), a.flags.baseStack)
	if err != nil {
		return err
	}
	if a.progress(""); strings.HasSuffix(stack.Status, "_IN_PROGRESS") || stack.Status == "UPDATE_FAILED" {
		a.say("the stack is %s, so some resources may still be as an earlier template had them", stack.Status)
	}
	options.Base = engine.StackBase(engine.DeployedStack{
		Name: stack.Name, Template: string(stack.Template), Environment: string(stack.Environment), Files: stack.Files, Failed: stack.Failed,
	})
	return nil
}

// checkOneStack refuses a report in which a deployed stack was the base of other stacks too.
func (a *app) checkOneStack(report *engine.Report) error {
	if n := len(report.Stacks); a.flags.baseStack != "" && n != 1 {
		return fmt.Errorf("--base-stack is the old version of one stack, but %d were found; name its template, and its environments with -e", n)
	}
	return nil
}
