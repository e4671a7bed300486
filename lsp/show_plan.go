package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

// The result of commandPlan. docs/editors.md describes it, and its keys are promised.
type (
	planResult struct {
		Stacks []plannedStack `json:"stacks"`
		// Text has it all as plain text, for an editor that lays nothing out itself.
		Text string `json:"text"`
	}
	plannedStack struct {
		Template    string              `json:"template"`
		Deployments []plannedDeployment `json:"deployments"`
		Notes       []string            `json:"notes"`
		Mermaid     string              `json:"mermaid"`
	}
	plannedDeployment struct {
		Title   string      `json:"title"`
		Verdict string      `json:"verdict"`
		Entries []planEntry `json:"entries"`
	}
	planEntry struct {
		Severity string             `json:"severity"`
		Subject  string             `json:"subject"`
		Outcome  string             `json:"outcome"`
		Reasons  []string           `json:"reasons"`
		Location *protocol.Location `json:"location,omitzero"`
	}
)

var severityNames = [...]string{answer.Error: "error", answer.Warning: "warning", answer.Info: "info"}

// showPlan answers commandPlan. The document need not be open: a panel outlives the tab that it was opened from.
func (s *server) showPlan(raw []byte) (any, error) {
	document, err := decode[protocol.TextDocumentIdentifier](raw)
	if err != nil {
		return nil, err
	}
	if !document.URI.IsFile() {
		return nil, fmt.Errorf("%q is not a file; save it first", document.URI)
	}
	path := pathOf(document.URI)
	v, err := s.state.view(s.state.projectDir(path))
	if err != nil {
		return nil, err
	}
	entryOf := func(entry answer.PlanEntry) planEntry {
		out := planEntry{
			Severity: severityNames[entry.Severity], Subject: entry.Subject, Outcome: entry.Outcome,
			Reasons: append([]string{}, entry.Reasons...),
		}
		if entry.Path != "" && !entry.Old {
			out.Location = new(v.location(s.client.encoding(), entry.Location))
		}
		return out
	}
	deploymentOf := func(d answer.Deployment) plannedDeployment {
		return plannedDeployment{d.Title, d.Verdict, convert(d.Entries, entryOf)}
	}
	stackOf := func(p answer.StackPlan) plannedStack {
		return plannedStack{p.Template, convert(p.Deployments, deploymentOf), append([]string{}, p.Notes...), p.Mermaid}
	}
	return task(func(ctx context.Context) (any, error) {
		defer v.release()
		plans, err := v.Plans(ctx, path)
		if err != nil {
			return nil, err
		}
		return &planResult{Stacks: convert(plans, stackOf), Text: planText(plans)}, nil
	}), nil
}

func planText(plans []answer.StackPlan) string {
	var out strings.Builder
	for _, p := range plans {
		for _, d := range p.Deployments {
			fmt.Fprintf(&out, "%s\n%s\n\n", d.Title, d.Verdict)
			for _, entry := range d.Entries {
				fmt.Fprintf(&out, "  %s %s\n", entry.Subject, entry.Outcome)
				for _, reason := range entry.Reasons {
					fmt.Fprintf(&out, "      %s\n", reason)
				}
			}
			if len(d.Entries) > 0 {
				out.WriteString("\n")
			}
		}
		for _, note := range p.Notes {
			fmt.Fprintf(&out, "Note: %s\n\n", note)
		}
		fmt.Fprintf(&out, "The graph, in Mermaid:\n\n%s\n", p.Mermaid)
	}
	return out.String()
}
