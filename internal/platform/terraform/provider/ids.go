package provider

// idAttributes gives, for the types whose id is another name for one of their attributes, that attribute.
// None of these changes in an update. Model-labelled, from the providers' manuals.
var idAttributes = map[string]string{
	"aws_acm_certificate":       "arn",
	"aws_autoscaling_group":     "name",
	"aws_cloudwatch_log_group":  "name",
	"aws_db_parameter_group":    "name",
	"aws_db_subnet_group":       "name",
	"aws_dynamodb_table":        "name",
	"aws_ecr_repository":        "name",
	"aws_ecs_cluster":           "arn",
	"aws_eks_cluster":           "name",
	"aws_iam_instance_profile":  "name",
	"aws_iam_policy":            "arn",
	"aws_iam_role":              "name",
	"aws_key_pair":              "key_name",
	"aws_kms_key":               "key_id",
	"aws_lambda_function":       "function_name",
	"aws_lb":                    "arn",
	"aws_lb_listener":           "arn",
	"aws_lb_target_group":       "arn",
	"aws_rds_cluster":           "cluster_identifier",
	"aws_route53_zone":          "zone_id",
	"aws_s3_bucket":             "bucket",
	"aws_secretsmanager_secret": "arn",
	"aws_sns_topic":             "arn",
	"aws_sqs_queue":             "url",
	"google_storage_bucket":     "name",
}

// IDAttribute returns the attribute that always equals the id of a resource type, or "".
func IDAttribute(typeName string) string { return idAttributes[typeName] }
