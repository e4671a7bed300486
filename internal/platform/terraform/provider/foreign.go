package provider

import (
	"strings"
	"sync"

	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/types/schemafile"
	"stack-lint/schema"
)

// A Converted is one provider from the output of "terraform providers schema -json".
type Converted struct {
	// Name is the last part of Source: "cloudflare" of "cloudflare/cloudflare".
	Name, Source string
	// Types is nil for a provider that is built in. The output does not say what replaces a resource, so it would
	// only hide what we know.
	Types schema.Provider
}

// Convert reads the output of "terraform providers schema -json". Its types are named as in [Catalog], and a change to
// any of their arguments may replace.
func Convert(file *source.File) ([]Converted, error) {
	releases, err := catalog.Convert([]byte(syntax.Decode(file).Text))
	converted := make([]Converted, len(releases))
	for i, release := range releases {
		converted[i] = Converted{Name: release.Name, Source: release.Source}
		if builtIn, _ := releasesAt(release.Source); builtIn == nil {
			converted[i].Types = &convertedTypes{releases: []*catalog.Provider{release}}
		}
	}
	return converted, err
}

// ReadSchema is the schemafile.Foreign for the output of "terraform providers schema -json".
func ReadSchema(file *source.File) (types schema.Provider, problems []schemafile.Problem, claimed bool) {
	// Only "format_version" comes before the key.
	if start := file.Text[:min(len(file.Text), 200)]; !strings.Contains(start, `"provider_schemas"`) {
		return nil, nil, false
	}
	providers, err := Convert(file)
	if err != nil {
		return nil, []schemafile.Problem{{Span: file.Span(0, 1), Message: err.Error()}}, true
	}
	all := &convertedTypes{}
	for _, p := range providers {
		if one, ok := p.Types.(*convertedTypes); ok {
			all.releases = append(all.releases, one.releases...)
		}
	}
	return all, nil, true
}

// convertedTypes is the catalogue of some converted providers.
type convertedTypes struct {
	tablesOnly
	releases []*catalog.Provider
	// named holds each *schema.Type that has been asked for.
	named sync.Map
}

func (c *convertedTypes) Types() []string { return typeNames(c.releases) }

func (c *convertedTypes) Schema(name string) *schema.Type {
	if t, ok := c.named.Load(name); ok {
		return t.(*schema.Type)
	}
	for _, release := range c.releases {
		if plain := plainTypeIn(release, name); plain != nil {
			t := *plain
			t.Name = name
			kept, _ := c.named.LoadOrStore(name, &t)
			return kept.(*schema.Type)
		}
	}
	return nil
}
