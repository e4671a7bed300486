package assist

import (
	"path/filepath"
	"slices"
	"strconv"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// This file has all that shows a value. One is hidden if it is declared or named as a secret, or if any part of it is
// written where the linter would mask it, as a plain variable's default is that goes to a database's password.

const hiddenNote = "Its value is hidden."

// A screen describes values, and hides the secret ones.
type screen struct {
	// secrets are the places that the check of the module's stacks has found, and byText those that a file shows by itself.
	secrets []source.Span
	byText  func(*source.File) []source.Span
	// blind is set if a part of the module cannot be read, and so may be what makes a value secret. None is shown then.
	blind bool
}

func (m *module) screen() screen {
	scanned := map[*source.File][]source.Span{}
	return screen{m.Secrets(m.someFile()), func(file *source.File) []source.Span {
		if _, known := scanned[file]; !known {
			scanned[file] = m.Platform.FindSecrets(file, false, value.Sensitive)
		}
		return scanned[file]
	}, m.Incomplete}
}

func (s screen) hides(v *value.Value) (hidden bool) {
	v.Sources(func(part *value.Value) bool {
		if at := part.Span; at.Valid() && part.Scalar() {
			overlaps := func(secret source.Span) bool {
				return secret.Valid() && secret.File.Path == at.File.Path && secret.Start < at.End && at.Start < secret.End
			}
			hidden = hidden || slices.ContainsFunc(s.secrets, overlaps) || slices.ContainsFunc(s.byText(at.File), overlaps)
		}
		return !hidden
	})
	return hidden || v.HoldsSecret()
}

func (s screen) describe(v *value.Value) string {
	switch {
	case s.blind || v == nil || v.Kind == value.Failed:
		return ""
	case s.hides(v):
		return "a hidden value"
	}
	return authoring.DescribeValue(v)
}

// perStack lists what something is in each stack of the module. If the question comes from a module call, or from one
// of its outputs, the other callers' stacks are left out.
func (m *module) perStack(noun string, describe func(*eval.Stack) string) string {
	return m.PerInstance(m.someFile(), noun, func(s *eval.Stack) string {
		if from := filepath.Dir(m.path); from != m.dir && !m.IsEnvironment(m.path) {
			if s.Owner == nil || config.ModuleOf(s.Owner.Stack.Template).Dir != from {
				return ""
			}
			if m.call != "" && config.BlockOf(s.Owner.Definition).Name != m.call {
				return ""
			}
		}
		return describe(s)
	})
}

// variableValues gives a variable's default, and its value in each stack with where that is written.
func (m *module) variableValues(p *model.Parameter) string {
	if p.Hidden || p.Type == nil || p.Secret() {
		return hiddenNote
	}
	screen := m.screen()
	var fallback string
	if text := screen.describe(p.Default); text != "" {
		fallback = "Default: " + text
	}
	onlyDefault := true
	values := m.perStack("Value", func(s *eval.Stack) string {
		v := s.Parameter(p.Name)
		text := screen.describe(v)
		switch {
		case text == "":
			return ""
		case p.Default != nil && v.Span == p.Default.Span:
			return "the default"
		case v.IsTerm(value.Parameter) && s.Owner == nil:
			onlyDefault = onlyDefault && p.Default != nil
			return "given at deployment"
		case v.Span.Valid():
			text += ", from " + authoring.LineLink(m.path, v.Span)
		}
		onlyDefault = false
		return text
	})
	if onlyDefault {
		return fallback
	}
	return markdown.Paragraphs(fallback, values)
}

func (m *module) localValues(name string) string {
	if value.Sensitive(name) {
		return hiddenNote
	}
	screen := m.screen()
	return m.perStack("Value", func(s *eval.Stack) string { return screen.describe(s.Local(name)) })
}

func (m *module) outputValues(output *model.Output) string {
	if details := config.OutputOf(output); details.Sensitive || details.Ephemeral || value.Sensitive(output.Name) {
		return hiddenNote
	}
	screen := m.screen()
	return m.perStack("Value", func(s *eval.Stack) string { return screen.describe(s.Output(output.Name)) })
}

// instanceCounts says how many instances a repeated block has. It leaves their keys out.
func (m *module) instanceCounts(r *model.Resource) string {
	if r.Repeat == nil {
		return ""
	}
	screen := m.screen()
	return m.perStack("Instances", func(s *eval.Stack) string {
		definition := s.Template.Resources.Get(r.Name)
		if definition == nil || screen.hides(s.RepeatValue(definition)) {
			return ""
		}
		count := 0
		for _, instance := range s.Instances(definition) {
			switch exists := instance.Exists(); {
			case exists.Kind != value.Bool:
				return "decided at deployment"
			case exists.Bool:
				count++
			}
		}
		return strconv.Itoa(count)
	})
}
