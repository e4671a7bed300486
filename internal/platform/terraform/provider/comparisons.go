package provider

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// A comparison says whether a provider takes two different texts for the same.
type comparison func(before, after string) rule.Tally

// comparisons is keyed by the name of a provider or of one type, a space, and the name of an argument at any depth.
var comparisons = sync.OnceValue(func() map[string]comparison {
	table := map[string]comparison{}
	add := func(compare comparison, owners, arguments string) {
		for owner := range strings.FieldsSeq(owners) {
			for argument := range strings.FieldsSeq(arguments) {
				table[owner+" "+argument] = compare
			}
		}
	}
	anyCase := sameAs(strings.ToLower)
	sameJSON := sameJSONAs(func(v any) any { return v })

	add(sameJSONAs(plainPolicy), "aws", `
		policy assume_role_policy access_policies access_policy inline_policy policy_document resource_policy`)
	add(sameJSON, "aws", `
		container_definitions container_properties dashboard_body delivery_policy event_pattern filter_policy
		redrive_policy redrive_allow_policy`)
	add(sameJSON, "aws_cloudformation_stack aws_cloudformation_stack_set", "template_body")
	add(sameJSON, "aws_organizations_policy", "content")
	add(anyCase, "aws_db_instance", "engine maintenance_window")
	add(anyCase, "aws_elasticache_replication_group", "replication_group_id")
	add(anyCase, "aws_lb_target_group aws_alb_target_group", "protocol")
	add(sameAs(strings.TrimSpace), "aws_key_pair", "public_key")
	add(sameAs(plainProtocol), "aws_security_group aws_security_group_rule", "protocol")
	add(sameAs(plainDomain), "aws_route53_record", "name")
	add(sameAs(func(name string) string { return strings.TrimSuffix(name, ".") }), "aws_route53_zone", "name")

	add(sameLink, "google", `
		backend_service cluster instance network private_network router service subnetwork topic kms_key_self_link`)
	add(sameLink, "google_compute_disk google_compute_region_disk", "snapshot source_disk")
	add(sameLink, "google_compute_instance", "source")
	add(sameAs(lastPart), "google_compute_disk google_compute_region_disk", "type")
	add(sameAs(lastPart), "google_compute_instance", "machine_type")
	add(sameLink, "google_spanner_instance", "config")
	add(sameAs(lastPart), "google_project", "folder_id")
	add(sameImage, "google_compute_disk google_compute_region_disk google_compute_instance", "image")
	add(sameAs(plainKeyRing), "google_kms_crypto_key", "key_ring")
	add(anyCase, "google_storage_bucket google_bigquery_dataset", "location")
	add(anyCase, "google_sql_database", "charset")
	add(sameAs(func(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "-", "_")) }),
		"google_sql_database_instance", "disk_type")
	add(sameJSONAs(plainColumns), "google_bigquery_table", "schema")
	add(sameJSON, "google", "policy_data")

	add(sameAs(func(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }), "azurerm",
		"location")
	add(sameJSON, "azurerm", `
		metadata parameters parameters_content policy_rule protected_settings settings template_content`)
	add(anyCase, "azurerm_linux_virtual_machine azurerm_windows_virtual_machine", `
		availability_set_id capacity_reservation_group_id dedicated_host_id dedicated_host_group_id
		proximity_placement_group_id`)
	add(anyCase, "azurerm_managed_disk", "disk_encryption_set_id disk_access_id")
	add(anyCase, "azurerm_mysql_flexible_database azurerm_postgresql_database azurerm_postgresql_flexible_server_database",
		"charset")
	add(anyCase, "azurerm_postgresql_flexible_server", "private_dns_zone_id")
	add(anyCase, "azurerm_role_assignment", "role_definition_id role_definition_name")

	add(sameQuantity, "kubernetes", "capacity hard limits requests size_limit")
	add(anyCase, "openstack_networking_secgroup_rule", "remote_ip_prefix")
	return table
})

// comparisonFor returns the comparison for the text at a path, or nil. An item of a list goes by the list's name.
func comparisonFor(typeName string, path []string) comparison {
	names := slices.DeleteFunc(slices.Clone(path), isIndex)
	providerName := providerOf(typeName)
	for i, name := range slices.Backward(names) {
		if i > 0 && slices.Contains(freeKeys, names[i-1]) {
			return nil
		}
		if compare := comparisons()[unversioned(typeName)+" "+name]; compare != nil {
			return compare
		}
		// Kubernetes has its quantities in maps, whose keys say nothing.
		if compare := comparisons()[providerName+" "+name]; compare != nil || providerName != "kubernetes" {
			return compare
		}
	}
	return nil
}

// freeKeys are the maps whose keys users make up, so that one named "location" is not the argument of that name.
var freeKeys = []string{"annotations", "app_settings", "data", "labels", "metadata", "tags", "triggers", "variables"}

func sameAs(plain func(string) string) comparison {
	return func(before, after string) rule.Tally { return rule.FromBool(plain(before) == plain(after)) }
}

func sameJSONAs(plain func(any) any) comparison {
	return func(before, after string) rule.Tally {
		var a, b any
		isJSON := json.Unmarshal([]byte(before), &a) == nil && json.Unmarshal([]byte(after), &b) == nil
		return rule.FromBool(isJSON && reflect.DeepEqual(plain(a), plain(b)))
	}
}

// plainPolicy rewrites an IAM policy so that the order of a list does not show, nor whether a lone item is in one.
func plainPolicy(v any) any {
	if document, _ := v.(map[string]any); document["Statement"] == nil {
		return v
	}
	return withoutOrder(v)
}

func withoutOrder(v any) string {
	var parts []string
	switch v := v.(type) {
	case []any:
		if len(v) == 1 {
			return withoutOrder(v[0])
		}
		parts = moreslices.Map(v, withoutOrder)
	case map[string]any:
		for name, member := range v {
			parts = append(parts, strconv.Quote(name)+":"+withoutOrder(member))
		}
	default:
		return strconv.Quote(edit.Text(v))
	}
	slices.Sort(parts)
	return "(" + strings.Join(parts, ",") + ")"
}

var protocolNames = map[string]string{"-1": "all", "1": "icmp", "6": "tcp", "17": "udp"}

func plainProtocol(name string) string { return cmp.Or(protocolNames[name], strings.ToLower(name)) }
func plainDomain(name string) string   { return strings.ToLower(strings.TrimSuffix(name, ".")) }
func lastPart(link string) string      { return link[strings.LastIndexByte(link, '/')+1:] }

// plainKeyRing returns the short form of a key ring's id: "PROJECT/LOCATION/NAME".
func plainKeyRing(id string) string {
	if parts := strings.Split(id, "/"); len(parts) == 6 {
		return parts[1] + "/" + parts[3] + "/" + parts[5]
	}
	return id
}

// sameLink compares two ways to name a resource of Google's: by a URL, a path from "projects/", or a bare name.
func sameLink(before, after string) rule.Tally {
	_, oldPath, wasLink := strings.Cut(before, "projects/")
	_, newPath, isLink := strings.Cut(after, "projects/")
	switch {
	case wasLink && isLink:
		return rule.FromBool(oldPath == newPath)
	case wasLink && after == lastPart(before):
		return rule.Yes
	case isLink && before == lastPart(after):
		return rule.Maybe // The link may lead to another project than the one that the name was looked up in.
	}
	return rule.No
}

// sameImage is unsure, since the provider compares a name with the image that a family had at the time.
func sameImage(before, after string) rule.Tally {
	if lastPart(before) == lastPart(after) {
		return rule.Maybe
	}
	return rule.No
}

func sameQuantity(before, after string) rule.Tally {
	a := parseQuantity(before)
	b := parseQuantity(after)
	return rule.FromBool(a != nil && b != nil && a.Cmp(b) == 0)
}
