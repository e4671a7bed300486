package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"stack-lint/engine"
	"stack-lint/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "List, show or pull the resource types",
	}
	requireSubcommand(cmd)
	cmd.AddCommand(a.schemaListCommand(), a.schemaShowCommand(), a.schemaPullCommand(), a.schemaConfigCommand())
	return cmd
}

// types returns the resource types that a template in the current folder would have.
func (a *app) types(platform string) (schema.Provider, error) {
	workspace, err := engine.New(engine.Options{Dir: a.Dir, Platform: platform})
	if err != nil {
		return nil, err
	}
	defer workspace.Close()
	return workspace.Snapshot(nil).Types()
}

func (a *app) schemaListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the resource types",
		Long: `List the resource types of the platform that --platform or the configuration names.
By default they are Heat's, but in the folder of a Terraform module or a Pulumi project that platform's.`,
		Example: "  stack-lint schema list\n  stack-lint schema list --platform terraform",
		Args:    argCount(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			types, err := a.types(a.flags.platform)
			if err != nil {
				return err
			}
			var w bytes.Buffer
			if a.flags.format == "json" {
				writeJSONDocument(&w, types.Types())
			} else {
				fmt.Fprintln(&w, strings.Join(mapSlice(types.Types(), sanitize), "\n"))
			}
			_, err = w.WriteTo(a.Stdout)
			return err
		},
	}
	a.flags.addPlatform(cmd)
	addChoice(cmd, &a.flags.format, "format", "text", "the output", "text", "json")
	return cmd
}

func (a *app) schemaShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show TYPE",
		Short: "Show a type's properties, what changing each does, and its attributes",
		Example: `  stack-lint schema show OS::Nova::Server
  stack-lint schema show aws_db_instance
  stack-lint schema show aws:rds:Instance
  stack-lint schema show AWS::EC2::Instance --platform heat --format json`,
		Args:              argCount(1, 1, "the name of one type"),
		ValidArgsFunction: a.completeType,
		RunE:              func(_ *cobra.Command, args []string) error { return a.showType(args[0]) },
	}
	a.flags.addPlatform(cmd)
	addChoice(cmd, &a.flags.format, "format", "text", "the output", "text", "json")
	return cmd
}

func (a *app) completeType(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
	types, err := a.types(a.platformFor(prefix))
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return types.Types(), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) showType(name string) error {
	platform := a.platformFor(name)
	types, err := a.types(platform)
	if err != nil {
		return err
	}
	t := types.Schema(name)
	if t == nil {
		list := "stack-lint schema list"
		if platform != "" {
			list += " --platform " + platform
		}
		return fmt.Errorf("there is no type %q; %q lists them", name, list)
	}
	text := schema.Encode(t)
	if a.flags.format == "text" {
		text = describeType(types, t)
	}
	_, err = a.Stdout.Write(text)
	return err
}

// platformFor returns the platform that a type's name suggests, unless a flag names one.
func (a *app) platformFor(name string) string {
	vendor, _, _ := strings.Cut(name, "::")
	if strings.ContainsAny(name, "_.") && !strings.Contains(name, ":") && !a.hasType(name) {
		return cmp.Or(a.flags.platform, "terraform")
	}
	if strings.Contains(name, ":") && !strings.Contains(name, "::") && !a.hasType(name) {
		return cmp.Or(a.flags.platform, "pulumi")
	}
	return cmp.Or(a.flags.platform, map[string]string{"AWS": "aws", "Alexa": "aws", "OS": "heat"}[vendor])
}

// hasType reports whether the platform of the current folder has a type.
func (a *app) hasType(name string) bool {
	types, err := a.types(a.flags.platform)
	return err == nil && types.Schema(name) != nil
}

func (a *app) schemaConfigCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "config",
		Short: "Print the JSON Schema of .stack-lint.yaml",
		Args:  argCount(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprint(a.Stdout, engine.ConfigSchema())
			return err
		},
	}
}
