package provider

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

func addGoogleData(t updateTable) {
	t.add("google_compute_disk google_compute_region_disk", replacedIfSmaller("size"))
	t.add("google_compute_disk", replacedWhen("provisioned_iops", "is only updated in place for a Hyperdisk",
		edit.Now(rule.Not(rule.Satisfies("/type", func(text string) bool { return strings.Contains(text, "hyperdisk") })))))
	t.add("google_sql_database_instance",
		replacedWhen("settings/0/disk_size", "can only grow in place", edit.Shrinks, edit.Not(growsByItself)),
		replacedIfRemoved("settings/0/ip_configuration/0/private_network"),
		replacedIfTurnedOff("settings/0/auto_upgrade_enabled"),
		edit.On("database_version", failsIfOlder, edit.InPlace),
		// A switchover and a promotion both change the type of the instance as well.
		edit.On("master_instance_name", edit.Undecided.When(edit.AlsoChanges("instance_type")), edit.Replaced))
	t.add("google_alloydb_cluster", edit.On("database_version", failsIfOlder, edit.InPlace))
	t.add("google_redis_instance", edit.On("redis_version",
		// The provider cannot tell the order of a version with an X, and leaves the matter to the cloud.
		failsIfOlder.When(edit.IsDowngrade, edit.AnyOf(wasOneOf("REDIS_6_X"), isOneOf("REDIS_6_X"))),
		edit.ReplacedAs("cannot go back to an older version in place").When(edit.IsDowngrade),
		edit.InPlace))
	t.add("google_spanner_database", replacedWhen("ddl", "can only gain statements at its end in place", rewritesItems))
	t.add("google_storage_bucket", replacedIfTurnedOff("retention_policy/0/is_locked"))
	t.add("google_bigquery_table", edit.On("schema",
		edit.ReplacedAs("can only gain columns that are not required, lose columns, or relax them in place").
			When(columnsChange(needsNewTable)),
		edit.ReplacedAs("cannot lose a column of an external table in place").
			When(isOn("/external_data_configuration"), columnsChange(dropsColumn)),
		edit.Loses("a column", "drops the columns that it no longer lists").When(columnsChange(dropsColumn)),
		edit.InPlace))
	t.add("google_bigtable_instance", edit.On("cluster",
		edit.Replaced.At(edit.ChangedItem("cluster_id", "zone", "storage_type", "kms_key_name", "node_scaling_factor")),
		edit.InPlace))
	t.add("google_bigtable_table", edit.On("column_family",
		edit.Loses("a column family", "deletes the families that it no longer lists").When(edit.ItemIsRemoved("family")),
		edit.InPlace))
	t.add("google_filestore_instance", edit.On("file_shares/0/capacity_gb",
		failsIfSmaller.When(edit.Shrinks, edit.Now(rule.Is("/tier", "BASIC_HDD", "BASIC_SSD", "STANDARD", "PREMIUM"))),
		edit.InPlace))
}

// growsByItself holds unless the disk of a Cloud SQL instance is told not to.
var growsByItself = edit.Not(edit.Now(edit.OneOf("/settings/0/disk_autoresize", "false")))

// rewritesItems holds unless the old list is the start of the new one.
func rewritesItems(e edit.Edit) rule.Tally {
	if edit.IsUnknown(e.Before()) || edit.IsUnknown(e.After()) {
		return rule.Maybe
	}
	if blockCount(e.After()) < blockCount(e.Before()) {
		return rule.Yes
	}
	var items []edit.Question
	for i := range blockCount(e.Before()) {
		items = append(items, func(e edit.Edit) rule.Tally {
			path := append(slices.Clip(e.Path), strconv.Itoa(i))
			before, after := e.Change.Old.Get(path...), e.Change.New.Get(path...)
			if edit.IsUnknown(before) || edit.IsUnknown(after) {
				return rule.Changed(e.Change, path...)
			}
			return rule.FromBool(!constraint.Equal(before, after))
		})
	}
	return edit.AnyOf(items...)(e)
}

func addGoogleServers(t updateTable) {
	t.add("google_compute_instance",
		replacedWhen("metadata_startup_script", "cannot be updated in place", edit.Not(movesStartupScript)),
		replacedWhen("network_interface/*/network_ip", "is only updated in place together with its network",
			edit.IsSet, edit.Not(movesNetwork)))
	t.add("google_compute_subnetwork",
		replacedWhen("ip_cidr_range", "can only be widened in place", edit.Texts(leavesRange)))
	t.add("google_container_cluster",
		replacedIfTurnedOff("enable_l4_ilb_subsetting enable_fqdn_network_policy"),
		replacedWhen("enable_k8s_beta_apis/0/enabled_apis", "can only gain items in place", edit.Not(edit.KeepsItems)),
		replacedWhen("dns_config/0/additive_vpc_scope_dns_domain", "cannot be updated in place under Autopilot",
			isOn("/enable_autopilot")))
	t.add("google_vpc_access_connector", replacedIfSmaller("min_instances max_instances"))
}

// movesNetwork holds if the network interface that has the edited value is put in another network.
func movesNetwork(e edit.Edit) rule.Tally {
	var fields []edit.Question
	for _, field := range []string{"network", "subnetwork", "subnetwork_project"} {
		fields = append(fields, func(e edit.Edit) rule.Tally { return rule.Changed(e.Change, e.Path[0], e.Path[1], field) })
	}
	return edit.AnyOf(fields...)(e)
}

// movesStartupScript holds if the same script moves between its own argument and the metadata.
func movesStartupScript(e edit.Edit) rule.Tally {
	before, after := e.Before(), e.After()
	if before == nil {
		before = e.Change.Old.Get("metadata", "startup-script")
	} else if after == nil {
		after = e.Change.New.Get("metadata", "startup-script")
	} else {
		return rule.No
	}
	if before != nil && after != nil && (edit.IsUnknown(before) || edit.IsUnknown(after)) {
		return rule.Maybe
	}
	return rule.FromBool(constraint.Equal(before, after))
}

// leavesRange reports whether a range of addresses lacks some that it had.
func leavesRange(before, after string) bool {
	from, fromErr := netip.ParsePrefix(before)
	to, toErr := netip.ParsePrefix(after)
	return fromErr == nil && toErr == nil && (to.Bits() > from.Bits() || !to.Contains(from.Addr()))
}
