"""What no schema says about CloudFormation's types. These tables are model-labelled."""

from __future__ import annotations

from aws_simplify import Json


def _types(names: str) -> list[str]:
    return ["AWS::" + name for name in names.split()]


# (weight, what is lost): types
_STAKES = {
    ("data", "its data"): """
        RDS::DBInstance RDS::DBCluster RDS::GlobalCluster DocDB::DBCluster DocDBElastic::Cluster
        Neptune::DBCluster NeptuneGraph::Graph Redshift::Cluster RedshiftServerless::Namespace
        ElastiCache::CacheCluster ElastiCache::ReplicationGroup ElastiCache::ServerlessCache
        MemoryDB::Cluster Elasticsearch::Domain OpenSearchService::Domain DSQL::Cluster
        OpenSearchServerless::Collection Timestream::Database Timestream::InfluxDBInstance
        QLDB::Ledger SDB::Domain Lightsail::Database Lightsail::Disk EC2::Volume APS::Workspace
        Kendra::Index HealthLake::FHIRDatastore Cassandra::Keyspace CloudTrail::EventDataStore""",
    ("data", "its items"): """
        DynamoDB::Table DynamoDB::GlobalTable Cassandra::Table Timestream::Table S3Tables::Table
        Serverless::SimpleTable""",
    ("data", "its objects"): """
        S3::Bucket S3Express::DirectoryBucket S3Outposts::Bucket S3Tables::TableBucket
        Lightsail::Bucket""",
    ("data", "its files"): "EFS::FileSystem FSx::FileSystem FSx::Volume",
    ("data", "its messages"): """
        SQS::Queue Kinesis::Stream MSK::Cluster MSK::ServerlessCluster AmazonMQ::Broker""",
    ("data", "its events"): "Logs::LogGroup Events::Archive",
    ("data", "its users"): """
        Cognito::UserPool Cognito::IdentityPool DirectoryService::MicrosoftAD
        DirectoryService::SimpleAD""",
    ("data", "its contents"): """
        ECR::Repository ECR::PublicRepository CodeCommit::Repository CodeArtifact::Repository
        CodeArtifact::Domain""",
    ("data", "its backups"): "Backup::BackupVault",
    ("data", "the means to read what it encrypted"): "KMS::Key KMS::ReplicaKey",
    ("server", "its local disks"): """
        EC2::Instance Lightsail::Instance OpsWorks::Instance SageMaker::NotebookInstance
        Cloud9::EnvironmentEC2 WorkSpaces::Workspace EMR::Cluster""",
    ("server", "its instances"): """
        AutoScaling::AutoScalingGroup EKS::Nodegroup ElasticBeanstalk::Environment""",
    ("server", "its workloads"): "EKS::Cluster",
    ("address", "its address"): """
        EC2::EIP EC2::NetworkInterface EC2::NatGateway EC2::VPNConnection Lightsail::StaticIp
        GlobalAccelerator::Accelerator""",
    ("address", "its host name"): """
        ElasticLoadBalancing::LoadBalancer ElasticLoadBalancingV2::LoadBalancer
        CloudFront::Distribution ApiGateway::RestApi ApiGatewayV2::Api AppSync::GraphQLApi
        Lambda::Url Transfer::Server""",
    ("address", "its name servers"): "Route53::HostedZone",
    ("secret", "its secret"): """
        SecretsManager::Secret IAM::AccessKey EC2::KeyPair ApiGateway::ApiKey
        ACMPCA::CertificateAuthority""",
    ("stateless", ""): """
        Lambda::Permission Lambda::Version Lambda::LayerVersion Lambda::LayerVersionPermission
        AutoScaling::LaunchConfiguration ECS::TaskDefinition Batch::JobDefinition
        ApiGateway::Deployment ApiGatewayV2::Deployment CloudFormation::WaitCondition
        CloudFormation::WaitConditionHandle CDK::Metadata SageMaker::EndpointConfig
        ElasticBeanstalk::ApplicationVersion StepFunctions::StateMachineVersion
        Serverless::LayerVersion""",
    # The CDK counts these as stateful, but their data lives in a cluster or in other resources.
    ("ordinary", ""): "CloudFormation::Stack DocDB::DBInstance Neptune::DBInstance",
}
_STAKE_OF = {name: stake for stake, names in _STAKES.items() for name in _types(names)}

# Where the primary identifier is an ARN or an id, the name that must be unique comes
# first, and then the properties that say where.
UNIQUE_NAMES = {
    "AWS::CodeBuild::Project": ["Name"],
    "AWS::EC2::SecurityGroup": ["GroupName", "VpcId"],
    "AWS::ECS::Service": ["ServiceName", "Cluster"],
    "AWS::ElastiCache::CacheCluster": ["ClusterName"],
    "AWS::ElastiCache::ReplicationGroup": ["ReplicationGroupId"],
    "AWS::ElasticLoadBalancing::LoadBalancer": ["LoadBalancerName"],
    "AWS::ElasticLoadBalancingV2::LoadBalancer": ["Name"],
    "AWS::ElasticLoadBalancingV2::TargetGroup": ["Name"],
    "AWS::Elasticsearch::Domain": ["DomainName"],
    "AWS::IAM::ManagedPolicy": ["ManagedPolicyName"],
    "AWS::SQS::Queue": ["QueueName"],
    "AWS::SNS::Topic": ["TopicName"],
    "AWS::StepFunctions::StateMachine": ["StateMachineName"],
}

SERVERLESS = _types(
    """Serverless::Api Serverless::Application Serverless::CapacityProvider Serverless::Connector
    Serverless::Function Serverless::GraphQLApi Serverless::HttpApi Serverless::LayerVersion
    Serverless::SimpleTable Serverless::StateMachine"""
)

# Keywords that replace the generated ones. None removes one.
OVERRIDES: dict[str, Json] = {
    "AWS::CDK::Metadata": {"x-open-attributes": True, "documentationUrl": None},
    "AWS::CloudFormation::CustomResource": {
        "additionalProperties": None,
        "patternProperties": None,
        "createOnlyProperties": None,
        "x-attributes": None,
        "x-immutable-properties": ["/properties/ServiceToken"],
        "x-open-attributes": True,
    },
    "AWS::CloudFormation::Stack": {"x-open-attributes": True},
    # The reference says of these that updates are not supported; the schema is silent.
    "AWS::EC2::Volume": {
        "x-immutable-properties": [
            f"/properties/{key}" for key in ("AvailabilityZone", "Encrypted", "KmsKeyId", "SnapshotId")
        ],
    },
    "AWS::ServiceCatalog::CloudFormationProvisionedProduct": {"x-open-attributes": True},
}

_LOWER_CASING_SERVICES = {"DAX", "DMS", "DocDB", "ElastiCache", "MemoryDB", "Neptune", "RDS", "Redshift"}
_ECHOED_SETTINGS = {"AvailabilityZone", "VpcId"}


def echoes(name: str, key: str) -> bool:
    """Tell whether a property is read back exactly as it was written."""
    if name.split("::")[1] in _LOWER_CASING_SERVICES:
        return False
    if (name, key) in {("AWS::SSM::Parameter", "Value"), ("AWS::EC2::VPC", "CidrBlock")}:
        return True
    # A FunctionName, say, may be given as an ARN, unless it is the resource's own name.
    own = name.split("::")[2]
    return key in _ECHOED_SETTINGS or key in ("Name", own + "Name")


def stake(name: str, stateful: bool) -> Json | None:
    weight, loses = _STAKE_OF.get(name, ("data", "its data") if stateful else ("ordinary", ""))
    if weight == "ordinary":
        return None
    return {"weight": weight, "loses": loses} if loses else {"weight": weight}


def mentioned() -> set[str]:
    return {*_STAKE_OF, *UNIQUE_NAMES, *OVERRIDES}
