package report

import (
	"fmt"
	"maps"
	"slices"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace"
)

// This file leaves out the findings that the old version has too. That version gets a whole check of its own, with its
// own roots, pairing, comments and configuration, so a finding is old only if a user could have seen it. In doubt a
// finding is new: a gate must not let through what it cannot place.

// CheckOld runs a selection of paths in an old version, after giving it its Project. It reports whether it could.
type CheckOld func(old *workspace.OldVersion, selection *job.Selection) bool

// BuildNew is Build without the old findings, in the files for which the options or a configuration ask for that.
func BuildNew(selections []*job.Selection, checkOld CheckOld) *Report {
	b := build(selections)
	faults := moreslices.Filter(b.faults(), b.mayBeLeftOut)
	if len(faults) == 0 {
		return b.Report
	}
	for _, selection := range selections {
		for base, concerned := range faultsByBase(selection, faults) {
			b.compareWithBase(selection, base, concerned, checkOld)
		}
	}
	b.leaveOut(moreslices.Filter(faults, (*fault).isOld))
	return b.Report
}

// A fault is a finding, or one of the doubts of the note on pairing, as it is compared between two versions.
type fault struct {
	*model.Diagnostic
	// stacks are those that it is an error in.
	stacks []*job.Job
	// bases counts the old versions that it was looked for in, and twins holds what was found in them.
	bases int
	twins []*fault
	// position is set if its file differs between the versions.
	position position
}

func (f *fault) isOld() bool { return f.bases > 0 && len(f.twins) == f.bases }

// faults returns all that the report says, with the note on pairing taken apart.
func (b *builder) faults() (faults []*fault) {
	stacks := map[place][]*job.Job{}
	for _, selection := range b.selections {
		for _, j := range selection.Jobs {
			for i := range j.Diagnostics {
				if d := &j.Diagnostics[i]; d.Severity == model.Error {
					stacks[placeOf(d)] = append(stacks[placeOf(d)], j)
				}
			}
		}
	}
	for i := range b.Findings {
		d := &b.Findings[i].Diagnostic
		if !b.isPairingNote(d) {
			faults = append(faults, &fault{Diagnostic: d, stacks: stacks[placeOf(d)]})
			continue
		}
		for at := range b.doubts {
			faults = append(faults, &fault{Diagnostic: &b.doubts[at].cause})
		}
	}
	return faults
}

// alwaysNew are the rules, besides those of losses, that are about the update or the check and not about one version.
var alwaysNew = []string{model.RuleForbiddenUpdate, model.RuleBrokenBase, model.RuleInternal}

func (b *builder) mayBeLeftOut(f *fault) bool {
	options := &b.snapshot.Workspace.Options
	asked := options.NewOnly || b.snapshot.ConfigOf(f.Span.File.Path).NewOnly
	return asked && !options.AllFindings && !isLossRule(f.Rule) && !slices.Contains(alwaysNew, f.Rule)
}

// faultsByBase groups faults by the old versions of the stacks that read their files. There is more than one if the
// configuration gives stacks their own, and a fault is then old only if each has it.
func faultsByBase(selection *job.Selection, faults []*fault) map[*workspace.OldVersion][]*fault {
	readers := map[string]map[*workspace.OldVersion]bool{}
	for _, f := range faults {
		readers[f.Span.File.Path] = map[*workspace.OldVersion]bool{}
	}
	all := map[*workspace.OldVersion]bool{}
	for _, j := range selection.Jobs {
		all[j.Old] = true
		for path := range j.Reads {
			if bases := readers[path]; bases != nil {
				bases[j.Old] = true
			}
		}
	}
	byBase := map[*workspace.OldVersion][]*fault{}
	for _, f := range faults {
		path := f.Span.File.Path
		bases := readers[path]
		if len(bases) == 0 && source.Within(selection.Project.Root, path) {
			bases = all // it is a configuration or a schema file
		}
		for base := range bases {
			byBase[base] = append(byBase[base], f)
		}
	}
	return byBase
}

// compareWithBase looks for the twins of some faults in one old version.
func (b *builder) compareWithBase(selection *job.Selection, base *workspace.OldVersion, faults []*fault, checkOld CheckOld) {
	byFile := map[string][]*fault{}
	for _, f := range faults {
		f.bases++
		if hasHistory(base, f.Diagnostic) {
			unit := unitOf(f.Span.File.Path)
			byFile[unit] = append(byFile[unit], f)
		}
	}
	if base.Files == nil {
		before := b.deployedFaults(selection)
		for path, now := range byFile {
			pairTwins(now, before[path], setPositions, func(_, _ *fault) bool { return true })
		}
		return
	}
	maps.DeleteFunc(byFile, func(path string, _ []*fault) bool { return base.PathOf(path) == "" })
	if len(byFile) == 0 {
		return
	}
	same := &job.Selection{Purpose: selection.Purpose, Files: base.PathsOf(selection.Files), Folders: selection.Folders}
	same.Unnamed = selection.Unnamed
	if checkOld(base, same) {
		pairWithCheck(byFile, selection.Project.Files, base, same)
	}
	// A stack may have begun to use a file that had its faults already, or a file was moved into the selected folder.
	rest := &job.Selection{Purpose: job.ForLint, Files: base.PathsOf(slices.Sorted(maps.Keys(byFile)))}
	rest.Files = moreslices.Filter(rest.Files, func(path string) bool { return base.HasModule(path) || !base.IsOtherFile(path) })
	if checkOld(base, rest) {
		pairWithCheck(byFile, selection.Project.Files, base, rest)
	}
}

// hasHistory is false for a finding that involves a file which is only assumed to be unchanged, as one that git ignores.
func hasHistory(base *workspace.OldVersion, d *model.Diagnostic) bool {
	isAssumed := func(note model.Related) bool { return base.IsAssumed(note.Span.File.Path) }
	return !base.IsAssumed(d.Span.File.Path) && !slices.ContainsFunc(d.Related, isAssumed)
}

// pairWithCheck pairs the faults of the files that a check of the old version has covered, and removes those files.
func pairWithCheck(byFile map[string][]*fault, newFiles source.FS, base *workspace.OldVersion, checked *job.Selection) {
	b := build([]*job.Selection{checked})
	before := map[string][]*fault{}
	for _, f := range b.faults() {
		unit := unitOf(f.Span.File.Path)
		before[unit] = append(before[unit], f)
	}
	covered := map[string]bool{}
	for path := range b.checked {
		covered[unitOf(path)] = true
	}
	oldJobs := map[string]*job.Job{}
	for _, j := range checked.Jobs {
		oldJobs[stackKey(j.Name, j.Template, j.Environments)] = j
	}
	// An old error is new again if it now breaks a stack that it used to spare.
	sparesTheSame := func(now, then *fault) bool {
		return now.Severity != model.Error || !slices.ContainsFunc(now.stacks, func(j *job.Job) bool {
			if j.Old != base || j.Template == "" || len(then.stacks) == 0 {
				return false
			}
			environments := moreslices.Map(j.Environments, base.PathOf)
			oldJob := oldJobs[stackKey(j.Name, base.PathOf(j.Template), environments)]
			return oldJob != nil && !slices.Contains(then.stacks, oldJob)
		})
	}
	for path, now := range byFile {
		oldPath := base.PathOf(path)
		place := setPositions
		if path != now[0].Span.File.Path {
			place = func(now, then []*fault) {
				module := readModule(newFiles, path)
				oldModule := readModule(base.Files, oldPath)
				module.place(now, oldModule)
				oldModule.place(then, module)
			}
		}
		if covered[oldPath] || len(before[oldPath]) > 0 {
			pairTwins(now, before[oldPath], place, sparesTheSame)
			delete(byFile, path)
		}
	}
}

func stackKey(name, template string, environments []string) string {
	return fmt.Sprintf("%q %q %q", name, template, environments)
}

// deployedFaults validates the old version where that is a running stack, and returns its faults by file.
func (b *builder) deployedFaults(selection *job.Selection) map[string][]*fault {
	var found []model.Diagnostic
	for _, j := range selection.Jobs {
		if j.Request.Old != nil {
			found = append(found, j.OldFindings()...)
		}
	}
	byFile := map[string][]*fault{}
	for _, d := range stack.Merge(found) {
		path := d.Span.File.Path
		d.Severity, _ = b.snapshot.ConfigOf(path).Severity(d.Rule, d.Severity)
		byFile[path] = append(byFile[path], &fault{Diagnostic: &d})
	}
	return byFile
}

// leaveOut removes some faults from the report, and counts them.
func (b *builder) leaveOut(old []*fault) {
	isOld := map[*model.Diagnostic]bool{}
	for _, f := range old {
		isOld[f.Diagnostic] = true
	}
	b.markUnplanned(old)
	b.acquitUntouched(old)
	var doubts []pairingDoubt
	for i := range b.doubts {
		if !isOld[&b.doubts[i].cause] {
			doubts = append(doubts, b.doubts[i])
		}
	}
	var kept []Finding
	for i := range b.Findings {
		f := &b.Findings[i]
		switch {
		case b.isPairingNote(&f.Diagnostic) && len(doubts) > 0:
			kept = append(kept, b.finish(b.unpairedNote(doubts), nil, deployments{})...)
		case b.isPairingNote(&f.Diagnostic), isOld[&f.Diagnostic]:
			b.OldFindings++
		default:
			kept = append(kept, *f)
		}
	}
	slices.SortStableFunc(kept, func(one, other Finding) int { return compareSpans(one.Span, other.Span) })
	b.Findings = kept
}
