package provider

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/internal/types/rule"
	"stack-lint/schema"
)

// ValidateResource says which arguments cannot go together, by the catalogue and by the hand-written rules.
func (p provider) ValidateResource(resource schema.Resource) []schema.Problem {
	release := Release(resource.Type())
	if release == nil {
		return p.Provider.ValidateResource(resource)
	}
	problems := combinations(release.Facts(resource.Type().Name))(rule.In(asWritten{resource}))
	problems = append(problems, validationRules().Check(resource, nil)...)
	// Two arguments that conflict are often a group of which exactly one is needed as well.
	var distinct []schema.Problem
	for _, problem := range problems {
		isSame := func(other schema.Problem) bool {
			return slices.Equal(other.Path, problem.Path) && (len(other.Path) > 0 || other.Message == problem.Message)
		}
		if !slices.ContainsFunc(distinct, isSame) {
			distinct = append(distinct, problem)
		}
	}
	return distinct
}

// asWritten is a resource without its defaults, which a provider does not count as set.
type asWritten struct{ schema.Resource }

func (r asWritten) Get(path ...string) any { return r.Given(path...) }

// isSet is the rule.Presence of providers: an argument is set unless it is null, and a block if there is one.
func isSet(name string) rule.Condition {
	return func(s rule.Scope) rule.Tally {
		if property := propertyAt(s.Resource.Type(), s.PathOf(name)); property != nil && property.Block &&
			property.Kind == schema.List {
			return rule.Filled(name)(s)
		}
		return isGiven(name)(s)
	}
}

// isGiven holds for a value that is not null. Any unknown may turn out null, unless it is known to be there.
func isGiven(name string) rule.Condition {
	return func(s rule.Scope) rule.Tally {
		if unknown, isUnknown := s.Get(name).(schema.Unknown); isUnknown && !unknown.Present {
			return rule.Maybe
		}
		return rule.Given(name)(s)
	}
}

func combinations(facts *catalog.Facts) rule.Rule {
	var rules []rule.Rule
	for _, names := range facts.ExactlyOne {
		rules = append(rules, rule.ExactlyOne(isSet, names...))
	}
	for _, names := range facts.Conflicts {
		rules = append(rules, rule.Conflict(isSet, names...))
	}
	for _, names := range facts.AtLeastOne {
		rules = append(rules, rule.NeedsOne(isSet, names...))
	}
	for _, name := range slices.Sorted(maps.Keys(facts.Needs)) {
		for _, other := range facts.Needs[name] {
			rules = append(rules, rule.Needs(isSet, name, other))
		}
	}
	return rule.Together(rules...)
}

// validationRules holds what the catalogue lacks, mostly because a provider checks it only while it plans.
var validationRules = sync.OnceValue(func() rule.Table {
	// onlyWith is rule.OnlyFor for a selector that the cloud fills in if it is left out.
	onlyWith := func(name, selector string, values ...string) rule.Rule {
		return rule.When(isGiven(selector), rule.OnlyFor(rule.Filled, name, selector, values...))
	}
	return rule.Table{
		// A volume that exists is let through with these, as its type changes.
		"aws_ebs_volume": {
			rule.Doubtful(
				rule.NeededFor(rule.Filled, "iops", "type", "io1", "io2"),
				onlyWith("multi_attach_enabled", "type", "io1", "io2"),
				onlyWith("throughput", "type", "gp3"),
				onlyWith("iops", "type", "io1", "io2", "gp3"),
			),
		},
		"aws_dynamodb_table": {
			rule.Refuse("stream_enabled",
				rule.All(rule.Filled("stream_enabled"), rule.Not(isGiven("stream_view_type"))),
				`"stream_view_type" is required when "stream_enabled" is true`),
			keysAreDeclared,
			attributesAreKeys,
		},
		"aws_elasticache_cluster": {
			rule.Refuse("num_cache_nodes", rule.All(rule.Is("engine", "redis"), above("num_cache_nodes", 1)),
				`"num_cache_nodes" must be 1 when "engine" is redis; use aws_elasticache_replication_group for more`),
			rule.Refuse("az_mode", rule.All(rule.Is("az_mode", "cross-az"), isOne("num_cache_nodes")),
				`"az_mode" can only be cross-az with more than one node`),
		},
		"aws_elasticache_replication_group": {
			rule.Needs(rule.Filled, "multi_az_enabled", "automatic_failover_enabled"),
			rule.Refuse("num_cache_clusters",
				rule.All(rule.Filled("automatic_failover_enabled"), isOne("num_cache_clusters")),
				`"num_cache_clusters" must be at least 2 when "automatic_failover_enabled" is true`),
		},
		"aws_ecs_task_definition": {isJSON("container_definitions")},
		"aws_iam_role":            {isJSON("assume_role_policy")},
		"aws_iam_policy":          {isJSON("policy")},
		"aws_iam_role_policy":     {isJSON("policy")},
		"aws_kinesis_stream": {rule.NotFor(rule.Filled, "shard_count", "stream_mode_details/0/stream_mode",
			"ON_DEMAND")},
		"aws_sqs_queue": firstInFirstOut("fifo_queue"),
		"aws_sns_topic": firstInFirstOut("fifo_topic"),
		"azurerm_storage_account": {
			rule.OnlyFor(rule.Filled, "access_tier", "account_kind", "BlobStorage", "FileStorage", "StorageV2"),
			rule.OnlyFor(rule.Filled, "is_hns_enabled", "account_kind", "BlobStorage", "BlockBlobStorage", "StorageV2"),
		},
	}
})

func isJSON(name string) rule.Rule {
	return rule.WellFormed(name, func(text string) bool { return json.Valid([]byte(text)) },
		"JSON; jsonencode() writes it")
}

func above(name string, limit int64) rule.Condition {
	return rule.Satisfies(name, func(number int64) bool { return number > limit })
}

func isOne(name string) rule.Condition {
	return rule.Satisfies(name, func(number int64) bool { return number == 1 })
}

// firstInFirstOut returns the rules of a queue or topic that the named switch makes ordered.
func firstInFirstOut(name string) []rule.Rule {
	hasEnding := func(text string) bool { return strings.HasSuffix(text, ".fifo") }
	lacksEnding := func(text string) bool { return text != "" && !hasEnding(text) }
	return []rule.Rule{
		rule.Refuse("name", rule.All(rule.Filled(name), rule.Satisfies("name", lacksEnding)),
			`"name" must end in .fifo when %q is true`, name),
		rule.Refuse("name", rule.All(rule.Not(rule.Filled(name)), rule.Satisfies("name", hasEnding)),
			`"name" can only end in .fifo when %q is true`, name),
		rule.Needs(rule.Filled, "content_based_deduplication", name),
	}
}

// keysAreDeclared refuses a key of a DynamoDB table that no "attribute" block gives a type.
func keysAreDeclared(s rule.Scope) []schema.Problem {
	var problems []schema.Problem
	for _, key := range []string{"hash_key", "range_key"} {
		name, _ := s.Text(key)
		if name != "" && rule.Filled("attribute")(s) == rule.Yes {
			isDeclared := rule.ItemsWhere("attribute", rule.Is("name", name))
			refuse := rule.Refuse(key, rule.Not(isDeclared), `%q must be the name of an "attribute" block`, key)
			problems = append(problems, refuse(s)...)
		}
	}
	return problems
}

// attributesAreKeys refuses an "attribute" block of a DynamoDB table that neither the table nor an index has as a key.
func attributesAreKeys(s rule.Scope) []schema.Problem {
	var problems []schema.Problem
	for _, attribute := range s.Items("attribute") {
		name, ok := attribute.Text("name")
		if !ok {
			continue
		}
		isKey := rule.Any(rule.Is("hash_key", name), rule.Is("range_key", name),
			rule.ItemsWhere("key_schema", rule.Is("attribute_name", name)))
		isUsed := rule.Any(isKey,
			rule.ItemsWhere("global_secondary_index", isKey), rule.ItemsWhere("local_secondary_index", isKey))
		// A table whose indexes are resources of their own has the attributes of those too.
		if isGiven("hash_key")(s) == rule.Yes && isUsed(s) == rule.No {
			problem := attribute.Problem("name", `an "attribute" block is only for a key of the table or of an index`)
			problem[0].Doubtful = true
			problems = append(problems, problem...)
		}
	}
	return problems
}
