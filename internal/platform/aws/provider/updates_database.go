package provider

import (
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// onlyNewerOfEngine is onlyNewer for a type with several engines, whose versions have nothing to do with each other.
var onlyNewerOfEngine = edit.OnlyNewer.When(edit.Not(edit.AlsoChanges("Engine")), edit.IsDowngrade)

// relationalUpdates is for RDS, and the services that are built on it.
func relationalUpdates() updateTable {
	// An instance in a cluster has the cluster's version and storage.
	standsAlone := edit.Not(edit.Now(rule.Filled("/DBClusterIdentifier")))
	// ModifyDBInstance, ModifyDBCluster.
	secretKey := edit.On("MasterUserSecret/KmsKeyId",
		edit.Refused("cannot be changed while RDS manages the password").When(edit.StaysSet,
			edit.Was(rule.Filled("/ManageMasterUserPassword")), edit.Now(rule.Filled("/ManageMasterUserPassword"))))
	return updateTable{
		"AWS::RDS::DBInstance": {
			// Handler: it asks for a replacement only in the cases below.
			edit.On("AutoMinorVersionUpgrade DBParameterGroupName MultiAZ Port PreferredMaintenanceWindow StorageType",
				edit.InPlace),
			edit.On("Engine", edit.InPlace.When(edit.AnyOf(
				edit.Goes("aurora", "aurora-mysql"), edit.Goes("oracle-se", "oracle-se2"),
				edit.Goes("oracle-se1", "oracle-se2"),
				edit.Goes("oracle-ee", "oracle-ee-cdb"), edit.Goes("oracle-se2", "oracle-se2-cdb"),
			)), edit.Undecided.When(edit.IsAdded, edit.Now(edit.OneOf("", "oracle-ee-cdb", "oracle-se2-cdb"))),
				edit.Replaced),
			edit.On("AvailabilityZone", edit.InPlace.When(edit.Not(edit.IsSet), edit.Now(rule.Filled("/MultiAZ"))),
				edit.Replaced),
			edit.On("PerformanceInsightsKMSKeyId", edit.InPlace.When(edit.Not(edit.WasSet)), edit.Replaced),
			edit.On("DBSnapshotIdentifier DBClusterSnapshotIdentifier RestoreTime UseLatestRestorableTime "+
				"SourceDBInstanceIdentifier SourceDBClusterIdentifier SourceDbiResourceId "+
				"SourceDBInstanceAutomatedBackupsArn",
				edit.InPlace.When(edit.Not(edit.IsSet)),
				edit.ReplacedAs("names another source, from which a new database is made")),
			// Handler, and ModifyDBInstance for what 0 means.
			edit.On("BackupRetentionPeriod",
				edit.Loses("its automated backups", "turns backups off when it is 0").
					When(standsAlone, edit.Now(edit.OneOf("", "0"))),
				edit.InPlace),
			// ModifyDBInstance, which says that a small step is rounded up. Users report that it is refused.
			edit.On("AllocatedStorage", edit.OnlyGrows.When(standsAlone, edit.Shrinks),
				edit.Caution("must grow by at least 10%").When(standsAlone, edit.GrowsUnderATenth)),
			// ModifyDBInstance, which takes only a version to upgrade to.
			edit.On("EngineVersion", edit.InPlace.When(edit.Not(standsAlone)), onlyNewerOfEngine,
				edit.Refused("needs AllowMajorVersionUpgrade for a new major version").
					When(edit.Not(edit.Now(rule.Filled("/AllowMajorVersionUpgrade"))), IsMajorUpgrade("/Engine")).
					AvoidedBy("set AllowMajorVersionUpgrade: true")),
			secretKey,
		},
		"AWS::RDS::DBCluster": {
			// Handler. It allows a major upgrade by itself.
			edit.On("Engine", edit.InPlace.When(edit.Goes("aurora", "aurora-mysql")), edit.Replaced),
			edit.On("GlobalClusterIdentifier", edit.InPlace.When(edit.Not(edit.IsSet)), edit.Replaced),
			// ModifyDBCluster.
			edit.On("EngineVersion", onlyNewerOfEngine),
			edit.On("AllocatedStorage",
				edit.OnlyGrows.When(edit.Now(edit.OneOf("/Engine", "mysql", "postgres")), edit.Shrinks)),
			secretKey,
		},
		// ModifyGlobalCluster.
		"AWS::RDS::GlobalCluster": {edit.On("EngineVersion", edit.OnlyNewer)},
		// Reference, and ModifyDBCluster.
		"AWS::DocDB::DBCluster": {edit.On("EngineVersion", edit.Undecided.When(edit.IsDowngrade),
			edit.InPlace.When(edit.StaysSet))},
		"AWS::Neptune::DBCluster": {edit.On("EngineVersion", edit.OnlyNewer)},
		// Reference: at worst these restart the instance.
		"AWS::Neptune::DBInstance": {edit.On("AutoMinorVersionUpgrade DBParameterGroupName PreferredMaintenanceWindow",
			edit.InPlace)},
		// UpdateGraph.
		"AWS::NeptuneGraph::Graph": {edit.On("ProvisionedMemory", edit.InPlace.When(edit.Grows))},
		// UpdateNamespace lacks it.
		"AWS::RedshiftServerless::Namespace": {edit.On("DbName", edit.Caution("is only read at creation").
			When(edit.StaysSet))},
	}
}

// tableUpdates is for DynamoDB and the other stores of keyed items.
func tableUpdates() updateTable {
	const indexName = "IndexName"
	editedIndex := edit.ChangedItem(indexName, "KeySchema", "Projection")
	both := func(own ...edit.Rule) []edit.Rule {
		return append(own,
			// UpdateTable takes no key, and the CDK's model says that it replaces.
			edit.On("KeySchema", edit.Replaced),
			// Reference.
			edit.On("AttributeDefinitions",
				edit.ReplacedAs("cannot give a key attribute another type").
					At(edit.ChangedItem("AttributeName", "AttributeType"))),
			// Reference, and the guide of 2023 for an index's keys and projection.
			edit.On("GlobalSecondaryIndexes",
				edit.InPlace.When(edit.OnlyIn("ProvisionedThroughput", "OnDemandThroughput", "WarmThroughput",
					"ContributorInsightsSpecification",
					"WriteProvisionedThroughputSettings", "WriteOnDemandThroughputSettings",
					"ReadProvisionedThroughputSettings", "ReadOnDemandThroughputSettings")),
				edit.Refused("can gain or lose only one index in an update, and a new name counts as both").
					When(edit.ItemsComeOrGo(indexName, 2)).AvoidedBy("add or remove one index in each deployment"),
				edit.Refused("cannot be changed in an index that exists").At(editedIndex).
					AvoidedBy("add a new index, and remove the old one in a later deployment")),
			// Reference.
			edit.On("TimeToLiveSpecification/AttributeName",
				edit.Refused("cannot be changed while the time to live is enabled").
					When(edit.StaysSet, edit.Was(rule.Filled("/TimeToLiveSpecification/Enabled"))).
					AvoidedBy("disable it under the old name in an earlier deployment")),
		)
	}
	onlyAtCreation := edit.Refused("is fixed when the table is created")
	return updateTable{
		"AWS::DynamoDB::Table": both(
			// Guide of 2023; UpdateTable lacks it.
			edit.On("LocalSecondaryIndexes", onlyAtCreation.When(edit.ItemsComeOrGo(indexName, 1)),
				onlyAtCreation.At(editedIndex)),
		),
		"AWS::DynamoDB::GlobalTable": both(
			// UpdateTable lacks it, and the CDK's model says that it replaces.
			edit.On("LocalSecondaryIndexes", edit.Replaced.When(edit.ItemsComeOrGo(indexName, 1)),
				edit.Replaced.At(editedIndex), edit.InPlace),
			// Reference.
			edit.On("Replicas",
				edit.Refused("can gain or lose only one region in an update").
					When(edit.Not(edit.Now(edit.OneOf("/MultiRegionConsistency", "STRONG"))), edit.ItemsComeOrGo("Region", 2)).
					AvoidedBy("add or remove one replica in each deployment"),
				edit.Loses("a replica", "deletes the table in a region that it no longer lists").
					When(edit.ItemIsRemoved("Region"))),
		),
		"AWS::Cassandra::Table": {
			// Keyspaces' UpdateTable, which can only add columns.
			edit.On("RegularColumns", edit.Refused("can only gain columns").When(edit.ItemIsRemoved("ColumnName")),
				edit.Refused("cannot be changed in a column that exists").At(edit.ChangedItem("ColumnName", "ColumnType"))),
			edit.On("ClientSideTimestampsEnabled", staysOn),
		},
		"AWS::Cassandra::Keyspace": {
			// Reference.
			edit.On("ClientSideTimestampsEnabled", staysOn),
			// UpdateKeyspace adds regions, and does nothing else.
			edit.On("ReplicationSpecification", edit.InPlace.When(gainsRegions)),
		},
		// Reference.
		"AWS::Timestream::Table": {edit.On("Schema/CompositePartitionKey",
			onlyAtCreation.When(edit.StaysSet, edit.Not(edit.OnlyIn("EnforcementInRecord"))))},
	}
}

var staysOn = edit.Refused("cannot be turned off again").When(edit.WasSet, edit.Now(edit.OneOf("", "false")))

// gainsRegions holds if a keyspace's new list of regions has all that the old one had.
func gainsRegions(e edit.Edit) rule.Tally {
	e.Path = append(e.Path[:1:1], "RegionList")
	return edit.AllOf(edit.IsSet, edit.KeepsItems)(e)
}

// cacheUpdates is for ElastiCache and MemoryDB.
func cacheUpdates() updateTable {
	// ModifyCacheCluster, ModifyReplicationGroup, and MemoryDB's UpdateCluster.
	version := edit.On("EngineVersion", onlyNewerOfEngine)
	// Reference; ModifyUser, ModifyUserGroup.
	engine := edit.On("Engine", edit.InPlace.When(edit.Goes("redis", "valkey")))
	hasZones := rule.Any(rule.Filled("/PreferredAvailabilityZone"), rule.Filled("/PreferredAvailabilityZones"))
	return updateTable{
		"AWS::ElastiCache::ReplicationGroup": {
			version, engine,
			// Reference.
			edit.On("NumNodeGroups NodeGroupConfiguration", edit.InPlace.When(policyIsOn("UseOnlineResharding")),
				edit.ReplacedAs("is only updated in place under the UseOnlineResharding policy").
					AvoidedBy("set UseOnlineResharding: true in its UpdatePolicy")),
			edit.On("AuthToken", edit.ReplacedAs("cannot be added in place").When(edit.IsAdded),
				edit.InPlace.When(edit.StaysSet)),
			edit.On("ClusterMode", edit.Refused("must pass through compatible").When(edit.Goes("disabled", "enabled")).
				AvoidedBy("deploy ClusterMode: compatible first")),
		},
		"AWS::ElastiCache::CacheCluster": {
			version,
			// Reference.
			edit.On("NumCacheNodes",
				edit.ReplacedAs("is only updated in place if the nodes' zones are given").
					When(edit.Not(edit.Was(hasZones)), edit.Not(edit.Now(hasZones))),
				edit.InPlace.When(edit.Was(hasZones), edit.Now(hasZones))),
		},
		"AWS::ElastiCache::User":      {engine},
		"AWS::ElastiCache::UserGroup": {engine},
		"AWS::MemoryDB::Cluster":      {version},
	}
}

// searchUpdates is for OpenSearch, under both of its names, and Kendra.
func searchUpdates() updateTable {
	// Reference, and the guide of 2023 on UpdatePolicy. UpgradeDomain only goes forward.
	version := func(property string) edit.Rule {
		upgrades := policyIsOn("EnableVersionUpgrade")
		return edit.On(property, edit.OnlyNewer.When(upgrades, edit.IsDowngrade), edit.InPlace.When(upgrades),
			edit.ReplacedAs("is only updated in place under the EnableVersionUpgrade policy").
				AvoidedBy("set EnableVersionUpgrade: true in its UpdatePolicy"))
	}
	// Reference.
	encryption := func(properties string) edit.Rule {
		return edit.On(properties, edit.InPlace.When(edit.Not(edit.Was(rule.Given("/EncryptionAtRestOptions")))),
			edit.ReplacedAs("cannot be updated in place once it is set"))
	}
	return updateTable{
		"AWS::OpenSearchService::Domain": {
			version("EngineVersion"),
			encryption("EncryptionAtRestOptions/Enabled EncryptionAtRestOptions/KmsKeyId"),
			// UpdateDomainConfig.
			edit.On("AdvancedSecurityOptions/Enabled", edit.InPlace.When(edit.IsAdded)),
			edit.On("IPAddressType", edit.Refused("cannot leave dualstack").When(edit.Goes("dualstack", "ipv4"))),
			edit.On("EngineMode", edit.Fixed.When(edit.StaysSet)),
			// Reference.
			edit.On("EncryptionAtRestOptions/EncryptionMode", edit.Refused("cannot leave NATIVE").
				When(edit.Goes("NATIVE", "DISK"))),
		},
		"AWS::Elasticsearch::Domain": {
			version("ElasticsearchVersion"),
			encryption("EncryptionAtRestOptions"),
			// Guide of 2023.
			edit.On("AdvancedSecurityOptions",
				edit.InPlace.When(edit.OnlyIn("AnonymousAuthEnabled", "InternalUserDatabaseEnabled", "MasterUserOptions"))),
		},
		// Reference.
		"AWS::Kendra::Index": {edit.On("DocumentMetadataConfigurations",
			edit.Caution("cannot lose a custom field").When(edit.ItemIsRemoved("Name")))},
	}
}
