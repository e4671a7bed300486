package provider

import (
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// storageUpdates is for disks, file systems, buckets, logs and backups.
func storageUpdates() updateTable {
	return updateTable{
		"AWS::EC2::Volume": {
			// ModifyVolume. The catalogue has the zone, the encryption and the snapshot, which it lacks too.
			edit.On("Size", edit.OnlyGrows),
			edit.On("AvailabilityZoneId", edit.Fixed.When(edit.Differs)),
			// The CDK's diff takes this for an update.
			edit.On("OutpostArn", edit.Caution("is only read at creation")),
		},
		// UpdateFileSystem. The second generation of ONTAP can shrink.
		"AWS::FSx::FileSystem": {
			edit.On("StorageCapacity",
				edit.OnlyGrows.When(edit.Not(edit.Now(edit.OneOf("/FileSystemType", "ONTAP"))), edit.Shrinks),
				edit.OnlyGrows.When(edit.Now(edit.OneOf("/OntapConfiguration/DeploymentType", "SINGLE_AZ_1", "MULTI_AZ_1")),
					edit.Shrinks),
				edit.Refused("must grow by at least 10%").
					When(edit.Not(edit.Now(edit.OneOf("/FileSystemType", "LUSTRE"))), edit.GrowsUnderATenth)),
			edit.On("FileSystemTypeVersion", edit.InPlace.When(edit.StaysSet, edit.Not(edit.IsDowngrade))),
			// The CDK's model and the guide of 2023 say that these replace, though UpdateFileSystem now takes them.
			edit.On("LustreConfiguration/PerUnitStorageThroughput "+
				within("WindowsConfiguration/SelfManagedActiveDirectoryConfiguration",
					"DomainName FileSystemAdministratorsGroup OrganizationalUnitDistinguishedName"), edit.Undecided),
		},
		// PutObjectLockConfiguration, which turns it on for a bucket that exists. No call turns it off.
		"AWS::S3::Bucket": {edit.On("ObjectLockEnabled", edit.InPlace.When(edit.Not(edit.WasSet)))},
		// CreateLogGroup.
		"AWS::Logs::LogGroup": {edit.On("LogGroupClass", edit.Fixed.When(edit.DiffersGiven("STANDARD")))},
		// UpdateEventDataStore.
		"AWS::CloudTrail::EventDataStore": {
			edit.On("KmsKeyId", edit.Refused("cannot be changed or removed once it is set").When(edit.WasSet)),
			edit.On("BillingMode", edit.Refused("cannot go back to fixed retention").
				When(edit.Goes("EXTENDABLE_RETENTION_PRICING", "FIXED_RETENTION_PRICING"))),
		},
		// Reference.
		"AWS::Backup::LogicallyAirGappedBackupVault": {edit.On("MpaApprovalTeamArn", edit.Fixed.When(edit.StaysSet))},
		"AWS::IoTAnalytics::Datastore":               {edit.On("FileFormatConfiguration", edit.Fixed.When(edit.Differs))},
	}
}

// streamUpdates is for streams and brokers.
func streamUpdates() updateTable {
	return updateTable{
		// UpdateShardCount, whose limits hold "by default".
		"AWS::Kinesis::Stream": {edit.On("ShardCount", edit.Caution("can at most double or halve in one step").
			When(edit.Numbers(func(before, after float64) bool { return after > 2*before || 2*after < before })))},
		// Reference.
		"AWS::KinesisFirehose::DeliveryStream": {
			edit.On("RedshiftDestinationConfiguration/S3BackupMode",
				edit.Refused("cannot be turned off again").When(edit.Goes("Enabled", "Disabled"))),
			edit.On("SplunkDestinationConfiguration/S3BackupMode",
				edit.Refused("cannot leave AllEvents").When(edit.Goes("AllEvents", "FailedEventsOnly"))),
		},
		// Users' reports of the service's errors.
		"AWS::MSK::Cluster": {
			edit.On("BrokerNodeGroupInfo/StorageInfo/EBSStorageInfo/VolumeSize", edit.OnlyGrows,
				edit.Caution("must grow by at least 10 GiB").
					When(edit.Numbers(func(before, after float64) bool { return after < before+10 }))),
			edit.On("KafkaVersion", edit.OnlyNewer),
			edit.On("NumberOfBrokerNodes BrokerNodeGroupInfo/InstanceType",
				edit.Caution("must be the only setting that changes").
					When(edit.AlsoChanges("KafkaVersion", "ConfigurationInfo", "ClientAuthentication", "EnhancedMonitoring"))),
		},
		// Kafka never takes a partition away.
		"AWS::MSK::Topic": {edit.On("PartitionCount", edit.OnlyGrows)},
		// Reference.
		"AWS::Lambda::EventSourceMapping": {
			edit.On("AmazonManagedKafkaEventSourceConfig SelfManagedKafkaEventSourceConfig",
				edit.InPlace.When(edit.OnlyIn("SchemaRegistryConfig"))),
		},
		"AWS::DMS::Endpoint": {edit.On("S3Settings/EncryptionMode",
			edit.Refused("cannot go from SSE_S3 to SSE_KMS").When(edit.Goes("SSE_S3", "SSE_KMS")))},
	}
}

// identityUpdates is for users, keys and secrets.
func identityUpdates() updateTable {
	const newValue = "its current value"
	return updateTable{
		// UpdateUserPool lacks all of these. AddCustomAttributes adds to the schema.
		"AWS::Cognito::UserPool": {
			edit.On("UsernameAttributes AliasAttributes", edit.Fixed.When(edit.DiffersGiven([]any{}))),
			edit.On("UsernameConfiguration/CaseSensitive", edit.Fixed.When(edit.DiffersGiven(true))),
			edit.On("Schema", edit.Refused("can only gain attributes").When(edit.ItemIsRemoved("Name")),
				edit.Refused("cannot be changed in an attribute that exists").
					At(edit.ChangedItem("Name", "AttributeDataType", "Mutable", "Required", "DeveloperOnlyAttribute",
						"StringAttributeConstraints", "NumberAttributeConstraints")).
					AvoidedBy("add an attribute with another name")),
		},
		// Reference: the update fails, so that no key is lost by mistake.
		"AWS::KMS::Key": {
			edit.On("KeySpec", edit.Fixed.When(edit.DiffersGiven("SYMMETRIC_DEFAULT"))),
			edit.On("KeyUsage", edit.Fixed.When(edit.DiffersGiven("ENCRYPT_DECRYPT"))),
			edit.On("Origin", edit.Fixed.When(edit.DiffersGiven("AWS_KMS"))),
			edit.On("MultiRegion", edit.Fixed.When(edit.DiffersGiven(false))),
		},
		// Reference.
		"AWS::PaymentCryptography::Key": {edit.On("Exportable KeyAttributes", edit.Fixed.When(edit.Differs))},
		// Reference: any change makes a new version, while what uses the secret still has the old password.
		"AWS::SecretsManager::Secret": {
			edit.On("GenerateSecretString",
				edit.Loses(newValue, "generates a new value whenever it changes").When(edit.Now(rule.Given("")))),
			edit.On("SecretString", edit.Loses(newValue, "overwrites the value that was generated").
				When(edit.IsSet, edit.Was(rule.Given("/GenerateSecretString")))),
		},
		// PutParameter.
		"AWS::SSM::Parameter": {edit.On("Tier", edit.Refused("cannot go back from Advanced").
			When(edit.Goes("Advanced", "Standard")))},
		// Reference.
		"AWS::Organizations::Account": {
			edit.On("AccountName Email", edit.Fixed),
			edit.On("RoleName", edit.Fixed.When(edit.DiffersGiven("OrganizationAccountAccessRole"))),
		},
		// Guide of 2023.
		"AWS::VerifiedPermissions::Policy": {edit.On("Definition/TemplateLinked", edit.Fixed)},
		// UpdateAnalyzer.
		"AWS::AccessAnalyzer::Analyzer": {edit.On("AnalyzerConfiguration", edit.InPlace.When(edit.OnlyIn("AnalysisRule")))},
	}
}
