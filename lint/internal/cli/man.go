package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// ManPages returns a manual page for each command, in roff, by its file's name, such as "stack-lint-plan.1".
// They are written from what --help shows, so the two cannot differ. The release's version and date go in each footer.
func ManPages(release, date string) map[string]string {
	pages := map[string]string{}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		pages[manName(cmd)+".1"] = manPage(cmd, release, date)
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				visit(sub)
			}
		}
	}
	root := (&app{}).rootCommand()
	// The root's own summary is that of "check", and the help never shows it.
	root.Short = "Check cloud templates, and warn of the resources that an edit would destroy"
	visit(root)
	return pages
}

func manName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func manPage(cmd *cobra.Command, release, date string) string {
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()

	var page strings.Builder
	fmt.Fprintf(&page, ".TH %s 1 %s \"stack-lint %s\"\n", strings.ToUpper(manName(cmd)), date, release)
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n", roff(manName(cmd)), roff(cmd.Short))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n%s\n", roff(cmd.UseLine()))
	if cmd.Long != "" {
		page.WriteString(".SH DESCRIPTION\n" + manParagraphs(cmd.Long))
	}
	if cmd.HasAvailableSubCommands() {
		page.WriteString(".SH COMMANDS\n")
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&page, ".TP\n.BR %s (1)\n%s\n", roff(manName(sub)), roff(sub.Short))
		}
	}
	page.WriteString(".SH OPTIONS\n")
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			page.WriteString(manOption(flag))
		}
	})
	if cmd.Example != "" {
		fmt.Fprintf(&page, ".SH EXAMPLES\n.nf\n%s\n.fi\n", roff(cmd.Example))
	}
	related := "stack-lsp"
	if cmd.HasParent() {
		related = manName(cmd.Parent())
	}
	fmt.Fprintf(&page, ".SH SEE ALSO\n.BR %s (1)\n", roff(related))
	return page.String()
}

// manParagraphs lets prose be filled, and keeps the lines of a paragraph that has indented ones.
func manParagraphs(text string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(strings.Trim(text, "\n"), "\n\n") {
		paragraph = strings.ReplaceAll(paragraph, "\t", "  ")
		if strings.Contains("\n"+paragraph, "\n ") {
			paragraphs = append(paragraphs, ".nf\n"+roff(paragraph)+"\n.fi\n")
		} else {
			paragraphs = append(paragraphs, roff(paragraph)+"\n")
		}
	}
	return strings.Join(paragraphs, ".PP\n")
}

func manOption(flag *pflag.Flag) string {
	argument, usage := pflag.UnquoteUsage(flag)
	heading := `\fB` + roff("--"+flag.Name) + `\fR`
	if flag.Shorthand != "" {
		heading = `\fB` + roff("-"+flag.Shorthand) + `\fR, ` + heading
	}
	if argument != "" {
		heading += ` \fI` + roff(argument) + `\fR`
	}
	switch flag.DefValue {
	case "", "false", "0", "[]":
	default:
		usage += " (default " + flag.DefValue + ")"
	}
	return ".TP\n" + heading + "\n" + roff(usage) + "\n"
}

// roff escapes text, so that no line of it is a request, and a flag or a quote can be copied from the page.
func roff(text string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`).Replace(text)
	return strings.ReplaceAll("\n"+escaped, "\n.", "\n\\&.")[1:]
}
