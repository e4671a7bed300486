"""What asking a provider cannot show, written by hand."""

from __future__ import annotations

import re
from typing import Any

# constraint.Growing in the Go code: a value that the list lacks may only be newer than the catalogue.
GROWING = "listed-or-newer-value"
GROWING_NAMES = re.compile(
    r"(instance|node|machine|ami|compute|worker|accelerator|gpu)_(type|class|name)s?$"
    r"|(^|_)(runtime|engine|version|region|sku|sku_name|vm_size|security_policy|operating_system)s?$"
)
LONGEST_SETTLED_LIST = 25


def is_growing(name: str, values: list[Any]) -> bool:
    return len(values) > LONGEST_SETTLED_LIST or bool(values and GROWING_NAMES.search(name))


ARN = "arn:aws:iam::123456789012:role/sample2"

# Values without which a provider will not plan a type, or not as it would a real one, by dotted route.
HINTS: dict[str, dict[str, Any]] = {
    "aws_dynamodb_table": {"hash_key": "sample2", "attribute": 1, "attribute.name": "sample2", "billing_mode": "PAY_PER_REQUEST"},
    "aws_cloudwatch_metric_alarm": {"comparison_operator": "LessThanThreshold", "evaluation_periods": 1, "metric_name": "sample2"},
    "aws_elasticache_cluster": {"engine": "redis", "engine_version": "7.0", "num_cache_nodes": 1},
    "aws_elasticache_replication_group": {"engine": "redis", "engine_version": "7.0"},
    "aws_kinesis_firehose_delivery_stream": {"destination": "extended_s3", "extended_s3_configuration": 1},
    "aws_lambda_function": {"handler": "sample2", "runtime": "python3.12"},
    **dict.fromkeys(("aws_lb_listener", "aws_alb_listener"), {"default_action.type": "forward", "default_action.target_group_arn": ARN}),
    **dict.fromkeys(("aws_lb_listener_rule", "aws_alb_listener_rule"), {"action.type": "forward", "action.target_group_arn": ARN}),
    **dict.fromkeys(("aws_lb_target_group", "aws_alb_target_group"), {"port": 80, "protocol": "HTTP", "vpc_id": "sample2"}),
    "azurerm_container_registry": {"sku": "Premium"},
    "azurerm_container_registry_task": {"platform": 1, "docker_step": 1},
    "azurerm_postgresql_flexible_server": {"storage_mb": 32768, "storage_tier": "P4", "version": "16"},
    "azurerm_redis_cache": {"sku_name": "Standard", "family": "C", "capacity": 1},
    "google_bigtable_instance": {"cluster": 1},
    "google_cloud_run_domain_mapping": {"metadata": 1},
}

# Values to try for an argument, where those made up from its name and the provider's complaint will not do.
SAMPLES: dict[str, dict[str, list[Any]]] = {
    "aws_api_gateway_integration": {"timeout_milliseconds": [100, 200]},
    "aws_elasticache_cluster": {"engine_version": ["7.0", "7.1"]},
    "aws_elasticache_replication_group": {"engine_version": ["7.0", "7.1"]},
    "aws_launch_template": dict.fromkeys(
        ("ebs_optimized", "block_device_mappings.ebs.delete_on_termination", "block_device_mappings.ebs.encrypted"), ["true", "false"]
    ),
    "aws_sqs_queue": {"kms_data_key_reuse_period_seconds": [100, 200]},
    "azurerm_redis_cache": {"capacity": [1, 2], "sku_name": ["Standard", "Basic"]},
    **dict.fromkeys(
        ("kubernetes_persistent_volume_claim", "kubernetes_persistent_volume_claim_v1"), {"spec.resources.requests": ["10Gi", "20Gi"]}
    ),
}

# Effects that replace the provider's answers.
CHANGES: dict[str, dict[str, str]] = {
    # No key can be changed alone in a plan that the provider accepts. These follow the ForceNew flags in its source.
    "aws_dynamodb_table": {"attribute": "update", "local_secondary_index": "replace"},
    # conda-forge's openstack is 1.31.0, and nearly everyone runs a later one. These ForceNew flags differ in the source of 3.4.0.
    "openstack_blockstorage_volume_v3": {"volume_type": "update"},
    "openstack_compute_instance_v2": {"image_id": "update", "image_name": "update"},
    "openstack_containerinfra_cluster_v1": {"cluster_template_id": "update"},
    "openstack_identity_project_v3": {"domain_id": "replace", "is_domain": "replace", "parent_id": "replace"},
    "openstack_images_image_v2": {"min_disk_gb": "update", "min_ram_mb": "update", "protected": "update"},
    "openstack_lb_pool_v2": {"persistence": "update"},
    "openstack_networking_network_v2": {"segments": "update"},
}

# Arguments that updated in every plan, but that the provider's source (azurerm 4.74.0, google 7.33.0) replaces for some values.
CONDITIONAL = {
    "azurerm_api_management": "sku_name",
    "azurerm_bot_channel_direct_line_speech": "cognitive_account_id",
    "azurerm_cognitive_account": "customer_managed_key",
    "azurerm_cosmosdb_account": "capabilities",
    "azurerm_kubernetes_cluster": "service_principal.client_id windows_profile.gmsa.dns_server windows_profile.gmsa.root_domain",
    "azurerm_kubernetes_cluster_node_pool": "upgrade_settings.drain_timeout_in_minutes upgrade_settings.undrainable_node_behavior",
    "azurerm_managed_redis": "sku_name",
    "azurerm_mssql_database": "enclave_type sku_name",
    "azurerm_postgresql_server": "create_mode",
    "azurerm_service_plan": "zone_balancing_enabled",
    "azurerm_storage_container": "storage_account_id",
    "azurerm_storage_queue": "storage_account_id",
    "azurerm_storage_share": "storage_account_id",
    "google_bigquery_data_transfer_config": "params",
    "google_compute_forwarding_rule": "target",
    "google_data_loss_prevention_stored_info_type": "large_custom_dictionary",
    "google_deployment_manager_deployment": "labels target",
    "google_redis_instance": "redis_version",
    "google_workbench_instance": "gce_setup.metadata",
}
CHANGES |= {name: dict.fromkeys(routes.split(), "depends") for name, routes in CONDITIONAL.items()}

# Types so large that one plan takes the provider many seconds, so they are not asked about. The effects are those of its source,
# and that of a block goes for all in it. An argument that is not listed stays undecided.
QUICKSIGHT = "definition name parameters permissions source_entity tags theme_arn version_description"
WAF = "custom_response_body description rule tags visibility_config"
UNASKED = {
    "aws_quicksight_analysis": {"replace": "analysis_id", "update": f"{QUICKSIGHT} recovery_window_in_days"},
    "aws_quicksight_dashboard": {"replace": "dashboard_id", "update": f"{QUICKSIGHT} dashboard_publish_options"},
    "aws_quicksight_template": {"replace": "template_id", "update": QUICKSIGHT},
    "aws_wafv2_rule_group": {"replace": "capacity name scope", "update": WAF},
    "aws_wafv2_web_acl": {"replace": "name scope", "update": f"{WAF} default_action"},
}
