package program_test

import (
	"testing"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
)

// TestValues evaluates each expression as an output, and compares its JSON.
func TestValues(t *testing.T) {
	const start = `name: shop
runtime: yaml
config: {count: 3, flag: true}
variables: {key: k, table: {a.b: [x, y]}, my.name: z}
resources:
  disk: {type: "other:Disk", name: data}
outputs:
  it: `
	for expression, want := range map[string]string{
		`[yes, Off, "true", true, 1:30, 1e3, 0o17, 0x10, 1.0, ~]`: `["yes", "Off", "true", true, "1:30", 1000.0, 15, 16, 1.0, null]`,
		`{on: 1, yes: 4, 010: 2, "${key}s": 3}`:                   `{"010": 2, "ks": 3, "on": 1, "yes": 4}`,

		`$$ $${key} $key $${$${ $`: `"$ ${key} $key ${${ $"`,
		`${count}`:                 `3`,
		`${shop:count}-${flag}-${pulumi.project}`:     `"3-true-shop"`,
		`${table["a.b"][1]}${["my.name"]}`:            `"yz"`,
		`{fn::join: [", ", [a, "${key}"]]}`:           `"a, k"`,
		`{fn::Split: [",", "a,,b"]}`:                  `["a", "", "b"]`,
		`{fn::split: [=, a=b]}`:                       `["a", "b"]`,
		`{fn::select: [1.0, [a, b]]}`:                 `"b"`,
		`{fn::toJSON: {b: [1.0, null], a: "<é>"}}`:    `"{\"a\":\"\\u003c\u00e9\\u003e\",\"b\":[1,null]}"`,
		`{fn::toBase64: start}`:                       `"c3RhcnQ="`,
		`{fn::fromBase64: c3RhcnQ=}`:                  `"start"`,
		`{fn::sha1: a}`:                               `"86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"`,
		`[{fn::length: abc}, {fn::length: {a: b}}]`:   `[3, 1]`,
		`[{fn::singleOrNone: []}]`:                    `[null]`,
		`{fn::unsecret: {fn::secret: a}}`:             `"a"`,
		`{fn::pulumiResourceName: "${disk}"}`:         `"data"`,
		`{fn::readFile: "${pulumi.rootDirectory}/f"}`: `"a"`,
		`{fn::filebase64: f}`:                         `"YQ=="`,
		`{fn::filebase64sha256: ./f}`:                 `"ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs="`,
	} {
		files := source.Memory{"/shop/Pulumi.yaml": start + expression + "\n", "/shop/f": "a"}
		result := stack.Run(stack.Request{Platform: pulumi.Platform(),
			New: stack.Version{Files: files, Template: "/shop/Pulumi.yaml"}})
		for _, d := range result.Diagnostics {
			if d.Severity != model.Info {
				t.Errorf("%s: %s", expression, d.Text())
			}
		}
		if got := result.Stack.Output("it").JSON().Str; got != want {
			t.Errorf("%s is %s, want %s", expression, got, want)
		}
	}
}
