package assist

import (
	"fmt"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// mostValues bounds how many different values a hover lists.
const mostValues = 12

// describeValues says what a config key, a variable or an output is in each stack, or the part of it that some steps
// lead to. Stacks that agree share a line.
func (f *file) describeValues(of symbol, steps []program.Step) string {
	var descriptions []string
	stacks := map[string][]string{}
	for _, each := range f.Instances(f.projectPath()) {
		description := f.describeValue(each.Stack, of, steps)
		if description == "" {
			continue
		}
		if stacks[description] == nil {
			descriptions = append(descriptions, description)
		}
		label := each.Label
		if name := program.StackOf(each.Stack).Name; name.Known() {
			label = markdown.Code(name.Str)
		}
		stacks[description] = append(stacks[description], label)
	}
	if len(descriptions) == 1 {
		return "Value: " + descriptions[0]
	}
	var lines []string
	for _, description := range descriptions[:min(len(descriptions), mostValues)] {
		lines = append(lines, "In "+authoring.SomeOf(stacks[description])+": "+description)
	}
	if more := len(descriptions) - mostValues; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more", more))
	}
	if len(lines) == 0 {
		return ""
	}
	return markdown.Paragraphs("Value:", markdown.Bullets(lines))
}

func (f *file) describeValue(s *eval.Stack, of symbol, steps []program.Step) string {
	if s.Template.Language == nil {
		return "" // the project does not parse
	}
	var v *value.Value
	switch {
	case of.kind == answer.Parameter:
		v = program.ConfigValue(s, of.name)
	case of.kind == answer.Value && s.Template.Locals.Get(of.name) != nil:
		v = s.Local(of.name)
	case of.kind == answer.Attribute && s.Template.Outputs.Get(of.name) != nil:
		v = s.Output(of.name)
	}
	isSecret := value.Sensitive(of.name) || of.kind == answer.Parameter && f.isSecretSetting(of.name)
	for _, step := range steps {
		v = v.Select(keyOf(step))
		isSecret = isSecret || value.Sensitive(step.Name)
	}
	switch {
	case v == nil && of.kind == answer.Parameter:
		return "not set"
	case v == nil || v.Kind == value.Failed:
		return ""
	case v.IsTerm(value.Parameter) && v.Term.Name == of.name:
		return "not set in any file"
	case program.Referent(s, v) != nil:
		return "the resource " + markdown.Code(program.Referent(s, v).Name)
	}
	description := authoring.DescribeValue(v)
	if isSecret && v.Kind != value.Bool || v.Secret || v.HoldsSecret() || isMadeOfSecret(s, v) {
		description = authoring.DescribeValue(value.NewString("").Hidden())
	}
	if of.kind == answer.Parameter && v.Span.Valid() {
		description += ", from " + authoring.LineLink(f.path, v.Span)
	}
	return description
}

// isMadeOfSecret reports whether a part of a value is a secret to anything else in the program: a property that takes one,
// a call of fn::secret, or a variable with a name such as "password". Only evaluating it all shows that.
func isMadeOfSecret(s *eval.Stack, v *value.Value) bool {
	for _, r := range s.Resources.All {
		r.Properties()
	}
	for name := range s.Template.Outputs.Names() {
		s.Output(name)
	}
	for name := range s.Template.Locals.Names() {
		keepNamedSecrets(s, name, s.Local(name))
	}
	for _, p := range s.Template.Parameters.All {
		keepNamedSecrets(s, p.Name, s.Parameter(p.Name))
	}
	return authoring.WrittenAsSecret(s, v)
}

func keepNamedSecrets(s *eval.Stack, name string, v *value.Value) {
	switch {
	case v == nil || v.Kind == value.Bool:
	case value.Sensitive(name):
		s.KeepSecret(v)
	case v.Quotable():
		for _, field := range v.Fields {
			keepNamedSecrets(s, field.Name, field.Value)
		}
	}
}
