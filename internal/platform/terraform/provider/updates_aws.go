package provider

import (
	"strings"

	awsprovider "stack-lint/internal/platform/aws/provider"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

func addAWSDatabases(t updateTable) {
	newerOfEngine := failsIfOlder.When(edit.Not(edit.AlsoChanges("engine")), edit.IsDowngrade)
	t.add("aws_db_instance aws_rds_cluster", edit.On("engine_version", newerOfEngine,
		edit.Caution("needs allow_major_version_upgrade for a new major version").
			When(edit.Not(isOn("/allow_major_version_upgrade")), awsprovider.IsMajorUpgrade("/engine")).
			AvoidedBy("set allow_major_version_upgrade = true")))
	t.add("aws_docdb_cluster aws_neptune_cluster aws_rds_global_cluster aws_memorydb_cluster",
		edit.On("engine_version", newerOfEngine, edit.InPlace))
	t.add("aws_db_instance",
		edit.On("allocated_storage", failsIfSmaller, edit.Caution("must grow by at least 10%").When(edit.GrowsUnderATenth)),
		edit.On("backup_retention_period",
			edit.Loses("its automated backups", "turns backups off when it is 0").When(edit.WasSet, isOneOf("0"))))
	t.add("aws_rds_cluster", replacedWhen("storage_type", "is only updated in place for Aurora",
		edit.Now(rule.Not(startsWith("/engine", "aurora")))))
	t.add("aws_docdb_cluster", replacedIfRemoved("serverless_v2_scaling_configuration"))

	// The provider asks DynamoDB while it plans, so these are all from its source.
	t.add("aws_dynamodb_table",
		replacedWhen("restore_source_name restore_source_table_arn",
			"names another source, from which a new table is made", edit.IsSet),
		replacedWhen("warm_throughput/0/read_units_per_second warm_throughput/0/write_units_per_second",
			"can only grow in place", edit.IsSet, edit.Shrinks),
		edit.On("attribute",
			edit.Caution("cannot give a key attribute another type").At(edit.ChangedItem("name", "type")), edit.InPlace),
		edit.On("global_secondary_index",
			edit.Loses("an index until it is built again", "is deleted and made anew when its keys or projection change").
				At(edit.ChangedItem("name", "hash_key", "range_key", "projection_type", "non_key_attributes")),
			edit.InPlace),
		edit.On("replica",
			edit.Loses("a replica", "deletes the table in a region that it no longer lists").
				When(edit.ItemIsRemoved("region_name")),
			edit.InPlace))
	t.add("aws_keyspaces_table", replacedIfRemoved("client_side_timestamps"),
		replacedWhen("schema_definition/0/column", "can only gain columns in place", edit.Not(edit.KeepsItems)))

	t.add("aws_elasticache_cluster aws_elasticache_replication_group",
		replacedWhen("engine_version", "cannot go back to an older version in place",
			edit.Not(isOn("/global_replication_group_id")), isOlderCache))
	t.add("aws_elasticache_cluster",
		replacedWhen("node_type", "cannot be updated in place for Memcached", edit.Now(rule.Is("/engine", "memcached"))))
	t.add("aws_elasticache_replication_group",
		replacedWhen("engine", "is only updated in place from redis to valkey", edit.Not(isOneOf("valkey"))),
		replacedWhen("transit_encryption_enabled", "cannot be updated in place before version 7",
			edit.Was(startsWith("/engine_version", "2.", "3.", "4.", "5.", "6."))))
	t.add("aws_elasticache_serverless_cache",
		edit.On("engine", edit.InPlace),
		replacedWhen("major_engine_version", "is only updated in place to a later version of valkey",
			edit.AnyOf(edit.IsDowngrade, edit.Now(rule.Not(rule.Is("/engine", "valkey"))))))

	for name, version := range map[string]string{
		"aws_opensearch_domain": "engine_version", "aws_elasticsearch_domain": "elasticsearch_version",
	} {
		t.add(name,
			// The provider asks the service which versions a domain can be upgraded to.
			edit.On(version,
				edit.ReplacedAs("cannot go back to an older version in place").When(edit.IsDowngrade),
				edit.InPlace.When(edit.StaysSet, edit.Texts(sharesMajor)), edit.Undecided),
			edit.On("encrypt_at_rest/0/enabled node_to_node_encryption/0/enabled",
				edit.ReplacedAs("cannot be turned off in place").When(edit.IsRemoved),
				edit.ReplacedAs("cannot be turned on in place before Elasticsearch 6.7").
					When(edit.Now(rule.Satisfies("/"+version, encryptsOnlyAtCreation))),
				edit.InPlace))
	}
	t.add("aws_opensearch_domain",
		replacedIfTurnedOff("advanced_security_options/0/enabled"), replacedIfLeft("ip_address_type", "dualstack"))
}

// isOlderCache is edit.IsDowngrade for ElastiCache, where "6.x" is the latest of its major.
var isOlderCache = edit.AnyOf(edit.IsDowngrade, edit.Texts(func(before, after string) bool {
	return before == "6.x" && strings.HasPrefix(after, "6.")
}))

func sharesMajor(a, b string) bool {
	major, _, _ := strings.Cut(a, ".")
	return strings.HasPrefix(b, major+".")
}

func encryptsOnlyAtCreation(engineVersion string) bool {
	number := strings.TrimPrefix(engineVersion, "Elasticsearch_")
	return !strings.HasPrefix(number, "OpenSearch_") && parseVersion(number).before(version{6, 7})
}

func addAWSStorage(t updateTable) {
	t.add("aws_ebs_volume", onlyGrows("size"))
	t.add("aws_fsx_windows_file_system aws_fsx_openzfs_file_system", onlyGrows("storage_capacity"))
	t.add("aws_fsx_lustre_file_system",
		edit.On("storage_capacity",
			edit.ReplacedAs("can only grow in place").When(edit.Shrinks),
			edit.ReplacedAs("cannot be updated in place for SCRATCH_1").
				When(edit.Now(rule.Is("/deployment_type", "SCRATCH_1"))),
			edit.InPlace),
		replacedIfOlder("file_system_type_version"),
		replacedIfSmaller("metadata_configuration/0/iops"))
	t.add("aws_fsx_ontap_file_system",
		replacedWhen("ha_pairs throughput_capacity_per_ha_pair", "cannot grow in place in the first generation",
			edit.Grows, edit.Now(rule.Is("/deployment_type", "SINGLE_AZ_1", "MULTI_AZ_1"))))
	t.add("aws_msk_cluster",
		replacedIfOlder("kafka_version"),
		replacedIfLeft("storage_mode", "TIERED"),
		onlyGrows("broker_node_group_info/0/storage_info/0/ebs_storage_info/0/volume_size"))
	t.add("aws_kinesis_stream", edit.On("retention_period", dropsOlder("records"), edit.InPlace))
	t.add("aws_cloudwatch_log_group", edit.On("retention_in_days", dropsOlder("events"), edit.InPlace))
	t.add("aws_prometheus_workspace", replacedIfRemoved("alias"))
	t.add("aws_ssm_parameter",
		replacedWhen("tier", "cannot go back from Advanced in place", edit.Goes("Advanced", "Standard")))
	t.add("aws_cognito_user_pool",
		edit.On("schema", edit.Caution("can only gain attributes").When(edit.ItemIsRemoved("name")), edit.InPlace))
	t.add("aws_organizations_organization", replacedIfLeft("feature_set", "ALL"))
}

func addAWSServers(t updateTable) {
	t.add("aws_instance",
		edit.On("user_data user_data_base64",
			edit.ReplacedAs("replaces the instance while user_data_replace_on_change is true").
				When(isOn("/user_data_replace_on_change")).AvoidedBy("set user_data_replace_on_change = false"),
			edit.InPlace),
		// The provider asks EC2 for the architectures of the two types.
		replacedWhen("instance_type", "cannot move between Arm and x86 in place",
			edit.IsSet, crosses(rule.Satisfies("", isArm))),
		replacedIfTurnedOff("enable_primary_ipv6"),
		onlyGrows("root_block_device/0/volume_size"))
	t.add("aws_sagemaker_notebook_instance", replacedIfSmaller("volume_size"))
	t.add("aws_eks_cluster", replacedIfRemoved("encryption_config"), edit.On("version", failsIfOlder,
		edit.Caution("can only move one minor version at a time").
			When(edit.MinorVersionMoves(func(step int) bool { return step > 1 })),
		edit.InPlace))
	t.add("aws_mwaa_environment",
		replacedWhen("airflow_version", "cannot move to another major version in place",
			edit.Texts(func(before, after string) bool { return !sharesMajor(before, after) })))
	isNetwork := edit.Now(rule.Is("/load_balancer_type", "network"))
	t.add("aws_lb aws_alb",
		replacedWhen("security_groups", "cannot be the first or the last of a network load balancer in place",
			isNetwork, edit.AnyOf(edit.AllOf(wasLeftOut, edit.IsSet), edit.IsRemoved)),
		replacedWhen("subnets", "can only gain items in place for a network load balancer", isNetwork, losesItem))
	t.add("aws_vpc", replacedWhen("instance_tenancy", "is only updated in place from dedicated to default",
		edit.Not(edit.Goes("dedicated", "default"))))
}

// isArm reports whether a type of EC2 instance has Arm processors. A "g" after the generation says so: "m7gd.large".
func isArm(instanceType string) bool {
	family, _, _ := strings.Cut(instanceType, ".")
	options := strings.TrimLeft(strings.TrimLeft(family, "abcdefghijklmnopqrstuvwxyz"), "0123456789")
	return family == "a1" || strings.HasPrefix(options, "g")
}
