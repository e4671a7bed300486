package assist

import (
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// configWord is the meaning of a config key, declared or not. The name has no namespace, unless that is another's.
func (f *file) configWord(name string) *word {
	declared := f.module.Parameters.Get(name)
	w := &word{name: name, kind: answer.Parameter, symbol: symbol{answer.Parameter, name}}
	var description string
	var facts []string
	if declared != nil {
		w.detail = declared.TypeName
		description = declared.Description
		facts = configFacts(declared)
	}
	w.doc = func() string {
		heading := markdown.Heading("config", name, w.detail)
		return markdown.Paragraphs(heading, markdown.Escape(description), markdown.Bullets(facts), f.describeSetting(name))
	}
	w.more = func() string { return f.describeValues(w.symbol, nil) }
	return w
}

func configFacts(p *model.Parameter) (facts []string) {
	if p.Hidden {
		facts = append(facts, "Secret")
	}
	if key := program.StoredKey(p); key != p.Name {
		facts = append(facts, "Stacks set it as "+markdown.Code(key))
	}
	if p.Default == nil {
		facts = append(facts, "Each stack must set it")
	}
	return facts
}

// configShape has the fields that the default or any stack gives a config key. A secret has none.
func (f *file) configShape(name string) (s shape) {
	declared := f.module.Parameters.Get(name)
	if value.Sensitive(name) || f.isSecretSetting(name) || declared != nil && declared.Hidden {
		return s
	}
	if declared != nil {
		name = program.StoredKey(declared)
		s.nodes = append(s.nodes, child(declared.Node, "default"), child(declared.Node, "value"))
	}
	for _, pair := range f.stackEntries() {
		if program.ConfigName(f.module, pair.Name) == name {
			s.nodes = append(s.nodes, pair.Value)
		}
	}
	return s
}

// stackEntries returns the config of all stacks, as it is written.
func (f *file) stackEntries() (pairs []syntax.Pair) {
	for _, doc := range f.stackFiles() {
		pairs = append(pairs, pairsOf(child(doc.Root, "config"))...)
	}
	return pairs
}

// configNames lists the config keys that "${...}" can read: those that are declared, and those that a stack sets.
func (f *file) configNames() []string {
	names := slices.Sorted(f.module.Parameters.Names())
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, setting := range program.ProjectOf(f.module).Settings {
		add(setting.Name)
	}
	for _, pair := range f.stackEntries() {
		if !f.isAtCursor(pair.Key) {
			add(f.readAs(pair.Name))
		}
	}
	return names
}

// readAs returns the name by which the program reads a key of a stack's file.
func (f *file) readAs(written string) string {
	name := program.ConfigName(f.module, written)
	for _, p := range f.module.Parameters.All {
		if program.StoredKey(p) == name {
			return p.Name
		}
	}
	return name
}

// configDeclaration is the meaning of a key of the project's "config".
func (f *file) configDeclaration(pair *syntax.Pair) *word {
	w := f.configWord(program.ConfigName(f.module, pair.Name))
	w.value = func(*syntax.Node) *place { return configDeclarationPlace() }
	return w
}

func configDeclarationPlace() *place {
	language := program.Language()
	return keywords("key", language.ParameterKeys, func(name string, _ *syntax.Node) *place {
		switch name {
		case "type":
			var types []*word
			for _, name := range []string{"string", "integer", "boolean", "array", "object"} {
				types = append(types, &word{name: name, kind: answer.Type})
			}
			return oneOf(types...)
		case "items":
			item := configDeclarationPlace()
			keys := item.keys()
			item.keys = func() []*word { return []*word{named(keys, "type"), named(keys, "items")} }
			return item
		}
		return nil
	})
}

// stackPlace is the root of a stack's file.
func (f *file) stackPlace() *place {
	top := keywords("section", program.StackKeys, func(name string, written *syntax.Node) *place {
		if name != "config" {
			return nil
		}
		return &place{
			keys:     func() []*word { return f.unsetKeys(written) },
			otherKey: func(pair *syntax.Pair) *word { return f.stackKeyWord(pair.Name) },
		}
	})
	keys := top.keys()
	named(keys, "config").opens = true
	top.keys = func() []*word { return keys }
	return top
}

// unsetKeys returns the keys that a stack's config could set as well: the project's, and the providers' settings.
func (f *file) unsetKeys(config *syntax.Node) (words []*word) {
	isSet := map[string]bool{}
	for _, pair := range config.Pairs {
		if !f.isAtCursor(pair.Key) {
			isSet[f.readAs(pair.Name)] = true
		}
	}
	names := f.configNames()
	for _, ref := range f.module.References {
		if ref.Kind == model.ParameterName {
			names = append(names, ref.Name)
		}
	}
	for _, pkg := range f.packagesInUse() {
		provider, _ := packages.Resource(f.types(), packages.ProviderPrefix+pkg)
		for _, field := range authoring.Fields(provider.Properties) {
			names = append(names, pkg+":"+field.Name)
		}
	}
	for _, name := range names {
		if isSet[name] {
			continue
		}
		isSet[name] = true
		declared := f.module.Parameters.Get(name)
		if declared != nil {
			name = program.StoredKey(declared)
		}
		if project := program.ProjectOf(f.module).Name; project != nil && !strings.Contains(name, ":") {
			name = project.Str + ":" + name
		}
		w := f.stackKeyWord(name)
		w.required = declared != nil && declared.Default == nil
		words = append(words, w)
	}
	return words
}

// stackKeyWord is the meaning of a key of a stack's config.
func (f *file) stackKeyWord(written string) *word {
	name := f.readAs(written)
	w := f.configWord(name)
	w.name = written
	declared := f.module.Parameters.Get(name)
	if setting := f.setting(name); setting != nil {
		w.kind = answer.Property
		w.detail = setting.typeName()
		w.value = func(*syntax.Node) *place { return setting.place() }
	} else if declared != nil && declared.Type != nil && declared.Type.Kind == schema.Boolean {
		w.value = func(*syntax.Node) *place { return booleans() }
	}
	return w
}

// setting returns the input of a default provider that a config key such as "aws:region" gives, or nil.
func (f *file) setting(key string) *input {
	pkg, name, ok := strings.Cut(key, ":")
	if !ok {
		return nil
	}
	provider, _ := packages.Resource(f.types(), packages.ProviderPrefix+pkg)
	if provider.Properties.Fields[name] == nil {
		return nil
	}
	setting := input{file: f, owner: provider, property: provider.Properties, isSetting: true}.field(name)
	return &setting
}

// isSecretSetting reports whether a provider takes a config key for a secret, even if a stack has not encrypted it.
func (f *file) isSecretSetting(key string) bool {
	setting := f.setting(key)
	return setting != nil && setting.property.Sensitive
}

// describeSetting says what a config key of a provider's namespace is, or returns "".
func (f *file) describeSetting(key string) string {
	setting := f.setting(key)
	if setting == nil {
		return ""
	}
	return markdown.Paragraphs(
		"A setting of the default provider of "+markdown.Code(packages.PackageOf(key))+".",
		markdown.Escape(setting.property.Description),
		setting.describeProviderEffect(),
	)
}
