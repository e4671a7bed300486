package provider

import (
	"strings"

	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// serviceUpdates is for the types that hold neither data nor an address.
func serviceUpdates() updateTable {
	return updateTable{
		// Reference, for all in this group.
		"AWS::CloudFormation::WaitCondition": {
			edit.On("Count Handle Timeout", edit.Fixed.AvoidedBy("give the wait condition and its handle new logical ids")),
		},
		"AWS::SSM::Document": {
			edit.On("Attachments Content DocumentFormat Requires TargetType VersionName",
				edit.InPlace.When(edit.Now(edit.OneOf("/UpdateMethod", "NewVersion"))),
				edit.ReplacedAs("is only updated in place while UpdateMethod is NewVersion").
					AvoidedBy("set UpdateMethod: NewVersion")),
		},
		"AWS::SNS::Subscription": {
			edit.On("Region", edit.Refused("cannot be the only property that changes").
				When(edit.StaysSet, edit.Not(edit.OthersChange("Region")))),
		},
		"AWS::SES::DedicatedIpPool": {
			edit.On("ScalingMode", edit.InPlace.When(edit.Now(edit.OneOf("", "MANAGED"))),
				edit.Refused("cannot go back from MANAGED").When(edit.Goes("MANAGED", "STANDARD"))),
		},
		"AWS::Grafana::Workspace":               {edit.On("GrafanaVersion", edit.OnlyNewer)},
		"AWS::PricingPlanManager::Subscription": {edit.On("PlanTier", edit.Fixed)},
		"AWS::Wisdom::MessageTemplateVersion": {edit.On("MessageTemplateContentSha256",
			edit.Replaced.When(edit.StaysSet))},
		"AWS::ApplicationSignals::ServiceLevelObjective": {
			edit.On("RequestBasedSli",
				edit.Refused("cannot take the place of Sli, nor give way to it").
					When(edit.AnyOf(edit.IsAdded, edit.IsRemoved))),
		},
		// Guide of 2023.
		"AWS::CodeStar::GitHubRepository": {
			edit.On("Code EnableIssues IsPrivate RepositoryDescription RepositoryName RepositoryOwner",
				edit.Fixed.When(edit.Differs)),
		},
		// The CDK's model says that it replaces, and the provider schema does not.
		"AWS::Glue::Database": {edit.On("DatabaseInput/Name", edit.Undecided)},
		// UpdateGraphqlApi lacks them.
		"AWS::AppSync::GraphQLApi": {
			edit.On("ApiType", edit.Fixed.When(edit.DiffersGiven("GRAPHQL"))),
			edit.On("Visibility", edit.Fixed.When(edit.DiffersGiven("GLOBAL"))),
		},
		// PutRule finds a rule by its bus, so no call moves one. The CDK's model says that this replaces.
		"AWS::Events::Rule": {edit.On("EventBusName", edit.Replaced.When(namesOtherBus))},
	}
}

// namesOtherBus holds unless a bus is only spelt differently: by its name, by its ARN, or as the default.
func namesOtherBus(e edit.Edit) rule.Tally {
	before, after := e.Before(), e.After()
	if edit.IsUnknown(before) || edit.IsUnknown(after) {
		return edit.Differs(e)
	}
	name := func(bus any) string {
		if bus == nil {
			return "default"
		}
		return edit.Text(bus)[strings.LastIndexByte(edit.Text(bus), '/')+1:]
	}
	return rule.FromBool(name(before) != name(after))
}

// createOnlyAfterAll lists fields inside a property that replace the resource. The CDK's model marks them, and the
// catalogue does not: the provider schema is older than the field, or of the early kind that marks only whole properties.
func createOnlyAfterAll() map[string]string {
	return map[string]string{
		"AWS::FSx::FileSystem": strings.Join([]string{
			within("LustreConfiguration",
				"CopyTagsToBackups DeploymentType DriveCacheType ExportPath ImportPath ImportedFileChunkSize"),
			within("OntapConfiguration", "DeploymentType EndpointIpAddressRange PreferredSubnetId"),
			within("OpenZFSConfiguration", "DeploymentType EndpointIpAddressRange PreferredSubnetId RootVolumeConfiguration"),
			within("WindowsConfiguration", "ActiveDirectoryId CopyTagsToBackups DeploymentType PreferredSubnetId"),
		}, " "),
		"AWS::FSx::Volume": within("OpenZFSConfiguration", "OriginSnapshot ParentVolumeId") + " " +
			within("OntapConfiguration", "AggregateConfiguration OntapVolumeType SnaplockConfiguration/SnaplockType "+
				"StorageVirtualMachineId VolumeStyle"),

		"AWS::Bedrock::KnowledgeBase": "KnowledgeBaseConfiguration/ManagedKnowledgeBaseConfiguration",
		"AWS::Budgets::Budget":        within("Budget", "AutoAdjustData BudgetName PlannedBudgetLimits"),
		"AWS::Glue::Classifier":       "CsvClassifier/Name GrokClassifier/Name JsonClassifier/Name XMLClassifier/Name",
		"AWS::Glue::Connection":       "ConnectionInput/Name",
		"AWS::Glue::MLTransform":      "TransformParameters/FindMatchesParameters/PrimaryKeyColumnName",
		"AWS::Glue::Partition":        "PartitionInput/Values",
		"AWS::Glue::Table":            "TableInput/Name",

		"AWS::KinesisAnalytics::ApplicationOutput":                "Output/Name",
		"AWS::KinesisAnalyticsV2::ApplicationOutput":              "Output/Name",
		"AWS::KinesisAnalyticsV2::ApplicationReferenceDataSource": "ReferenceDataSource/TableName",

		"AWS::Route53::HealthCheck":      "HealthCheckConfig/EndpointType",
		"AWS::SES::ReceiptRule":          "Rule/Name",
		"AWS::SageMaker::CodeRepository": "GitConfig/Branch GitConfig/RepositoryUrl",
		"AWS::ServiceDiscovery::Service": "DnsConfig/NamespaceId",
	}
}

// updatableAfterAll lists properties that the catalogue doubts only because the CDK's model says that they replace.
// Their provider schemas, by which CloudFormation goes, do not; and the service's Update call takes them, or for Tags
// the schema says that they can be updated.
func updatableAfterAll() map[string]string {
	return map[string]string{
		"AWS::AmplifyUIBuilder::Component":     "Tags",
		"AWS::AmplifyUIBuilder::Form":          "Tags",
		"AWS::AmplifyUIBuilder::Theme":         "Tags",
		"AWS::AppConfig::Extension":            "Tags",
		"AWS::AppConfig::ExtensionAssociation": "Tags",
		"AWS::Batch::JobDefinition":            "Tags",
		"AWS::CleanRooms::ConfiguredTable":     "AllowedColumns AnalysisMethod TableReference",
		"AWS::DMS::ReplicationTask":            "MigrationType",
		"AWS::DataBrew::Dataset":               "Tags",
		"AWS::DataBrew::Job":                   "Tags",
		"AWS::DataBrew::Project":               "Tags",
		"AWS::DataBrew::Recipe":                "Tags",
		"AWS::DataBrew::Schedule":              "Tags",
		"AWS::DataSync::LocationEFS": "AccessPointArn FileSystemAccessRoleArn " +
			"InTransitEncryption Subdirectory",
		"AWS::DataSync::LocationFSxLustre":               "Subdirectory",
		"AWS::DataSync::LocationFSxONTAP":                "Protocol Subdirectory",
		"AWS::DataSync::LocationFSxOpenZFS":              "Protocol Subdirectory",
		"AWS::DataSync::LocationFSxWindows":              "Domain Password Subdirectory User",
		"AWS::DataSync::LocationNFS":                     "ServerHostname",
		"AWS::DataSync::LocationObjectStorage":           "ServerHostname",
		"AWS::DataSync::LocationS3":                      "S3Config S3StorageClass Subdirectory",
		"AWS::DataSync::LocationSMB":                     "ServerHostname",
		"AWS::EC2::CapacityReservation":                  "InstanceMatchCriteria",
		"AWS::ECS::Service":                              "DeploymentController",
		"AWS::EntityResolution::SchemaMapping":           "Description MappedInputFields",
		"AWS::FIS::ExperimentTemplate":                   "Tags",
		"AWS::ImageBuilder::Component":                   "Tags",
		"AWS::ImageBuilder::ContainerRecipe":             "Tags",
		"AWS::ImageBuilder::Image":                       "Tags",
		"AWS::ImageBuilder::ImageRecipe":                 "Tags",
		"AWS::IoTWireless::NetworkAnalyzerConfiguration": "Tags",
		"AWS::KafkaConnect::Connector":                   "ConnectorConfiguration",
		"AWS::Location::GeofenceCollection":              "Description",
		"AWS::Location::Map":                             "Description PricingPlan",
		"AWS::Location::PlaceIndex":                      "DataSourceConfiguration Description PricingPlan",
		"AWS::Location::RouteCalculator":                 "Description PricingPlan",
		"AWS::Location::Tracker":                         "Description PositionFiltering",
		"AWS::Omics::SequenceStore":                      "Description FallbackLocation Name Tags",
		"AWS::RedshiftServerless::Namespace":             "Tags",
		"AWS::SageMaker::Domain":                         "AppNetworkAccessType SubnetIds",
		"AWS::ServiceCatalog::PortfolioShare":            "AcceptLanguage",
		"AWS::Transfer::Server":                          "IdentityProviderType",
	}
}
