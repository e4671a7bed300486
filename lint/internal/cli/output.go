package cli

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"stack-lint/engine"
)

// output is a report, and what a format needs to write it.
type output struct {
	*engine.Report
	dir                      string
	planning, quiet, verbose bool
	style                    style
}

func formats() map[string]func(*bytes.Buffer, *output) {
	return map[string]func(*bytes.Buffer, *output){
		"text": writeText, "json": writeJSON, "github": writeGitHub, "sarif": writeSARIF,
		"gitlab": writeGitLab, "zuul": writeZuul, "markdown": writeMarkdown,
	}
}

// style says whether text is coloured.
type style bool

const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

func (s style) paint(colour, text string) string {
	if !s || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (a *app) style() style {
	if a.flags.color != "auto" {
		return a.flags.color == "always"
	}
	file, ok := a.Stdout.(*os.File)
	return style(ok && a.Getenv("NO_COLOR") == "" && a.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd())))
}

// acts reports whether a terminal or a log viewer would act on a character and not show it.
func acts(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
}

// oldCommand starts a workflow command of GitHub's older kind, anywhere in a line.
const oldCommand = "##["

// inert makes text from a template safe to print within a line.
func inert(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, string(utf8.RuneError)), oldCommand, `##\[`)
	if !strings.ContainsFunc(text, acts) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if acts(r) {
			safe.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func relative(dir, path string) string {
	if name, err := filepath.Rel(dir, path); err == nil {
		path = name
	}
	return filepath.ToSlash(path)
}

// shown returns a path that is safe at the start of a line, where "::" would open a workflow command.
func shown(dir, path string) string {
	name := inert(relative(dir, path))
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		return "./" + name
	}
	return name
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

func against(plan *engine.Plan) string {
	if plan == nil {
		return "no old version"
	}
	return "against " + inert(plan.Base)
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
