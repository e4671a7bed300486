"""What Heat's schemas do not say about its types."""

from __future__ import annotations

# (type, attribute): the property whose value it returns.
ECHOES = {
    ("OS::Heat::SoftwareComponent", "configs"): "configs",
    ("OS::Heat::SoftwareConfig", "config"): "config",
    ("OS::Heat::StructuredConfig", "config"): "config",
    ("OS::Heat::TestResource", "output"): "value",
    ("OS::Heat::Value", "value"): "value",
}

# The property that, when set, is what get_resource returns.
ID_PROPERTIES = {
    "OS::Keystone::Region": "id",
    "OS::Nova::Flavor": "flavorid",
    "OS::Nova::KeyPair": "name",
    "OS::Swift::Container": "name",
    "OS::Zaqar::Queue": "name",
}

# (weight, what is lost, types). Every other type is ordinary.
STAKES: list[tuple[str, str, list[str]]] = [
    ("data", "its data", ["AWS::EC2::Volume", "OS::Cinder::Volume"]),
    ("data", "its databases", ["OS::Trove::Cluster", "OS::Trove::Instance"]),
    ("data", "its files", ["OS::Manila::Share"]),
    ("data", "its objects", ["AWS::S3::Bucket", "OS::Swift::Container"]),
    ("data", "its messages", ["OS::Zaqar::Queue"]),
    ("data", "its DNS records", ["OS::Designate::Zone"]),
    ("data", "the stored image", ["OS::Glance::Image", "OS::Glance::WebImage"]),
    ("data", "access to all that it owns", ["OS::Keystone::Domain", "OS::Keystone::Project"]),
    ("server", "its local disks", ["AWS::EC2::Instance", "OS::Nova::Server"]),
    ("server", "its file system", ["OS::Zun::Container"]),
    ("server", "its server", ["OS::Senlin::Node"]),
    ("server", "its nodes", ["OS::Magnum::Cluster", "OS::Sahara::Cluster", "OS::Senlin::Cluster"]),
    ("server", "its servers", ["AWS::AutoScaling::AutoScalingGroup", "OS::Heat::InstanceGroup"]),
    ("server", "every resource in it", ["AWS::CloudFormation::Stack", "OS::Heat::Stack"]),
    (
        "address",
        "its public address",
        ["AWS::EC2::EIP", "OS::Neutron::FloatingIP", "OS::Nova::FloatingIP"],
    ),
    ("address", "its IP and MAC addresses", ["AWS::EC2::NetworkInterface", "OS::Neutron::Port"]),
    (
        "address",
        "its address and open connections",
        [
            "AWS::ElasticLoadBalancing::LoadBalancer",
            "OS::Neutron::LBaaS::LoadBalancer",
            "OS::Neutron::Pool",
            "OS::Octavia::LoadBalancer",
        ],
    ),
    ("secret", "its generated value", ["OS::Heat::RandomString"]),
    ("secret", "its key", ["AWS::IAM::AccessKey", "OS::Barbican::Order", "OS::Nova::KeyPair"]),
    ("secret", "the stored secret", ["OS::Barbican::Secret"]),
    (
        "secret",
        "the reference by which its secrets are found",
        [
            "OS::Barbican::CertificateContainer",
            "OS::Barbican::GenericContainer",
            "OS::Barbican::RSAContainer",
        ],
    ),
    (
        "stateless",
        "",
        [
            "AWS::AutoScaling::LaunchConfiguration",
            "AWS::CloudFormation::WaitCondition",
            "AWS::CloudFormation::WaitConditionHandle",
            "OS::Aodh::CombinationAlarm",
            "OS::Heat::AccessPolicy",
            "OS::Heat::CloudConfig",
            "OS::Heat::Delay",
            "OS::Heat::HARestarter",
            "OS::Heat::MultipartMime",
            "OS::Heat::None",
            "OS::Heat::SoftwareComponent",
            "OS::Heat::SoftwareConfig",
            "OS::Heat::StructuredConfig",
            "OS::Heat::SwiftSignal",
            "OS::Heat::SwiftSignalHandle",
            "OS::Heat::UpdateWaitConditionHandle",
            "OS::Heat::Value",
            "OS::Heat::WaitCondition",
            "OS::Heat::WaitConditionHandle",
        ],
    ),
]
