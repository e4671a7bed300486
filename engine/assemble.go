package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stack-lint/engine/internal/analysis"
	"stack-lint/engine/internal/glance"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/plan"
	"stack-lint/engine/internal/project"
	"stack-lint/engine/internal/source"
)

// assembly makes one report of many outcomes.
type assembly struct {
	*Snapshot
	selections []*selection
	// current holds the new version of each file that was read, and ours marks the templates and environments.
	current map[string]*source.File
	ours    map[string]bool
	secrets *secrets
	*comments
}

func (s *Snapshot) assemble(selections []*selection) *Report {
	as := &assembly{Snapshot: s, selections: selections, current: map[string]*source.File{}, ours: map[string]bool{}, secrets: newSecrets(), comments: &comments{}}
	report := &Report{Root: cmp.Or(selections[0].checkout, s.workspace.options.Dir)}
	var found, unpaired []model.Diagnostic
	var losses []lossIn
	var settle *job
	rejected := map[*job]bool{}
	for _, sel := range selections {
		siblings := map[string][]*job{}
		for _, j := range sel.jobs {
			as.note(j)
			siblings[j.Template] = append(siblings[j.Template], j)
		}
		for _, j := range sel.jobs {
			for _, d := range sel.doubted(j, siblings[j.Template]) {
				switch {
				case sel.leavesOpen(j, d):
					if !s.configOf(d.Span.File.Path).Excludes(d.Span.File.Path) {
						unpaired, settle = append(unpaired, d), cmp.Or(settle, j)
					}
				case j.Template == "" && d.Severity != model.Error && strings.Contains(d.Message, source.ErrOutside.Error()):
					// With no stack, there is no change that could go unnoticed.
				case len(d.Losses) > 0 && isLossRule(d.Rule):
					if d, stands := as.judgeLoss(j, d); stands {
						losses = append(losses, lossIn{d, j})
					}
				default:
					found = append(found, d)
					// The core could not know which findings the pairing would explain.
					rejected[j] = rejected[j] || d.Severity == model.Error && j.plan != nil && (j.plan.Rejected || d.NeedsEnvironment)
				}
			}
		}
	}
	found = append(found, as.joinLosses(losses)...)
	found = as.suppress(append(analysis.Merge(found), as.unpairedNote(as.suppress(analysis.Merge(unpaired)), settle)...))
	for _, d := range analysis.Merge(append(found, as.commentFaults()...)) {
		if d, reported := as.configured(d); reported {
			report.Diagnostics = append(report.Diagnostics, as.diagnostic(d))
		}
	}
	for _, sel := range selections {
		report.Notes = append(report.Notes, sel.remarks()...)
		for _, j := range sel.jobs {
			if j.Template != "" {
				report.Stacks = append(report.Stacks, Stack{j.Name, j.platform.Name, j.Template, j.Environments, j.pairing, as.plan(j, rejected[j])})
			}
		}
	}
	slices.SortStableFunc(report.Stacks, func(a, b Stack) int { return strings.Compare(a.Template, b.Template) })
	slices.Sort(report.Notes)
	report.Files, report.Notes = slices.Sorted(maps.Keys(as.ours)), slices.Compact(report.Notes)
	return report
}

// note records what a job read.
func (as *assembly) note(j *job) {
	for path, file := range j.reads {
		if _, known := as.current[path]; !known || file != nil {
			as.current[path] = file
		}
		if path == j.Template || slices.Contains(j.Environments, path) || j.evaluated[path] ||
			file != nil && !as.ours[path] && project.Candidate(path) && as.workspace.entry(file).Kind != glance.Other {
			as.ours[path] = true
		}
	}
	as.secrets.add(j)
}

func (sel *selection) remarks() []string {
	notes, w := sel.notes, sel.snapshot.workspace
	var elsewhere []string
	seen := map[*oldVersion]bool{}
	for _, j := range sel.jobs {
		if !seen[j.old] && j.Template != "" {
			seen[j.old], elsewhere = true, slices.AppendSeq(elsewhere, maps.Keys(j.old.elsewhere.all()))
			if j.old.note != "" {
				notes = append(notes, j.old.note)
			}
		}
	}
	if len(elsewhere) > 0 {
		notes = append(notes, fmt.Sprintf("files in a submodule or outside the repository, such as %s, are taken to be unchanged", w.relative(slices.Min(elsewhere))))
	}
	if len(sel.jobs) == 0 && len(sel.folders) > 0 && sel.mode == asNamed && !w.options.Changed {
		notes = append(notes, "no templates found in "+strings.Join(mapped(sel.folders, w.relative), ", "))
	}
	return notes
}

// configured applies the configuration's exclusions and severities. Neither hides the loss of what is protected.
func (as *assembly) configured(d model.Diagnostic) (_ model.Diagnostic, reported bool) {
	path := d.Span.File.Path
	config, isLoss := as.configOf(path), len(d.Losses) > 0
	if isLoss && strings.Contains(d.Message, protectedWords) {
		return d, true
	}
	named := slices.ContainsFunc(as.selections, func(sel *selection) bool { return sel.mode != ifKnown && slices.Contains(sel.named, path) })
	if !isLoss && !named && config.Excludes(path) {
		return d, false
	}
	d.Severity, reported = config.Severity(d.Rule, d.Severity)
	return d, reported
}

func (as *assembly) locate(span source.Span) Location {
	at := locate(span)
	if span.Valid() {
		file, known := as.current[at.Path]
		if !known {
			file, _ = as.files.Read(at.Path)
		}
		at.Old = !sameText(file, span.File) && (file != nil || span.File.Text != "")
	}
	return at
}

func (as *assembly) related(notes []model.Related) []Related {
	return mapped(notes, func(r model.Related) Related { return Related{as.locate(r.Span), r.Message} })
}

func (as *assembly) diagnostic(d model.Diagnostic) Diagnostic {
	public := Diagnostic{
		Location: as.locate(d.Span), Severity: Severity(d.Severity), Rule: d.Rule, Message: d.Message,
		Related: as.related(d.Related), Loss: len(d.Losses) > 0 && isLossRule(d.Rule), raw: d,
	}
	// A script is not shown: nothing says which parts of it are secret.
	if as.ours[public.Path] {
		public.Excerpt, public.Message = as.secrets.mask(d, as.workspace.entry(d.Span.File).Kind)
	}
	if public.Subject = strings.Trim(d.Address+" "+d.Property, " "); public.Loss {
		public.Subject = d.Losses[0].Address + " " + d.Property
	} else if public.Subject == "" {
		public.Subject = strings.Join(strings.Fields(public.Excerpt), " ")
	}
	for _, fix := range d.Fixes {
		edits := mapped(fix.Edits, func(e model.Edit) Edit { return Edit{as.locate(e.Span), e.Text} })
		public.Fixes = append(public.Fixes, Fix{fix.Title, edits, fix.Sure})
	}
	return public
}

func (as *assembly) plan(j *job, rejected bool) *Plan {
	if j.plan == nil {
		return nil
	}
	p := &Plan{Base: j.old.name, Absent: j.plan.Base == plan.Absent, Broken: j.plan.Base == plan.Broken, Rejected: j.plan.Rejected}
	if j.inferred {
		p.Rejected = rejected
	}
	for _, c := range j.plan.Changes {
		if c.Action.String() == "none" {
			continue
		}
		p.Changes = append(p.Changes, Change{
			Address: c.Address, Type: c.Type, Action: Action(c.Action.String()), Location: as.locate(c.Span), span: c.Span,
			Rebuild: c.Rebuild, Retained: c.Retained, RenamedTo: c.RenamedTo, Loses: c.Loses,
			Reasons: mapped(c.Reasons, func(r plan.Reason) Reason {
				return Reason{r.Property, r.Message, r.Old, r.New, r.Forces, r.Remedy, as.locate(r.Edit), as.related(r.Chain)}
			}),
		})
	}
	return p
}
