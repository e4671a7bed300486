package engine

import (
	"context"
	"fmt"
	"path/filepath"

	"stack-lint/internal/check/graph"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/plan"
)

// Graph is a picture of a stack, in two languages. Its layout and its wording may change between releases.
type Graph struct {
	Mermaid, DOT string
	// Report is the one that Snapshot.Plan gives.
	Report *Report
}

// Graph draws a root template's stack, with the edit and what it destroys marked. A large stack is folded.
func (s *Snapshot) Graph(ctx context.Context, template string) (*Graph, error) {
	picture, internal, err := s.checker.Graph(ctx, template)
	report, err := publicReport(internal, err)
	if err != nil {
		return nil, err
	}
	return &Graph{Mermaid: picture.Mermaid(), DOT: picture.DOT(), Report: report}, nil
}

// LossGraph draws only the ways from the edits to what they destroy, as Mermaid, with paths relative to dir.
// It returns "" if nothing is lost.
func (p *Plan) LossGraph(dir string) string {
	d := describer{dir: dir, places: map[Location]string{}, edits: map[Location]string{}}
	changes := append(moreslices.Map(p.Changes, d.change), moreslices.Map(p.Elsewhere, d.change)...)
	picture := graph.Losses(graph.Stack{Changes: changes})
	if picture == nil {
		return ""
	}
	return picture.Mermaid()
}

var internalActions = map[Action]plan.Action{
	Create:     plan.Create,
	Update:     plan.Update,
	MayReplace: plan.MayReplace,
	Replace:    plan.Replace,
	Forget:     plan.Forget,
	Delete:     plan.Delete,
	Forbidden:  plan.Forbidden,
}

// A describer converts changes for a picture. The members of a group have the same places, so it keeps their texts.
type describer struct {
	dir           string
	places, edits map[Location]string
}

func (d describer) place(at Location) string {
	if d.places[at] == "" {
		d.places[at] = fmt.Sprint(at)
	}
	return d.places[at]
}

func (d describer) step(step Related) string { return d.place(step.Location) + step.Message }

func (d describer) edit(at Location) string {
	if d.edits[at] == "" {
		d.edits[at] = graph.EditedLine(filepath.ToSlash(d.relative(at.Path)), at.Start.Line, at.Old)
	}
	return d.edits[at]
}

func (d describer) relative(path string) string {
	if name, err := filepath.Rel(d.dir, path); err == nil {
		return name
	}
	return path
}

func (d describer) change(c Change) graph.Change {
	change := graph.Change{
		Address:   c.Address,
		Type:      c.Type,
		Action:    internalActions[c.Action],
		Rebuild:   c.Rebuild,
		Partial:   c.Partial,
		Retained:  c.Retained,
		RenamedTo: c.RenamedTo,
		Loses:     c.Loses,
		When:      c.When,
	}
	if c.Location.Path != "" {
		change.Definition = d.place(c.Location)
	}
	for _, reason := range c.Reasons {
		if !reason.Forces {
			continue
		}
		cause := graph.Cause{Property: reason.Property}
		cause.Chain = moreslices.Map(reason.Chain, d.step)
		if reason.Edit.Path != "" {
			cause.Edit = d.edit(reason.Edit)
		}
		change.Causes = append(change.Causes, cause)
	}
	return change
}
