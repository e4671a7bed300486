package lsp

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"golang.org/x/tools/txtar"
)

// The fuzz tests fail on a panic, which the server logs, and on a server that stops answering.

func documentQueries() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(handlers())), func(method string) bool {
		return !strings.HasPrefix(method, "textDocument/") || strings.Contains(method, "/did")
	})
}

func (e *testEditor) failOnPanic(t *testing.T) {
	for _, entry := range e.logs.TakeAll() {
		t.Errorf("%v", entry.ContextMap())
	}
}

// FuzzQueries puts every question about any place in any text, as a template and as an environment.
func FuzzQueries(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/lsp/*.txt")
	for _, path := range paths {
		for _, file := range txtar.Parse([]byte(readFile(f, path))).Files {
			text, probes := takeProbes(file.Name, string(file.Data))
			for i := 0; i < len(probes); i += 8 {
				f.Add(cmp.Or(probes[i].text, text), uint8(probes[i].at.Line), uint8(probes[i].at.Character), strings.Contains(file.Name, "env"))
			}
		}
	}
	e := start(f, site(f))
	f.Fuzz(func(t *testing.T, text string, line, character uint8, environment bool) {
		e.TB = t
		defer func() { e.TB = f }()
		name := map[bool]string{false: "stack.yaml", true: "stack_env.yaml"}[environment]
		e.set(name, strings.ToValidUTF8(text, "?"))
		position := protocol.Position{Line: uint32(line), Character: uint32(character)}
		params := e.at(name, position)
		params["range"], params["newName"], params["context"] = protocol.Range{End: position}, "other", object{}
		for _, method := range documentQueries() {
			var answer json.RawMessage
			if err := e.try(method, params, &answer); err != nil && code(err) != codeRequestFailed {
				t.Errorf("%s: %v", method, err)
			}
			if strings.Contains(string(answer), "internal-error") && !strings.Contains(text, "internal-error") {
				t.Errorf("%s: %s", method, answer)
			}
		}
		e.close(name)
		e.failOnPanic(t)
	})
}

// FuzzMessages sends any params to any handler.
func FuzzMessages(f *testing.F) {
	methods := slices.DeleteFunc(slices.Sorted(maps.Keys(handlers())), func(method string) bool {
		// The last two would let a message name a folder outside the test's.
		return strings.HasPrefix(method, "test/") || method == "exit" || method == "shutdown" || strings.HasSuffix(method, "Folders") || strings.HasSuffix(method, "didOpen")
	})
	for i := range methods {
		f.Add(uint8(i), i%2 == 0, `{"textDocument":{"uri":"URI","version":2},"position":{"line":4,"character":4294967295},"query":"w","id":1,"newName":"",
			"range":{"start":{"line":9,"character":0},"end":{"line":1,"character":3}},"settings":{"platform":"heat"},"context":{"only":[""]},
			"contentChanges":[{"range":{"start":{"line":3,"character":99},"end":{"line":0,"character":1}},"text":"x"}]}`)
	}
	e := start(f, site(f))
	f.Fuzz(func(t *testing.T, which uint8, isCall bool, params string) {
		e.TB = t
		defer func() { e.TB = f }()
		e.set("stack.yaml", parent)
		id := map[bool]string{true: `"id":"fuzz",`}[isCall]
		params = strings.ReplaceAll(params, "URI", string(e.uri("stack.yaml")))
		e.sendRaw(`{"jsonrpc":"2.0",` + id + `"params":` + params + `,"method":"` + methods[int(which)%len(methods)] + `"}`)
		e.close("stack.yaml")
		e.flush()
		e.failOnPanic(t)
	})
}
