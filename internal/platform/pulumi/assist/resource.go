package assist

import (
	"cmp"
	"slices"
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

// typeOf returns the type of a resource as it is written. It is never nil, but nothing may be known of it.
func (f *file) typeOf(resource *syntax.Node) *schema.Type {
	t, _ := packages.Resource(f.types(), textOf(child(resource, "type")))
	return t
}

func (f *file) resourceWord(name string, written *syntax.Node) *word {
	token := textOf(child(written, "type"))
	return &word{
		name: name, kind: answer.Resource, detail: token, symbol: symbol{answer.Resource, name},
		doc: func() string {
			t := f.typeOf(written)
			stake := authoring.DescribeStake(t.Stake)
			if child(written, "get") != nil || token == program.StackReference {
				stake = "It is only read, so no update changes it."
			}
			return markdown.Paragraphs(
				markdown.Heading("resource", name, token), markdown.Escape(t.Description), stake,
				markdown.Bullets(f.resourceFacts(name, written)),
			)
		},
		value: f.resourcePlace,
	}
}

// resourceFacts lists what decides a resource's fate, beside its properties.
func (f *file) resourceFacts(key string, written *syntax.Node) (facts []string) {
	if name := textOf(child(written, "name")); name != "" && name != key {
		facts = append(facts, "Its URN has the name "+markdown.Code(name)+", whatever its key")
	}
	if f.hasOption(written, "protect") {
		facts = append(facts, "Protected: an update that would delete or replace it is refused")
	}
	if f.hasOption(written, "retainOnDelete") {
		facts = append(facts, "Retained: it stays in the cloud when it leaves the stack")
	}
	return facts
}

// hasOption reports whether an option that children inherit is written as true for a resource, or for its parents.
func (f *file) hasOption(resource *syntax.Node, name string) bool {
	for range program.LongestAncestry {
		if option := child(resource, "options", name); option != nil {
			return option.Bool
		}
		parent := child(resource, "options", "parent")
		if parent == nil {
			break
		}
		resource = f.shapeOf(parent, 0).resource
	}
	return false
}

func (f *file) resourcePlace(resource *syntax.Node) *place {
	at := keywords("key", program.Language().ResourceKeys, func(name string, _ *syntax.Node) *place {
		switch name {
		case "type":
			types := f.typePlace()
			types.isResourceType = true
			return types
		case "properties":
			return f.inputsOf(resource).place()
		case "options":
			return f.optionsPlace(resource)
		case "get":
			return keywords("key", program.GetKeys, func(name string, _ *syntax.Node) *place {
				if name == "id" {
					return anyValue(nil)
				}
				return &place{computed: true, keys: func() []*word { return f.outputWords(resource) }}
			}, "id")
		}
		return nil
	}, "type")
	keys := at.keys()
	if !packages.IsProvider(textOf(child(resource, "type"))) {
		keys = slices.DeleteFunc(keys, func(w *word) bool { return w.name == "defaultProvider" })
	}
	at.keys = func() []*word { return keys }
	return at
}

// optionsPlace is the place of a resource's options.
func (f *file) optionsPlace(resource *syntax.Node) *place {
	return keywords("option", program.OptionKeys, func(name string, _ *syntax.Node) *place {
		switch name {
		case "ignoreChanges", "replaceOnChanges", "hideDiffs":
			return listOf(f.inputsOf(resource).pathPlace())
		case "additionalSecretOutputs":
			return listOf(oneOf(f.outputWords(resource)...))
		case "aliases":
			return listOf(f.aliasPlace(resource))
		case "customTimeouts":
			return keywords("timeout", program.TimeoutKeys, nil)
		case "protect":
			at := booleans()
			at.computed = true
			return at
		case "import", "version", "pluginDownloadURL":
			return nil
		}
		return cmp.Or(referringOption(name, resource), anyValue(nil))
	})
}

// referringOption is the place of an option that names other resources, and nil for any other. Self may be nil.
func referringOption(name string, self *syntax.Node) *place {
	wantsProvider := strings.HasPrefix(name, "provider")
	one := &place{computed: true, takes: func(r *model.Resource) bool {
		return r.Node != self && (!wantsProvider || packages.IsProvider(r.Type.Str))
	}}
	switch name {
	case "parent", "deletedWith", "provider":
		return one
	case "dependsOn", "replaceWith", "providers":
		return listOf(one)
	}
	return nil
}

func listOf(item *place) *place {
	return &place{computed: item.computed, isList: true, item: func() *place { return item }}
}

func (f *file) aliasPlace(resource *syntax.Node) *place {
	at := keywords("alias", program.AliasKeys, func(name string, _ *syntax.Node) *place {
		switch name {
		case "type":
			return f.typePlace()
		case "noParent":
			return booleans()
		}
		return referringOption(name, resource)
	})
	at.computed = true
	return at
}

// typePlace is the place of a resource type's token.
func (f *file) typePlace() *place {
	return &place{
		values: func(typed string) (words []*word, start int) {
			for _, token := range f.bestTokens(f.resourceTokens(), typed) {
				words = append(words, f.typeWord(token))
			}
			return words, 0
		},
		scalar: func(written *syntax.Node, _ int) (*word, source.Span) {
			if _, ok := packages.ParseToken(written.Text); !ok {
				return nil, written.Span
			}
			return f.typeWord(written.Text), model.Within(written.Span, written.Text)
		},
	}
}

// typeWord is the meaning of a token, or of its start "package:".
func (f *file) typeWord(token string) *word {
	if strings.HasSuffix(token, ":") {
		return &word{name: token, kind: answer.Folder, detail: "package", isLiteral: true}
	}
	return &word{name: token, kind: answer.Type, doc: func() string {
		t, exists := packages.Resource(f.types(), token)
		if !exists {
			return ""
		}
		var replacing []string
		for _, field := range authoring.Fields(t.Properties) {
			if t.EffectOf([]string{field.Name}) == schema.Replace {
				replacing = append(replacing, field.Name)
			}
		}
		return markdown.Paragraphs(
			markdown.Heading("type", token, ""), markdown.Escape(t.Description), authoring.DescribeStake(t.Stake),
			listNames("Required", input{file: f, owner: t, property: t.Properties}.required()),
			listNames("Replaced by a change of", replacing),
			f.DescribeSupport(t.Support), describeSource(t),
		)
	}}
}

func listNames(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	var written []string
	for _, name := range names {
		written = append(written, markdown.Code(name))
	}
	return label + ": " + strings.Join(written, ", ") + "."
}

// describeSource says how far to trust what is known of a type or a function, unless that is from its own schema.
func describeSource(t *schema.Type) string {
	pkg := packages.PackageOf(t.Name)
	command := markdown.Code("pulumi package get-schema " + pkg + " > .stack-lint/schemas/" + pkg + ".json")
	switch {
	case pkg == "pulumi":
	case packages.SourceOf(t) == packages.None:
		return "There is no schema for it here. To add one, run " + command + "."
	case packages.SourceOf(t) == packages.Derived:
		return "This is worked out from the type that the package is generated from. For its own schema, run " + command + "."
	}
	return ""
}
