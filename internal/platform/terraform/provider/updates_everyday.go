package provider

import (
	"slices"
	"strings"

	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
)

// addEverydayEdits settles the arguments that public repositories set often and the catalogue leaves undecided, mostly
// because its generator cannot make up a value that the provider accepts. Each would be a needless "may".
func addEverydayEdits(t updateTable) {
	for name, arguments := range alwaysInPlace {
		t.add(name, edit.On(arguments, edit.InPlace))
	}
	addsValue := edit.Not(onlyAddsNulls)
	t.add("null_resource", replacedWhen("triggers", "cannot be updated in place", addsValue))
	t.add(`random_id random_integer random_password random_pet random_shuffle random_string
		random_uuid random_uuid4 random_uuid7`, replacedWhen("keepers", "cannot be updated in place", addsValue))
	t.add("aws_wafv2_web_acl", edit.On("name name_prefix scope", edit.Replaced))
	// A value that moves to or from the write-only argument may stay the same.
	t.add("aws_secretsmanager_secret_version", edit.On("secret_string", edit.Replaced.When(edit.StaysSet), edit.Undecided))
	t.add("aws_vpc_endpoint", edit.On("private_dns_enabled",
		edit.InPlace.When(edit.Now(rule.Is("/vpc_endpoint_type", "Interface"))),
		edit.ReplacedAs("cannot be updated in place for an endpoint of a resource").
			When(edit.Now(rule.Is("/vpc_endpoint_type", "Resource"))),
		edit.Undecided))
	isAttachment := rule.Satisfies("", func(target string) bool { return strings.Contains(target, "/serviceAttachments/") })
	t.add("google_compute_forwarding_rule",
		edit.On("target", edit.Undecided.When(edit.Was(isAttachment), edit.Now(isAttachment)), edit.InPlace))
	t.add("google_compute_forwarding_rule", replacedWhen("allow_global_access",
		"cannot be updated in place under INTERNAL_MANAGED", edit.Now(rule.Is("/load_balancing_scheme", "INTERNAL_MANAGED"))))
}

var alwaysInPlace = map[string]string{
	"aws_cloudwatch_metric_alarm": "metric_query",
	"aws_iam_role":                "inline_policy",
	"aws_network_acl":             "ingress egress",
	"aws_wafv2_web_acl": `
		association_config captcha_config challenge_config custom_response_body data_protection_config default_action
		description rule rule_json tags token_domains visibility_config`,
	"aws_wafv2_web_acl_logging_configuration": "redacted_fields",
	"google_compute_region_backend_service":   "backend health_checks",
	"google_compute_router":                   "bgp/0/advertised_ip_ranges",
	"google_dns_managed_zone": `
		cloud_logging_config description dnssec_config force_destroy forwarding_config labels peering_config
		private_visibility_config`,
}

// onlyAddsNulls holds if a map differs in nothing but new keys whose values are null, or goes between empty and unset.
func onlyAddsNulls(e edit.Edit) rule.Tally {
	before, _ := e.Before().(map[string]any)
	after, _ := e.After().(map[string]any)
	if edit.IsUnknown(e.Before()) || edit.IsUnknown(e.After()) {
		return rule.No
	}
	for key := range before {
		if _, stays := after[key]; !stays {
			return rule.No
		}
	}
	for key, v := range after {
		_, existed := before[key]
		if !existed && v != nil || existed && rule.Changed(e.Change, append(slices.Clip(e.Path), key)...) != rule.No {
			return rule.No
		}
	}
	return rule.Yes
}
