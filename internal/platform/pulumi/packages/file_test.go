package packages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stack-lint/schema"
)

const sample = `{"name": "acme", "description": "a \"quoted\" } and a \\", "version": 1, "keywords": [[], {}], "meta": null,
"types": {"acme:index:Tree": {"type": "object", "properties": {
  "kind": {"type": "string", "willReplaceOnChanges": true},
  "children": {"type": "array", "items": {"$ref": "#/types/acme:index:Tree"}}}}},
"resources": {
  "acme:net/vpc:Vpc": {"inputProperties": {"tree": {"$ref": "#/types/acme:index:Tree"}}},
  "acme:index\/job:Job": {"inputProperties": 5}}}`

func TestOpenTellsPackagesFromOtherFiles(t *testing.T) {
	for text, isPackage := range map[string]bool{
		sample:                            true,
		`{"name": "a", "provider": {}}`:   true,
		`{"name": "a", "version": "1.0"}`: false,
		`{"typeName": "A::B", "name": "a", "types": {}}`: false,
		"typeName: A::B\n": false,
		`[]`:               false,
		``:                 false,
	} {
		if file, faultAt := Open(text); (file != nil) != isPackage || faultAt >= 0 {
			t.Errorf("Open(%q) = %v, %d", text, file != nil, faultAt)
		}
	}
}

func TestASchemaThatIsCutShortIsNeverTakenForWhole(t *testing.T) {
	for length := range len(sample) {
		if file, faultAt := Open(sample[:length]); file != nil && (faultAt < 0 || faultAt > length) {
			t.Errorf("the first %d bytes give a fault at %d", length, faultAt)
		}
	}
}

func TestAFileAnswersToEverySpelling(t *testing.T) {
	file, _ := Open(sample)
	for _, token := range []string{"acme:net:Vpc", "acme:net/vpc:Vpc", "acme:Net:VPC"} {
		vpc, exists := Resource(file, token)
		if !exists || vpc.Name != "acme:net/vpc:Vpc" || vpc.EffectOf(schema.Path{"tree", "kind"}) != schema.Replace {
			t.Errorf("%s is %+v", token, vpc)
		}
	}
	if _, exists := Resource(file, "acme:Vpc"); exists {
		t.Error("the module may not be left out")
	}
	if job, exists := Resource(file, "acme:Job"); !exists || SourceOf(job) != None {
		t.Errorf("an entry that cannot be decoded gives %+v", job)
	}
}

func TestEveryListedTokenHasAType(t *testing.T) {
	tokens := Catalog().Types()
	usual := []string{"aws:s3:Bucket", "aws:ec2:Vpc", "gcp:sql:DatabaseInstance", "aws-native:ec2:Vpc"}
	for _, token := range usual {
		if !slices.Contains(tokens, token) {
			t.Errorf("%s is not listed", token)
		}
	}
	const step = 25 // Deriving all of them takes seconds.
	for i := 0; i < len(tokens); i += step {
		if derived := Catalog().Schema(tokens[i]); derived == nil || SourceOf(derived) != Derived {
			t.Errorf("%s has no derived type", tokens[i])
		}
	}
}

func TestNames(t *testing.T) {
	for source, want := range map[string]string{
		"VPCId": "vpcId", "DBSubnetGroupName": "dbSubnetGroupName", "TargetGroupARNs": "targetGroupArns", "S3Key": "s3Key",
	} {
		if got := nativeName(source); got != want {
			t.Errorf("nativeName(%q) = %q, want %q", source, got, want)
		}
	}
	for source, want := range map[string]string{
		"rule": "rules", "policy": "policies", "gateway": "gateways", "address": "addresses", "ingress": "ingress", "ids": "ids",
	} {
		if got := plural(source); got != want {
			t.Errorf("plural(%q) = %q, want %q", source, got, want)
		}
	}
}

// BenchmarkOpen opens a schema of 30 MB, and decodes one type of it.
func BenchmarkOpen(b *testing.B) {
	property := `"p%d": {"type": "string", "description": "` + strings.Repeat(`Some \"words\" of prose. `, 10) + `"}`
	var properties, resources []string
	for i := range 50 {
		properties = append(properties, fmt.Sprintf(property, i))
	}
	for i := range 2050 {
		resources = append(resources,
			fmt.Sprintf(`"big:index:R%d": {"inputProperties": {%s}}`, i, strings.Join(properties, ",\n")))
	}
	text := `{"name": "big", "resources": {` + strings.Join(resources, ",\n") + "}}"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if file, _ := Open(text); file.Schema("big:R7") == nil {
			b.Fatal("the type is missing")
		}
	}
}
