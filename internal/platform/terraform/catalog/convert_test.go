package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stack-lint/schema"
)

const acmeSchemas = `{"format_version": "1.0", "provider_schemas": {"example.com/corp/acme": {
  "provider": {"block": {"attributes": {"token": {"type": "string", "optional": true, "sensitive": true}}}},
  "data_source_schemas": {"acme_zone": {"block": {"attributes": {"name": {"type": "string", "required": true}}}}},
  "ephemeral_resource_schemas": {"acme_key": {"block": {}}},
  "resource_schemas": {"acme_disk": {"version": 0, "block": {
    "attributes": {
      "id": {"type": "string", "computed": true},
      "size": {"type": "number", "required": true, "description": "In GB."},
      "old": {"type": ["tuple", ["string"]], "optional": true, "deprecated": true},
      "owners": {"type": ["set", ["object", {"name": "string"}]], "optional": true, "computed": true},
      "quotas": {"optional": true, "nested_type": {"nesting_mode": "map",
        "attributes": {"limit": {"type": "number", "required": true}}}}
    },
    "block_types": {
      "mount": {"nesting_mode": "list", "min_items": 1, "max_items": 2,
        "block": {"attributes": {"path": {"type": "dynamic", "optional": true}}}}
    }}}}}}}`

func TestConvert(t *testing.T) {
	providers, err := Convert([]byte("\ufeff" + acmeSchemas))
	if err != nil || len(providers) != 1 {
		t.Fatal(providers, err)
	}
	p := providers[0]
	got := fmt.Sprintln(p.Name, p.Source, p.Resources(), p.DataSources(), p.Ephemerals())
	if got != "acme corp/acme [acme_disk] [acme_zone] [acme_key]\n" {
		t.Error(got)
	}
	if !p.Config().Properties.Fields["token"].Sensitive || p.DataSource("acme_zone").Updates != nil {
		t.Error("the provider block or the data source is wrong")
	}

	// The type is kept as a schema file, so it must be the same when it is read back.
	stored, err := schema.Decode(schema.Encode(p.Resource("acme_disk")))
	if err != nil {
		t.Fatal(err)
	}
	for _, disk := range []*schema.Type{p.Resource("acme_disk"), stored} {
		for path, want := range map[string]string{
			"id":             "string ReadOnly",
			"old":            "list",
			"owners":         "list Unordered Computed",
			"owners.*.name":  "string",
			"quotas.*.limit": "number",
			"mount":          "list Block >=1 <=2",
			"mount.*.path":   "any",
		} {
			steps := strings.Split(path, ".")
			if got := describe(propertyAt(disk, steps)); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
			if path != "id" && disk.EffectOf(steps) != schema.MayReplace {
				t.Errorf("%s: the effect is %v", path, disk.EffectOf(steps))
			}
		}
		if !slices.Equal(disk.Properties.Required, []string{"mount", "size"}) {
			t.Errorf("required: %q", disk.Properties.Required)
		}
		if disk.Attributes["size"].Echo != "size" || disk.Attributes["id"].Echo != "" {
			t.Error("only what can be set is echoed")
		}
		if disk.Properties.Fields["old"].Support.Status != schema.Deprecated {
			t.Error("old is not deprecated")
		}
	}
}

func TestConvertRefusesOtherText(t *testing.T) {
	for _, text := range []string{"", "[]", `{"format_version": "1.0"}`, `{"provider_schemas": {"a": 1}}`} {
		if _, err := Convert([]byte(text)); err == nil || !strings.Contains(err.Error(), "providers schema -json") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
