package cmd_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"stack-lint/lint"
	"stack-lint/lsp"
)

// secretMark starts every secret of these tests. It is too short to be masked as a text that recurs, so it only stays
// hidden where the evaluation keeps track of it.
const secretMark = "zqx"

// secretDigits is a secret that YAML reads as a number.
const secretDigits = "7351146"

// marks are the forms in which a secret may show, in lower case. "enf4" is the mark in Base64.
var marks = []string{secretMark, "enf4", secretDigits}

// leak matches a mark with what stands around it.
var leak = regexp.MustCompile(`(?i).{0,100}(?:` + strings.Join(marks, "|") + `).{0,60}`)

var formats = []string{"text", "json", "github", "sarif", "gitlab", "zuul", "markdown"}

// expectNoSecret checks all that the linter and the server say of a checkout. The first file is its template.
func expectNoSecret(t *testing.T, dir string, files ...string) {
	t.Helper()
	search := func(what, output string) {
		t.Helper()
		lower := strings.ToLower(output)
		if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(lower, mark) }) {
			t.Errorf("%s shows a secret:\n%s", what, strings.Join(leak.FindAllString(output, 500), "\n"))
		}
	}
	search("validation", runLint(t, dir, "--no-base"))
	for _, format := range formats {
		search("check as "+format, runLint(t, dir, "--format", format))
	}
	for _, format := range []string{"text", "json", "markdown"} {
		search("plan as "+format, runLint(t, dir, "plan", files[0], "--format", format))
	}
	search("the graph", runLint(t, dir, "graph", files[0]))
	search("the server", askServer(t, dir, files))
}

// runLint returns all that a run prints. The run must be able to do what is asked.
func runLint(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var output strings.Builder
	status := lint.Run(t.Context(), args, lint.Process{Dir: dir, Stdout: &output, Stderr: &output})
	if status > 1 || strings.Contains(output.String(), "fault in stack-lint") {
		t.Fatalf("%q: status %d:\n%.2000s", args, status, output.String())
	}
	return output.String()
}

type object = map[string]any

// askServer opens files in a server, and returns all that it then says of them.
func askServer(t *testing.T, dir string, files []string) string {
	c := startServer(t)
	address := func(name string) string {
		return (&url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, name))}).String()
	}
	capabilities := object{"textDocument": object{"codeLens": object{}}}
	c.call("initialize", object{"rootUri": address(""), "capabilities": capabilities})
	c.send(object{"method": "initialized", "params": object{}})
	for _, name := range files {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		document := object{"uri": address(name), "languageId": "yaml", "version": 1, "text": string(text)}
		c.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": document}})
		c.askAbout(object{"uri": address(name)}, strings.Split(string(text), "\n"))
	}
	for !strings.Contains(c.said.String(), "textDocument/publishDiagnostics") {
		c.receive()
	}
	return c.said.String()
}

// askAbout asks for the lenses of a document, and for the fixes, hovers and completions of its first lines, which is
// where the parameters are.
func (c *client) askAbout(document object, lines []string) {
	const mostLines = 12
	c.call("textDocument/codeLens", object{"textDocument": document})
	lines = lines[:min(len(lines), mostLines)]
	whole := object{"start": object{"line": 0, "character": 0}, "end": object{"line": len(lines) - 1, "character": 0}}
	c.call("textDocument/codeAction",
		object{"textDocument": document, "range": whole, "context": object{"diagnostics": []any{}}})
	for number, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		for _, column := range []int{indent, min(strings.Index(line, ":")+2, len(line))} {
			at := object{"textDocument": document, "position": object{"line": number, "character": column}}
			c.call("textDocument/hover", at)
			c.call("textDocument/completion", at)
		}
	}
}

// A client talks to a server, and keeps every byte of what that says.
type client struct {
	t      *testing.T
	to     chan<- []byte
	from   *textproto.Reader
	said   strings.Builder
	lastID int
}

func startServer(t *testing.T) *client {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	stopped := make(chan error, 1)
	go func() {
		stopped <- lsp.Serve(t.Context(), serverIn, serverOut, lsp.Options{})
		serverOut.Close()
	}()
	// The pipes have no buffer, so writing must not hold up reading.
	outgoing := make(chan []byte, 16)
	go func() {
		for body := range outgoing {
			fmt.Fprintf(clientOut, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		clientOut.Close()
	}()
	t.Cleanup(func() {
		close(outgoing)
		clientIn.Close()
		<-stopped
	})
	return &client{t: t, to: outgoing, from: textproto.NewReader(bufio.NewReader(clientIn))}
}

func (c *client) send(message object) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message) // it holds only plain data
	c.to <- body
}

// call sends a request and waits for its answer.
func (c *client) call(method string, params object) {
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	for {
		reply := c.receive()
		if reply["error"] != nil {
			c.t.Fatalf("%s: %v", method, reply["error"])
		}
		if reply["method"] == nil && reply["id"] == float64(c.lastID) {
			return
		}
	}
}

func (c *client) receive() (message object) {
	header, err := c.from.ReadMIMEHeader()
	if err != nil {
		c.t.Fatal(err)
	}
	size, _ := strconv.Atoi(header.Get("Content-Length")) // without one, the body fails to parse
	body := make([]byte, size)
	if _, err := io.ReadFull(c.from.R, body); err != nil {
		c.t.Fatal(err)
	}
	if err := json.Unmarshal(body, &message); err != nil {
		c.t.Fatal(err)
	}
	fmt.Fprintf(&c.said, "%s\n", body)
	return message
}
