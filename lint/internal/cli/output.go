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

// output is a report, and what a format needs to write it.
type output struct {
	*engine.Report
	dir                      string
	planning, quiet, verbose bool
	style                    style
}

func relative(dir, path string) string {
	if name, err := filepath.Rel(dir, path); err == nil {
		path = name
	}
	return filepath.ToSlash(path)
}

func place(dir string, at engine.Location) string {
	text := fmt.Sprintf("%s:%d:%d", shown(dir, at.Path), at.Start.Line, at.Start.Column)
	if at.Old {
		text += " (old version)"
	}
	return text
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// title names a stack by its files.
func (o *output) title(stack engine.Stack) string {
	title := shown(o.dir, stack.Template)
	if stack.Name != "" {
		title += " as " + inert(stack.Name)
	}
	names := each(stack.Environments, func(path string) string { return shown(o.dir, path) })
	if len(names) == 0 {
		return title
	}
	dir, _ := path.Split(names[0])
	if len(names) > 2 && dir != "" && !slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, dir) }) {
		return title + " with " + dir + "{" + strings.Join(each(names, func(name string) string { return name[len(dir):] }), ",") + "}"
	}
	return title + " with " + strings.Join(names, ", ")
}

// withNotes returns a message that makes sense with no code beside it, a note a line.
func (o *output) withNotes(d engine.Diagnostic) string {
	text := inert(d.Message)
	for _, related := range d.Related {
		text += "\n" + place(o.Root, related.Location) + ": " + inert(related.Message)
	}
	return text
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

// tally is the closing count of findings.
func (o *output) tally() string {
	var counts [3]int
	for _, d := range o.Diagnostics {
		counts[d.Severity]++
	}
	var parts []string
	for severity, many := range []string{"errors", "warnings", "info"} {
		if counts[severity] > 0 {
			parts = append(parts, counted(counts[severity], engine.Severity(severity).String(), many))
		}
	}
	if parts == nil {
		parts = []string{"No findings"}
	}
	return fmt.Sprintf("%s in %s.", strings.Join(parts, ", "), counted(len(o.Files), "file", "files"))
}

// object is a JSON object of a format that is someone else's.
type object = map[string]any

// each converts a list. The result is never nil, so it is never null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// samePlans groups the stacks of one template whose plans are equal.
func samePlans(stacks []engine.Stack) (groups [][]engine.Stack) {
	index := map[string]int{}
	for _, stack := range stacks {
		if stack.Plan == nil {
			continue
		}
		key := fmt.Sprint(stack.Template, *stack.Plan)
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], stack)
	}
	return groups
}
