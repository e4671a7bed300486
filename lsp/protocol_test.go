package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"pgregory.net/rapid"
)

func code(err error) jsonrpc2.Code {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded.Code
	}
	return 0
}

func (e *testEditor) refuses(method string, params any, want jsonrpc2.Code) {
	e.Helper()
	if err := e.try(method, params, nil); code(err) != want {
		e.Errorf("%s gives %v (code %d), not code %d", method, err, code(err), want)
	}
}

// The table of handlers is shared, so the tests' own are added before any server runs.
func init() {
	handlers()["test/panic"] = func(*server, []byte) (any, error) { panic("on purpose") }
	handlers()["test/wait"] = func(*server, []byte) (any, error) {
		return task(func(ctx context.Context) (any, error) {
			<-ctx.Done()
			return nil, nil
		}), nil
	}
}

func TestLifecycle(t *testing.T) {
	e := connect(t, t.TempDir())
	e.refuses("workspace/symbol", object{"query": ""}, codeNotInitialized)
	// Lua writes an empty object as a list.
	capabilities := e.initialize(object{"rootUri": nil, "capabilities": object{"workspace": []any{}, "general": object{"positionEncodings": []string{"utf-8"}}}})
	if capabilities["positionEncoding"] != "utf-8" {
		t.Errorf("the capabilities are %v", capabilities)
	}
	e.refuses("initialize", object{}, jsonrpc2.InvalidRequest)
	e.call("shutdown", nil, nil)
	e.refuses("workspace/symbol", object{"query": ""}, jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	if err := <-e.done; err != nil {
		t.Error(err)
	}
}

func TestExitWithoutShutdownFails(t *testing.T) {
	e := start(t, t.TempDir())
	e.notify("exit", nil)
	if err := <-e.done; !errors.Is(err, errNoShutdown) {
		t.Errorf("the server ends with %v", err)
	}
}

func TestEndOfInput(t *testing.T) {
	for input, fails := range map[string]bool{"": false, "hello\r\n\r\n": true, "Content-Length: 999999999999\r\n\r\n{": true, "Content-Length: -1\r\n\r\n": true} {
		if err := Serve(t.Context(), strings.NewReader(input), io.Discard, Options{}); (err != nil) != fails {
			t.Errorf("%q ends with %v", input, err)
		}
	}
}

func TestNoMessageEndsTheSession(t *testing.T) {
	e := start(t, t.TempDir())
	e.refuses("no/such/method", nil, jsonrpc2.MethodNotFound)
	e.refuses("textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams)
	e.refuses("textDocument/completion", nil, jsonrpc2.InvalidParams)
	e.refuses("test/panic", nil, jsonrpc2.InternalError)
	for _, method := range []string{"$/unknown", "test/panic", "textDocument/didOpen", "textDocument/didChange", "$/cancelRequest"} {
		e.notify(method, nil)
		e.notify(method, []int{1})
	}
	for _, body := range []string{"", "{", "[]", "null", `{"jsonrpc":"2.0"}`, `{"jsonrpc":"2.0","id":999,"result":1}`} {
		e.sendRaw(body)
	}
	e.flush()
	if panics := e.logs.TakeAll(); len(panics) != 3 {
		t.Errorf("the log has %d panics", len(panics))
	}
}

func TestOversizeEditDropsItsDocument(t *testing.T) {
	e := start(t, t.TempDir())
	e.set("stack.yaml", broken)
	e.expect("stack.yaml:5 unknown-property")
	e.await("the settings are asked for", func() bool { return e.count("workspace/configuration") > 0 })
	e.sendRaw(fmt.Sprintf(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":9},"contentChanges":[{"text":"%s"}]}}`,
		e.uri("stack.yaml"), strings.Repeat("x", maxMessage)))
	if e.expect(); !strings.Contains(e.said(), "over the limit of 64 MiB") {
		t.Errorf("the user was told %q", e.said())
	}
}

func TestHalfASurrogatePairKeepsTheDocument(t *testing.T) {
	e := start(t, t.TempDir())
	e.set("stack.yaml", clean)
	e.sendRaw(fmt.Sprintf(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":9},"contentChanges":[{"text":%s# \ud83d"}]}}`,
		e.uri("stack.yaml"), strings.TrimSuffix(fmt.Sprintf("%q", broken), `"`)))
	e.expect("stack.yaml:5 unknown-property")
}

func TestCancellation(t *testing.T) {
	e := start(t, t.TempDir())
	answer := make(chan error)
	go func() { answer <- e.try("test/wait", nil, nil) }()
	var id int64
	e.await("the request has started", func() bool {
		e.server.calls.cancels.Range(func(key, _ any) bool { id, _ = key.(jsonrpc2.ID).Number(); return false })
		return id != 0
	})
	e.flush() // others are served meanwhile
	e.notify("$/cancelRequest", object{"id": id})
	if err := <-answer; code(err) != protocol.CodeRequestCancelled {
		t.Errorf("the answer is %v", err)
	}
}

// TestEditsApplyInOrder keeps a copy of the text as an editor does, in lines of code units.
func TestEditsApplyInOrder(t *testing.T) {
	for _, unit := range []string{"utf-16", "utf-8"} {
		e := connect(t, t.TempDir())
		e.initialize(object{"capabilities": object{"general": object{"positionEncodings": []string{unit}}}})
		position := func(before []string) protocol.Position {
			lines := strings.Split(strings.ReplaceAll(strings.Join(before, ""), "\r\n", "\n"), "\n")
			width := len(lines[len(lines)-1])
			if unit == "utf-16" {
				width = len(utf16.Encode([]rune(lines[len(lines)-1])))
			}
			return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(width)}
		}
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", "漢", "😀", "\n", "\r\n"}), 0, 4)
		edits := rapid.Custom(func(t *rapid.T) [3]any {
			return [3]any{rapid.IntRange(0, 100).Draw(t, "start"), rapid.IntRange(0, 2).Draw(t, "length"), pieces.Draw(t, "text")}
		})
		var text []string
		e.set("notes.txt", "")
		for seed := range 1000 {
			edit := edits.Example(seed)
			start := min(edit[0].(int), len(text))
			end, inserted := min(start+edit[1].(int), len(text)), edit[2].([]string)
			e.change("notes.txt", object{"range": protocol.Range{Start: position(text[:start]), End: position(text[:end])}, "text": strings.Join(inserted, "")})
			text = append(append(append([]string{}, text[:start]...), inserted...), text[end:]...)
		}
		e.flush()
		if got := e.server.state.document(pathOf(e.uri("notes.txt"))).text; got != strings.Join(text, "") {
			t.Errorf("in %s the server has\n%q, and the editor\n%q", unit, got, strings.Join(text, ""))
		}
	}
}

func TestColumnsAreInTheAgreedUnit(t *testing.T) {
	for unit, want := range map[string]uint32{"utf-16": 29, "utf-8": 32} {
		e := connect(t, t.TempDir())
		e.initialize(object{"capabilities": object{"general": object{"positionEncodings": []string{unit}}}})
		e.set("é 😀+.yaml", strings.Replace(clean, "{name: a}", "{name: é😀,  colour: x}", 1))
		e.expect("é 😀+.yaml:5 unknown-property")
		if got := e.shown()["é 😀+.yaml"][0].Range.Start.Character; got != want {
			t.Errorf("in %s the finding is at %d", unit, got)
		}
	}
}
