package cli

import (
	"bytes"
	"fmt"
	"slices"

	"stack-lint/engine"
)

// print writes a report in the chosen format. It returns errFindings if something reaches --fail-on.
func (a *app) print(report *engine.Report, planning bool) error {
	if err := a.checkOneStack(report); err != nil {
		return err
	}
	if a.flags.quiet {
		report.Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d engine.Diagnostic) bool { return d.Severity == engine.Info })
	}
	out := &output{Report: report, dir: a.Dir, planning: planning, quiet: a.flags.quiet, verbose: a.flags.verbose, style: a.style()}
	a.sayNotes(out)
	var text bytes.Buffer
	formats()[a.flags.format](&text, out)
	if _, err := text.WriteTo(a.Stdout); err != nil {
		return err
	}
	if path := a.Getenv("GITHUB_STEP_SUMMARY"); path != "" && a.flags.format == "github" {
		if err := appendFile(path, stepSummary(out)); err != nil {
			return fmt.Errorf("the step summary: %w", err)
		}
	}
	if slices.ContainsFunc(report.Diagnostics, a.flags.fails) {
		return errFindings
	}
	return nil
}

// sayNotes tells on standard error what was not checked and, if asked, what was.
func (a *app) sayNotes(out *output) {
	for _, note := range out.Notes {
		a.say("%s", note)
	}
	if a.flags.verbose {
		for _, stack := range out.Stacks {
			a.say("%s (%s; %s; %s)", out.title(stack), stack.Platform, stack.Pairing, against(stack.Plan))
		}
	}
}

func formats() map[string]func(*bytes.Buffer, *output) {
	return map[string]func(*bytes.Buffer, *output){
		"text": writeText, "json": writeJSON, "github": writeGitHub, "sarif": writeSARIF,
		"gitlab": writeGitLab, "zuul": writeZuul, "markdown": writeMarkdown,
	}
}
