package pulumi

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/marker"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/schema"
)

// update plans the edit of a project's file. Types may be nil.
func update(name, before, after string, types schema.Provider) *stack.Result {
	version := func(text string) *stack.Version {
		return &stack.Version{Files: source.Memory{"/shop/" + name: text}, Template: "/shop/" + name}
	}
	return stack.Run(stack.Request{Platform: Platform(), Types: types, New: *version(after), Old: version(before)})
}

func TestTheAliasIsAddedInTheStyleOfTheFile(t *testing.T) {
	const start = "name: shop\nruntime: yaml\nresources:\n"
	for _, c := range []struct{ name, text, want string }{
		{"Pulumi.yaml", start + "  KEY: {type: a:B}\n", "{options: {aliases: [{name: old}]}, type: a:B}"},
		{"Pulumi.yaml", start + "  KEY:\n    type: a:B\n    options: {}\n", "options: {aliases: [{name: old}]}"},
		{"Pulumi.yaml", start + "  KEY:\n    options:\n      aliases: []\n    type: a:B", "aliases: [{name: old}]"},
		{"Pulumi.yaml", start + "    KEY:\n        type: a:B # why", "# why\n        options:\n            aliases:\n"},
		{"Pulumi.yaml", start + "  KEY:\r\n    type: a:B\r\n", "a:B\r\n    options:\r\n      aliases:\r\n        - name: old\r\n"},
		{
			"Pulumi.json", `{"name": "shop", "runtime": "yaml", "resources": {"KEY": {"type": "a:B"}}}`,
			`{"options": {"aliases": [{"name": "old"}]}, "type": "a:B"}`,
		},
	} {
		before := strings.Replace(c.text, "KEY", "old", 1)
		after := strings.Replace(c.text, "KEY", "new", 1)
		findings := update(c.name, before, after, nil).Diagnostics
		if len(findings) != 1 || len(findings[0].Fixes) != 1 {
			t.Fatalf("%s gives %v", after, findings)
		}
		edit := findings[0].Fixes[0].Edits[0]
		fixed := after[:edit.Span.Start] + edit.Text + after[edit.Span.End:]
		if left := update(c.name, before, fixed, nil).Diagnostics; len(left) > 0 || !strings.Contains(fixed, c.want) {
			t.Errorf("the fix gives\n%s\nand leaves %v", fixed, left)
		}
	}
}

// slips are what a word of a program is replaced with.
var slips = []string{
	"", "[]", "{}", "null", "5", "true", `"${disk}"`, `"${host.id}"`, `"${pulumi}"`, `["${disk}"]`, `"${"`, "{a: b}",
	"{fn::secret: a}", `{"${disk.id}": 1}`, "parent", "aliases", "get", "provider", "name", "type", "options", "id",
}

// TestEveryFindingOfASlipHasAPlace mistypes the words of some programs at random, in either version.
func TestEveryFindingOfASlipHasAPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, name := range []string{"validate", "identity", "options", "open-config", "bridged"} {
		text, err := os.ReadFile("../../../testdata/pulumi/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		files := marker.Parse(string(text)).Files
		types := packages.Catalog()
		if own, _ := packages.Open(files[".stack-lint/schemas/acme.json"]); own != nil {
			types = own
		}
		mistyped := func() string {
			text := files["Pulumi.yaml"]
			for range random.IntN(3) {
				words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \n,[]", c) })
				word := strings.TrimRight(strings.TrimLeft(words[random.IntN(len(words))], "{"), ":}")
				text = strings.Replace(text, word, slips[random.IntN(len(slips))], 1)
			}
			return text
		}
		for range 60 {
			before := mistyped()
			after := mistyped()
			findings := update("Pulumi.yaml", before, after, types).Diagnostics
			if slices.ContainsFunc(findings, func(d model.Diagnostic) bool { return !d.Span.Valid() || d.Message == "" }) {
				t.Fatalf("from\n%s\nto\n%s\ngives %v", before, after, findings)
			}
		}
	}
}
