package provider

import (
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/schema"
)

// The prefixes of the types that are not managed resources.
const (
	dataPrefix      = "data."
	ephemeralPrefix = "ephemeral."
	configPrefix    = "provider."
)

// builtIn is the newest release of each built-in provider.
type builtIn struct{ tablesOnly }

// Catalog returns the types of the newest release of each built-in provider. Use [Find] for those of a module,
// which may ask for another release.
func Catalog() schema.Provider { return builtIn{} }

func (builtIn) Types() []string {
	return typeNames(moreslices.Map(catalog.Names(),
		func(name string) *catalog.Provider { return catalog.Named(name)[0] }))
}

func (builtIn) Schema(name string) *schema.Type {
	releases := catalog.Named(providerOf(name))
	if releases == nil {
		return nil
	}
	return typeIn(releases[0], name)
}

// tablesOnly is the part of a schema.Provider that answers from the types' tables alone.
type tablesOnly struct{}

func (tablesOnly) ValidateResource(schema.Resource) []schema.Problem { return nil }

func (tablesOnly) PlanChange(change schema.Change) []schema.Impact {
	return new(schema.Catalog).PlanChange(change)
}

// splitName takes the name of a type apart. The prefix is empty for a managed resource.
func splitName(name string) (prefix, bare string) {
	dot := strings.IndexByte(name, '.')
	return name[:dot+1], name[dot+1:]
}

// providerOf returns the name of the provider that a type's name implies.
func providerOf(name string) string {
	_, bare := splitName(name)
	provider, _, _ := strings.Cut(bare, "_")
	return provider
}

// typeNames lists all the types of some releases, with their prefixes, sorted.
func typeNames(releases []*catalog.Provider) []string {
	var names []string
	for _, release := range releases {
		for _, prefix := range []string{"", dataPrefix, ephemeralPrefix, configPrefix} {
			names = append(names, namesWith(release, prefix)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namesWith lists the types of a release that have some prefix.
func namesWith(release *catalog.Provider, prefix string) []string {
	var names []string
	switch prefix {
	case "":
		names = release.Resources()
	case dataPrefix:
		names = release.DataSources()
	case ephemeralPrefix:
		names = release.Ephemerals()
	case configPrefix:
		names = []string{release.Name}
	}
	for i := range names {
		names[i] = prefix + names[i]
	}
	return names
}

// plainTypeIn returns a type as the catalogue has it, or nil.
func plainTypeIn(release *catalog.Provider, name string) *schema.Type {
	switch prefix, bare := splitName(name); {
	case prefix == "":
		return release.Resource(bare)
	case prefix == dataPrefix:
		return release.DataSource(bare)
	case prefix == ephemeralPrefix:
		return release.Ephemeral(bare)
	case prefix == configPrefix && bare == release.Name:
		return release.Config()
	}
	return nil
}

var (
	// completed maps a type of the catalogue to our copy of it.
	completed sync.Map
	// releaseOf maps each such copy to its *catalog.Provider.
	releaseOf sync.Map
)

// typeIn returns a type of a built-in release, completed with what we know of it, or nil.
// The same type always has the same address.
func typeIn(release *catalog.Provider, name string) *schema.Type {
	plain := plainTypeIn(release, name)
	if plain == nil {
		return nil
	}
	if t, ok := completed.Load(plain); ok {
		return t.(*schema.Type)
	}
	t := complete(*plain, name)
	releaseOf.Store(t, release)
	kept, _ := completed.LoadOrStore(plain, t)
	return kept.(*schema.Type)
}

func complete(t schema.Type, name string) *schema.Type {
	t.Name = name
	if prefix, _ := splitName(name); prefix == "" {
		t.Stake = stakeOf(name)
	}
	return &t
}

// Release returns the built-in release that a type comes from, for what that knows beyond the schema.
// It is nil for a type from a project's schema file.
func Release(t *schema.Type) *catalog.Provider {
	stored, _ := releaseOf.Load(t)
	release, _ := stored.(*catalog.Provider)
	return release
}
