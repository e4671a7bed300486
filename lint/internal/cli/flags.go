package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stack-lint/engine"
	"stack-lint/lint/internal/cloud"
)

// flags holds the values of the command line's flags. Their help texts, in add, say what each means.
type flags struct {
	// What is deployed.
	environments, parameters []string
	platform                 string
	isolated                 bool

	// Where the new version is.
	staged    bool
	stdinName string

	// oldParameters win over parameters in the old version.
	oldParameters []string

	// Where the old version is. At most one of the first four is given.
	revision, baseDir, baseStack string
	noBase                       bool
	cloud                        cloud.Options
	existing                     bool

	// What is reported, and how.
	allowed               []string
	format, failOn, color string
	verbose, quiet        bool
	newOnly               bool

	// For check alone.
	fix, changed bool
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "WORD" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it takes %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

func addChoice(cmd *cobra.Command, value *string, name, initial, usage string, words ...string) {
	*value = initial
	cmd.Flags().Var(choice{value, words}, name, usage+": "+strings.Join(words, ", "))
	// This only fails for a flag that is missing or is added twice.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (f *flags) addPlatform(cmd *cobra.Command) {
	addChoice(cmd, &f.platform, "platform", "", "use this platform, and do not work it out", "heat", "aws", "terraform", "pulumi")
}

// otherNames are those by which Terraform's users know some flags.
var otherNames = map[string]string{"var-file": "environment", "var": "parameter"}

func withOtherNames(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	return pflag.NormalizedName(cmp.Or(otherNames[name], name))
}

// add gives a command the flags that check and plan share, in the order of the help.
func (f *flags) add(cmd *cobra.Command) {
	set := cmd.Flags()
	set.SortFlags = false
	set.SetNormalizeFunc(withOtherNames)
	set.StringArrayVarP(&f.environments, "environment", "e", nil,
		"an environment, parameter, .tfvars or Pulumi stack `FILE` (also --var-file); repeatable, and later ones win")
	set.StringArrayVar(&f.parameters, "parameter", nil,
		"a parameter's `NAME=VALUE` in the old and the new version (also --var); repeatable")
	set.StringArrayVar(&f.oldParameters, "old-parameter", nil,
		"a parameter's `NAME=VALUE` in the old version alone, to ask what changing it does; repeatable")
	set.StringVar(&f.revision, "base", "",
		"the old version is the git revision `REV`; REV... is its merge base with HEAD")
	set.StringVar(&f.baseDir, "base-dir", "", "the old version is in `DIR`, which stands for the current folder")
	set.StringVar(&f.baseStack, "base-stack", "", "the old version is what the Heat or CloudFormation stack `NAME` runs now")
	set.BoolVar(&f.existing, "existing", false,
		"with --base-stack: parameters that you do not set keep their values; with =false they get their defaults")
	f.addCloud(cmd)
	set.BoolVar(&f.noBase, "no-base", false, "validate only")
	set.StringArrayVar(&f.allowed, "allow-replacement", nil,
		"accept losing the resources that match `PATTERN`, or all that editing a matching file destroys; repeatable")
	set.BoolVar(&f.newOnly, "new-only", false,
		"leave out the findings that the old version has too; =false overrides the configuration")
	f.addPlatform(cmd)
	set.BoolVar(&f.isolated, "isolated", false, "use no configuration file, and no environment but those given with -e")
	set.BoolVar(&f.staged, "staged", false, "check what git is about to commit, and not the files on disk")
	set.StringVar(&f.stdinName, "stdin-filename", "", "the `PATH` that the text on standard input stands for")
	addChoice(cmd, &f.format, "format", "text", "the output", slices.Sorted(maps.Keys(formats()))...)
	addChoice(cmd, &f.failOn, "fail-on", "error",
		"the least severity that gives exit status 1", "error", "warning", "never")
	addChoice(cmd, &f.color, "color", "auto", "when to colour text", "auto", "always", "never")
	set.BoolVarP(&f.quiet, "quiet", "q", false, "leave out findings of severity info")
	set.BoolVarP(&f.verbose, "verbose", "v", false,
		"list each stack's environments and base, and show the findings that text only counts")
}

// base returns the old version that the flags name.
func (f *flags) base(cmd *cobra.Command) (engine.Base, error) {
	var given []string
	for _, name := range []string{"base", "base-dir", "base-stack", "no-base"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			// An unset variable in a script must not turn into a comparison with HEAD.
			if flag.Value.String() == "" {
				return engine.Base{}, fmt.Errorf("--%s is empty", name)
			}
			given = append(given, "--"+name)
		}
	}
	switch {
	case len(given) > 1:
		return engine.Base{}, fmt.Errorf("%s each name the old version; give one of them", strings.Join(given, " and "))
	case f.noBase:
		return engine.NoBase(), nil
	case f.baseDir != "":
		return engine.DirBase(f.baseDir), nil
	}
	return engine.GitBase(f.revision), nil
}

// options turns the flags into the engine's options. With --base-stack, it reads that stack from the cloud.
func (a *app) options(cmd *cobra.Command) (engine.Options, error) {
	f := &a.flags
	base, err := f.base(cmd)
	if err != nil {
		return engine.Options{}, err
	}
	options := engine.Options{
		Dir:              a.Dir,
		Platform:         f.platform,
		Isolated:         f.isolated,
		Environments:     f.environments,
		Base:             base,
		Staged:           f.staged,
		Changed:          f.changed,
		NewOnly:          f.newOnly,
		AllFindings:      !f.newOnly && cmd.Flags().Changed("new-only"),
		AllowReplacement: f.allowed,
		Getenv:           a.Getenv,
	}
	if options.Parameters, err = assignments("--parameter", f.parameters); err != nil {
		return options, err
	}
	if options.OldParameters, err = assignments("--old-parameter", f.oldParameters); err != nil {
		return options, err
	}
	if f.noBase && len(f.oldParameters) > 0 {
		return options, errors.New("--old-parameter is for the old version, and --no-base says that there is none")
	}
	err = a.useBaseStack(cmd, &options)
	return options, err
}

// assignments reads the values of a flag that takes NAME=VALUE.
func assignments(flag string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, text := range given {
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			// The text is not repeated, as it may be a secret.
			return nil, fmt.Errorf("%s takes NAME=VALUE", flag)
		}
		values[name] = value
	}
	return values, nil
}

// fails reports whether a finding reaches --fail-on.
func (f *flags) fails(d engine.Diagnostic) bool {
	switch d.Severity {
	case engine.Error:
		return f.failOn != "never"
	case engine.Warning:
		return f.failOn == "warning"
	}
	return false
}
