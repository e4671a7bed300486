package assist

import (
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/schema"
)

// An input is a property at any depth: of a resource, of a function's arguments, or of a default provider's settings.
type input struct {
	*file
	// owner is the resource type or the function. Resource is what is written for a resource, and otherwise nil.
	owner                 *schema.Type
	resource              *syntax.Node
	isFunction, isSetting bool
	// path leads to the property, with "*" for an item of a list. The property is nil if the schema lacks it.
	path     []string
	property *schema.Property
}

// inputsOf returns all of a resource's properties, as one map.
func (f *file) inputsOf(resource *syntax.Node) input {
	t := f.typeOf(resource)
	return input{file: f, owner: t, resource: resource, property: t.Properties}
}

// field returns the input under a key of this one, or under "*" the item of a list.
func (in input) field(name string) input {
	in.path = append(slices.Clip(in.path), name)
	in.property = partOf(in.property, name)
	return in
}

// partOf returns the schema of a field or an item, or nil.
func partOf(p *schema.Property, name string) *schema.Property {
	switch {
	case p == nil:
		return nil
	case p.Fields[name] != nil:
		return p.Fields[name]
	}
	return p.Element
}

func (in input) isDerived() bool { return packages.SourceOf(in.owner) == packages.Derived }

// required lists the fields that a map must have.
func (in input) required() []string {
	names := in.property.Required
	if in.isDerived() {
		names = packages.LikelyRequired(in.owner, in.isFunction, indexed(in.path))
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return in.property.Fields[name] == nil || in.property.Fields[name].Default != nil
	})
}

// indexed puts the first item in the place of each "*".
func indexed(path []string) []string {
	path = slices.Clone(path)
	for i, step := range path {
		if step == "*" {
			path[i] = "0"
		}
	}
	return path
}

// shown is the property as it is described. A derived one accepts more kinds than are meant, to raise no false alarm.
func (in input) shown() *schema.Property {
	if in.property == nil {
		return &schema.Property{}
	}
	p := *in.property
	if in.isDerived() {
		p.Also = nil
	}
	if p.Sensitive {
		p.Default = nil
	}
	return &p
}

func (in input) typeName() string { return authoring.TypeName(in.shown()) }

func (in input) place() *place {
	at := &place{
		computed: !in.isSetting,
		keys:     in.fieldWords,
		otherKey: func(pair *syntax.Pair) *word {
			isMisspelt := in.property != nil && in.property.Fields != nil && !in.property.Open
			if isMisspelt || in.isSetting || in.shown().Sensitive {
				return nil
			}
			return in.field(pair.Name).word(false)
		},
		item:   func() *place { return in.field("*").place() },
		isList: in.shown().Kind == schema.List,
	}
	var allowed []*word
	for _, plain := range authoring.AllowedValues(in.shown()) {
		text, isText := plain.(string)
		if !isText {
			text = authoring.FromPlain(plain).JSONText()
		}
		allowed = append(allowed, &word{name: text, kind: answer.Value, isLiteral: !isText})
	}
	at.values = oneOf(allowed...).values
	return at
}

func (in input) fieldWords() (words []*word) {
	if in.property == nil {
		return nil
	}
	required := in.required()
	for _, field := range authoring.Fields(in.property) {
		// For Terraform's block of that name, Pulumi has the option customTimeouts.
		if field.Name == "timeouts" && len(in.path) == 0 && in.isDerived() && packages.IsBridged(in.owner) {
			continue
		}
		w := in.field(field.Name).word(slices.Contains(required, field.Name))
		w.deprecated = field.Deprecated
		words = append(words, w)
	}
	return words
}

func (in input) word(required bool) *word {
	p := in.shown()
	return &word{
		name: in.path[len(in.path)-1], kind: answer.Property, detail: in.typeName(), required: required,
		opens: p.Kind == schema.Map || p.Kind == schema.List,
		doc:   func() string { return in.describe(required) },
		value: func(*syntax.Node) *place { return in.place() },
	}
}

func (in input) describe(required bool) string {
	p := in.shown()
	noun := "property"
	var effect, source string
	switch {
	case in.isFunction:
		noun = "argument"
	case packages.IsProvider(in.owner.Name):
		effect = in.describeProviderEffect()
	case in.owner.Name != program.StackReference:
		effect = in.describeEffect()
	}
	if packages.SourceOf(in.owner) == packages.None {
		source = describeSource(in.owner)
	}
	return markdown.Paragraphs(
		markdown.Heading(noun, in.path[len(in.path)-1], in.typeName()), markdown.Escape(p.Description), effect,
		markdown.Bullets(authoring.PropertyFacts(p, required)), in.DescribeSupport(p.Support), source,
	)
}

func (in input) planned() authoring.Resource {
	return authoring.Resource{Types: in.types(), Type: in.owner, Written: child(in.resource, "properties").Lookup}
}

// describeEffect says what a change does to the resource under its options, and what a replacement costs.
func (in input) describeEffect() string {
	if in.isListedIn("ignoreChanges") {
		return "Changing it has no effect on a resource that exists, since `ignoreChanges` lists it."
	}
	sentences := []string{in.planned().DescribeEffect(in.path)}
	switch {
	case in.isListedIn("replaceOnChanges"):
		sentences[0] = "**Changing it replaces the resource**, since `replaceOnChanges` lists it."
	case in.planned().WorstImpact(in.path).Effect == schema.InPlace:
		return sentences[0]
	}
	sentences = append(sentences, authoring.DescribeStake(in.owner.Stake))
	if in.hasOption(in.resource, "protect") {
		sentences = append(sentences, "It is protected, so Pulumi refuses to replace it.")
	} else if first := child(in.resource, "options", "deleteBeforeReplace"); first != nil && first.Bool {
		sentences = append(sentences, "The old one is deleted before the new one is made.")
	}
	return strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}

// describeProviderEffect says what a change of a provider's setting does to the resources that it serves.
func (in input) describeProviderEffect() string {
	switch worst := in.planned().WorstImpact(in.path); {
	case worst.Effect == schema.InPlace:
		return "Changing it replaces no resource."
	case worst.Effect == schema.Replace && !worst.Uncertain:
		return "**Changing it replaces every resource of this provider.**"
	}
	return "**Changing it may replace every resource of this provider.**"
}

// isListedIn reports whether an option has the path of the property, or of one that holds it.
func (in input) isListedIn(option string) bool {
	list := child(in.resource, "options", option)
	return list != nil && slices.ContainsFunc(list.Items, func(item *syntax.Node) bool {
		steps, err := program.PropertyPath(item)
		return err == nil && len(steps) <= len(in.path) &&
			slices.EqualFunc(steps, in.path[:len(steps)], func(step program.Step, name string) bool {
				return step.Name == name || step.Name == "*"
			})
	})
}

// follow returns the input at the end of a written path.
func (in input) follow(steps []program.Step) input {
	for _, step := range steps {
		if _, err := strconv.Atoi(step.Name); err == nil && step.Form == program.Index {
			step.Name = "*"
		}
		in = in.field(step.Name)
	}
	return in
}

// pathPlace is the place of a path among the inputs, such as "rules[*].port".
func (in input) pathPlace() *place {
	return &place{
		values: func(typed string) ([]*word, int) {
			start := strings.LastIndexByte(typed, '.') + 1
			steps, _ := program.PropertyPath(stringNode(typed[:start])) // an empty or faulty path starts at the top
			return in.follow(steps).nextSteps(), start
		},
		scalar: func(written *syntax.Node, offset int) (*word, source.Span) {
			steps, _ := program.PropertyPath(written) // a faulty path has no steps
			at := slices.IndexFunc(steps, func(step program.Step) bool { return step.Span.Contains(offset) })
			if at < 0 || steps[at].Form == program.Index {
				return nil, written.Span
			}
			return named(in.follow(steps[:at]).nextSteps(), steps[at].Name), steps[at].Span
		},
	}
}

// nextSteps returns what may follow in a path: the schema's fields, and the keys that the resource gives a free map.
func (in input) nextSteps() (words []*word) {
	written := child(in.resource, "properties").Lookup(indexed(in.path))
	fields := in.fieldWords()
	if len(fields) == 0 && !in.shown().Sensitive {
		for _, pair := range pairsOf(written) {
			if !strings.ContainsAny(pair.Name, ".[$:") {
				fields = append(fields, in.field(pair.Name).word(false))
			}
		}
	}
	// What the resource sets is the most likely to be meant.
	var unset []*word
	for _, w := range fields {
		w.required = false
		forms := []*word{w}
		if p := in.field(w.name).shown(); p.Kind == schema.List && p.Element != nil && p.Element.Fields != nil {
			forms = append(forms, &word{name: w.name + "[*]", kind: answer.Property, detail: "each item"})
		}
		if pair := written.Pair(w.name); pair != nil {
			w.declared = model.Within(pair.Key, pair.Name)
			words = append(words, forms...)
		} else {
			unset = append(unset, forms...)
		}
	}
	return append(words, unset...)
}

// stringNode makes a node of a text that is being typed, for the parsers of paths.
func stringNode(text string) *syntax.Node {
	return &syntax.Node{Kind: syntax.String, Text: text, Span: source.NewFile("", text).Span(0, len(text))}
}
