// Package report makes one report of the jobs of a check. It merges their findings, applies the user's comments and
// configuration, and masks secrets.
//
// All of that is decided on the fields of a finding. Its words are put together last, by [Finding.Text], and are never
// read: they quote the user's values, which may spell anything.
package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace"
	"stack-lint/internal/workspace/project"
)

// A Report is the outcome of a check. Its places are spans, which may lie in either version of a file; see IsOld.
// engine.Report describes the fields.
type Report struct {
	Root     string
	Findings []Finding
	Stacks   []Stack
	Files    []string
	Notes    []string
	// Unexamined has the entries of all plans, and those that belong to no stack.
	Unexamined []model.Unexamined
	// OldFindings counts the findings that were left out because the old version has them too.
	OldFindings int

	snapshot *workspace.Snapshot
	// newFiles holds the new version of each file that a job read, or nil for one that it could not.
	newFiles map[string]*source.File
}

// A Stack is a root template with the environments that it was checked with.
type Stack struct {
	Name, Platform, Template string
	Environments             []string
	Pairing                  string
	// Plan is nil if there is no old version to compare with.
	Plan *Plan
}

// A Plan is what an update would do to a stack.
type Plan struct {
	// BaseName names the old version: "HEAD", say.
	BaseName  string
	BaseState plan.BaseState
	// Rejected means that the platform would turn the update down before it starts.
	Rejected bool
	// Changes leaves out the resources that stay as they are.
	Changes []plan.Change
	// Elsewhere are the losses that happen only under other parameter values.
	Elsewhere []plan.Change
	// Unexamined is what the edit touches or feeds in this stack, with an effect that is not known.
	Unexamined []model.Unexamined
}

// IsOld reports whether a span lies in the old version of a file that has since been edited or deleted.
func (r *Report) IsOld(span source.Span) bool {
	if !span.Valid() {
		return false
	}
	file, known := r.newFiles[span.File.Path]
	if !known {
		file, _ = r.snapshot.Read(span.File.Path)
	}
	// An empty file stands in for one that cannot be read, and is no old version of it.
	isPlaceholder := file == nil && span.File.Text == ""
	return !source.Same(file, span.File) && !isPlaceholder
}

// builder holds what is known while one report is made.
type builder struct {
	*Report
	selections []*job.Selection
	// checked is the set of the templates and environments that were read, as against scripts and other data.
	checked  map[string]bool
	secrets  *secrets
	comments *comments
	// leftOut has, for each selection, the edited files that are in no stack.
	leftOut map[*job.Selection]job.LeftOut
	// doubts are all that pairing left open. One finding tells of them, at the first.
	doubts []pairingDoubt
}

// Build makes the report of some selections that have been run. There must be at least one, all of one snapshot.
func Build(selections []*job.Selection) *Report { return build(selections).Report }

func build(selections []*job.Selection) *builder {
	first := selections[0].Project
	b := &builder{
		Report: &Report{
			Root:     cmp.Or(first.Checkout, first.Snapshot.Workspace.Options.Dir),
			snapshot: first.Snapshot,
			newFiles: map[string]*source.File{},
		},
		selections: selections,
		checked:    map[string]bool{},
		secrets:    newSecrets(),
		comments:   newComments(),
	}
	b.leftOut = map[*job.Selection]job.LeftOut{}
	for _, selection := range selections {
		b.leftOut[selection] = selection.LeftOut()
	}
	groups := b.groupFindings()
	b.Findings = b.findings(groups)
	for _, selection := range selections {
		b.Notes = append(b.Notes, selection.Notes()...)
		for _, j := range selection.Jobs {
			if j.Template != "" {
				b.Stacks = append(b.Stacks, stackOf(j, groups.rejected[j], b.unexaminedIn(selection, j)))
			}
		}
	}
	slices.SortStableFunc(b.Stacks, func(one, other Stack) int { return strings.Compare(one.Template, other.Template) })
	b.Unexamined = b.allUnexamined()
	slices.Sort(b.Notes)
	b.Notes = slices.Compact(b.Notes)
	b.Files = slices.Sorted(maps.Keys(b.checked))
	return b
}

func (b *builder) relative(path string) string { return b.snapshot.Workspace.Relative(path) }

// findingGroups are the findings of all jobs, by what is still to be done with them.
type findingGroups struct {
	plain []model.Diagnostic
	// losses have not been accepted, and are yet to be joined across stacks.
	losses []stackLoss
	// unpaired may only mean that an environment was not found. unpairedIn has the first job that met each.
	unpaired   []model.Diagnostic
	unpairedIn map[place]*job.Job
	// rejected marks the jobs with an error that a missing environment does not explain. The analysis could not know
	// that, as it sees one stack only.
	rejected map[*job.Job]bool
	deployments
}

func (b *builder) groupFindings() *findingGroups {
	groups := &findingGroups{
		unpairedIn:  map[place]*job.Job{},
		rejected:    map[*job.Job]bool{},
		deployments: deployments{alternatives: map[string][]*job.Job{}},
	}
	for _, selection := range b.selections {
		byTemplate := groups.alternatives
		count := 0
		for _, j := range selection.Jobs {
			b.recordReads(j)
			b.secrets.add(j)
			byTemplate[j.Template] = append(byTemplate[j.Template], j)
			count += len(j.Diagnostics)
			if j.Template != "" && len(byTemplate[j.Template]) > 1 && groups.drawnBy == nil {
				groups.drawnBy = map[place][]*job.Job{}
			}
		}
		groups.plain = slices.Grow(groups.plain, count)
		for _, j := range selection.Jobs {
			for _, d := range allowForGuesses(selection, j, byTemplate[j.Template]) {
				b.addToGroup(groups, j, d)
				groups.recordStack(j, &d)
			}
		}
	}
	return groups
}

func (b *builder) addToGroup(groups *findingGroups, j *job.Job, d model.Diagnostic) {
	switch {
	case j.MayLackEnvironment(&d):
		if !b.snapshot.Excluded(d.Span.File.Path) {
			groups.unpaired = append(groups.unpaired, d)
			groups.unpairedIn[placeOf(&d)] = cmp.Or(groups.unpairedIn[placeOf(&d)], j)
		}
	case j.Template == "" && d.Severity != model.Error && d.Outside:
		// With no stack, there is no change that could go unnoticed.
	case isLoss(&d):
		if loss, stands := b.judgeLoss(j, d); stands {
			groups.losses = append(groups.losses, loss)
		}
	default:
		groups.plain = append(groups.plain, d)
		if d.Severity == model.Error && j.Plan != nil && (j.Plan.Rejected || d.NeedsEnvironment) && !j.Suppresses(&d) {
			groups.rejected[j] = true
		}
	}
}

// recordReads adds the files that a job read to newFiles and checked.
func (b *builder) recordReads(j *job.Job) {
	for path, file := range j.Reads {
		if _, known := b.newFiles[path]; !known || file != nil {
			b.newFiles[path] = file
		}
		if b.checked[path] || project.Downloaded(path) {
			continue
		}
		inStack := path == j.Template || slices.Contains(j.Environments, path) || j.Evaluated[path]
		if inStack || file != nil && project.Candidate(path) && b.snapshot.Workspace.Classify(file).Kind != sniff.Other {
			b.checked[path] = true
		}
	}
}

// findings turns the groups into the report's findings, sorted by place, with one for each mistake.
func (b *builder) findings(groups *findingGroups) []Finding {
	losses, lossFacts := b.joinLosses(groups.losses, groups.alternatives)
	merged := b.dropIgnored(stack.Merge(append(groups.plain, losses...)))
	b.doubts = b.pairingDoubts(b.dropIgnored(stack.Merge(groups.unpaired)), groups.unpairedIn)
	note := b.dropIgnored(append(b.unpairedNote(b.doubts), b.editedUnpaired()...))
	// Only now is it known which comments had no effect.
	faults := b.commentFaults()
	if len(note)+len(faults) > 0 {
		merged = stack.Merge(slices.Concat(merged, note, faults))
	}
	return b.finish(merged, lossFacts, groups.deployments)
}

// finish adds to diagnostics what the whole check knows of them, and applies the configuration.
func (b *builder) finish(merged []model.Diagnostic, lossFacts map[place]LossFacts, drawn deployments) []Finding {
	findings := make([]Finding, 0, len(merged))
	for _, d := range merged {
		f := Finding{Diagnostic: d}
		if f.IsLoss() {
			f.LossFacts = lossFacts[placeOf(&d)]
		}
		f.OnlyWith = b.onlyWith(drawn, &d)
		severity, reported := b.configuredSeverity(&f)
		if !reported {
			continue
		}
		f.Severity = severity
		b.conceal(&f)
		findings = append(findings, f)
	}
	return findings
}

// configuredSeverity applies the configuration's exclusions and severities. Neither hides the loss of what is protected.
func (b *builder) configuredSeverity(f *Finding) (_ model.Severity, reported bool) {
	if f.Protected != "" {
		return f.Severity, true
	}
	path := f.Span.File.Path
	config := b.snapshot.ConfigOf(path)
	named := slices.ContainsFunc(b.selections, func(s *job.Selection) bool { return s.InsistsOn(path) })
	if len(f.Losses) == 0 && !named && config.Excludes(path) {
		return f.Severity, false
	}
	return config.Severity(f.Rule, f.Severity)
}

// stackOf describes a job's stack. hasRealError matters only if the environments were inferred.
func stackOf(j *job.Job, hasRealError bool, unexamined []model.Unexamined) Stack {
	s := Stack{Name: j.Name, Platform: j.Platform.Name, Template: j.Template, Environments: j.Environments, Pairing: j.Pairing}
	if j.Plan == nil {
		return s
	}
	s.Plan = &Plan{BaseName: j.Old.Name, BaseState: j.Plan.Base, Rejected: j.Plan.Rejected}
	s.Plan.Elsewhere = j.Plan.Elsewhere
	s.Plan.Unexamined = unexamined
	if j.Inferred {
		s.Plan.Rejected = hasRealError
	}
	s.Plan.Changes = slices.Grow(s.Plan.Changes, len(j.Plan.Changes))
	isEditedElsewhere := func(reason plan.Reason) bool { return j.EditedPlace(reason.Edit) != reason.Edit }
	for _, change := range j.Plan.Changes {
		if change.Action == plan.None {
			continue
		}
		if slices.ContainsFunc(change.Reasons, isEditedElsewhere) {
			change.Reasons = slices.Clone(change.Reasons) // the job's are cached
			for i, reason := range change.Reasons {
				change.Reasons[i].Edit = j.EditedPlace(reason.Edit)
			}
		}
		s.Plan.Changes = append(s.Plan.Changes, change)
	}
	return s
}
