package provider

import (
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/schema"
)

// typesNamed returns the types of all releases that a name in our tables stands for.
func typesNamed(t *testing.T, name string) (types []*schema.Type) {
	t.Helper()
	for _, release := range catalog.Named(providerOf(name)) {
		for _, full := range release.Resources() {
			if unversioned(full) == name {
				types = append(types, typeIn(release, full))
			}
		}
	}
	if types == nil {
		t.Errorf("there is no type %s", name)
	}
	return types
}

func TestTablesNameWhatExists(t *testing.T) {
	for name := range listedStakes() {
		typesNamed(t, name)
	}
	for name := range counterparts {
		typesNamed(t, name)
		_, isListed := listedStakes()[name]
		if other := counterpartOf(name); isListed || other == nil || other.Stake == ordinary {
			t.Errorf("%s takes no stake from %s", name, counterparts[name])
		}
	}
	for name, attribute := range idAttributes {
		for _, typ := range typesNamed(t, name) {
			if typ.Properties.Fields[attribute] == nil {
				t.Errorf("%s has no %s", name, attribute)
			}
		}
	}
	for name := range validationRules() {
		typesNamed(t, name)
	}
	for key := range comparisons() {
		if owner, _, _ := strings.Cut(key, " "); catalog.Named(owner) == nil {
			typesNamed(t, owner)
		}
	}
	for name, rules := range updateRules() {
		types := typesNamed(t, name)
		for _, r := range rules {
			for _, path := range r.Paths {
				if !slices.ContainsFunc(types, func(t *schema.Type) bool { return propertyAt(t, path) != nil }) {
					t.Errorf("%s has no %v", name, path)
				}
			}
		}
	}
}

func TestStakes(t *testing.T) {
	for name, want := range map[string]schema.Stake{
		"aws_s3_bucket":                         data("its objects"),
		"aws_s3_bucket_policy":                  stateless,
		"aws_iam_role_policy_attachment":        stateless,
		"aws_iam_role":                          ordinary,
		"aws_route53_record":                    ordinary,
		"data.aws_s3_bucket":                    ordinary,
		"azurerm_app_configuration":             data("its data"),
		"azurerm_resource_group":                data("everything in it"),
		"google_project":                        data("everything in it"),
		"google_project_iam_member":             stateless,
		"kubernetes_namespace_v1":               data("everything in it"),
		"kubernetes_config_map_v1_data":         stateless,
		"kubernetes_persistent_volume":          data("its data"),
		"openstack_compute_instance_v2":         server("its local disks"),
		"openstack_networking_secgroup_rule_v2": stateless,
		"random_password":                       secret("its generated value"),
		"null_resource":                         stateless,
	} {
		if got := Catalog().Schema(name).Stake; got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
