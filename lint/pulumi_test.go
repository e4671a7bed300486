package lint_test

import (
	"strings"
	"testing"
)

const pulumiProgram = `-- Pulumi.yaml --
name: shop
runtime: yaml
config:
  zone: {type: string}
resources:
  data:
    type: aws:ebs:Volume
    properties:
      availabilityZone: ${zone}
      size: 10
-- Pulumi.prod.yaml --
config:
  shop:zone: eu-west-1a
`

// movedVolume is a checkout in which a stack's file is edited, so that the volume is replaced.
func movedVolume(t *testing.T) *project {
	t.Helper()
	p := checkout(t, pulumiProgram)
	p.write("Pulumi.prod.yaml", "config:\n  shop:zone: eu-west-1b\n")
	return p
}

func TestPatternsMatchEverySpellingOfAPulumiType(t *testing.T) {
	p := movedVolume(t)
	for _, pattern := range []string{
		"aws:ebs:Volume", "aws:ebs/volume:Volume", "aws:ebs:*", "aws:ebs/*", "aws:*", "*:Volume", "aws:{ebs,rds}:*", "data", "*",
	} {
		p.write(".stack-lint.yaml", "protect: ['"+pattern+"']\n")
		p.run().expect(1, `"data" is protected`)
		p.run("--allow-replacement", pattern).expect(0, "No findings")
	}
	for _, pattern := range []string{"aws:s3:*", "aws:ebs:Snapshot", "aws", "gcp:*", "dat", "Pulumi*"} {
		p.write(".stack-lint.yaml", "protect: ['"+pattern+"']\n")
		p.run("--allow-replacement", pattern).expect(0, `warning: "data" will be replaced`)
	}
	p.run("--allow-replacement", "Pulumi.prod.yaml").expect(0, "No findings")
}

func TestPulumiIsToldOfInItsOwnWords(t *testing.T) {
	p := movedVolume(t)
	p.run().expect(0, `config key "zone" is read here`)
	p.draw("Pulumi.yaml").expect(t, "data aws:ebs/volume:Volume replaced, losing its data")
}

func TestAMisspeltPulumiPropertyIsNoCertainLoss(t *testing.T) {
	p := checkout(t, pulumiProgram)
	program := p.read("Pulumi.yaml")
	p.write("Pulumi.yaml", strings.Replace(program, "availabilityZone", "availabiltyZone", 1))
	p.run().expect(0, `did you mean "availabilityZone"`, `"data" may be replaced`).lacks("will be replaced")
	p.write("Pulumi.yaml", strings.Replace(program, "availabilityZone", "somethingNew", 1))
	p.run().expect(0, `"data" will be replaced`)
}

func TestThePulumiExampleInTheManualIsTrue(t *testing.T) {
	const program = "name: shop\nruntime: yaml\nresources:\n  logs:\n    type: aws:s3:Bucket\n"
	p := checkout(t, "-- Pulumi.yaml --\n"+program)
	p.write("Pulumi.yaml", strings.Replace(program, "logs", "audit", 1))
	p.run().expect(0, example(t, "docs/pulumi.md", "text\n"))
}

func TestAStacksFileIsNoProgram(t *testing.T) {
	p := checkout(t, pulumiProgram+"  shop:key:\n    secure: c2VjcmV0\n")
	p.run("plan", "Pulumi.prod.yaml").expect(1, "this is a stack's file", "pass this file with -e").lacks("needs a", "c2VjcmV0")
}
