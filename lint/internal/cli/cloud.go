package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stack-lint/engine"
	"stack-lint/lint/internal/cloud"
)

func (f *flags) addCloud(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cloud.Cloud, "os-cloud", "",
		"the cloud's `NAME` in clouds.yaml; by default, the OS_* variables say which")
	cmd.Flags().StringVar(&f.cloud.Endpoint, "endpoint", "", "the Heat API's `URL`, for use with OS_AUTH_TOKEN")
}

func (a *app) connect(cmd *cobra.Command) (*cloud.Client, error) {
	options := a.flags.cloud
	options.Dir = a.Dir
	options.Getenv = a.Getenv
	options.Logf = func(format string, args ...any) {
		a.progress("")
		a.logf(format, args...)
	}
	a.progress("connecting to the cloud")
	return cloud.Connect(cmd.Context(), options)
}

func (a *app) schemaPullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [FILE]",
		Short: "Write the resource types of a cloud or of Terraform's providers into .stack-lint/schemas",
		Long: `Write resource types into .stack-lint/schemas. With no FILE they are read from a cloud's Heat.
FILE, or "-" for standard input, holds the output of "terraform providers schema -json".`,
		Example: `  stack-lint schema pull --os-cloud prod
  OS_AUTH_TOKEN=... stack-lint schema pull --endpoint https://heat.example.org:8004/v1/PROJECT_ID
  terraform providers schema -json | stack-lint schema pull -`,
		Args: argCount(0, 1, "at most one file"),
		RunE: a.pull,
	}
	addChoice(cmd, &a.flags.platform, "platform", "", "whose types to write; a FILE implies terraform", "heat", "terraform")
	a.flags.addCloud(cmd)
	return cmd
}

// pull runs "schema pull".
func (a *app) pull(cmd *cobra.Command, args []string) error {
	if a.flags.platform == "heat" && len(args) > 0 {
		return errors.New("--platform heat reads the types from a cloud, and takes no file")
	}
	if a.flags.platform == "terraform" && len(args) == 0 {
		args = []string{"-"}
	}
	workspace, err := engine.New(engine.Options{Dir: a.Dir})
	if err != nil {
		return err
	}
	defer workspace.Close()
	dir, err := workspace.Snapshot(nil).SchemaDir()
	if err != nil {
		return err
	}
	if len(args) > 0 {
		return a.pullProviders(args[0], dir)
	}
	var pulled *cloud.Pulled
	client, err := a.connect(cmd)
	if err == nil {
		pulled, err = client.PullSchemas(cmd.Context(), dir, func(done, total int) {
			a.progress(fmt.Sprintf("reading types: %d of %d", done, total))
		})
	}
	a.progress("")
	if err != nil {
		return err
	}
	a.reportPulled(dir, pulled)
	return nil
}

func (a *app) reportPulled(dir string, pulled *cloud.Pulled) {
	for _, name := range slices.Sorted(maps.Keys(pulled.Skipped)) {
		a.logf("skipped %s: %s", name, pulled.Skipped[name])
	}
	a.logf("%s: %d written, %d unchanged, %d removed",
		relative(a.Dir, dir), pulled.Written, pulled.Unchanged, pulled.Removed)
}

// useBaseStack reads the stack that --base-stack names, if it does, as the old version.
func (a *app) useBaseStack(cmd *cobra.Command, options *engine.Options) error {
	if f := &a.flags; f.baseStack == "" {
		if f.cloud.Cloud != "" || f.cloud.Endpoint != "" {
			return errors.New("--os-cloud and --endpoint need --base-stack")
		}
		if cmd.Flags().Changed("existing") {
			return errors.New("--existing needs --base-stack")
		}
		return nil
	}
	defer a.progress("")
	onAWS, err := a.baseStackIsOnAWS(cmd, *options)
	if err != nil {
		return err
	}
	if onAWS {
		return a.useCloudFormationStack(cmd, options)
	}
	return a.useHeatStack(cmd, options)
}

// useHeatStack reads the stack that --base-stack names from Heat.
func (a *app) useHeatStack(cmd *cobra.Command, options *engine.Options) error {
	client, err := a.connect(cmd)
	if err != nil {
		return err
	}
	a.progress("reading the stack")
	stack, err := client.FetchStack(cmd.Context(), a.flags.baseStack)
	if err != nil {
		return err
	}
	a.progress("")
	if strings.HasSuffix(stack.Status, "_IN_PROGRESS") || stack.Status == "UPDATE_FAILED" {
		a.logf("the stack is %s, so some resources may still be as an earlier template had them", stack.Status)
	}
	a.deployed = &engine.DeployedStack{
		Name:            stack.Name,
		Template:        string(stack.Template),
		Environment:     string(stack.Environment),
		Files:           stack.Files,
		Failed:          stack.Failed,
		ResetParameters: cmd.Flags().Changed("existing") && !a.flags.existing,
	}
	options.Base = engine.StackBase(*a.deployed)
	return nil
}

// checkOneStack refuses a report of several stacks, or of none, when --base-stack gave the old version of just one.
func (a *app) checkOneStack(report *engine.Report) error {
	if n := len(report.Stacks); a.flags.baseStack != "" && n != 1 {
		return fmt.Errorf("--base-stack is the old version of one stack, but %d were found; "+
			"name its template, and its environments with -e", n)
	}
	return nil
}
