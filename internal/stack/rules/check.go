package rules

import (
	"maps"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
)

// pass is one check of a tree of stacks.
type pass struct {
	findings []model.Diagnostic
	// templates holds the templates checked so far, each with the surest way in which it was reached.
	templates map[*model.Module]model.Reach
}

func (p *pass) report(d model.Diagnostic) { p.findings = append(p.findings, d) }

// A Reviewer is an eval.Semantics that can only judge some faults of evaluation once it has them all.
type Reviewer interface {
	// Review returns the findings that stand. It may overwrite those that it is given.
	Review(top *eval.Stack, findings []model.Diagnostic) []model.Diagnostic
}

// Check evaluates a top stack and all that is nested in it. Evaluation is lazy and reports faults as it meets them,
// so most of the work is to ask for every parameter, resource, output and condition once.
//
// It returns the findings and the templates that were evaluated. A template that is used twice may give the same
// finding twice; the caller removes repeats.
func Check(top *eval.Stack, release Release) (findings []model.Diagnostic, templates []*model.Module) {
	p := &pass{templates: map[*model.Module]model.Reach{}}
	for _, file := range top.EnvironmentFiles {
		p.findings = append(p.findings, file.Findings...)
	}
	top.Release = release.Number
	p.stack(top)
	p.checkIncludes(top)
	p.checkSize(top)
	for _, use := range top.Uses {
		checkSupport(use, release)
	}
	for template, reach := range p.templates {
		p.checkVersion(template, reach, top.Title, release)
	}
	if reviewer, ok := top.Semantics.(Reviewer); ok {
		top.Findings = reviewer.Review(top, top.Findings)
	}
	return slices.Concat(p.withoutGuesses(top.Findings), p.findings), slices.Collect(maps.Keys(p.templates))
}

// stack evaluates everything in one stack. Of a group's members that are alike, only the first is checked.
func (p *pass) stack(s *eval.Stack) {
	t := s.Template
	if t != nil {
		p.template(t, s.Reach, s.Owner != nil)
		for _, parameter := range t.Parameters.All {
			s.Parameter(parameter.Name)
		}
	}
	for _, r := range s.Resources.All {
		if r.Member == nil || !r.Member.Alike {
			p.resource(r)
		}
	}
	if t == nil {
		return
	}
	for _, output := range t.Outputs.All {
		s.Output(output.Name)
	}
	for _, condition := range t.Conditions.All {
		s.Condition(condition.Name)
	}
	for _, local := range t.Locals.All {
		s.Local(local.Name)
	}
	checkCycles(s)
	if checker, ok := s.Semantics.(eval.StackChecker); ok && t.Language != nil {
		checker.CheckStack(s)
	}
}

func (p *pass) resource(r *eval.Resource) {
	r.Evaluate()
	if r.Type() != nil {
		r.Stack.Semantics.Check(r)
	}
	if child := r.Child(); child != nil {
		p.stack(child)
	} else if t := r.Template(); t != nil && t.Language == nil {
		p.template(t, r.Reach(), true)
	}
}

// template reports the faults that were found in reading a file. An error becomes a warning if the deployment may
// never get to it: the template is behind a condition, or the fault only counts in a nested template. A template is
// reported again only if it is now reached more surely than before.
func (p *pass) template(t *model.Module, reach model.Reach, nested bool) {
	if earlier, seen := p.templates[t]; seen && earlier <= reach {
		return
	}
	p.templates[t] = reach
	for _, d := range t.Findings {
		mayBeSkipped := reach != model.Reached && d.Rule != model.RuleSyntax
		harmlessAtTop := d.OnlyNested && !nested
		if d.Severity == model.Error && (mayBeSkipped || harmlessAtTop) {
			d.Severity = model.Warning
		}
		p.report(d)
	}
	p.checkUnusedParameters(t)
}
