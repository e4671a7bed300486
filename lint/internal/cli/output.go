package cli

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/engine"
)

// output is a report with the settings that a format needs to write it.
//
// Formats that a person reads give paths relative to dir. Those that a CI system reads give them relative to the
// report's Root, since that is where the system resolves them.
type output struct {
	*engine.Report
	// dir is the current folder.
	dir string
	// planning is set for the plan command, and wholeChange if that was given no template.
	planning, wholeChange bool
	quiet, verbose        bool
	// newOnlyGiven is set if --new-only was given.
	newOnlyGiven bool
	// fails reports whether a finding reaches --fail-on.
	fails func(engine.Diagnostic) bool
	style style
	// spill passes on what a format has written so far, if that is much.
	spill func()
}

// relative returns a slash-separated path from dir, not yet escaped. See displayPath.
func relative(dir, path string) string {
	if name, err := filepath.Rel(dir, path); err == nil {
		path = name
	}
	return filepath.ToSlash(path)
}

// formatLocation returns "path:line:column", which editors and terminals can follow.
func formatLocation(dir string, at engine.Location) string {
	text := fmt.Sprintf("%s:%d:%d", displayPath(dir, at.Path), at.Start.Line, at.Start.Column)
	if at.Old {
		text += " (old version)"
	}
	return text
}

// countOf returns a number with its noun: "1 file", "2 files".
func countOf(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// title names a stack by its files, as in "stack.yaml as prod with env/{a.yaml,b.yaml,c.yaml}".
func (o *output) title(stack engine.Stack) string {
	title := displayPath(o.dir, stack.Template)
	if stack.Name != "" {
		title += " as " + sanitize(stack.Name)
	}
	if len(stack.Environments) == 0 {
		return title
	}
	names := mapSlice(stack.Environments, func(path string) string { return displayPath(o.dir, path) })
	return title + " with " + joinPaths(names)
}

// joinPaths lists paths. Three or more under one folder name it only once.
func joinPaths(paths []string) string {
	dir, _ := path.Split(paths[0])
	outside := func(name string) bool { return !strings.HasPrefix(name, dir) }
	if len(paths) <= 2 || dir == "" || slices.ContainsFunc(paths, outside) {
		return strings.Join(paths, ", ")
	}
	names := mapSlice(paths, func(name string) string { return name[len(dir):] })
	return dir + "{" + strings.Join(names, ",") + "}"
}

// withNotes returns a finding's message and then its notes, one a line, for a format that has a single text for both.
func (o *output) withNotes(d engine.Diagnostic) string {
	text := sanitize(d.Message)
	notes, _ := o.shownNotes(d)
	for _, related := range notes {
		text += "\n" + formatLocation(o.Root, related.Location) + ": " + sanitize(related.Message)
	}
	return text
}

// maxFoldedNotes is how many of a folded finding's further places are listed without --verbose.
const maxFoldedNotes = 3

// shownNotes returns the notes of a finding that a person is to read, and how many are left out.
func (o *output) shownNotes(d engine.Diagnostic) (notes []engine.Related, more int) {
	if !o.verbose {
		more = max(d.Folded-maxFoldedNotes, 0)
	}
	return d.Related[:len(d.Related)-more], more
}

// fingerprints identifies each finding by what it is about, so that it is the same when lines move.
func (o *output) fingerprints() []string {
	prints := make([]string, len(o.Diagnostics))
	seen := map[string]int{}
	for i, d := range o.Diagnostics {
		key := fmt.Sprintf("%q %q %q", d.Rule, relative(o.Root, d.Path), d.Subject)
		seen[key]++
		sum := sha256.Sum256(fmt.Append(nil, key, seen[key]))
		prints[i] = fmt.Sprintf("%x", sum[:16])
	}
	return prints
}

// summaryLine is the closing count of findings.
func (o *output) summaryLine() string {
	var counts [3]int
	for _, d := range o.Diagnostics {
		counts[d.Severity]++
	}
	var parts []string
	for severity, many := range []string{"errors", "warnings", "info"} {
		if counts[severity] > 0 {
			parts = append(parts, countOf(counts[severity], engine.Severity(severity).String(), many))
		}
	}
	switch {
	case parts == nil && o.OldFindings > 0:
		parts = []string{"No new findings"}
	case parts == nil:
		parts = []string{"No findings"}
	}
	summary := strings.Join(parts, ", ") + " in " + countOf(len(o.Files), "file", "files")
	if o.OldFindings > 0 {
		summary += " (" + countOf(o.OldFindings, "old finding", "old findings") + " left out)"
	}
	return withUnexamined(summary, len(o.Unexamined))
}

// mapSlice converts a list. The result is never nil, so it is never null.
func mapSlice[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// groupByPlan groups the stacks of one template whose plans are equal.
func groupByPlan(stacks []engine.Stack) (groups [][]engine.Stack) {
	index := map[string]int{}
	deployments := map[string]int{}
	for _, stack := range stacks {
		deployments[stack.Template]++
	}
	for _, stack := range stacks {
		if stack.Plan == nil {
			continue
		}
		key := stack.Template
		if deployments[key] > 1 {
			key += planDigest(*stack.Plan)
		}
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], stack)
	}
	return groups
}

// planDigest is equal for equal plans. It takes in one change at a time, as there may be very many.
func planDigest(plan engine.Plan) string {
	digest := sha256.New()
	for _, change := range plan.Changes {
		fmt.Fprint(digest, change)
	}
	plan.Changes = nil
	fmt.Fprint(digest, plan)
	return string(digest.Sum(nil))
}
