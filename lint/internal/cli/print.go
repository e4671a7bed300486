package cli

import (
	"bufio"
	"bytes"
	"cmp"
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
		report.Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d engine.Diagnostic) bool {
			return d.Severity == engine.Info
		})
	}
	out := &output{
		Report:       report,
		dir:          a.Dir,
		planning:     planning,
		wholeChange:  a.wholeChange,
		quiet:        a.flags.quiet,
		verbose:      a.flags.verbose,
		newOnlyGiven: a.flags.newOnly,
		fails:        a.flags.fails,
		style:        a.style(),
	}
	a.printNotes(out)
	var text bytes.Buffer
	// It keeps the first error until it is flushed.
	stdout := bufio.NewWriter(a.Stdout)
	out.spill = func() {
		const much = 256 << 10
		if text.Len() > much {
			_, _ = stdout.Write(text.Next(text.Len()))
		}
	}
	formats()[a.flags.format](&text, out)
	_, _ = stdout.Write(text.Bytes())
	if err := stdout.Flush(); err != nil {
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

// printNotes tells on standard error what was not checked and, if asked, what was.
func (a *app) printNotes(out *output) {
	for _, note := range out.Notes {
		a.logf("%s", note)
	}
	// A wrong folder or revision must not pass for an edit that replaces nothing.
	if base := cmp.Or(a.flags.baseDir, a.flags.revision); base != "" && !out.planning && allNew(out.Stacks) {
		a.logf("validating only: the base %s has none of these templates", base)
	}
	if a.flags.verbose {
		for _, stack := range out.Stacks {
			a.logf("%s (%s; %s; %s)", out.title(stack), stack.Platform, stack.Pairing, describeBase(stack.Plan))
		}
	}
}

// formats returns the function that writes each value of --format.
func formats() map[string]func(*bytes.Buffer, *output) {
	return map[string]func(*bytes.Buffer, *output){
		"text":     writeText,
		"json":     writeJSON,
		"github":   annotating(writeGitHub),
		"sarif":    annotating(writeSARIF),
		"gitlab":   annotating(writeGitLab),
		"zuul":     annotating(writeZuul),
		"markdown": writeMarkdown,
	}
}

// allNew reports whether there are stacks, and the old version has none of them.
func allNew(stacks []engine.Stack) bool {
	notNew := func(s engine.Stack) bool { return s.Plan == nil || !s.Plan.Absent }
	return len(stacks) > 0 && !slices.ContainsFunc(stacks, notNew)
}
