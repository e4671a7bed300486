package lint_test

import "testing"

// These tests type what users of Terraform and Pulumi would try first.

const twoPlatforms = `-- infra/main.tf --
variable "key" {}
resource "terraform_data" "a" { input = var.key }
-- site/Pulumi.yaml --
name: site
runtime: yaml
main: program
-- site/program/Main.yaml --
resources:
  logs: {type: "aws:s3:Bucket"}
`

func TestAPulumiProjectIsNamedByItsFolder(t *testing.T) {
	p := checkout(t, twoPlatforms)
	p.write("site/program/Main.yaml", "resources: {}\n")
	p.run("plan", "site").expect(0, "site/Pulumi.yaml, against HEAD", "1 to delete")
	p.in("site").run("graph", ".").expect(0, "deleted")
	p.run("plan", "site/program/Main.yaml").expect(2, "did you mean site/Pulumi.yaml?")
}

func TestSchemaCommandsTellThePlatform(t *testing.T) {
	p := checkout(t, twoPlatforms)
	p.run("schema", "show", "aws:ebs:Volume").expect(0, "availabilityZone")
	p.run("schema", "show", "aws:ebs:Nothing").expect(2, "schema list --platform pulumi")
	p.run("schema", "list").expect(0, "OS::Nova::Server")
	p.in("site").run("schema", "list").expect(0, "aws:ebs:Volume")
	p.in("infra").run("schema", "list").expect(0, "aws_ebs_volume")
	p.in("infra").run("schema", "show", "OS::Nova::Server").expect(0, "flavor")
	p.write("infra/stack.yaml", hotVersion)
	p.in("infra").run("schema", "list").expect(0, "OS::Nova::Server")
}

func TestBaseStackDoesNotReadAState(t *testing.T) {
	p := checkout(t, twoPlatforms)
	for _, template := range []string{"infra", "site"} {
		p.run("plan", template, "--base-stack", "prod").expect(2, "name the deployed revision with --base")
		p.run("plan", template, "--base-stack", "prod", "--os-cloud", "none").expect(2, "not the state")
	}
}

func TestOtherToolsHabitsGetAdvice(t *testing.T) {
	p := checkout(t, twoPlatforms)
	p.run("-var-file=prod.tfvars").expect(2, "takes two dashes: --var-file")
	p.run("plan", "infra", "-var=key=hunter2").expect(2, "takes two dashes: --var").lacks("hunter2")
	p.run("explain", "replacement").expect(2, `did you mean "stack-lint rules"?`)
	p.run("-", "--platform", "terraform").expect(2, "--stdin-filename")
}
