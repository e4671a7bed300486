package provider

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/types/rule/edit"
	"stack-lint/schema"
	"stack-lint/schema/schematest"
)

// parseProperties reads JSON in which ' stands for ", and "?" for an unknown value.
func parseProperties(t *testing.T, text string) map[string]any {
	t.Helper()
	var parsed any
	if err := json.Unmarshal([]byte("{"+strings.ReplaceAll(text, "'", `"`)+"}"), &parsed); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var convert func(v any) any
	convert = func(v any) any {
		switch v := v.(type) {
		case []any:
			for i := range v {
				v[i] = convert(v[i])
			}
		case map[string]any:
			for name := range v {
				v[name] = convert(v[name])
			}
		case float64:
			return int64(v)
		case string:
			if v == "?" {
				return schema.Unknown{Kept: true}
			}
		}
		return v
	}
	return convert(parsed).(map[string]any)
}

// worstOf words the worst of some impacts. A "?" marks one that is uncertain.
func worstOf(impacts []schema.Impact) string {
	order := []string{"in place", "caution", "rebuild?", "rebuild", "forbidden?", "may replace", "replace?", "replace", "forbidden"}
	worst := 0
	for _, impact := range impacts {
		word := impact.Effect.String()
		if edit.IsCaution(impact) {
			word = "caution"
		} else if impact.Uncertain && impact.Effect != schema.MayReplace {
			word += "?"
		}
		worst = max(worst, slices.Index(order, word))
	}
	return order[worst]
}

func TestUpdateRules(t *testing.T) {
	const (
		indexA   = `{'IndexName': 'a', 'Projection': {'ProjectionType': 'ALL'}}`
		indexB   = `{'IndexName': 'b', 'Projection': {'ProjectionType': 'ALL'}}`
		narrowA  = `{'IndexName': 'a', 'Projection': {'ProjectionType': 'KEYS_ONLY'}}`
		indexes  = `'GlobalSecondaryIndexes': `
		primary1 = `{'Primary': true, 'PrivateIpAddress': '10.0.0.1'}`
		primary2 = `{'Primary': true, 'PrivateIpAddress': '10.0.0.2'}`
	)
	for _, c := range []struct{ typ, both, before, after, policy, want string }{
		{"RDS::DBInstance", ``, `'AllocatedStorage': '100'`, `'AllocatedStorage': '99'`, ``, "forbidden"},
		{"RDS::DBInstance", ``, `'AllocatedStorage': '100'`, `'AllocatedStorage': '105'`, ``, "caution"},
		{"RDS::DBInstance", ``, `'AllocatedStorage': '100'`, `'AllocatedStorage': '110'`, ``, "in place"},
		{"RDS::DBInstance", ``, `'AllocatedStorage': '100'`, `'AllocatedStorage': '?'`, ``, "forbidden?"},
		{"RDS::DBInstance", ``, `'AllocatedStorage': '100', 'DBName': 'a'`, `'AllocatedStorage': '20', 'DBName': 'b'`, ``, "replace"},
		{"RDS::DBInstance", `'Engine': 'mysql'`, `'EngineVersion': '8.0.35'`, `'EngineVersion': '8.4.3'`, ``, "forbidden"},
		{"RDS::DBInstance", `'Engine': 'mysql'`, `'EngineVersion': '8.0'`, `'EngineVersion': '8.0.40'`, ``, "in place"},
		{"RDS::DBInstance", `'Engine': 'postgres'`, `'EngineVersion': '16.9'`, `'EngineVersion': '16.10'`, ``, "in place"},
		{"RDS::DBInstance", `'Engine': 'postgres'`, `'EngineVersion': '9.5.4'`, `'EngineVersion': '9.6.1'`, ``, "forbidden"},
		{"RDS::DBInstance", `'AllowMajorVersionUpgrade': true`, `'EngineVersion': '17.1'`, `'EngineVersion': '16.4'`, ``, "forbidden"},
		{"RDS::DBInstance", `'AllowMajorVersionUpgrade': '?'`, `'EngineVersion': '16.4'`, `'EngineVersion': '17.1'`, ``, "forbidden?"},
		{"RDS::DBInstance", `'DBClusterIdentifier': 'c'`, `'EngineVersion': '16.4'`, `'EngineVersion': '17.1'`, ``, "in place"},
		{"RDS::DBInstance", ``, `'Engine': 'oracle-ee'`, `'Engine': 'oracle-ee-cdb'`, ``, "in place"},
		{"RDS::DBInstance", ``, `'DBSnapshotIdentifier': 'a'`, ``, ``, "in place"},
		{"RDS::DBInstance", ``, ``, `'DBSnapshotIdentifier': 'a'`, ``, "replace"},
		{"RDS::DBInstance", ``, `'AvailabilityZone': 'a'`, ``, ``, "replace"},
		{"RDS::DBInstance", `'MultiAZ': '?'`, `'AvailabilityZone': 'a'`, ``, ``, "replace?"},
		{"RDS::DBInstance", ``, ``, `'PerformanceInsightsKMSKeyId': 'k'`, ``, "in place"},
		{"RDS::DBInstance", ``, `'BackupRetentionPeriod': 7`, `'BackupRetentionPeriod': 0`, ``, "rebuild"},
		{"RDS::DBCluster", ``, `'EngineVersion': '15.4'`, `'EngineVersion': '16.1'`, ``, "in place"},
		{"RDS::DBCluster", ``, `'EngineVersion': '5.6.10a'`, `'EngineVersion': '5.6.mysql_aurora.1.22.2'`, ``, "in place"},
		{"RDS::DBCluster", ``, ``, `'GlobalClusterIdentifier': 'g'`, ``, "replace"},

		{"DynamoDB::Table", ``, indexes + `[` + indexA + `,` + indexB + `]`, ``, ``, "forbidden"},
		{"DynamoDB::Table", ``, indexes + `[` + indexA + `,` + indexB + `]`, indexes + `[` + indexB + `]`, ``, "in place"},
		{"DynamoDB::Table", ``, indexes + `[` + indexA + `,` + indexB + `]`, indexes + `[` + indexB + `,` + narrowA + `]`, ``, "forbidden"},
		{"DynamoDB::Table", ``, indexes + `[` + indexA + `]`, indexes + `[` + indexA + `, '?']`, ``, "in place"},
		{"DynamoDB::Table", ``, indexes + `[` + indexA + `]`, indexes + `[` + indexA + `, '?', '?']`, ``, "forbidden?"},
		{"DynamoDB::Table", ``, indexes + `[` + indexA + `]`, indexes + `'?'`, ``, "forbidden?"},
		{"DynamoDB::Table", ``, ``, `'LocalSecondaryIndexes': [` + indexA + `]`, ``, "forbidden"},
		{"DynamoDB::GlobalTable", ``, ``, `'LocalSecondaryIndexes': [` + indexA + `]`, ``, "replace"},
		{"DynamoDB::GlobalTable", ``, `'Replicas': [{'Region': 'a'}, {'Region': 'b'}]`, `'Replicas': [{'Region': 'a'}]`, ``, "rebuild"},
		{"DynamoDB::GlobalTable", ``, `'Replicas': [{'Region': 'a'}]`, `'Replicas': [{'Region': 'a'}, {'Region': 'b'}, {'Region': 'c'}]`, ``, "forbidden"},

		{"OpenSearchService::Domain", ``, `'EngineVersion': 'OpenSearch_2.9'`, `'EngineVersion': 'OpenSearch_2.11'`, `'EnableVersionUpgrade': 'true'`, "in place"},
		{"OpenSearchService::Domain", ``, `'EngineVersion': 'OpenSearch_2.9'`, `'EngineVersion': 'OpenSearch_2.11'`, `'EnableVersionUpgrade': '?'`, "replace?"},
		{"OpenSearchService::Domain", ``, `'EngineVersion': 'OpenSearch_2.11'`, `'EngineVersion': 'OpenSearch_2.9'`, `'EnableVersionUpgrade': true`, "forbidden"},
		{"OpenSearchService::Domain", ``, ``, `'EncryptionAtRestOptions': {'Enabled': true}`, ``, "in place"},
		{"OpenSearchService::Domain", ``, `'EncryptionAtRestOptions': {'Enabled': true}`, ``, ``, "replace"},
		{"Elasticsearch::Domain", ``, `'ElasticsearchVersion': '7.4'`, `'ElasticsearchVersion': '7.10'`, ``, "replace"},
		{"ElastiCache::ReplicationGroup", ``, `'Engine': 'redis', 'EngineVersion': '7.1'`, `'Engine': 'valkey', 'EngineVersion': '8.0'`, ``, "in place"},
		{"ElastiCache::ReplicationGroup", ``, `'EngineVersion': '7.1'`, `'EngineVersion': '6.2'`, ``, "forbidden"},
		{"ElastiCache::ReplicationGroup", ``, ``, `'AuthToken': 'x'`, ``, "replace"},
		{"FSx::FileSystem", ``, `'LustreConfiguration': {'DeploymentType': 'SCRATCH_2'}`, `'LustreConfiguration': {'DeploymentType': 'PERSISTENT_1'}`, ``, "replace"},
		{"FSx::FileSystem", `'FileSystemType': 'WINDOWS'`, `'StorageCapacity': 64`, `'StorageCapacity': 32`, ``, "forbidden"},
		{"FSx::FileSystem", `'FileSystemType': 'ONTAP'`, `'StorageCapacity': 2048`, `'StorageCapacity': 1024`, ``, "in place"},
		{"S3::Bucket", ``, ``, `'ObjectLockEnabled': true`, ``, "in place"},

		{"KMS::Key", ``, ``, `'KeySpec': 'SYMMETRIC_DEFAULT'`, ``, "in place"},
		{"KMS::Key", ``, ``, `'MultiRegion': true`, ``, "forbidden"},
		{"Cognito::UserPool", ``, `'AliasAttributes': ['email', 'phone_number']`, `'AliasAttributes': ['phone_number', 'email']`, ``, "in place"},
		{"Cognito::UserPool", ``, `'Schema': [{'Name': 'a'}, {'Name': 'b'}]`, `'Schema': [{'Name': 'b'}]`, ``, "forbidden"},
		{"Cognito::UserPool", ``, `'Schema': [{'Name': 'a'}]`, `'Schema': [{'Name': 'b'}, {'Name': 'a', 'Required': false}]`, ``, "in place"},
		{"SecretsManager::Secret", ``, `'GenerateSecretString': {}`, `'SecretString': 'x'`, ``, "rebuild"},

		{"EC2::Instance", `'InstanceType': 'm3.large'`, `'UserData': 'a'`, `'UserData': 'b'`, ``, "may replace"},
		{"EC2::Instance", `'InstanceType': '?', 'BlockDeviceMappings': [{'DeviceName': '/dev/xvda', 'Ebs': {}}]`, `'UserData': 'a'`, `'UserData': 'b'`, ``, "in place"},
		{"EC2::Instance", ``, `'InstanceType': 't2.micro'`, `'InstanceType': 'g4dn.xlarge'`, ``, "in place"},
		{"EC2::Instance", ``, `'InstanceType': 'c7gn.large'`, `'InstanceType': 'c7i.large'`, ``, "forbidden"},
		{"EC2::Instance", ``, `'InstanceType': 't3.nano', 'ImageId': 'a'`, `'InstanceType': 't4g.nano', 'ImageId': 'b'`, ``, "replace"},
		{"EC2::NetworkInterface", ``, `'PrivateIpAddresses': [` + primary1 + `]`, `'PrivateIpAddresses': [` + primary2 + `]`, ``, "replace"},
		{"EC2::NetworkInterface", ``, `'PrivateIpAddresses': [` + primary1 + `]`, `'PrivateIpAddresses': [{'Primary': false}, ` + primary1 + `]`, ``, "in place"},
		{"EC2::VPC", ``, `'InstanceTenancy': 'dedicated'`, `'InstanceTenancy': 'default'`, ``, "in place"},
		{"EC2::VPC", ``, `'InstanceTenancy': 'default'`, `'InstanceTenancy': 'dedicated'`, ``, "replace"},
		{"AutoScaling::AutoScalingGroup", ``, `'LaunchConfigurationName': 'a'`, `'LaunchConfigurationName': 'b'`, `'AutoScalingRollingUpdate': {}`, "in place"},
		{"AutoScaling::AutoScalingGroup", ``, `'LaunchConfigurationName': 'a'`, `'LaunchConfigurationName': 'b'`, `'AutoScalingReplacingUpdate': {'WillReplace': true}`, "replace"},
		{"Batch::ComputeEnvironment", ``, `'ComputeResources': {'Type': 'EC2', 'ImageId': 'a'}`, `'ComputeResources': {'Type': 'EC2', 'ImageId': 'b'}`, ``, "replace"},
		{"Batch::ComputeEnvironment", `'ReplaceComputeEnvironment': false`, `'ComputeResources': {'Type': 'EC2', 'ImageId': 'a'}`, `'ComputeResources': {'Type': 'EC2', 'ImageId': 'b'}`, ``, "in place"},
		{"EKS::Cluster", ``, `'Version': '1.32'`, `'Version': '1.31'`, ``, "caution"},
		{"EKS::Cluster", ``, `'Version': '1.29'`, `'Version': '1.3'`, ``, "in place"},
		{"EMR::Cluster", ``, `'Instances': {'CoreInstanceGroup': {'InstanceCount': 1}}`, `'Instances': {'CoreInstanceGroup': {'InstanceCount': 2}}`, ``, "in place"},
		{"EMR::Cluster", ``, `'Instances': {'Ec2SubnetId': 'a'}`, `'Instances': {'Ec2SubnetId': 'b'}`, ``, "replace"},
		{"Lambda::Function", ``, ``, `'DurableConfig': {'ExecutionTimeout': 1}`, ``, "replace"},
		{"Events::Rule", ``, `'EventBusName': 'a'`, `'EventBusName': 'b'`, ``, "replace"},
		{"Events::Rule", ``, ``, `'EventBusName': 'default'`, ``, "may replace"},
		{"SSM::Document", `'UpdateMethod': 'NewVersion'`, `'Content': 'a'`, `'Content': 'b'`, ``, "in place"},
	} {
		version := func(own string) schematest.Resource {
			text := strings.Trim(c.both+","+own, ",")
			return schematest.Resource{
				Schema: schema.AWS().Schema("AWS::" + c.typ), Properties: parseProperties(t, text),
				Keys: map[string]any{"update_policy": parseProperties(t, c.policy)},
			}
		}
		change := schematest.Compare(version(c.before), version(c.after))
		if got := worstOf(New(schema.AWS()).PlanChange(change)); got != c.want {
			t.Errorf("%s {%s} from {%s} to {%s}: got %s, want %s", c.typ, c.both, c.before, c.after, got, c.want)
		}
	}
}

// A rule for a misspelt name would never fire, and a new catalogue may drop a name.
func TestTablesNameWhatExists(t *testing.T) {
	check := func(typeName, name string) {
		typ := schema.AWS().Schema(typeName)
		if typ == nil {
			t.Errorf("there is no type %s", typeName)
			return
		}
		property := typ.Properties
		for step := range strings.SplitSeq(name, "/") {
			if step == "*" {
				property = property.Element
			} else {
				property = property.Fields[step]
			}
			if property == nil {
				t.Errorf("%s has no %s", typeName, name)
				return
			}
		}
	}
	for typeName, rules := range updateRules() {
		for _, r := range rules {
			for _, path := range r.Paths {
				check(typeName, strings.Join(path, "/"))
			}
		}
	}
	for typeName, claims := range listedClaims() {
		for _, claim := range claims {
			for _, name := range append([]string{claim.Property}, claim.Within...) {
				check(typeName, name)
			}
		}
	}
	for key, properties := range followed() {
		for _, name := range properties {
			check(key[0], name)
		}
		if schema.AWS().Schema(key[0]).Attributes[key[1]] == nil {
			t.Errorf("%s has no attribute %s", key[0], key[1])
		}
	}
}

// The search under other parameter values starts from what an unknown leaves uncertain.
func TestUnknownValuesAreNeverCertain(t *testing.T) {
	nest := func(path schema.Path, v any) map[string]any {
		for _, name := range slices.Backward(path) {
			v = map[string]any{name: v}
		}
		return v.(map[string]any)
	}
	for typeName, rules := range updateRules() {
		typ := schema.AWS().Schema(typeName)
		for _, r := range rules {
			for _, path := range r.Paths {
				unknown := schematest.Resource{Schema: typ, Properties: nest(path, schema.Unknown{})}
				change := schema.Change{Old: unknown, New: unknown, Differences: []schema.Difference{{Path: path, Uncertain: true}}}
				impacts, _ := r.Apply(change, path)
				if slices.ContainsFunc(impacts, func(impact schema.Impact) bool { return !impact.Uncertain }) {
					t.Errorf("%s %v: %v", typeName, path, impacts)
				}
			}
		}
	}
}

func TestNameClaims(t *testing.T) {
	for typeName, want := range map[string]string{
		"AWS::S3::Bucket":           "BucketName",
		"AWS::Logs::MetricFilter":   "FilterName LogGroupName",
		"AWS::EC2::SecurityGroup":   "GroupName VpcId",
		"AWS::Lambda::Alias":        "Name FunctionName",
		"AWS::Batch::JobDefinition": "",
		"AWS::KMS::Key":             "",
	} {
		var got []string
		for _, claim := range Claims(New(schema.AWS()), typeName) {
			got = slices.Concat(got, []string{claim.Property}, claim.Within)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s claims %q, want %q", typeName, got, want)
		}
	}
}
