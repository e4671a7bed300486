package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"stack-lint/engine"
)

func (a *app) rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:        "rules [NAME]",
		SuggestFor: []string{"explain"},
		Short:      "List the rules, or explain one with an example",
		Example:    "  stack-lint rules\n  stack-lint rules replacement",
		Args:       argCount(0, 1, "the name of one rule, or nothing"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			completions := mapSlice(engine.Rules(), func(r engine.Rule) string { return r.Name + "\t" + r.Summary })
			return completions, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				return a.explain(args[0])
			}
			table := tabwriter.NewWriter(a.Stdout, 0, 0, 2, ' ', 0)
			for _, rule := range engine.Rules() {
				fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Severity, rule.Summary)
			}
			return table.Flush()
		},
	}
}

// explain prints one rule's summary, reason and example.
func (a *app) explain(name string) error {
	rules := engine.Rules()
	at := slices.IndexFunc(rules, func(rule engine.Rule) bool { return rule.Name == name })
	if at < 0 {
		return fmt.Errorf("there is no rule %q; \"stack-lint rules\" lists them", name)
	}
	rule := rules[at]
	text := fmt.Sprintf("%s (%s)\n\n%s\n\n%s\n", rule.Name, rule.Severity, rule.Summary, wrapParagraphs(rule.Reason))
	if rule.Example != "" {
		text += "\nExample:\n\n"
		for line := range strings.Lines(strings.TrimRight(rule.Example, "\n") + "\n") {
			text += strings.TrimRight("    "+line, " \n") + "\n"
		}
	}
	_, err := fmt.Fprint(a.Stdout, text)
	return err
}

// wrapParagraphs refills each paragraph to fit a terminal.
func wrapParagraphs(text string) string {
	const columns = 80
	paragraphs := mapSlice(strings.Split(strings.TrimSpace(text), "\n\n"), func(paragraph string) string {
		return wordwrap.WrapString(strings.Join(strings.Fields(paragraph), " "), columns)
	})
	return strings.Join(paragraphs, "\n\n")
}
