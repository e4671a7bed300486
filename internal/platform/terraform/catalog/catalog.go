// Package catalog holds what is known of Terraform's providers: the shape of each
// type, its defaults and allowed values, and which arguments replace a resource.
//
//	aws := catalog.Named("aws")[0]
//	aws.Resource("aws_instance").EffectOf(schema.Path{"ami"}) // schema.Replace
//
// The built-in providers are archives that tools/catalog/terraform.py writes by
// asking the providers' own programs. [Convert] reads any other provider's schema.
// Nothing is read until it is asked for, so a run pays only for the types it uses.
//
// Every type has the same shape. Each attribute and nested block is among the
// Fields of its Properties, even one that is ReadOnly. A list or set of blocks is
// a List with Block set, whose Element is a Map with Fields; a single block is a
// Map with Block set. An object is a Map with Fields, and none of them is marked
// as required, since a list of objects may also be written as blocks that leave
// some out. Updates has Replace for what replaces, MayReplace for what could not
// be decided or depends on the values, and nothing for what changes in place.
// The constraints on a collection's values are on its Element. A list of allowed
// values that keeps growing, such as one of runtimes, has the format constraint.Growing.
package catalog

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stack-lint/schema"
)

// Provider is one release of a provider. It is safe for concurrent use, and
// nothing that it returns may be changed.
type Provider struct {
	// Name is the usual local name, "aws", and Source the address without a host, "hashicorp/aws".
	Name, Source string
	// Version is the release that was asked, and Major its first number. Version is
	// empty for the provider that is part of Terraform, and for a converted one.
	Version string
	Major   int

	store store
	// types holds the *resourceType of each key that has been asked for.
	types sync.Map
}

// store holds a provider's entries. The key of one is its section and its name: "resource/aws_vpc".
type store interface {
	// keys returns all keys, sorted.
	keys() []string
	// entry returns nil for an unknown key.
	entry(key string) *entry
}

// The sections of a store.
const (
	resourceSection   = "resource/"
	dataSourceSection = "data/"
	ephemeralSection  = "ephemeral/"
	providerSection   = "provider/"
)

// builtIn returns the built-in providers by name, newest first.
var builtIn = sync.OnceValue(func() map[string][]*Provider {
	providers := map[string][]*Provider{}
	for _, p := range append(embeddedProviders(), languageProvider()) {
		providers[p.Name] = append(providers[p.Name], p)
	}
	for _, releases := range providers {
		slices.SortFunc(releases, func(a, b *Provider) int { return b.Major - a.Major })
	}
	return providers
})

// Named returns the built-in releases of a provider, newest first, or nil if there are none.
func Named(name string) []*Provider { return builtIn()[name] }

// Names lists the built-in providers, sorted.
func Names() []string { return slices.Sorted(maps.Keys(builtIn())) }

// newProvider takes a source with or without a host.
func newProvider(source, version string, entries store) *Provider {
	parts := strings.Split(source, "/")
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first)
	return &Provider{
		Name:    parts[len(parts)-1],
		Source:  strings.Join(parts[max(0, len(parts)-2):], "/"),
		Version: version,
		Major:   major,
		store:   entries,
	}
}

// Resource returns a managed resource type, or nil if the provider has none of that name.
func (p *Provider) Resource(name string) *schema.Type { return p.find(resourceSection, name).schema }

// DataSource returns a data source, or nil.
func (p *Provider) DataSource(name string) *schema.Type {
	return p.find(dataSourceSection, name).schema
}

// Ephemeral returns an ephemeral resource type, or nil.
func (p *Provider) Ephemeral(name string) *schema.Type { return p.find(ephemeralSection, name).schema }

// Config returns the shape of the provider block.
func (p *Provider) Config() *schema.Type { return p.find(providerSection, p.Name).schema }

// Resources lists the managed resource types, sorted.
func (p *Provider) Resources() []string { return p.names(resourceSection) }

// DataSources lists the data sources, sorted.
func (p *Provider) DataSources() []string { return p.names(dataSourceSection) }

// Ephemerals lists the ephemeral resource types, sorted.
func (p *Provider) Ephemerals() []string { return p.names(ephemeralSection) }

// Facts returns what is known of a managed resource type beyond its schema. They are empty for an unknown type.
func (p *Provider) Facts(name string) *Facts { return &p.find(resourceSection, name).facts }

// Moving lists, sorted, the top-level attributes that become unknown when a resource is updated in place
// and does not set them. With no arguments named, it lists those that any update may move. Otherwise it
// lists those that move when these top-level arguments change.
func (p *Provider) Moving(name string, changed ...string) []string {
	var moving []string
	for attribute, causes := range p.Facts(name).Moving {
		isCause := func(argument string) bool { return slices.Contains(causes, argument) }
		if len(changed) == 0 || len(causes) == 0 || slices.ContainsFunc(changed, isCause) {
			moving = append(moving, attribute)
		}
	}
	slices.Sort(moving)
	return moving
}

func (p *Provider) names(section string) []string {
	var names []string
	for _, key := range p.store.keys() {
		if name, ok := strings.CutPrefix(key, section); ok {
			names = append(names, name)
		}
	}
	return names
}

// find never returns nil. Unknown names are not remembered, since an editor asks for every half-typed one.
func (p *Provider) find(section, name string) *resourceType {
	key := section + name
	if known, ok := p.types.Load(key); ok {
		return known.(*resourceType)
	}
	e := p.store.entry(key)
	if e == nil {
		return &resourceType{}
	}
	known, _ := p.types.LoadOrStore(key, e.build(name, section == resourceSection))
	return known.(*resourceType)
}
