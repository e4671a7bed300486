// Package internal_test holds the rules about which package may know which.
package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up. Each may import only those of earlier rows, and those below itself.
var layers = []string{
	"internal/jsonpointer",
	"internal/version internal/marker internal/editor schema limits spell parallel python",
	"source constraint",
	"syntax git combinator",
	"value schemafile glance",
	"model yaql",
	"conform function",
	"read",
	"load cfn",
	"eval hot",
	"rules plan heat aws",
	"analysis",
	"project query deployed lifecycle",
	"engine",
	"lint lsp",
	"cmd",
}

// only gives the packages that alone may import something.
var only = map[string][]string{
	"gopkg.in/yaml.v3":                {"syntax"},
	"go.lsp.dev/":                     {"lsp"},
	"github.com/fsnotify/":            {"lsp"},
	"stack-lint/internal/editor":      {"query", "engine", "lsp"},
	"go.uber.org/zap":                 {"lsp", "cmd"},
	"github.com/gophercloud/":         {"lint"},
	"net/http":                        {"lint"},
	"os/exec":                         {"git", "internal/marker", "lifecycle"},
	"stack-lint/engine/internal/hot":  {"heat"},
	"stack-lint/engine/internal/cfn":  {"hot", "heat", "aws"},
	"stack-lint/engine/internal/heat": {"heat", "analysis"},
	"stack-lint/engine/internal/aws":  {"aws", "analysis"},
}

// unit names the row entry that a package belongs to.
func unit(path string) string {
	path = strings.TrimPrefix(strings.TrimPrefix(path, "stack-lint/"), "engine/internal/")
	if strings.HasPrefix(path, "internal/") {
		return path
	}
	first, _, _ := strings.Cut(path, "/")
	return first
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(row string) bool { return slices.Contains(strings.Fields(row), unit(path)) })
}

func TestLayers(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "stack-lint/...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		importer := fields[0]
		if layerOf(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, "stack-lint/") && unit(imported) != unit(importer) && layerOf(imported) >= layerOf(importer) {
				t.Errorf("%s imports %s, which is not below it", importer, imported)
			}
			for prefix, allowed := range only {
				if strings.HasPrefix(imported, prefix) && !slices.Contains(allowed, unit(importer)) {
					t.Errorf("%s imports %s, which is only for %v", importer, imported, allowed)
				}
			}
		}
	}
}
