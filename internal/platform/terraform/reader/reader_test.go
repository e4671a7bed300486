package reader_test

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"testing"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/reader"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/load"
)

func read(dir string, texts map[string]string) (*model.Module, error) {
	files := source.Memory{}
	for name, text := range texts {
		files[filepath.Join(dir, name)] = text
	}
	return load.New(load.NewCache(), files, reader.Reader{}).Template(dir)
}

func TestFolderWithoutModule(t *testing.T) {
	_, err := read(t.TempDir(), map[string]string{".hidden.tf": "", "a.tf.bak": "", "a.tfvars": ""})
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the error is %v", err)
	}
}

func TestWhatInitLeaves(t *testing.T) {
	dir := t.TempDir()
	m, err := read(dir, map[string]string{
		"a.tf": "", "main.tf": "",
		".terraform.lock.hcl":             "provider \"registry.opentofu.org/HashiCorp/aws\" {\n  version = \"6.1.0\"\n}\n",
		".terraform/modules/modules.json": `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "a.b", "Dir": ".terraform/modules/a.b"}]}`,
	})
	if err != nil {
		t.Fatal(err)
	}
	details := config.ModuleOf(m)
	if !maps.Equal(details.Locked, map[string]string{"hashicorp/aws": "6.1.0"}) {
		t.Errorf("locked are %v", details.Locked)
	}
	if !maps.Equal(details.Installed, map[string]string{"a.b": filepath.Join(dir, ".terraform", "modules", "a.b")}) {
		t.Errorf("installed are %v", details.Installed)
	}
	if name := filepath.Base(m.Doc.File.Path); name != "main.tf" {
		t.Errorf("the first file is %s", name)
	}
}

func TestHowAFileIsSaved(t *testing.T) {
	for _, c := range []struct {
		name, text          string
		resources, findings int
	}{
		{"b.tf", "\ufeffresource a b {\r\n}\r\n", 2, 0},
		{"b.tf", "\xff\xfed\x00a\x00t\x00a\x00 \x00a\x00 \x00b\x00{\x00}\x00", 2, 0},
		{"b.tf", "# All a comment.\rresource a b {}\r", 1, 1},
		// Terraform would destroy what the file declares.
		{"b.TF", "resource a b {}", 1, 1},
	} {
		m, err := read(t.TempDir(), map[string]string{"main.tf": "resource a a {}", c.name: c.text})
		if err != nil {
			t.Fatal(err)
		}
		if len(m.Resources.All) != c.resources || len(m.Findings) != c.findings {
			t.Errorf("%s with %q gives %d resources and %d findings", c.name, c.text, len(m.Resources.All), len(m.Findings))
		}
	}
}
