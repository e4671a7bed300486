package cli

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stack-lint/engine"
)

// remarksShown is how many findings of severity info one rule gets, so that they do not bury the rest.
const remarksShown = 10

func writeText(w *bytes.Buffer, o *output) {
	if o.planning {
		writePlans(w, o)
		return
	}
	remarks := map[string]int{}
	for _, d := range o.Diagnostics {
		if d.Severity == engine.Info && !d.Loss && !o.verbose {
			if remarks[d.Rule]++; remarks[d.Rule] > remarksShown {
				continue
			}
		}
		o.writeFinding(w, d)
	}
	for _, rule := range slices.Sorted(maps.Keys(remarks)) {
		if more := remarks[rule] - remarksShown; more > 0 {
			fmt.Fprintf(w, "%s %d more of [%s]; --verbose shows them.\n", o.style.paint(cyan, "info:"), more, rule)
		}
	}
	if !o.quiet || len(o.Diagnostics) > 0 {
		fmt.Fprintln(w, o.style.paint(bold, o.tally()))
	}
}

func (o *output) writeFinding(w *bytes.Buffer, d engine.Diagnostic) {
	paint, colour := o.style.paint, [...]string{red, yellow, cyan}[d.Severity]
	fmt.Fprintf(w, "%s %s %s %s\n", paint(bold, place(o.dir, d.Location)+":"), paint(colour, d.Severity.String()+":"),
		inert(d.Message), paint(faint, "["+d.Rule+"]"))
	if strings.TrimSpace(d.Excerpt) != "" {
		line, indent, length := underline(d)
		number := strconv.Itoa(d.Start.Line)
		fmt.Fprintf(w, "  %s %s\n", paint(faint, number+" |"), line)
		fmt.Fprintf(w, "  %s %s%s\n", paint(faint, strings.Repeat(" ", len(number))+" |"),
			strings.Repeat(" ", indent), paint(colour, strings.Repeat("^", length)))
	}
	for _, related := range d.Related {
		fmt.Fprintf(w, "  %s: %s %s\n", place(o.dir, related.Location), paint(faint, "note:"), inert(related.Message))
	}
	w.WriteByte('\n')
}

// An excerpt is cut to excerptLength characters, with up to excerptLead of them before the span.
const excerptLength, excerptLead = 120, 40

// underline returns a finding's line as it is shown, and the cells before and under its span.
func underline(d engine.Diagnostic) (line string, indent, length int) {
	text := []rune(strings.TrimRight(d.Excerpt, " \t"))
	start, end := min(d.Start.Column-1, len(text)), len(text)
	if d.End.Line == d.Start.Line {
		end = min(max(d.End.Column-1, start), end)
	}
	from, to := 0, len(text)
	if to > excerptLength {
		from = max(0, min(start-excerptLead, to-excerptLength))
		to = from + excerptLength
		end = min(end, to)
	}
	show := func(upTo int) string {
		part := inert(strings.ReplaceAll(string(text[from:upTo]), "\t", "    "))
		if from > 0 {
			return "…" + part
		}
		return part
	}
	if line = show(to); to < len(text) {
		line += "…"
	}
	indent = cells(show(start))
	return line, indent, max(cells(show(end))-indent, 1)
}
