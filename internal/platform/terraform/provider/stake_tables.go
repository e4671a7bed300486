package provider

// awsStakes has the types with no counterpart in CloudFormation, or none with a stake.
var awsStakes = []stakeRow{
	{data("its data"), `
		dax_cluster memorydb_multi_region_cluster timestreaminfluxdb_db_cluster cloudsearch_domain finspace_kx_database
		finspace_kx_volume storagegateway_cached_iscsi_volume storagegateway_stored_iscsi_volume athena_database
		glue_catalog_database sagemaker_feature_group s3vectors_vector_bucket s3vectors_index cloudfront_key_value_store
		kinesis_video_stream odb_cloud_vm_cluster odb_cloud_autonomous_vm_cluster rekognition_collection`},
	{data("its files"), "fsx_file_cache sagemaker_space sagemaker_domain"},
	{data("its objects"), "glacier_vault media_store_container"},
	{data("its messages"), "msk_topic"},
	{data("its events"), "cloudwatch_log_stream"},
	{data("the backup"), `
		db_snapshot db_snapshot_copy db_cluster_snapshot rds_cluster_snapshot_copy docdb_cluster_snapshot
		neptune_cluster_snapshot redshift_cluster_snapshot redshiftserverless_snapshot memorydb_snapshot ebs_snapshot
		ebs_snapshot_copy ebs_snapshot_import fsx_backup fsx_openzfs_snapshot`},
	{data("the stored image"), "ami ami_copy ami_from_instance"},
	{data("the means to read what it encrypted"), "cloudhsm_v2_cluster paymentcryptography_key"},
	{server("its instances"), "spot_fleet_request ec2_fleet emr_instance_group emr_instance_fleet"},
	{server("every resource in it"), `
		cloudformation_stack cloudformation_stack_set_instance cloudformation_stack_instances
		servicecatalog_provisioned_product serverlessapplicationrepository_cloudformation_stack`},
	{address("its address"), "globalaccelerator_custom_routing_accelerator"},
	{address("its host name"), "apprunner_service amplify_app mwaa_environment grafana_workspace ec2_client_vpn_endpoint"},
	{address("its name servers"), "route53_delegation_set"},
	{address("the domain name"), "route53domains_domain"},
	{secret("its secret"), `
		iam_user_login_profile iam_service_specific_credential iam_virtual_mfa_device cognito_user_pool_client
		appsync_api_key lightsail_key_pair lightsail_bucket_access_key iot_certificate route53_key_signing_key`},
	{ordinary, "appconfig_application db_proxy ec2_transit_gateway_vpc_attachment"},
	{stateless, `
		api_gateway_method api_gateway_method_response api_gateway_integration api_gateway_integration_response
		api_gateway_resource api_gateway_model api_gateway_gateway_response api_gateway_request_validator
		api_gateway_usage_plan_key apigatewayv2_integration apigatewayv2_integration_response apigatewayv2_route_response
		appautoscaling_target appconfig_deployment appconfig_hosted_configuration_version autoscaling_lifecycle_hook
		backup_selection cloudwatch_event_target cloudwatch_query_definition db_parameter_group db_option_group
		rds_cluster_parameter_group docdb_cluster_parameter_group neptune_parameter_group neptune_cluster_parameter_group
		elasticache_parameter_group memorydb_parameter_group redshift_parameter_group default_network_acl
		default_route_table default_security_group default_subnet default_vpc default_vpc_dhcp_options
		ebs_encryption_by_default ecs_cluster_capacity_providers key_pair kms_alias kms_ciphertext lambda_alias
		lambda_invocation launch_template lb_listener_certificate alb_listener_certificate
		s3_bucket_versioning s3_bucket_ownership_controls s3_bucket_public_access_block s3_bucket_metric
		s3_bucket_inventory s3_account_public_access_block secretsmanager_secret_rotation secretsmanager_secret_version
		ses_domain_identity_verification sns_topic_subscription vpc_dhcp_options vpc_peering_connection_options
		s3_object s3_bucket_object s3_object_copy`},
}

var googleStakes = []stakeRow{
	{data("everything in it"), "project apigee_organization"},
	{data("its databases"), "sql_database_instance spanner_instance alloydb_cluster oracle_database_db_system"},
	{data("its tables"), "bigquery_dataset bigtable_instance"},
	{data("its data"), `
		sql_database spanner_database bigquery_table bigtable_table biglake_iceberg_table firestore_database
		compute_disk compute_region_disk redis_instance redis_cluster memorystore_instance
		memcache_instance healthcare_dataset healthcare_fhir_store healthcare_dicom_store healthcare_hl7_v2_store
		healthcare_consent_store oracle_database_autonomous_database oracle_database_cloud_vm_cluster looker_instance
		dataproc_metastore_service discovery_engine_data_store vertex_ai_dataset vertex_ai_featurestore
		vertex_ai_featurestore_entitytype vertex_ai_feature_online_store vertex_ai_index
		vertex_ai_tensorboard vector_search_collection data_fusion_instance composer_environment`},
	{data("its objects"), "storage_bucket"},
	{data("its files"), "filestore_instance netapp_volume lustre_instance parallelstore_instance"},
	{data("its messages"), `
		pubsub_topic pubsub_subscription pubsub_lite_topic managed_kafka_cluster managed_kafka_topic cloud_tasks_queue`},
	{data("its events"), `
		logging_project_bucket_config logging_folder_bucket_config logging_organization_bucket_config
		logging_billing_account_bucket_config`},
	{data("its users"), "active_directory_domain identity_platform_tenant"},
	{data("its contents"), `
		artifact_registry_repository sourcerepo_repository secure_source_manager_repository
		secure_source_manager_instance`},
	{data("its backups"), "backup_dr_backup_vault netapp_backup_vault gke_backup_backup_plan"},
	{data("the backup"), `
		compute_snapshot compute_instant_snapshot compute_region_instant_snapshot filestore_backup filestore_snapshot
		alloydb_backup netapp_backup netapp_volume_snapshot`},
	{data("the stored image"), "compute_image"},
	{data("the means to read what it encrypted"), "kms_crypto_key kms_crypto_key_version"},
	{server("its local disks"), `
		compute_instance compute_instance_from_template workbench_instance
		notebooks_instance notebooks_runtime colab_runtime workstations_workstation dataproc_cluster`},
	{server("its instances"), `
		compute_instance_group_manager compute_region_instance_group_manager container_node_pool container_aws_node_pool
		container_azure_node_pool edgecontainer_node_pool gkeonprem_bare_metal_node_pool gkeonprem_vmware_node_pool`},
	{server("its workloads"), `
		container_cluster container_aws_cluster container_azure_cluster edgecontainer_cluster
		gkeonprem_bare_metal_cluster gkeonprem_vmware_cluster vmwareengine_private_cloud vmwareengine_cluster`},
	{server("every resource in it"), "deployment_manager_deployment"},
	{address("its address"), `
		compute_address compute_global_address compute_ha_vpn_gateway apigee_nat_address vmwareengine_external_address`},
	{address("its host name"), "cloud_run_service cloud_run_v2_service"},
	{address("its name servers"), "dns_managed_zone"},
	{secret("its secret"), `
		secret_manager_secret secret_manager_regional_secret service_account_key storage_hmac_key apikeys_key iap_client
		sql_ssl_cert privateca_certificate_authority iam_oauth_client_credential recaptcha_enterprise_key`},
	{secret("the roles that it was granted"), "service_account"},
	{ordinary, `
		access_context_manager_access_policy compute_forwarding_rule compute_global_forwarding_rule
		compute_interconnect_attachment compute_service_attachment secret_manager_secret_version`},
	{stateless, `
		bigquery_dataset_access bigquery_job compute_attached_disk compute_autoscaler compute_region_autoscaler
		compute_firewall compute_health_check compute_region_health_check compute_http_health_check
		compute_https_health_check compute_instance_template compute_region_instance_template
		compute_instance_group_named_port compute_network_endpoint compute_network_endpoints compute_project_metadata
		compute_project_metadata_item project_service project_default_service_accounts project_iam_member_remove
		logging_project_sink logging_folder_sink logging_organization_sink logging_billing_account_sink
		kms_secret_ciphertext storage_bucket_object firebaserules_ruleset essential_contacts_contact`},
}

var azureStakes = []stakeRow{
	{data("everything in it"), "resource_group subscription"},
	{data("its databases"), `
		mssql_server mssql_managed_instance mysql_flexible_server postgresql_server postgresql_flexible_server
		cosmosdb_account cosmosdb_postgresql_cluster cosmosdb_cassandra_cluster mongo_cluster kusto_cluster
		synapse_workspace redis_enterprise_cluster oracle_cloud_vm_cluster`},
	{data("its data"), `
		storage_account storage_table managed_disk elastic_san elastic_san_volume elastic_san_volume_group
		stack_hci_virtual_hard_disk virtual_machine_implicit_data_disk_from_source mssql_database mssql_managed_database
		mysql_flexible_database postgresql_database postgresql_flexible_server_database cosmosdb_sql_database
		cosmosdb_sql_container cosmosdb_mongo_database cosmosdb_mongo_collection cosmosdb_gremlin_database
		cosmosdb_gremlin_graph cosmosdb_cassandra_keyspace cosmosdb_cassandra_table cosmosdb_cassandra_datacenter
		cosmosdb_table kusto_database synapse_sql_pool redis_cache redis_enterprise_database managed_redis search_service
		elastic_cloud_elasticsearch oracle_autonomous_database healthcare_fhir_service healthcare_dicom_service
		healthcare_service confidential_ledger digital_twins_instance app_configuration databricks_workspace
		machine_learning_workspace purview_account data_factory monitor_workspace iothub`},
	{data("its objects"), "storage_container"},
	{data("its files"), `
		storage_share storage_data_lake_gen2_filesystem storage_data_lake_gen2_path netapp_volume
		netapp_volume_group_oracle netapp_volume_group_sap_hana managed_lustre_file_system qumulo_file_system`},
	{data("its messages"), `
		storage_queue servicebus_namespace servicebus_queue servicebus_topic servicebus_subscription eventhub
		eventhub_namespace eventhub_cluster`},
	{data("its events"), `
		log_analytics_workspace log_analytics_cluster log_analytics_workspace_table_custom_log application_insights`},
	{data("its users"), "aadb2c_directory active_directory_domain_service"},
	{data("its contents"), "container_registry api_management"},
	{data("its backups"), `
		recovery_services_vault data_protection_backup_vault netapp_backup_vault backup_protected_vm
		backup_protected_file_share data_protection_backup_instance_blob_storage data_protection_backup_instance_disk
		data_protection_backup_instance_kubernetes_cluster data_protection_backup_instance_mysql_flexible_server
		data_protection_backup_instance_postgresql data_protection_backup_instance_postgresql_flexible_server`},
	{data("the backup"), "snapshot netapp_snapshot postgresql_flexible_server_backup virtual_machine_restore_point"},
	{data("the stored image"), "image shared_image_version"},
	{data("its keys and secrets"), "key_vault key_vault_managed_hardware_security_module"},
	{data("the means to read what it encrypted"), "key_vault_key key_vault_managed_hardware_security_module_key"},
	{server("its local disks"), `
		linux_virtual_machine windows_virtual_machine virtual_machine dev_test_linux_virtual_machine
		dev_test_windows_virtual_machine machine_learning_compute_instance container_group hdinsight_hadoop_cluster
		hdinsight_hbase_cluster hdinsight_interactive_query_cluster hdinsight_kafka_cluster hdinsight_spark_cluster`},
	{server("its instances"), `
		linux_virtual_machine_scale_set windows_virtual_machine_scale_set orchestrated_virtual_machine_scale_set
		virtual_machine_scale_set kubernetes_cluster_node_pool batch_pool`},
	{server("its workloads"), `
		kubernetes_cluster redhat_openshift_cluster service_fabric_cluster service_fabric_managed_cluster
		vmware_private_cloud vmware_cluster container_app_environment app_service_environment_v3`},
	{server("its files and addresses"), `
		linux_web_app windows_web_app linux_function_app windows_function_app app_service function_app
		logic_app_standard`},
	{server("every resource in it"), "resource_group_template_deployment managed_application"},
	{address("its address"), "public_ip public_ip_prefix network_interface private_endpoint vpn_gateway"},
	{address("its host name"), "cdn_frontdoor_endpoint static_site static_web_app"},
	{address("its name servers"), "dns_zone"},
	{secret("its secret"), `
		key_vault_secret key_vault_certificate application_insights_api_key container_registry_token_password
		eventhub_authorization_rule eventhub_namespace_authorization_rule servicebus_namespace_authorization_rule
		servicebus_queue_authorization_rule servicebus_topic_authorization_rule relay_namespace_authorization_rule
		relay_hybrid_connection_authorization_rule notification_hub_authorization_rule iothub_shared_access_policy
		iothub_dps_shared_access_policy cognitive_account`},
	{secret("the roles that it was granted"), "user_assigned_identity"},
	{stateless, `
		management_lock role_definition policy_definition policy_set_definition federated_identity_credential
		firewall_application_rule_collection firewall_nat_rule_collection firewall_network_rule_collection
		firewall_policy_rule_collection_group lb_probe lb_backend_address_pool_address monitor_action_group
		monitor_scheduled_query_rules_alert_v2 virtual_machine_extension virtual_machine_scale_set_extension
		virtual_machine_run_command virtual_network_dns_servers advanced_threat_protection security_center_contact
		security_center_subscription_pricing storage_blob ssh_public_key marketplace_agreement`},
}

var kubernetesStakes = []stakeRow{
	{data("everything in it"), "namespace"},
	{data("its data"), "persistent_volume persistent_volume_claim"},
	{server("its pods"), "stateful_set"},
	{server("its file system"), "pod"},
	{address("its address"), "service ingress"},
	{secret("the stored secret"), "secret"},
	{stateless, `
		annotations labels env node_taint config_map config_map_v1_data secret_v1_data role cluster_role limit_range
		horizontal_pod_autoscaler pod_disruption_budget priority_class runtime_class storage_class ingress_class
		default_service_account job token_request certificate_signing_request endpoints endpoint_slice`},
}

var openStackStakes = []stakeRow{
	{data("its data"), "db_database"},
	{secret("its secret"), "identity_application_credential identity_ec2_credential"},
	{stateless, `
		compute_flavor_access images_image_access images_image_access_accept sharedfilesystem_share_access
		networking_router_interface lb_monitor lb_l7policy lb_l7rule
		objectstorage_object objectstorage_tempurl`},
}
