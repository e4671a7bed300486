package packages

import (
	"embed"
	"strings"
	"sync"

	terraform "stack-lint/internal/platform/terraform/catalog"
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/schema"
)

// bridges maps each package that is bridged from Terraform to the provider that it wraps.
var bridges = map[string]string{
	"aws": "aws", "azure": "azurerm", "azuread": "azuread", "cloudflare": "cloudflare", "cloudinit": "cloudinit",
	"digitalocean": "digitalocean", "gcp": "google", "github": "github", "hcloud": "hcloud", "local": "local",
	"null": "null", "openstack": "openstack", "random": "random", "time": "time", "tls": "tls", "vault": "vault",
}

// nameTables has a file for each package whose tokens are not just Terraform's names in another case. A line is one of:
//
//	MODULE PREFIX...            "MODULE:SomeName" is PROVIDER_PREFIX_some_name; "-" is no prefix
//	MODULE:Name NAME            that type is PROVIDER_NAME
//	MODULE:Name.property NAME   that property is the argument NAME
//
// A module that has no line is its own prefix. tools/catalog/pulumi_names.py writes all of them but aws.txt.
//
//go:embed names/*.txt
var nameTables embed.FS

// A bridge finds the Terraform types of one package.
type bridge struct {
	provider string
	table    map[string][]string
	// resources and dataSources map a folded name, without the provider's, to the name in provider.Catalog.
	resources, dataSources func() map[string]string
}

var openBridges sync.Map

// bridgeOf returns nil for a package that is not bridged, or whose provider is not in Terraform's catalogue.
func bridgeOf(pkg string) *bridge {
	if b, known := openBridges.Load(pkg); known {
		return b.(*bridge)
	}
	if bridges[pkg] == "" || terraform.Named(bridges[pkg]) == nil {
		return nil
	}
	b := &bridge{provider: bridges[pkg], table: map[string][]string{}}
	release := terraform.Named(b.provider)[0]
	b.resources = sync.OnceValue(func() map[string]string { return b.index("", release.Resources()) })
	b.dataSources = sync.OnceValue(func() map[string]string { return b.index("data.", release.DataSources()) })
	table, _ := nameTables.ReadFile("names/" + pkg + ".txt")
	for line := range strings.Lines(string(table)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			b.table[strings.ToLower(words[0])] = words[1:]
		}
	}
	kept, _ := openBridges.LoadOrStore(pkg, b)
	return kept.(*bridge)
}

func (b *bridge) index(prefix string, names []string) map[string]string {
	byFolded := make(map[string]string, len(names))
	for _, name := range names {
		byFolded[fold(strings.TrimPrefix(name, b.provider))] = prefix + name
	}
	return byFolded
}

// prefixes returns what Terraform's names of a module's types may start with, after the provider's name.
func (b *bridge) prefixes(module string) []string {
	if listed := b.table[strings.ToLower(module)]; listed != nil {
		return listed
	}
	if module == "index" {
		return []string{"-"}
	}
	return []string{module}
}

// find returns Terraform's name among some for a module's type, or "".
func (b *bridge) find(names map[string]string, module, name string) string {
	if listed := b.table[strings.ToLower(module+":"+name)]; listed != nil {
		return names[fold(listed[0])]
	}
	for _, prefix := range b.prefixes(module) {
		if found := names[fold(prefix+name)]; found != "" {
			return found
		}
	}
	return ""
}

func bridgedOrigin(token Token, isFunction bool) *origin {
	b := bridgeOf(token.Package)
	switch {
	case b == nil:
		return nil
	case isFunction:
		return terraformOrigin(b.find(b.dataSources(), token.Module, strings.TrimPrefix(token.Name, "get")))
	}
	o := terraformOrigin(b.find(b.resources(), token.Module, token.Name))
	if o == nil {
		return nil
	}
	o.renamed = map[string]string{}
	start := strings.ToLower(token.Module + ":" + token.Name + ".")
	for key, words := range b.table {
		if property, ok := strings.CutPrefix(key, start); ok {
			o.renamed[property] = words[0]
		}
	}
	return o
}

func bridgedProvider(pkg string) *origin {
	if bridgeOf(pkg) == nil {
		return nil
	}
	return terraformOrigin("provider." + bridges[pkg])
}

func terraformOrigin(name string) *origin {
	if name == "" {
		return nil
	}
	rules := provider.New(provider.Catalog())
	source := rules.Schema(name)
	if source == nil {
		return nil
	}
	return &origin{source: source, rules: rules}
}

// bridgedTokens lists the tokens of a package that the table names, or that follow from a module's only prefix.
func bridgedTokens(pkg string) (tokens []string) {
	b := bridgeOf(pkg)
	if b == nil {
		return nil
	}
	modules := map[string]string{}
	listed := map[string]bool{}
	table, _ := nameTables.ReadFile("names/" + pkg + ".txt")
	for line := range strings.Lines(string(table)) {
		words := strings.Fields(line)
		switch {
		case len(words) < 2 || words[0] == "#" || strings.Contains(words[0], "."):
		case !strings.Contains(words[0], ":"):
			for _, prefix := range words[1:] {
				if modules[fold(prefix)] == "" || prefix == words[0] {
					modules[fold(prefix)] = words[0]
				}
			}
		case b.resources()[fold(words[1])] != "":
			tokens = append(tokens, pkg+":"+words[0])
			listed[b.resources()[fold(words[1])]] = true
		}
	}
	for _, name := range b.resources() {
		words := strings.Split(name, "_")[1:]
		token := Token{Package: pkg}
		if len(table) == 0 {
			token.Module = "index"
			token.Name = upperFirst(camel(strings.Join(words, "_")))
		}
		for length := len(words) - 1; length > 0 && token.Module == ""; length-- {
			token.Module = modules[strings.Join(words[:length], "")]
			token.Name = upperFirst(camel(strings.Join(words[length:], "_")))
		}
		if token.Module != "" && !listed[name] {
			tokens = append(tokens, token.Short())
		}
	}
	return tokens
}

// providerUpdates says which settings of a package's provider replace its resources, if its schema does not.
func providerUpdates(pkg string) (rules []schema.UpdateRule) {
	switch {
	case pkg == "aws" || pkg == nativePackage:
		return []schema.UpdateRule{{Path: []string{"region"}, Effect: schema.Replace}}
	case bridges[pkg] == "":
		return []schema.UpdateRule{anythingMayReplace}
	}
	for _, setting := range provider.Placement(bridges[pkg]) {
		rules = append(rules, schema.UpdateRule{Path: []string{camel(setting)}, Effect: schema.MayReplace})
	}
	return rules
}

// Moving lists the outputs that an update in place of some top-level properties may give another value.
func Moving(t *schema.Type, changed []string) (outputs []string) {
	o := originOf(t.Name)
	if o == nil || provider.Release(o.source) == nil {
		return nil
	}
	var arguments []string
	for _, name := range changed {
		argument, _ := o.field(o.source.Properties, name)
		arguments = append(arguments, argument)
	}
	for _, attribute := range provider.Release(o.source).Moving(o.source.Name, arguments...) {
		outputs = append(outputs, o.name(o.source.Properties, attribute))
	}
	return outputs
}

// IsBridged reports whether a type belongs to a package that wraps a Terraform provider.
func IsBridged(t *schema.Type) bool { return bridges[PackageOf(t.Name)] != "" }
