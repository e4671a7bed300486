package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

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
	describe := func(c Change) graph.Change { return c.forGraph(dir) }
	picture := graph.Losses(graph.Stack{Changes: moreslices.Map(slices.Concat(p.Changes, p.Elsewhere), describe)})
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

func (c Change) forGraph(dir string) graph.Change {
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
		change.Definition = fmt.Sprint(c.Location)
	}
	for _, reason := range c.Reasons {
		if !reason.Forces {
			continue
		}
		cause := graph.Cause{Property: reason.Property}
		cause.Chain = moreslices.Map(reason.Chain, func(step Related) string { return fmt.Sprint(step) })
		if at := reason.Edit; at.Path != "" {
			if name, err := filepath.Rel(dir, at.Path); err == nil {
				at.Path = name
			}
			cause.Edit = graph.EditedLine(filepath.ToSlash(at.Path), at.Start.Line, at.Old)
		}
		change.Causes = append(change.Causes, cause)
	}
	return change
}
