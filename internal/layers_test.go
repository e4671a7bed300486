// Package internal_test holds the rules about which package may know which.
package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up, by their path below internal/ or the module. Each may import only
// those of earlier rows. A package that is not listed counts as a part of the nearest listed one above it.
var layers = []string{
	"jsonpointer jsonscan jsonshape memo moreslices",
	"version marker schema limits spell python",
	"source types/constraint",
	"syntax/tree syntax/patch types/combinator",
	"syntax/scan",
	"syntax/scalar",
	"syntax/yaml syntax/json syntax/toml",
	"syntax",
	"value types/schemafile syntax/sniff syntax/hcl",
	"model",
	"types/conform types/rule stack/function",
	"stack/load",
	"stack/read",
	"stack/eval",
	"stack/rules stack/plan",
	"stack/scenario",
	"stack",
	"authoring",
	"platform/cfn",
	"platform/heat platform/aws",
	"platform/terraform",
	"platform/pulumi",
	"platform",
	"workspace/git workspace/project lifecycle",
	"workspace",
	"check/job",
	"check/report",
	"check/graph",
	"check",
	"editor",
	"engine",
	"lint lsp",
	"cmd",
}

// only gives the packages that alone may import something.
var only = map[string][]string{
	"gopkg.in/yaml.v3":                   {"syntax/yaml"},
	"github.com/hashicorp/hcl/":          {"syntax/hcl"},
	"github.com/zclconf/":                {"syntax/hcl", "platform/terraform"},
	"github.com/pelletier/":              {"syntax/toml"},
	"golang.org/x/text/encoding/unicode": {"syntax"},
	"github.com/santhosh-tekuri/":        {}, // for tests alone: its set-up would double the start-up
	"go.lsp.dev/":                        {"lsp"},
	"github.com/fsnotify/":               {"lsp"},
	"stack-lint/internal/editor":         {"editor", "lsp"},
	"go.uber.org/zap":                    {"lsp", "cmd"},
	"net/http":                           {"lint"},
	"os/exec":                            {"workspace/git", "marker", "lifecycle", "lint"},
	"stack-lint/internal/platform/cfn":   {"platform/heat", "platform/aws"},
	"stack-lint/internal/platform/heat":  {"platform/heat", "platform", "engine"},
	"stack-lint/internal/platform/aws":   {"platform/aws", "platform/terraform", "platform/pulumi", "platform", "engine"},
}

// unit names the entry of layers that a package belongs to, or returns "".
func unit(importPath string) string {
	name := strings.TrimPrefix(strings.TrimPrefix(importPath, "stack-lint/"), "internal/")
	for ; name != "."; name = path.Dir(name) {
		if rowOf(name) >= 0 {
			return name
		}
	}
	return ""
}

func rowOf(name string) int {
	return slices.IndexFunc(layers, func(row string) bool { return slices.Contains(strings.Fields(row), name) })
}

func layerOf(importPath string) int { return rowOf(unit(importPath)) }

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

// platformWords are the names and keywords by which code would single out a platform.
var platformWords = regexp.MustCompile(
	`(?i)\b(heat|openstack|aws|cloudformation|cfn|terraform|pulumi)\b|OS::|NoEcho|resource_registry|Fn::`)

// TestCoreNamesNoPlatform reads the identifiers and strings of all that is not a platform or a public front for one.
// Comments may cite a platform as the reason for a rule.
func TestCoreNamesNoPlatform(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{range .GoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}`,
		"stack-lint/internal/...", "stack-lint/lsp/...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	wordBreak := regexp.MustCompile(`([a-z])([A-Z])`)
	for line := range strings.Lines(string(listing)) {
		importPath, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(unit(importPath), "platform") || unit(importPath) == "marker" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			var text string
			switch n := n.(type) {
			case *ast.Ident:
				text = wordBreak.ReplaceAllString(n.Name, "$1 $2")
			case *ast.BasicLit:
				text = n.Value
			}
			// The name of a rule is promised, and all are listed in one place.
			if platformWords.MatchString(text) && text != `"heat-release"` {
				t.Errorf("%s names a platform: %s", name, text)
			}
			return true
		})
	}
}
