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
