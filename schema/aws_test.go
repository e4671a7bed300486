package schema

import (
	"bytes"
	"reflect"
	"testing"
)

func TestAWSHoldsSoundFactsOnly(t *testing.T) {
	for _, name := range AWS().Types() {
		source := AWS().Source(name)
		typ, err := Decode(source)
		if err != nil || typ.Name != name {
			t.Fatalf("%s: %v", name, err)
		}
		if !reflect.DeepEqual(AWS().Schema(name), typ) {
			t.Errorf("the catalogue reads %s in another way than Decode does", name)
		}
		if bytes.Contains(source, []byte(`"description":"`)) {
			t.Errorf("%s holds prose", name)
		}
		for attribute, a := range typ.Attributes {
			if a.Echo != "" && typ.Properties.Fields[a.Echo] == nil {
				t.Errorf("%s.%s echoes no property", name, attribute)
			}
		}
	}
}

func TestAWSFacts(t *testing.T) {
	bucket, database := AWS().Schema("AWS::S3::Bucket"), AWS().Schema("AWS::RDS::DBInstance")
	for fact, holds := range map[string]bool{
		"a bucket's id is its name":            bucket.IDProperty == "BucketName",
		"a bucket holds data":                  bucket.Stake.Weight == Data,
		"an ARN is read, not set":              bucket.Attributes["Arn"] != nil && bucket.Properties.Fields["Arn"] == nil,
		"nested attributes are dotted":         database.Attributes["Endpoint.Address"].Kind == String,
		"a disputed property may replace":      database.EffectOf(Path{"Port"}) == MayReplace,
		"a queue's name is read back as given": AWS().Schema("AWS::SQS::Queue").Attributes["QueueName"].Echo == "QueueName",
	} {
		if !holds {
			t.Errorf("not so: %s", fact)
		}
	}
}
