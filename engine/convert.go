package engine

import (
	"errors"
	"maps"
	"slices"

	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/workspace"
)

// This file turns the internal reports and errors into the exported ones. It decides nothing.

// publicError puts a *ConfigError in place of the internal one, also among joined errors.
func publicError(err error) error {
	fault, ok := errors.AsType[*workspace.ConfigError](err)
	if !ok {
		return err
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return errors.Join(moreslices.Map(joined.Unwrap(), publicError)...)
	}
	return &ConfigError{Location: locate(fault.Span), Message: fault.Message}
}

func publicReport(internal *report.Report, err error) (*Report, error) {
	if err != nil {
		return nil, publicError(err)
	}
	c := converter{internal}
	return &Report{
		Root:        internal.Root,
		Diagnostics: moreslices.Map(internal.Findings, c.diagnostic),
		Stacks:      moreslices.Map(internal.Stacks, c.stack),
		Files:       internal.Files,
		Notes:       internal.Notes,
		Unexamined:  moreslices.Map(internal.Unexamined, c.unexamined),
		OldFindings: internal.OldFindings,
	}, nil
}

// locate converts a span of the new version.
func locate(span source.Span) Location {
	if !span.Valid() {
		return Location{}
	}
	position := func(offset int32) Position {
		p := span.File.Position(int(offset))
		return Position{Line: p.Line, Column: p.Column}
	}
	return Location{Path: span.File.Path, Start: position(span.Start), End: position(span.End)}
}

// converter converts the parts of one report, which knows what version each span lies in.
type converter struct{ report *report.Report }

func (c converter) location(span source.Span) Location {
	at := locate(span)
	at.Old = c.report.IsOld(span)
	return at
}

func (c converter) diagnostic(f report.Finding) Diagnostic {
	return Diagnostic{
		Location: c.location(f.Span),
		Severity: Severity(f.Severity),
		Rule:     f.Rule,
		Message:  f.Text(),
		Excerpt:  f.Excerpt,
		Subject:  f.Subject(),
		Related:  moreslices.Map(f.Related, c.related),
		Fixes:    moreslices.Map(f.Fixes, c.fix),
		Loss:     f.IsLoss(),
		Where:    maps.Clone(f.Where),
		OnlyWith: f.OnlyWith,
		Folded:   f.Folded,
	}
}

func (c converter) unexamined(u model.Unexamined) Unexamined {
	at := c.location(u.Span)
	at.Path = u.Path
	return Unexamined{Location: at, Address: u.Address, Why: u.Why}
}

func (c converter) related(note model.Related) Related {
	return Related{Location: c.location(note.Span), Message: note.Message}
}

func (c converter) fix(fix model.Fix) Fix {
	return Fix{Title: fix.Title, Edits: moreslices.Map(fix.Edits, c.edit), Sure: fix.Sure}
}

func (c converter) edit(edit model.Edit) Edit {
	return Edit{Location: c.location(edit.Span), Text: edit.Text}
}

func (c converter) stack(s report.Stack) Stack {
	return Stack{
		Name:         s.Name,
		Platform:     s.Platform,
		Template:     s.Template,
		Environments: slices.Clone(s.Environments),
		Pairing:      s.Pairing,
		Plan:         c.plan(s.Plan),
	}
}

func (c converter) plan(p *report.Plan) *Plan {
	if p == nil {
		return nil
	}
	return &Plan{
		Base:       p.BaseName,
		Absent:     p.BaseState == plan.Absent,
		Broken:     p.BaseState == plan.Broken,
		Rejected:   p.Rejected,
		Changes:    moreslices.Map(p.Changes, c.change),
		Unexamined: moreslices.Map(p.Unexamined, c.unexamined),
		Elsewhere:  moreslices.Map(p.Elsewhere, c.change),
	}
}

func (c converter) change(change plan.Change) Change {
	return Change{
		Address:   change.Address,
		Type:      change.Type,
		Action:    Action(change.Action.String()),
		Location:  c.location(change.Span),
		Rebuild:   change.Rebuild,
		Partial:   change.Partial,
		Blocked:   change.Blocked,
		Protected: change.Protected,
		Retained:  change.Retained,
		RenamedTo: change.RenamedTo,
		Loses:     change.Loses,
		Reasons:   moreslices.Map(change.Reasons, c.reason),
		Where:     maps.Clone(change.Where),
		When:      change.When,
	}
}

func (c converter) reason(reason plan.Reason) Reason {
	return Reason{
		Property: reason.Property,
		Message:  reason.Message,
		Old:      reason.Old,
		New:      reason.New,
		Forces:   reason.Forces,
		Remedy:   reason.Remedy,
		Edit:     c.location(reason.Edit),
		Chain:    moreslices.Map(reason.Chain, c.related),
	}
}
