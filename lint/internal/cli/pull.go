package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"stack-lint/engine"
	"stack-lint/lint/internal/cloud"
)

func (f *flags) addCloud(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cloud.Cloud, "os-cloud", "", "the cloud's `NAME` in clouds.yaml; by default, the OS_* variables say which")
	cmd.Flags().StringVar(&f.cloud.Endpoint, "endpoint", "", "the Heat API's `URL`, for use with OS_AUTH_TOKEN")
}

func (a *app) connect(cmd *cobra.Command) (*cloud.Client, error) {
	options := a.flags.cloud
	options.Getenv = a.Getenv
	a.progress("connecting to the cloud")
	return cloud.Connect(cmd.Context(), options)
}

// progress rewrites one line on a terminal. An empty text clears it.
func (a *app) progress(text string) {
	if file, ok := a.Stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) && a.Getenv("TERM") != "dumb" {
		fmt.Fprint(file, "\r\x1b[K"+text)
	}
}

func (a *app) schemaPullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pull",
		Short:   "Write a cloud's resource types into .stack-lint/schemas",
		Example: "  stack-lint schema pull --os-cloud prod\n  OS_AUTH_TOKEN=... stack-lint schema pull --endpoint https://heat.example.org:8004/v1/PROJECT_ID",
		Args:    cobra.NoArgs,
		RunE:    a.pull,
	}
	a.flags.addCloud(cmd)
	return cmd
}

func (a *app) pull(cmd *cobra.Command, _ []string) error {
	workspace, err := engine.New(engine.Options{Dir: a.Dir})
	if err != nil {
		return err
	}
	defer workspace.Close()
	dir, err := workspace.Snapshot(nil).SchemaDir()
	if err != nil {
		return err
	}
	var pulled *cloud.Pulled
	client, err := a.connect(cmd)
	if err == nil {
		pulled, err = client.PullSchemas(cmd.Context(), dir, func(done, total int) {
			a.progress(fmt.Sprintf("reading types: %d of %d", done, total))
		})
	}
	if a.progress(""); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(pulled.Skipped)) {
		a.say("skipped %s: %s", name, pulled.Skipped[name])
	}
	a.say("%s: %d written, %d unchanged, %d removed", relative(a.Dir, dir), pulled.Written, pulled.Unchanged, pulled.Removed)
	return nil
}
