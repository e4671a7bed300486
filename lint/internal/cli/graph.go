package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"stack-lint/engine"
)

// graphFlags are those of plan that bear on a picture, or on the exit status.
var graphFlags = []string{
	"environment", "parameter", "old-parameter", "base", "base-dir", "base-stack", "existing", "os-cloud", "endpoint",
	"no-base", "allow-replacement", "platform", "isolated", "staged", "stdin-filename", "fail-on", "new-only",
}

func (a *app) graphCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "graph [flags] TEMPLATE",
		Short: "Draw a stack, with the edit and what it destroys marked",
		Long:  "Draw a stack, with the edit and what it destroys marked.\n" + whatATemplateIs,
		Example: `  stack-lint graph stack.yaml > stack.mmd
  stack-lint graph infra --var-file infra/prod.tfvars
  stack-lint graph stack.yaml --base origin/main... --format dot | dot -Tsvg > stack.svg`,
		Args: argCount(1, 1, "one template"),
		RunE: func(cmd *cobra.Command, paths []string) error { return a.graph(cmd, paths, format) },
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().SetNormalizeFunc(withOtherNames)
	addChoice(cmd, &format, "format", "mermaid", "the output", "mermaid", "dot")
	shared := a.planCommand()
	for _, name := range graphFlags {
		cmd.Flags().AddFlag(shared.Flags().Lookup(name))
	}
	return cmd
}

// graph runs the graph command. Standard output has the picture alone, so that it can be piped. What the picture has
// no room for goes to standard error, and the exit status is that of plan.
func (a *app) graph(cmd *cobra.Command, paths []string, format string) error {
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
	graph, err := workspace.Snapshot(overlay).Graph(cmd.Context(), paths[0])
	if err != nil {
		return err
	}
	report := graph.Report
	if err := a.checkOneStack(report); err != nil {
		return err
	}
	plan := func(s *engine.Snapshot) (*engine.Report, error) { return s.Plan(cmd.Context(), paths[0]) }
	if err := a.warnOfFullUpdate(cmd, report, options, overlay, plan); err != nil {
		return err
	}
	a.logBesidePicture(report)
	text := graph.Mermaid
	if format == "dot" {
		text = graph.DOT
	}
	if _, err := io.WriteString(a.Stdout, text); err != nil {
		return err
	}
	if slices.ContainsFunc(report.Diagnostics, a.flags.fails) {
		return errFindings
	}
	return nil
}

// logBesidePicture tells of the errors, of whatever else fails the run, and of what was not examined.
func (a *app) logBesidePicture(report *engine.Report) {
	for _, note := range report.Notes {
		a.logf("%s", note)
	}
	for _, d := range report.Diagnostics {
		if d.Severity == engine.Error || a.flags.fails(d) {
			a.logf("%s: %s: %s", formatLocation(a.Dir, d.Location), d.Severity, d.Message)
		}
	}
	for _, u := range report.Unexamined {
		a.logf("%s: not examined: %s", unexaminedPlace(a.Dir, u), u.Why)
	}
}
