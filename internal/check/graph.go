package check

import (
	"context"
	"fmt"
	"slices"

	"stack-lint/internal/check/graph"
	"stack-lint/internal/check/job"
	"stack-lint/internal/check/report"
	"stack-lint/internal/model"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/eval"
)

// Graph draws a root template's stack with the edit and its losses marked. It also returns the report that Plan gives.
func (c Checker) Graph(ctx context.Context, template string) (*graph.Picture, *report.Report, error) {
	w := c.Snapshot.Workspace
	template = c.templateAt(template)
	if c.isPlainFolder(template) {
		return nil, nil, fmt.Errorf("%s is a folder; a graph is of one template", template)
	}
	selections, err := c.Analyse(ctx, job.ForPlan, []string{template})
	if err != nil {
		return nil, nil, err
	}
	planned, err := c.Report(ctx, selections)
	if err != nil {
		return nil, nil, err
	}
	planned.Fold()
	describer := graph.Describer{Report: planned, Relative: w.Relative}
	var deployments []graph.Stack
	for _, s := range planned.Stacks {
		at := slices.IndexFunc(selections[0].Jobs, func(j *job.Job) bool {
			return j.Name == s.Name && j.Template == s.Template && slices.Equal(j.Environments, s.Environments)
		})
		deployments = append(deployments, describer.Describe(s, evaluate(selections[0].Jobs[at])))
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	if len(deployments) == 0 {
		return nil, nil, fmt.Errorf("%s is not a template", template)
	}
	return graph.Whole(deployments), planned, nil
}

// evaluate returns the new version of a job's stack, or nil. A job does not keep that, as it is large, and only a
// picture needs the resources that do not change.
func evaluate(j *job.Job) *eval.Stack {
	if slices.ContainsFunc(j.Diagnostics, func(d model.Diagnostic) bool { return d.Rule == model.RuleInternal }) {
		return nil // it would fail again
	}
	request := j.Request
	request.Ticket = nil
	return stack.Run(request).Stack
}
