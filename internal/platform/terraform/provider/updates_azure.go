package provider

import (
	"slices"
	"strings"

	"stack-lint/internal/types/constraint"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

func addAzureDatabases(t updateTable) {
	t.add("azurerm_postgresql_flexible_server",
		replacedIfOlder("version"),
		replacedIfSmaller("storage_mb cluster/0/size"),
		replacedOnceSet("administrator_login"),
		replacedWhen("identity/0/type", "cannot lose an identity that a user assigned in place",
			wasOneOf("UserAssigned", "SystemAssigned, UserAssigned"),
			edit.Not(isOneOf("UserAssigned", "SystemAssigned, UserAssigned"))))
	t.add("azurerm_postgresql_server",
		replacedWhen("sku_name", "cannot move to or from the basic tier in place", crosses(startsWith("", "B_"))),
		replacedWhen("create_mode", "cannot make a server a replica in place", edit.Goes("Default", "Replica")))
	t.add("azurerm_mysql_flexible_server", replacedWhen("storage/0/size_gb", "can only grow in place", edit.Shrinks))
	t.add("azurerm_mssql_database", replacedWhen("sku_name", "cannot leave Hyperscale in place",
		edit.Was(startsWith("", "HS")), edit.Now(rule.Not(startsWith("", "HS")))))
	t.add("azurerm_mssql_database azurerm_mssql_elasticpool", replacedIfRemoved("enclave_type"))
	t.add("azurerm_mssql_managed_instance",
		replacedWhen("dns_zone_partner_id", "cannot be added in place", edit.IsAdded),
		replacedIfRemoved("identity"),
		replacedIfLeft("database_format", "AlwaysUpToDate"))
	t.add("azurerm_redis_cache", replacedWhen("sku_name", "cannot move to a lower tier in place",
		climbs("Premium", "Standard", "Basic")))
	// The provider asks Azure which sizes a cache can be scaled to.
	t.add("azurerm_managed_redis", edit.On("sku_name", edit.Undecided))
	t.add("azurerm_cosmosdb_account",
		replacedWhen("backup/0/type", "cannot leave Continuous in place", edit.Goes("Continuous", "Periodic")),
		replacedIfTurnedOff("analytical_storage_enabled"),
		replacedWhen("capabilities", "cannot gain or lose this capability in place", changesFixedCapability))
	t.add("azurerm_cosmosdb_sql_container azurerm_cosmosdb_gremlin_graph", replacedIfRemoved("analytical_storage_ttl"))
	t.add("azurerm_cosmosdb_sql_container", replacedWhen("partition_key_version", "cannot be updated in place",
		edit.Not(edit.AllOf(edit.IsAdded, isOneOf("1")))))
	t.add("azurerm_mongo_cluster",
		replacedOnceSet("create_mode"),
		replacedIfTurnedOff("data_api_mode_enabled"),
		replacedWhen("identity", "cannot be added or removed in place", crosses(rule.Filled(""))))
	t.add("azurerm_search_service", replacedWhen("sku", "is only updated in place to a higher basic or standard tier",
		edit.Not(climbs("basic", "standard", "standard2", "standard3"))))
	t.add("azurerm_databricks_workspace",
		replacedIfTurnedOff("enhanced_security_compliance/0/compliance_security_profile_enabled"),
		replacedWhen("enhanced_security_compliance/0/compliance_security_profile_standards", "can only gain items in place",
			edit.Not(edit.KeepsItems)))
}

// The capabilities that a Cosmos DB account can gain, and lose, in place. They are in lower case.
var (
	removableCapabilities = []string{"enablemongoretryablewrites", "disableratelimitingresponses"}
	addableCapabilities   = []string{
		"allowselfserveupgradetomongo36", "deleteallitemsbypartitionkey", "disableratelimitingresponses",
		"enableaggregationpipeline", "enablefabricnetworkaclbypass", "enablemongo16mbdocumentsupport",
		"enablemongoretryablewrites", "enablemongorolebasedaccesscontrol", "enablepartialuniqueindex",
		"enablettloncustompath", "enableuniquecompoundnesteddocs", "mongodbv3.4", "mongoenabledoclevelttl",
	}
)

func changesFixedCapability(e edit.Edit) rule.Tally {
	namesIn := func(v any) (names []string) {
		blocks, _ := v.([]any)
		for _, block := range blocks {
			fields, _ := block.(map[string]any)
			names = append(names, strings.ToLower(edit.Text(fields["name"])))
		}
		return names
	}
	hasOtherThan := func(names, allowed []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(allowed, name) })
	}
	before := namesIn(e.Before())
	after := namesIn(e.After())
	gains := hasOtherThan(after, slices.Concat(before, addableCapabilities))
	if !constraint.Known(e.After()) || !constraint.Known(e.Before()) && gains {
		return rule.Maybe
	}
	return rule.FromBool(gains || hasOtherThan(before, slices.Concat(after, removableCapabilities)))
}

func addAzureStorage(t updateTable) {
	t.add("azurerm_storage_account",
		replacedWhen("account_replication_type", "cannot gain or lose redundancy across zones in place",
			crosses(edit.OneOf("", "ZRS", "GZRS", "RAGZRS"))),
		replacedWhen("account_kind", "is only updated in place from Storage, or to StorageV2",
			edit.Not(wasOneOf("Storage")), edit.Not(isOneOf("StorageV2"))),
		replacedIfTurnedOff("large_file_share_enabled"),
		replacedIfLeft("immutability_policy/0/state", "Locked"))
	// One may give way to the other, for the same account.
	t.add("azurerm_storage_container azurerm_storage_share azurerm_storage_queue",
		edit.On("storage_account_name",
			edit.InPlace.When(edit.IsRemoved, isOn("/storage_account_id")), edit.Replaced),
		edit.On("storage_account_id",
			edit.InPlace.When(edit.Was(rule.Filled("/storage_account_name")), edit.IsSet), edit.Replaced))
	t.add("azurerm_managed_disk azurerm_snapshot",
		replacedWhen("encryption_settings", "cannot be removed in place", edit.IsRemoved))
	t.add("azurerm_managed_disk", onlyGrows("disk_size_gb"))
	t.add("azurerm_managed_lustre_file_system", replacedIfRemoved("encryption_key"))
	t.add("azurerm_netapp_pool", replacedIfTurnedOff("cool_access_enabled"))
	t.add("azurerm_netapp_volume",
		replacedWhen("service_level", "is only updated in place together with pool_name",
			edit.Not(edit.AlsoChanges("pool_name"))),
		replacedWhen("pool_name", "is only updated in place together with service_level",
			edit.Not(edit.AlsoChanges("service_level"))))

	t.add("azurerm_servicebus_namespace azurerm_eventhub_namespace",
		replacedWhen("sku", "cannot move to or from Premium in place", crosses(edit.OneOf("", "Premium"))))
	t.add("azurerm_servicebus_namespace", replacedIfRemoved("customer_managed_key"))
	t.add("azurerm_eventhub", onlyGrows("partition_count"))
	t.add("azurerm_log_analytics_workspace",
		replacedWhen("sku", "is only updated in place between PerGB2018 and CapacityReservation", edit.Not(edit.AnyOf(
			wasOneOf("LACluster"), edit.Goes("PerGB2018", "CapacityReservation"),
			edit.Goes("CapacityReservation", "PerGB2018"),
		))),
		edit.On("retention_in_days", dropsOlder("events"), edit.InPlace))
	t.add("azurerm_app_configuration", replacedWhen("sku", "cannot go back to free or developer in place",
		edit.AnyOf(isOneOf("free"), edit.AllOf(wasOneOf("standard", "premium"), isOneOf("developer")))))

	t.add("azurerm_recovery_services_vault azurerm_data_protection_backup_vault",
		replacedIfTurnedOff("cross_region_restore_enabled"), replacedIfLeft("immutability", "Locked"))
	t.add("azurerm_data_protection_backup_vault", replacedIfLeft("soft_delete", "AlwaysOn"))
	t.add("azurerm_data_protection_backup_instance_blob_storage", replacedIfRemoved("storage_account_container_names"))
	t.add("azurerm_key_vault",
		edit.On("purge_protection_enabled", edit.Caution("cannot be turned off again").When(edit.IsRemoved), edit.InPlace))
	t.add("azurerm_key_vault_key", replacedIfRemoved("expiration_date"))
	t.add("azurerm_key_vault_managed_hardware_security_module",
		replacedIfRemoved("security_domain_key_vault_certificate_ids security_domain_quorum"))
}

func addAzureServers(t updateTable) {
	t.add("azurerm_linux_virtual_machine azurerm_windows_virtual_machine",
		onlyGrows("os_disk/0/disk_size_gb"))
	t.add("azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set",
		replacedWhen("zones", "can only gain items in place", edit.Not(edit.KeepsItems)))
	t.add("azurerm_public_ip", replacedOnceSet("domain_name_label_scope"))
	t.add("azurerm_api_management",
		replacedWhen("virtual_network_type", "is only updated in place from None", edit.Not(wasOneOf("None"))),
		replacedOnceSet("virtual_network_configuration"),
		replacedWhen("sku_name", "cannot move to or from a V2 tier in place",
			crosses(rule.Satisfies("", func(sku string) bool { return strings.Contains(sku, "V2") }))))

	const network = "network_profile/0/"
	t.add("azurerm_kubernetes_cluster",
		replacedIfTurnedOff("oidc_issuer_enabled"),
		replacedIfRemoved("default_node_pool/0/upgrade_settings/0/drain_timeout_in_minutes "+
			"default_node_pool/0/upgrade_settings/0/undrainable_node_behavior api_server_access_profile/0/subnet_id "+
			"windows_profile/0/gmsa"),
		replacedWhen("default_node_pool/0/name", "is only updated in place with temporary_name_for_rotation",
			edit.Not(func(e edit.Edit) rule.Tally {
				temporary := e.Change.New.Get("default_node_pool", "0", "temporary_name_for_rotation")
				if edit.IsUnknown(temporary) {
					return rule.Maybe
				}
				return rule.FromBool(temporary != nil && constraint.Equal(temporary, e.Before()))
			})),
		replacedWhen(network+"network_plugin", "is only updated in place from kubenet to an azure overlay",
			edit.Not(edit.AllOf(edit.Goes("kubenet", "azure"),
				edit.Now(edit.OneOf("/"+network+"network_plugin_mode", "overlay"))))),
		replacedWhen(network+"network_plugin_mode", "is only updated in place to overlay", edit.Not(isOneOf("overlay"))),
		replacedWhen(network+"network_policy "+network+"network_data_plane", "is only updated in place to cilium",
			edit.WasSet, edit.Not(isOneOf("cilium"))),
		replacedOnceSet(network+"pod_cidr "+network+"pod_cidrs"))
	isLinux := startsWith("", "Ubuntu", "AzureLinux")
	t.add("azurerm_kubernetes_cluster_node_pool",
		replacedIfRemoved("upgrade_settings/0/drain_timeout_in_minutes upgrade_settings/0/undrainable_node_behavior"),
		replacedWhen("os_sku", "is only updated in place between Ubuntu and Azure Linux",
			edit.Not(edit.AllOf(edit.Was(isLinux), edit.Now(isLinux)))))
}
