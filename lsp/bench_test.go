package lsp

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"stack-lint/internal/marker"
)

var benchTemplate = flag.String("template", "", "a HOT template in a git checkout, to benchmark in place of a generated one")

// typist has a large template open, and types in the first call of get_param under its resources.
type typist struct {
	*testEditor
	file   string
	cursor protocol.Position
}

func newTypist(b *testing.B) *typist {
	path := *benchTemplate
	if path == "" {
		var parameters, resources strings.Builder
		for i := range 160 {
			fmt.Fprintf(&parameters, "  zone%d:\n    type: string\n    default: east\n", i)
			fmt.Fprintf(&resources, "  server%d:\n    type: OS::Nova::Server\n    properties:\n      flavor: small\n      image: debian\n"+
				"      availability_zone: {get_param: zone%d}\n\n", i, i)
		}
		files := map[string]string{"stack.yaml": "heat_template_version: rocky\nparameters:\n" + parameters.String() + "resources:\n" + resources.String()}
		path = filepath.Join((&marker.Archive{Files: files, Before: files}).Checkout(b), "stack.yaml")
	}
	text := readFile(b, path)
	_, resources, _ := strings.Cut(text, "\nresources:")
	_, rest, found := strings.Cut(resources, "get_param: ")
	if !found {
		b.Fatal("the template has no get_param under its resources")
	}
	at := len(text) - len(rest)
	t := &typist{start(b, filepath.Dir(path)), filepath.Base(path), protocol.Position{
		Line: uint32(strings.Count(text[:at], "\n")), Character: uint32(at - strings.LastIndexByte(text[:at], '\n') - 1),
	}}
	t.set(t.file, text)
	t.settle()
	return t
}

// edit lengthens a comment at the end of the line, so that no text is seen twice.
func (t *typist) edit() {
	end := protocol.Position{Line: t.cursor.Line, Character: 1 << 20}
	t.change(t.file, object{"range": protocol.Range{Start: end, End: end}, "text": " #"})
}

func reportMedian(b *testing.B, once func()) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		once()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
}

// BenchmarkDiagnostics times an edit up to the arrival of its diagnostics.
func BenchmarkDiagnostics(b *testing.B) {
	t := newTypist(b)
	reportMedian(b, func() {
		t.edit()
		for <-t.published != t.version {
		}
	})
}

// BenchmarkCompletion times an edit and a completion, which runs beside that edit's check.
func BenchmarkCompletion(b *testing.B) {
	t := newTypist(b)
	reportMedian(b, func() {
		t.edit()
		var list json.RawMessage
		if t.call("textDocument/completion", t.at(t.file, t.cursor), &list); !strings.Contains(string(list), "label") {
			b.Fatalf("the answer is %s", list)
		}
	})
}
