package lint_test

import "testing"

func TestAFaultUnderSharedValuesAloneIsAWarning(t *testing.T) {
	p := checkout(t, `-- app/main.tf --
variable "stage" {}
variable "size" { default = 1 }
resource "aws_ebs_volume" "data" {
  availability_zone = { prod = "a" }[var.stage]
  size              = var.size
}
-- vars/prod/common.tfvars --
stage = "prod"
-- vars/prod/app.tfvars --
size = 2
-- vars/test/common.tfvars --
stage = "test"
`)
	p.run().expect(0, `has no key "test"`, "may not be deployed there")
	p.write("vars/test/app.tfvars", "size = 3\n")
	p.run().expect(1, `has no key "test"`)
}
