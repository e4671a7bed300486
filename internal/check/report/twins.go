package report

import (
	"slices"
	"strconv"

	"stack-lint/internal/workspace/project"
)

// This file tells which finding of a file's old version is the same as one of its new version: its twin. Each has one
// twin at most, so of two like faults where there was one, one is new.

// A twinKey is what two faults must share in one round of pairing.
type twinKey struct{ rule, path, marked, words string }

// A round is one way to pair faults.
type round struct {
	key func(f *fault) twinKey
	// also is a further condition. It may be nil.
	also func(now, then *fault) bool
}

// rounds go from the surest to the loosest, so that a loose one cannot take the twin of a fault that has not moved.
// Each way to find the place is tried without the wording too, since a message may name an index, a line, a file or a
// resource that has moved.
var rounds = []round{
	{key: func(f *fault) twinKey { return twinKey{f.Rule, f.position.byContent, f.position.marked, wording(f)} }},
	{key: func(f *fault) twinKey { return twinKey{f.Rule, f.position.byContent, f.position.marked, ""} }, also: addsNothing},
	{key: func(f *fault) twinKey { return twinKey{f.Rule, f.position.tolerant, f.position.marked, wording(f)} }},
	{key: func(f *fault) twinKey { return twinKey{f.Rule, f.position.tolerant, f.position.marked, ""} }, also: addsNothing},
}

// addsNothing reports whether a fault is about no other names than an old one or, if it has none, about the same value.
func addsNothing(now, then *fault) bool {
	if len(now.Names) == 0 {
		return now.position.entry == then.position.entry
	}
	return !slices.ContainsFunc(now.Names, func(name string) bool { return !slices.Contains(then.Names, name) })
}

// wording identifies what a fault says, without the hints, which change with what else there is.
func wording(f *fault) string {
	d := *f.Diagnostic
	d.Advice = ""
	d.Aside = ""
	d.Suggestion = ""
	return d.Identity()
}

// pairTwins adds to each fault of a file its twin among those of the old version, if it has one that meets a condition.
// A fault that has become more severe has none. place gives them their positions.
func pairTwins(faults, oldFaults []*fault, place func(now, then []*fault), condition func(now, then *fault) bool) {
	if len(oldFaults) == 0 {
		return
	}
	place(faults, oldFaults)
	paired := map[*fault]bool{}
	for _, r := range rounds {
		waiting := map[twinKey][]*fault{}
		for _, then := range oldFaults {
			if !paired[then] {
				waiting[r.key(then)] = append(waiting[r.key(then)], then)
			}
		}
		for _, now := range faults {
			if paired[now] {
				continue
			}
			fits := func(then *fault) bool {
				return now.Severity >= then.Severity && (r.also == nil || r.also(now, then)) && condition(now, then)
			}
			key := r.key(now)
			if at := slices.IndexFunc(waiting[key], fits); at >= 0 {
				then := waiting[key][at]
				waiting[key] = slices.Delete(waiting[key], at, at+1)
				paired[now] = true
				paired[then] = true
				now.twins = append(now.twins, then)
			}
		}
	}
}

// setPositions gives a position to the faults of both versions of a file.
func setPositions(faults, oldFaults []*fault) {
	file := faults[0].Span.File
	oldFile := oldFaults[0].Span.File
	if file.Text == oldFile.Text {
		// Most files are unchanged, and need no parse.
		for _, f := range slices.Concat(faults, oldFaults) {
			offset := strconv.Itoa(int(f.Span.Start))
			f.position = position{byContent: offset, tolerant: offset}
		}
		return
	}
	root := project.Parse(file).Root
	oldRoot := project.Parse(oldFile).Root
	for _, f := range faults {
		f.position = positionOf(f.Span, root, oldRoot)
	}
	for _, f := range oldFaults {
		f.position = positionOf(f.Span, oldRoot, root)
	}
}
