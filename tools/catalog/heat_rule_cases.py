#!/usr/bin/env python3
"""Write templates that probe the validation rules of Heat's types, one JSON case a line.

Each sets the properties that a type's rules read to seeded random values. The cases have no
verdicts: those come from real Heat.
"""

from __future__ import annotations

import argparse
import copy
import json
import random
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ARCHIVE = Path(__file__).resolve().parents[2] / "schema" / "heat.zip"
UUID = "0b9c5a0e-3a57-4f0c-9d5e-7c1f2a6b8d34"

ROLES = "roles/0/project roles/0/domain roles/1/project"
EBS = "BlockDeviceMappings/0/Ebs BlockDeviceMappings/0/Ebs/SnapshotId"
V1, V2 = "block_device_mapping", "block_device_mapping_v2"
BALANCER = {
    "L7Policy": "action redirect_pool redirect_url",
    "L7Rule": "type key",
    "Listener": "loadbalancer default_pool protocol default_tls_container_ref",
    "Pool": "listener loadbalancer session_persistence/type session_persistence/cookie_name",
}

# A type, with a note after "#" if it comes twice, and the paths to vary.
PROBES = {
    "AWS::AutoScaling::AutoScalingGroup": "MinSize MaxSize DesiredCapacity VPCZoneIdentifier"
    " InstanceId LaunchConfigurationName",
    "AWS::AutoScaling::LaunchConfiguration": f"InstanceId ImageId InstanceType {EBS}",
    "AWS::AutoScaling::ScalingPolicy": "AdjustmentType MinAdjustmentStep",
    "AWS::EC2::EIPAssociation": "EIP AllocationId InstanceId NetworkInterfaceId",
    "AWS::EC2::Instance": f"SecurityGroups SecurityGroupIds NetworkInterfaces SubnetId {EBS}",
    "AWS::ElasticLoadBalancing::LoadBalancer": "HealthCheck/Interval HealthCheck/Timeout",
    "OS::Barbican::CertificateContainer": "certificate_ref private_key_ref intermediates_ref",
    "OS::Barbican::GenericContainer": "secrets/0/ref secrets/1/ref",
    "OS::Barbican::Order": "type algorithm bit_length pass_phrase",
    "OS::Barbican::Order#certificate": "type profile ca_id mode subject_dn",
    "OS::Barbican::RSAContainer": "private_key_ref public_key_ref private_key_passphrase_ref",
    "OS::Barbican::Secret": "payload payload_content_type payload_content_encoding",
    "OS::Cinder::Quota": "gigabytes volumes",
    "OS::Cinder::Volume": "size image imageRef snapshot_id source_volid backup_id",
    "OS::Cinder::VolumeType": "projects is_public",
    "OS::Designate::Zone": "type email masters primaries",
    "OS::Glance::Image": "container_format disk_format",
    "OS::Glance::WebImage": "container_format disk_format members visibility",
    "OS::Heat::AccessPolicy": "AllowedResources",
    "OS::Heat::AutoScalingGroup": "min_size max_size desired_capacity",
    "OS::Heat::Delay": "min_wait max_jitter jitter_multiplier",
    "OS::Heat::InstanceGroup": "LaunchConfigurationName",
    "OS::Heat::RandomString": "length sequence character_classes/0/min character_sequences/0/min",
    "OS::Heat::ScalingPolicy": "adjustment_type min_adjustment_step",
    "OS::Heat::SoftwareComponent": "configs/0/actions configs/1/actions",
    "OS::Heat::SoftwareDeployment": "server",
    "OS::Heat::StructuredDeployment": "server",
    "OS::Heat::Value": "type value",
    "OS::Keystone::Group": ROLES,
    "OS::Keystone::GroupRoleAssignment": ROLES,
    "OS::Keystone::User": ROLES,
    "OS::Keystone::UserRoleAssignment": ROLES,
    "OS::Magnum::BayModel": "coe volume_driver",
    "OS::Magnum::ClusterTemplate": "coe volume_driver",
    "OS::Manila::ShareNetwork": "neutron_network neutron_subnet nova_network",
    "OS::Mistral::CronTrigger": "pattern first_time",
    "OS::Mistral::Workflow": "type params tasks/0/action tasks/0/workflow tasks/0/requires",
    "OS::Mistral::Workflow#items": "tasks/0/concurrency tasks/0/with_items tasks/0/policies",
    "OS::Monasca::Notification": "type period address",
    "OS::Neutron::Firewall": "value_specs",
    "OS::Neutron::FloatingIP": "port_id fixed_ip_address value_specs",
    "OS::Neutron::Net": "value_specs",
    "OS::Neutron::NetworkGateway": "connections/0/segmentation_type connections/0/segmentation_id",
    "OS::Neutron::Pool": "vip/session_persistence/type vip/session_persistence/cookie_name",
    "OS::Neutron::Port": "fixed_ips/0/subnet no_fixed_ips value_specs",
    "OS::Neutron::ProviderNet": "network_type segmentation_id physical_network",
    "OS::Neutron::Quota": "subnet port",
    "OS::Neutron::RBACPolicy": "object_type action",
    "OS::Neutron::Router": "distributed ha l3_agent_id l3_agent_ids",
    "OS::Neutron::RouterInterface": "subnet port subnet_id port_id",
    "OS::Neutron::SecurityGroup": "name rules/0/port_range_min rules/0/port_range_max",
    "OS::Neutron::SecurityGroupRule": "remote_group remote_ip_prefix protocol port_range_min"
    " port_range_max",
    "OS::Neutron::Segment": "network_type physical_network segmentation_id",
    "OS::Neutron::Subnet": "cidr subnetpool prefixlen",
    "OS::Neutron::Subnet#gateway": "gateway_ip",
    "OS::Neutron::Subnet#ipv6": "ip_version ipv6_ra_mode ipv6_address_mode",
    "OS::Neutron::SubnetPool": "min_prefixlen default_prefixlen max_prefixlen",
    "OS::Nova::Quota": "cores ram",
    "OS::Nova::Server#boot": f"image {V2}/0/volume_id {V2}/0/boot_index {V2}/1/image"
    f" {V2}/1/boot_index",
    "OS::Nova::Server#sources": f"image {V2}/0/snapshot_id {V2}/0/image_id {V2}/0/swap_size"
    f" {V2}/0/ephemeral_size {V2}/0/ephemeral_format",
    "OS::Nova::Server#v1": f"image {V1}/0/device_name {V1}/0/volume_id {V1}/0/snapshot_id"
    f" {V2}/0/swap_size",
    "OS::Nova::Server#networks": "networks/0/network networks/0/port networks/0/subnet"
    " networks/0/fixed_ip networks/0/floating_ip security_groups",
    "OS::Nova::Server#allocate": "networks/0/allocate_network networks/0/tag networks/0/uuid"
    " networks/1/network",
    "OS::Octavia::Quota": "pool member",
    "OS::Sahara::ClusterTemplate": "neutron_management_network",
    "OS::Sahara::JobBinary": "url",
    "OS::Senlin::Cluster": "min_size max_size desired_capacity",
    "OS::Trove::Cluster": "instances/0/networks/0/network instances/0/networks/0/port",
    "OS::Trove::Instance": "networks/0/network networks/0/port networks/0/fixed_ip",
    "OS::Trove::Instance#users": "databases/0/name databases/1/name users/0/databases",
    "OS::Zaqar::Subscription": "subscriber",
    "OS::Zun::Container": "restart_policy mounts/0/volume_id mounts/0/volume_size",
    "OS::Zun::Container#networks": "networks/0/network networks/0/port networks/0/fixed_ip",
    **{f"OS::Octavia::{name}": paths for name, paths in BALANCER.items()},
    **{f"OS::Neutron::LBaaS::{name}": paths for name, paths in BALANCER.items()},
}

# What a probe starts from, where the required properties alone would break a rule.
STARTS: dict[str, Json] = {
    "OS::Cinder::Volume#policy": {"size": 1},
    "OS::Heat::AutoScalingGroup": {"resource": {"type": "OS::Heat::None"}},
    "OS::Heat::ResourceGroup#policy": {"resource_def": {"type": "OS::Heat::None"}},
    "OS::Mistral::Workflow#items": {"tasks": [{"name": "aa", "action": "x"}]},
    "OS::Neutron::Subnet#gateway": {"cidr": "10.0.0.0/24"},
    "OS::Neutron::Subnet#ipv6": {"cidr": "fd00::/64"},
    "OS::Nova::Server#allocate": {"image": "x"},
    "OS::Nova::Server#networks": {"image": "x"},
}

HELPERS: Json = {
    "net": {"type": "OS::Neutron::Net"},
    "text": {"type": "OS::Heat::RandomString"},
    "launch": {
        "type": "AWS::AutoScaling::LaunchConfiguration",
        "properties": {"ImageId": "x", "InstanceType": "x"},
    },
    **{
        data_format.lower(): {
            "type": "OS::Nova::Server",
            "properties": {"image": "x", "flavor": "x", "user_data_format": data_format},
        }
        for data_format in ("RAW", "SOFTWARE_CONFIG")
    },
}

# Values worth trying, by property name or else by format. The first is a valid one.
VALUES: dict[str, list[Any]] = {
    "AllowedResources": [["r"], ["ghost"], ["r", "ghost"]],
    "LaunchConfigurationName": [{"get_resource": "launch"}, {"get_resource": "launch"}, "launch"],
    "actions": [["CREATE"], ["DELETE"], ["SUSPEND", "UPDATE"], ["RESUME", "RESUME"]],
    "address": ["a@b", "@b", "a b@c", "http://h/x", "HTTPS://h", "ftp://h", "http:///x", "h"],
    "boot_index": [0, -1, 1],
    "cron_expression": ["0 * * * *"],
    "databases": [["aa"], ["aa", "bb"], ["cc"]],
    "device_name": ["vda", "vdb"],
    "gateway_ip": ["10.0.0.1", "::1", "~", "10.1", "0x10", "10.0.0.256", "10.0.0.1/8", "gw"],
    "ip_addr": ["10.0.0.5"],
    "max_jitter": [0, 10, 2000],
    "max_size": [5, -1, 0, 1, 40],
    "min_wait": [0, 3600, 3601],
    "name": ["aa", "bb", "default"],
    "net_cidr": ["10.0.0.0/24", "fd00::/64"],
    "params": [{"task_name": "aa"}, {"task_name": ""}, {"other": 1}],
    "password": ["secret"],
    "payload": ["YWJj", "YQ==", "YQ=", "YWI=", "a", "Y W J j", "é"],
    "policies": [{"concurrency": 2}, {"timeout": 5}],
    "prefixes": [["10.0.0.0/8"]],
    "restart_policy": ["no", "on-failure", "on-failure:3", "always:3", "on-failure:1:2", "never"],
    "segmentation_id": [1, 0, 4094, 4095],
    "server": ["x", *({"get_resource": name} for name in ("raw", "software_config", "net"))],
    "subscriber": ["http://h", "mailto:a@b", "trust+https://h", "ftp://h", "http", "HTTP://h"],
    "url": ["swift://a/b", f"internal-db://{UUID}", "internal-db://a", "http://h"],
    "value": ["x", "5", 5, 1.5, True, "true", ["a"], {"a": 1}, '{"a": 1}'],
    "value_specs": [{"mtu": 1}, {"shared": True}, {"tenant_id": "x"}, {"name": "x"}],
}
PARAMETER_TYPES = {
    "string": "string",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
    "array": "comma_delimited_list",
    "object": "json",
}

POLICY_TYPES = [
    "OS::Cinder::Volume",
    "OS::Heat::AutoScalingGroup",
    "OS::Heat::InstanceGroup",
    "OS::Heat::None",
    "OS::Heat::ResourceGroup",
    "OS::Heat::SoftwareDeploymentGroup",
    "OS::Neutron::Net",
]
SETTINGS: list[tuple[str, str, list[Any]]] = [
    ("rolling_update", "max_batch_size", [2, 0, "2", "2.0", 1.5, 0.5, True, None]),
    ("rolling_update", "min_in_service", [0, -1]),
    ("batch_create", "pause_time", ["1.5", -1, "soon"]),
    ("batch_create", "min_in_service", [1]),
    ("RollingUpdate", "PauseTime", ["PT1H", "PT1H1S", "PT", "P1D", 5, None]),
    ("RollingUpdate", "MaxBatchSize", [-1, "many"]),
]
POLICIES: list[Json] = [
    {"deletion_policy": "Snapshot"},
    {"update_policy": {}},
    {"update_policy": {"rolling_update": None}},
    {"update_policy": {"rolling_update": [1]}},
    *({"update_policy": {section: {key: v}}} for section, key, values in SETTINGS for v in values),
]


def samples(name: str, schema: Json) -> list[Any]:
    """Return values that suit a property."""
    kind = schema.get("type")
    if "enum" in schema:
        return [v for v in schema["enum"] if not (isinstance(v, str) and v.isdigit())]
    if "properties" in schema:
        return [required(schema)]
    if "properties" in schema.get("items", {}):
        return [[required(schema["items"])]]
    if kind in ("integer", "number"):
        numbers = VALUES.get(name, [1, 0, 5, 40])
        return [n for n in numbers if schema.get("minimum", n) <= n <= schema.get("maximum", n)]
    by_kind: dict[str | None, list[Any]] = {
        "boolean": [True, False],
        "array": [["aa"], ["aa", "bb"]],
        "object": [{"aa": "bb"}],
    }
    return VALUES.get(name) or VALUES.get(schema.get("format", "")) or by_kind.get(kind, ["x", "y"])


def required(schema: Json) -> Json:
    return {n: samples(n, schema["properties"][n])[0] for n in schema.get("required", [])}


def place(values: Any, schema: Json, path: list[str]) -> tuple[Any, Json]:
    """Make room for the last step of a path, and return its container and its schema."""
    for step in path[:-1]:
        if step.isdigit():
            schema = schema["items"]
            while len(values) <= int(step):
                values.append(copy.deepcopy(required(schema)))
            values = values[int(step)]
            continue
        schema = schema["properties"][step]
        if not values.get(step) or "get_param" in values[step]:
            values[step] = [] if "items" in schema else copy.deepcopy(required(schema))
        values = values[step]
    return values, schema["properties"][path[-1]]


def template(definition: Json) -> str:
    """Return a template of one resource, with the parameters and helpers that it uses."""
    text = json.dumps(definition)
    parameters = {t: {"type": t} for t in PARAMETER_TYPES.values() if f'param": "{t}"' in text}
    helpers = {name: h for name, h in HELPERS.items() if f'"{name}"' in text}
    body = {"heat_template_version": "2021-04-16", "resources": {**helpers, "r": definition}}
    return json.dumps(body | ({"parameters": parameters} if parameters else {}))


def vary(schema: Json, start: Json, paths: str, dice: random.Random, unknowns: bool) -> Json:
    values = copy.deepcopy(required(schema) | start)
    for path in paths.split():
        if dice.random() < 0.45:
            continue
        steps = path.split("/")
        container, leaf = place(values, schema, steps)
        odd: list[Any] = [None] if "enum" not in leaf else samples(steps[-1], leaf)
        if leaf.get("type") == "string" and "enum" not in leaf:
            odd += ["", {"get_resource": "net"}, {"get_resource": "text"}]
        if unknowns:
            odd += [{"get_param": PARAMETER_TYPES[leaf.get("type", "string")]}] * 2
            odd.append({"get_attr": ["text", "value"]})
        choices = odd if dice.random() < 0.25 else samples(steps[-1], leaf)
        container[steps[-1]] = copy.deepcopy(dice.choice(choices))
    return values


def definitions(count: int, seed: int, unknowns: bool) -> Iterator[tuple[str, Json]]:
    dice = random.Random(seed)
    with zipfile.ZipFile(ARCHIVE) as archive:
        schemas = {s["typeName"]: s for s in map(json.loads, map(archive.read, archive.namelist()))}
    for probe, paths in PROBES.items():
        name = probe.partition("#")[0]
        for _ in range(count * max(len(paths.split()), 3)):
            values = vary(schemas[name], STARTS.get(probe, {}), paths, dice, unknowns)
            yield name, {"type": name, "properties": values}
    for name in POLICY_TYPES:
        values = required(schemas[name]) | STARTS.get(name, {}) | STARTS.get(f"{name}#policy", {})
        for policy in POLICIES:
            yield name, {"type": name, "properties": values, **policy}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3, help="tries for each path of a probe")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--unknowns", action="store_true", help="use parameters and attributes")
    args = parser.parse_args()
    texts = {template(d): name for name, d in definitions(args.count, args.seed, args.unknowns)}
    for number, (text, name) in enumerate(texts.items()):
        case = {"id": f"type-rule/{name}/{number}", "template": "main.json", "environments": []}
        print(json.dumps(case | {"files": {"main.json": text}}))


if __name__ == "__main__":
    main()
