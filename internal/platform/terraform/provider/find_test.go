package provider

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/internal/source"
	"stack-lint/internal/types/schemafile"
	"stack-lint/schema"
)

// describe words what was found: the major version, "type" if there is one, and the flags that are set.
func describe(found Found) string {
	major, _, _ := strings.Cut(found.Version, ".")
	words := major
	for i, isSet := range []bool{found.Type != nil, found.Known, found.Fits, found.Exact} {
		if isSet {
			words += []string{" type", " known", " fits", " exact"}[i]
		}
	}
	return strings.TrimSpace(words)
}

func TestFind(t *testing.T) {
	ours := parseVersion(catalog.Named("aws")[0].Version)
	current := catalog.Named("aws")[0].Version
	later := fmt.Sprintf("%d.%d.0", ours[0], ours[1]+1)
	for _, c := range []struct{ source, locked, constraints, name, want string }{
		{"", "", "", "aws_vpc", "6 type known fits"},
		{"", "", "", "aws_vpcc", "6 known fits"},
		{"", "", "", "data.aws_ami", "6 type known fits"},
		{"", "", "", "aws_opsworks_stack", "5 type known"},
		{"", "", "~> 6.0", "aws_opsworks_stack", "6 known fits"},
		{"", "", "~> 5.0", "aws_vpc", "5 type known fits"},
		{"", "", "~> 5", "aws_vpc", "5 type known fits"},
		{"", "", "~> 5.31.0", "aws_vpc", "5 type known fits exact"},
		{"", "", ">= 5.0;< 6", "aws_vpc", "5 type known fits"},
		{"", "", ">=5.1, != 5.3.0, <= 6.2", "aws_vpc", "6 type known fits exact"},
		{"", "", ">= 4.0", "aws_vpc", "6 type known"},
		{"", "", ">= 4.0;~> 6.1", "aws_vpc", "6 type known fits"},
		{"", "", "~> 4.0", "aws_vpc", "5 type known"},
		{"", "", ">= " + later, "aws_vpc", "6 type known"},
		{"", "", "> " + current, "aws_vpc", "6 type known"},
		{"", "", ">= " + current + ", != " + current, "aws_vpc", "6 type known"},
		{"", "", "~> 7.0", "aws_vpc", "6 type known"},
		{"", "", "~> 5.0;~> 6.0", "aws_vpc", "6 type known"},
		{"", "", "latest", "aws_vpc", "6 type known"},
		{"", "", "6.0.0-beta1", "aws_vpc", "6 type known fits exact"},
		{"", "5.80.0", ">= 3", "aws_vpc", "5 type known fits exact"},
		{"", current, "", "aws_vpc", "6 type known fits exact"},
		{"", later, "~> 6.0", "aws_vpc", "6 type known"},
		{"", "4.67.0", "", "aws_vpc", "5 type known"},
		{"registry.opentofu.org/OpenTofu/aws", "", "", "aws_vpc", "6 type known fits"},
		{"mirror.example.org/hashicorp/aws", "", "", "aws_vpc", "6 type known"},
		{"someone/aws", "", "", "aws_vpc", ""},
		{"", "", "", "cloudflare_zone", ""},
		{"hashicorp/google-beta", "", "", "google_compute_disk", "7 type known"},
		{"hashicorp/google-beta", "", "", "provider.google-beta", "7 type known"},
		{"terraform-provider-openstack/openstack", "", "", "provider.cloud", "1 type known fits"},
		{"terraform-provider-openstack/openstack", "", "~> 3.0", "openstack_compute_instance_v2", "1 type known"},
		{"terraform-provider-openstack/openstack", "", "", "openstack_lb_flavor_v2", "1 known"},
		{"terraform-provider-openstack/openstack", "1.31.0", "", "openstack_lb_flavor_v2", "1 known fits exact"},
		{"terraform.io/builtin/terraform", "", "", "terraform_data", "type known fits"},
		{"hashicorp/terraform", "", "", "data.terraform_remote_state", "type known fits"},
	} {
		want := Want{Source: c.source, Locked: c.locked, Constraints: strings.Split(c.constraints, ";")}
		if got := describe(Find(New(Catalog()), want, c.name)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestElsewhereNamesAnotherReleaseThatTheModuleAllows(t *testing.T) {
	for constraint, want := range map[string]string{"": "5.", ">= 5": "5.", "~> 6.0": ""} {
		found := Find(Catalog(), Want{Constraints: []string{constraint}}, "aws_instance")
		if got := found.Elsewhere("cpu_core_count"); got[:min(2, len(got))] != want {
			t.Errorf("under %q, cpu_core_count is in %q", constraint, got)
		}
		if got := found.Elsewhere("root_block_device", "0", "size"); got != "" {
			t.Errorf("under %q, a slip is in %q", constraint, got)
		}
	}
}

func TestElsewhereKnowsTheNamesOfLaterReleases(t *testing.T) {
	for locked, want := range map[string]string{"": "3.4.0", "1.31.0": ""} {
		found := Find(Catalog(), Want{Source: "terraform-provider-openstack/openstack", Locked: locked},
			"openstack_compute_instance_v2")
		if found.Elsewhere("hypervisor_hostname") != want || found.Elsewhere("key_name") != "" {
			t.Errorf("locked at %q: wrong versions", locked)
		}
	}
}

func TestAProjectsOwnTypesWin(t *testing.T) {
	dir := t.TempDir()
	files := source.Memory{
		filepath.Join(dir, "vpc.json"): `{"typeName": "aws_vpc", "properties": {"extra": {"type": "string"}}}`,
		filepath.Join(dir, "providers.json"): "\ufeff" + `{"format_version": "1.0", "provider_schemas": {
			"registry.terraform.io/acme/acme": {"resource_schemas": {"acme_disk": {"block": {"attributes": {
				"size": {"type": "number", "required": true}}}}}},
			"registry.terraform.io/hashicorp/aws": {"resource_schemas": {"aws_instance": {"block": {}}}}}}`,
	}
	set, problems := schemafile.Load(files, dir, slices.Collect(maps.Keys(files)),
		schemafile.ForeignFormat{Platform: "terraform", Read: ReadSchema})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	types := New(set.Over(Catalog(), "terraform"))
	for name, want := range map[string]string{
		"aws_vpc":      "type known fits",
		"aws_instance": "5 type known fits exact",
		"acme_disk":    "type known fits",
		"acme_disc":    "known",
		"other_disk":   "",
	} {
		if got := describe(Find(types, Want{Locked: "5.1.0"}, name)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if effect := types.Schema("acme_disk").EffectOf(schema.Path{"size"}); effect != schema.MayReplace {
		t.Errorf("a change of an argument of another provider: %v", effect)
	}
	if got := Find(types, Want{}, "acme_disc").Candidates(); !slices.Equal(got, []string{"acme_disk"}) {
		t.Errorf("candidates: %v", got)
	}
	if set.Over(schema.Heat(), "heat").Schema("acme_disk") != nil {
		t.Error("Heat has a type of Terraform's")
	}
}
