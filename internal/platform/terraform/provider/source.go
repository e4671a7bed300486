package provider

import (
	"slices"
	"strings"

	"stack-lint/internal/platform/terraform/catalog"
)

// publicHosts are the registries in which a namespace means the same publisher.
var publicHosts = []string{"registry.terraform.io", "registry.opentofu.org", "terraform.io"}

// hashicorpNamespaces all lead to HashiCorp's providers: OpenTofu's builds of them, and the two from before
// providers had sources.
var hashicorpNamespaces = []string{"hashicorp", "opentofu", "terraform-providers", "-"}

// relatives maps a source to the built-in provider that has most of its types, but not all.
var relatives = map[string]string{
	"hashicorp/google-beta": "google",
	"hashicorp/openstack":   "openstack",
}

// releasesAt returns the built-in releases for a source address, newest first, or nil.
// They are not the same provider if it is only a relative, or comes from a private registry.
func releasesAt(source string) (releases []*catalog.Provider, same bool) {
	parts := strings.Split(strings.ToLower(source), "/")
	name := parts[len(parts)-1]
	namespace := "hashicorp"
	if len(parts) > 1 && !slices.Contains(hashicorpNamespaces, parts[len(parts)-2]) {
		namespace = parts[len(parts)-2]
	}
	address := namespace + "/" + name
	if address == "hashicorp/terraform" {
		address = "builtin/terraform"
	}
	if relative, ok := relatives[address]; ok {
		return catalog.Named(relative), false
	}
	releases = catalog.Named(name)
	if releases == nil || releases[0].Source != address {
		return nil, false
	}
	return releases, len(parts) < 3 || slices.Contains(publicHosts, parts[0])
}
