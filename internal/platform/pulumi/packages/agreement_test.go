package packages

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stack-lint/schema"
)

var published = flag.String("published", "",
	"a folder with NAME-schema.json and NAME-bridge-metadata.json from the repositories pulumi/pulumi-NAME")

func readPublished(t *testing.T, suffix string, visit func(t *testing.T, text []byte)) {
	if *published == "" {
		t.Skip("this needs -published")
	}
	paths, _ := filepath.Glob(filepath.Join(*published, "*"+suffix))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { visit(t, text) })
	}
}

// A tally counts how often the rules agree with what a package publishes, and lists where they do not.
type tally struct {
	total  int
	misses []string
}

func (c *tally) count(agrees bool, what string) {
	c.total++
	if !agrees {
		c.misses = append(c.misses, what)
	}
}

func (c *tally) log(t *testing.T, title string) {
	slices.Sort(c.misses)
	t.Logf("%s: %d of %d; not %v", title, c.total-len(c.misses), c.total, c.misses[:min(len(c.misses), 25)])
}

// TestTokensAgreeWithTheBridge fails if a token leads to another Terraform type than the bridge says.
func TestTokensAgreeWithTheBridge(t *testing.T) {
	readPublished(t, "-bridge-metadata.json", func(t *testing.T, text []byte) {
		var metadata struct {
			History struct {
				Resources map[string]struct {
					Current string
					Fields  map[string]struct{ MaxItemsOne *bool }
				}
			} `json:"auto-aliasing"`
		}
		if err := json.Unmarshal(text, &metadata); err != nil {
			t.Fatal(err)
		}
		var tokens, lists tally
		for name, resource := range metadata.History.Resources {
			o := originOf(resource.Current)
			tokens.count(o != nil, name)
			if o == nil {
				continue
			}
			if o.source.Name != strings.TrimSuffix(name, "_legacy") {
				t.Errorf("%s leads to %s, not %s", resource.Current, o.source.Name, name)
			}
			for field, facts := range resource.Fields {
				if p := o.source.Properties.Fields[field]; p != nil && p.Kind == schema.List && facts.MaxItemsOne != nil {
					lists.count(o.isFlattened(p) == *facts.MaxItemsOne, name+"."+field)
				}
			}
		}
		tokens.log(t, "tokens found")
		lists.log(t, "top-level lists, flattened or not")
	})
}

// TestDerivedTypesAgreeWithSchemas compares each top-level input of a package's own schema with the derived one.
func TestDerivedTypesAgreeWithSchemas(t *testing.T) {
	readPublished(t, "-schema.json", func(t *testing.T, text []byte) {
		file, faultAt := Open(string(text))
		if file == nil || faultAt >= 0 {
			t.Fatalf("the schema cannot be read, at %d", faultAt)
		}
		var tokens, names, kinds, marks tally
		for _, token := range slices.Sorted(maps.Keys(file.resources)) {
			own := file.Schema(token)
			derived := Catalog().Schema(token)
			tokens.count(derived != nil, token)
			if derived == nil {
				continue
			}
			for name, p := range own.Properties.Fields {
				where := token[strings.LastIndexByte(token, ':')+1:] + "." + name
				ours := derived.Properties.Fields[name]
				names.count(ours != nil, where)
				if ours == nil {
					continue
				}
				kinds.count(ours.Kind == p.Kind || ours.Kind == schema.Number ||
					slices.Contains(ours.Also, p.Kind), where)
				if file.hasMarks() {
					path := schema.Path{name}
					marks.count((own.EffectOf(path) == schema.Replace) == (derived.EffectOf(path) == schema.Replace),
						where)
				}
			}
		}
		tokens.log(t, "tokens found")
		names.log(t, "inputs with the same name")
		kinds.log(t, "inputs whose kind is accepted")
		marks.log(t, "inputs that replace in both or in neither")
	})
}
