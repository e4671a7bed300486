package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"stack-lint/internal/marker"
)

const pulumiProject = `-- Pulumi.yaml --
name: zoo
runtime: yaml
resources:
  pet:
    type: random:RandomPet
    properties:
      prefix: é😀-${prefix}
outputs:
  id: ${pet.id}
-- Pulumi.dev.yaml --
config:
  zoo:prefix: a
`

func TestPulumiFilesSavedOnWindows(t *testing.T) {
	a := marker.Parse(pulumiProject)
	for name, text := range a.Files {
		a.Files[name] = strings.ReplaceAll(text, "\n", "\r\n")
	}
	dir := a.Checkout(t)
	marker.Write(t, dir, map[string]string{"Pulumi.dev.yaml": "\uFEFF" + a.Files["Pulumi.dev.yaml"]})
	for _, p := range []probe{
		{at: protocol.Position{Line: 6, Character: 22}, action: "hover", want: "Value: `\"a\"`"},
		{at: protocol.Position{Line: 6, Character: 22}, action: "rename", argument: "start", want: "é😀-${start} | zoo:start: a"},
		{at: protocol.Position{Line: 8, Character: 12}, action: "complete", want: "id urn length"},
		{at: protocol.Position{Line: 3, Character: 3}, action: "rename", argument: "cat", want: "  cat: | name: pet | ${cat.id}"},
	} {
		p.file = "Pulumi.yaml"
		s := &session{start(t, dir), p, map[string]string{p.file: a.Files[p.file], "Pulumi.dev.yaml": a.Files["Pulumi.dev.yaml"]}}
		s.set(p.file, s.files[p.file])
		if got := s.run(); !p.accepts(got) {
			t.Errorf("%s gives %q, want %q", p.action, got, p.want)
		}
		if text := s.files[p.file]; strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("%s mixes the line breaks: %q", p.action, text)
		}
	}
}

func TestPulumiListsUnaskedOnlyWhereANameBelongs(t *testing.T) {
	a := marker.Parse(pulumiProject)
	e := start(t, a.Checkout(t))
	for typed, isListed := range map[string]bool{
		"    type: ":                    true,
		"    type: random:":             true,
		"    properties:\n      a: ${":  true,
		"    properties:\n      fn::":   true,
		"    options:\n      parent: ":  true,
		"    ":                          false,
		"    properties:\n      a: ":    false,
		"    properties:\n      a: so ": false,
	} {
		text := strings.Replace(a.Files["Pulumi.yaml"], "outputs:", "  next:\n"+typed+"\noutputs:", 1)
		e.set("Pulumi.yaml", text)
		lines := strings.Split(typed, "\n")
		params := e.at("Pulumi.yaml", protocol.Position{Line: uint32(7 + len(lines)), Character: units(lines[len(lines)-1])})
		params["context"] = object{"triggerKind": 2, "triggerCharacter": typed[len(typed)-1:]}
		var list completionList
		e.call("textDocument/completion", params, &list)
		if got := len(list.Items) > 0; got != isListed {
			t.Errorf("after %q, a list comes up: %v", typed, got)
		}
	}
}
