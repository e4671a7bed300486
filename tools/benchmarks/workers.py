"""The plan of a large Magnum cluster."""

from __future__ import annotations

import json

from .bench import Bench
from .timing import Run, measure

DRIVERS = "magnum/magnum/drivers/"
TEMPLATES = DRIVERS + "k8s_fedora_coreos_v1/templates/"
CHOICES = ("no_private_network", "with_etcd_volume", "with_volume", "no_master_lb", "disable_floating_ip", "disable_lb_floating_ip")
# A group of workers, as Magnum adds it to a cluster that exists.
VALUES = {
    "is_cluster_stack": False,
    "master_role": "",
    "worker_role": "worker",
    "nodes_affinity_policy": "affinity",
    "minion_flavor": "m1.large",
    "boot_volume_size": 0,
    "docker_volume_size": 10,
    "cloud_provider_enabled": False,
    "verify_ca": False,
    "max_node_count": 1,
    "existing_master_private_ip": "192.0.2.5",
    "pods_network_cidr": "10.100.0.0/16",
}
# The parameters that need a value, but no particular one.
REQUIRED = """
    auth_url boot_volume_type cluster_uuid discovery_url docker_volume_type etcd_volume_type existing_security_group external_network
    fixed_network fixed_network_name fixed_subnet kube_service_account_key kube_service_account_private_key magnum_url openstack_ca
    project_id region_name trust_id trustee_domain_id trustee_password trustee_user_id trustee_username username
""".split()


def workers(bench: Bench) -> None:
    """The plan of Magnum's 1,000 and 10,000 workers, after an edit of their user data that replaces them all."""
    drivers = bench.stacks("magnum")
    environments = [f"--environment={DRIVERS}common/templates/environments/{choice}.yaml" for choice in CHOICES]
    user_data = TEMPLATES + "user_data.json"
    for count in 1000, 10000:
        values = {**dict.fromkeys(REQUIRED, "x"), **VALUES, "number_of_minions": count}
        files = {**drivers, "values.yaml": json.dumps({"parameter_defaults": values}).encode()}
        old = bench.folder(f"workers-{count}/old", files)
        new = bench.folder(f"workers-{count}/new", {**files, user_data: files[user_data] + b"\n"})
        arguments = ["plan", "--isolated", f"--base-dir={old}", *environments, "--environment=values.yaml", TEMPLATES + "kubecluster.yaml"]
        (cost,) = measure([Run([bench.lint, *arguments], new, [0])], 3)
        print(f"Magnum, {count:,} workers replaced: {cost}")
