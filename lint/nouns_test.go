package lint_test

import "testing"

func TestAnUnreadParameterHasItsPlatformsName(t *testing.T) {
	folder(t, `-- module/main.tf --
variable "a" {}
-- program/Pulumi.yaml --
name: shop
runtime: yaml
config: {b: {type: string}}
-- heat/stack.yaml --
heat_template_version: wallaby
parameters: {c: {type: string}}
`).run().expect(0, `variable "a" is never read`, `config key "b" is never read`, `parameter "c" is never read`)
}

func TestTheWayOfAFaultyValueIsInItsPlatformsWords(t *testing.T) {
	folder(t, `-- main.tf --
module "queue" {
  source = "./queue"
  delay  = 99999
}
-- queue/main.tf --
variable "delay" {}
resource "aws_sqs_queue" "this" { delay_seconds = var.delay }
`).run().expect(1, `it is passed to a module as "delay"`, `variable "delay" is read here`).lacks("parameter", "template")
}
