package editor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/check/report"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
)

const (
	// mostDetailed is how many a Detail lists.
	mostDetailed = 12
)

// A verdict is what happens to a resource. The worst comes first.
type verdict int

const (
	forbidden verdict = iota
	protected
	replaced
	deleted
	rebuilt
	maybeReplaced
	forgotten
	updated
	created
)

// verdictWords word a verdict on the resource's own line, and on that of what holds it. A harmless one is not shown there.
var verdictWords = [...]struct{ own, holder string }{
	forbidden:     {"cannot be updated", "cannot update"},
	protected:     {"is protected from its loss", "is refused for"},
	replaced:      {"will be replaced", "replaces"},
	deleted:       {"will be deleted", "deletes"},
	rebuilt:       {"will be rebuilt", "rebuilds"},
	maybeReplaced: {"may be replaced", "may replace"},
	forgotten:     {"will be forgotten, and not destroyed", "forgets"},
	updated:       {"will be updated in place", ""},
	created:       {"will be created", ""},
}

var verdictByAction = map[plan.Action]verdict{
	plan.Forbidden:  forbidden,
	plan.Replace:    replaced,
	plan.Delete:     deleted,
	plan.MayReplace: maybeReplaced,
	plan.Forget:     forgotten,
	plan.Update:     updated,
	plan.Create:     created,
}

func verdictOf(change plan.Change) verdict {
	if change.Rebuild && change.Action == plan.Update {
		return rebuilt
	}
	if change.Protected {
		return protected
	}
	return verdictByAction[change.Action]
}

// lineChanges are the changes that are shown at one line: those of the resource there, and of what it holds.
type lineChanges struct{ own, held []plan.Change }

// Outcomes returns what the plan does to the resources that a file defines, in the order of the file.
func (s *Snapshot) Outcomes(ctx context.Context, path string) ([]answer.Outcome, error) {
	r, err := s.report(ctx, path)
	if err != nil {
		return nil, err
	}
	file, err := s.files.Read(path)
	if err != nil {
		return nil, nil // Check reports why
	}
	file = syntax.Decode(file)
	byLine := s.changesByLine(ctx, path, r)
	var outcomes []answer.Outcome
	for _, line := range slices.Sorted(maps.Keys(byLine)) {
		if summary := byLine[line].summary(); summary != "" {
			at := authoring.Locate(file.Line(line))
			outcomes = append(outcomes, answer.Outcome{Location: at, Summary: summary, Detail: byLine[line].detail()})
		}
	}
	return outcomes, ctx.Err()
}

// changesByLine sorts a report's changes by the line of a file at which they are shown. A deleted resource has no line,
// so it is shown at that of its section.
func (s *Snapshot) changesByLine(ctx context.Context, path string, r *report.Report) map[int]*lineChanges {
	byLine := map[int]*lineChanges{}
	at := func(line int) *lineChanges {
		if byLine[line] == nil {
			byLine[line] = &lineChanges{}
		}
		return byLine[line]
	}
	sectionLine := sync.OnceValue(func() int {
		if p := s.project(ctx, path); p != nil {
			return p.ResourcesLine(path)
		}
		return 1
	})
	symbols := sync.OnceValue(func() []answer.Symbol {
		found, _ := s.Symbols(ctx, path)
		return found
	})
	for _, stack := range r.Stacks {
		if stack.Plan == nil || stack.Plan.BaseState == plan.Absent {
			continue
		}
		lineByAddress := map[string]int{}
		for _, change := range slices.Concat(stack.Plan.Changes, stack.Plan.Elsewhere) {
			holder := holderLine(change.Address, lineByAddress)
			name := locate(r, change.Span)
			// A call of a module is no change of its own. In a root module, its name is the start of the addresses in it.
			if stack.Template == filepath.Dir(path) && filepath.Dir(name.Path) != stack.Template {
				holder = callLine(change.Address, symbols())
			}
			switch {
			case holder > 0:
				at(holder).held = append(at(holder).held, change)
			case name.Path != path || change.Routine:
				// It belongs to another file, or is not worth a word.
			case name.Old:
				section := at(sectionLine())
				section.held = append(section.held, change)
			case change.Generated:
				from := at(name.Start.Line)
				from.held = append(from.held, change)
			default:
				line := name.Start.Line
				lineByAddress[change.Address] = line
				at(line).own = append(at(line).own, change)
			}
		}
	}
	return byLine
}

// holderLine returns the line of the nearest resource that holds an address, or zero if none has one.
func holderLine(address string, lineByAddress map[string]int) int {
	for strings.Contains(address, "/") {
		address = address[:strings.LastIndexByte(address, '/')]
		if line := lineByAddress[address]; line > 0 {
			return line
		}
	}
	return 0
}

// callLine returns the line of the symbol whose name an address starts with, or zero if there is none.
func callLine(address string, symbols []answer.Symbol) int {
	for _, symbol := range symbols {
		if rest, ok := strings.CutPrefix(address, symbol.Name); ok && strings.IndexAny(rest, ".[") == 0 {
			return symbol.Start.Line
		}
	}
	return 0
}

// summary says in one line the worst that happens to the resource, and what is lost of what it holds.
func (c *lineChanges) summary() string {
	var parts []string
	for v, words := range verdictWords {
		for _, when := range conditionsOf(c.held) {
			alike := moreslices.Filter(c.held, func(change plan.Change) bool { return change.When == when })
			if held := addressesWith(verdict(v), alike); len(held) > 0 && words.holder != "" {
				parts = append(parts, strings.TrimSpace(words.holder+" "+authoring.SomeOf(held)+" "+when))
			}
		}
	}
	if len(c.own) > 0 {
		worst := slices.MinFunc(c.own, func(a, b plan.Change) int { return cmp.Compare(verdictOf(a), verdictOf(b)) })
		// What befalls the members matters more than that their holder stays.
		if verdictOf(worst) != updated || len(parts) == 0 {
			parts = slices.Insert(parts, 0, c.describeOwn(worst))
		}
	}
	// A name may hold a line break.
	return strings.Join(strings.Fields(strings.Join(parts, "; ")), " ")
}

func (c *lineChanges) describeOwn(worst plan.Change) string {
	text := outcomeOf(worst)
	if count := len(addressesWith(verdictOf(worst), c.own)); count > 1 {
		text += fmt.Sprintf(" (%d resources)", count)
	}
	if causes := causesOf(worst); len(causes) > 0 {
		text += ": " + authoring.SomeOf(causes)
	}
	return text
}

// outcomeOf words a change, with the parameter values that it takes, if any.
func outcomeOf(change plan.Change) string {
	return strings.TrimSpace(verdictWords[verdictOf(change)].own + " " + change.When)
}

// conditionsOf returns the distinct parameter values under which some changes happen, the defaults first.
func conditionsOf(changes []plan.Change) []string {
	conditions := moreslices.Map(changes, func(change plan.Change) string { return change.When })
	slices.Sort(conditions)
	return slices.Compact(conditions)
}

// addressesWith returns the distinct addresses of the changes that have some verdict.
func addressesWith(v verdict, changes []plan.Change) []string {
	var addresses []string
	seen := map[string]bool{}
	for _, change := range changes {
		if verdictOf(change) == v && !seen[change.Address] {
			seen[change.Address] = true
			addresses = append(addresses, change.Address)
		}
	}
	return addresses
}

// causesOf returns the properties that force a change or, if none does, all that differ.
func causesOf(change plan.Change) []string {
	forced := slices.ContainsFunc(change.Reasons, func(r plan.Reason) bool { return r.Forces })
	var properties []string
	for _, r := range change.Reasons {
		if r.Property != "" && r.Forces == forced && !slices.Contains(properties, r.Property) {
			properties = append(properties, r.Property)
		}
	}
	return properties
}

// detail has a line for each change, with its reasons. Several stacks may give the same one, which is shown once.
func (c *lineChanges) detail() string {
	var lines []string
	for _, change := range slices.Concat(c.own, c.held) {
		if len(lines) == mostDetailed {
			return strings.Join(append(lines, "…"), "\n")
		}
		line := change.Address + " " + outcomeOf(change)
		if len(change.Reasons) > 0 {
			line += ": " + strings.Join(moreslices.Map(change.Reasons, func(r plan.Reason) string { return r.Message }), "; ")
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
