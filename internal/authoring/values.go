package authoring

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

const (
	// maxStacks bounds how many nested stacks are evaluated for one hover.
	maxStacks = 2000
	// maxShown bounds how many distinct values a hover lists.
	maxShown = 6
)

// An Instance is one evaluated stack that is made from a template. A template that
// is nested twice, or deployed with two environments, has two. The Label is Markdown.
type Instance struct {
	*eval.Stack
	Label string
}

// Instances evaluates the stacks that a template is part of. Nothing is evaluated before it is asked for.
func (p *Project) Instances(path string) (found []Instance) {
	unit := p.Platform.Reader.Unit(path)
	left := maxStacks
	var visit func(s *eval.Stack, deployment string)
	visit = func(s *eval.Stack, deployment string) {
		left--
		if s.Template != nil && p.Platform.Reader.Unit(s.Template.Doc.File.Path) == unit {
			if s.Owner != nil {
				deployment = markdown.Code(s.Owner.Address) + " of " + deployment
			}
			found = append(found, Instance{s, deployment})
			return
		}
		for _, r := range s.Resources.All {
			if left <= 0 || r.Member != nil && r.Member.Alike {
				continue
			}
			if child := r.Child(); child != nil {
				visit(child, deployment)
			}
		}
	}
	for _, request := range p.StacksOrSelf(path) {
		version := request.New
		loader := p.Loader
		if version.Files != nil {
			loader = request.Loader(&version)
		}
		top, err := eval.New(eval.Input{
			Title:        p.Platform.Title,
			Semantics:    p.Platform.Semantics,
			Files:        loader,
			Types:        p.TypesOf(request),
			Template:     version.Template,
			Environments: version.Environments,
			Parameters:   version.Parameters,
			Masked:       version.Masked,
		})
		if err != nil {
			continue
		}
		deployment := markdown.Escape(Relative(path, version.Template))
		if deployment == "." {
			deployment = "this folder"
		}
		var with []string
		for _, environment := range version.Environments {
			with = append(with, markdown.Escape(Relative(path, environment)))
		}
		if len(with) > 0 {
			deployment += " with " + strings.Join(with, ", ")
		}
		visit(top, deployment)
	}
	return found
}

// PerInstance lists what something is in each stack of a template, or says it once if it is the same in all.
func (p *Project) PerInstance(path, noun string, describe func(*eval.Stack) string) string {
	var distinct, lines []string
	for _, each := range p.Instances(path) {
		description := describe(each.Stack)
		if description != "" && !slices.Contains(distinct, description) {
			distinct = append(distinct, description)
			lines = append(lines, "In "+each.Label+": "+description)
		}
	}
	switch {
	case len(lines) == 0:
		return ""
	case len(lines) == 1:
		return noun + ": " + distinct[0]
	case len(lines) > maxShown:
		lines = append(lines[:maxShown], fmt.Sprintf("%d more", len(lines)-maxShown))
	}
	return markdown.Paragraphs(noun+":", markdown.Bullets(lines))
}

// DescribeParameterValues says what the value of a template's parameter is, and where it comes from.
func (p *Project) DescribeParameterValues(path string, parameter *model.Parameter) string {
	return p.PerInstance(path, "Value", func(s *eval.Stack) string {
		v := s.Parameter(parameter.Name)
		switch {
		case v == nil || v.Kind == value.Failed:
			return ""
		case v.IsTerm(value.Parameter) && v.Term.Name == parameter.Name:
			return "given at deployment"
		case IsSecret(parameter) || WrittenAsSecret(s, v):
			v = value.NewString("").At(v.Span).Hidden()
		}
		if !v.Span.Valid() {
			return DescribeValue(v)
		}
		return DescribeValue(v) + ", from " + LineLink(path, v.Span)
	})
}

// WrittenAsSecret reports whether a value comes from a place that some hidden parameter reads too, in any template of
// the tree.
func WrittenAsSecret(s *eval.Stack, v *value.Value) (secret bool) {
	top := s
	for top.Owner != nil {
		top = top.Owner.Stack
	}
	top.NoteSecrets()
	v.Sources(func(part *value.Value) bool {
		secret = secret || slices.Contains(s.Secrets, part.Span)
		return !secret
	})
	return secret
}
