package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const providerSchemas = `
-- providers.json --
{"format_version": "1.0", "provider_schemas": {
  "registry.terraform.io/hashicorp/random": {"resource_schemas": {"random_pet": {"block": {}}}},
  "registry.terraform.io/acme/acme": {
    "data_source_schemas": {"acme_zone": {"block": {"attributes": {"name": {"type": "string", "computed": true}}}}},
    "resource_schemas": {"acme_disk": {"block": {
      "attributes": {"id": {"type": "string", "computed": true}, "size": {"type": "number", "required": true}},
      "block_types": {"backup": {"nesting_mode": "set", "block": {"attributes": {
        "key": {"type": "string", "optional": true, "sensitive": true}}}}}}}}}}}
-- plan.json --
{"format_version": "1.0", "planned_values": {}}
-- main.tf --
resource "acme_disk" "data" {
  size = 1
}
`

func TestPullWritesTheProvidersThatAreNotBuiltIn(t *testing.T) {
	p := newProject(t, providerSchemas)
	p.expect(0, "terraform-provider-acme: 3 written, 0 unchanged", "schema", "pull", "providers.json")
	p.expect(0, "skipped hashicorp/random: it is built in", "schema", "pull", "providers.json")
	p.expect(0, "data.acme_zone\n", "schema", "list", "--platform", "terraform")
	if list := p.expect(0, "OS::Nova::Server", "schema", "list", "--platform", "heat"); strings.Contains(list, "acme") {
		t.Error("Heat lists Terraform's types")
	}
	shown := strings.Join(strings.Fields(p.expect(0, "", "schema", "show", "acme_disk")), " ")
	want := "backup set of blocks may replace key string may replace sensitive size number may replace required ATTRIBUTE"
	if !strings.Contains(shown, want) {
		t.Errorf("schema show: %s", shown)
	}
	p.expect(0, "No findings", "check")
	p.edit("main.tf", "size = 1", "size = 1\n  sise = 1")
	p.expect(1, "sise", "check")

	p.edit("providers.json", "acme_zone", "acme_region")
	p.expect(0, "1 written, 2 unchanged, 1 removed", "schema", "pull", "providers.json")
}

func TestPullReadsStandardInput(t *testing.T) {
	p := newProject(t, providerSchemas)
	text, _ := os.ReadFile(filepath.Join(p.dir, "providers.json"))
	for _, arguments := range [][]string{{"-"}, {"--platform", "terraform"}} {
		var output strings.Builder
		process := Process{
			Dir: p.dir, Stdin: strings.NewReader(string(text)), Stdout: &output, Stderr: &output,
			Getenv: func(string) string { return "" },
		}
		status := Run(t.Context(), append([]string{"schema", "pull"}, arguments...), process)
		if status != 0 || !strings.Contains(output.String(), "terraform-provider-acme: ") {
			t.Errorf("%v gave status %d:\n%s", arguments, status, &output)
		}
	}
}

func TestPullNamesWhatIsWrongWithItsInput(t *testing.T) {
	p := newProject(t, providerSchemas)
	p.expect(2, `plan.json: no "provider_schemas" here`, "schema", "pull", "plan.json")
	p.expect(2, "main.tf: this is not the output of", "schema", "pull", "main.tf")
	p.expect(2, "absent.json: ", "schema", "pull", "absent.json")
	p.expect(2, "takes no file", "schema", "pull", "--platform", "heat", "providers.json")
	p.expect(2, "cannot be used with a file", "schema", "pull", "--os-cloud", "prod", "providers.json")
}

func TestTheOutputOfTerraformWorksAsItIs(t *testing.T) {
	const saved = ".stack-lint/schemas/providers.json"
	p := newProject(t, strings.Replace(providerSchemas, "providers.json", saved, 1))
	p.expect(0, "acme_disk\n", "schema", "list", "--platform", "terraform")
	p.expect(0, "OS::Nova::Server", "schema", "list", "--platform", "heat")

	padding := strings.Repeat(" ", 5<<20)
	p.edit(saved, `"resource_schemas"`, padding+`"resource_schemas"`)
	p.expect(0, "acme_disk\n", "schema", "list", "--platform", "terraform")
	p.edit(saved, `"provider_schemas"`, `"properties"`)
	p.expect(2, "larger than the limit of 4 MiB", "schema", "list")
	p.edit(saved, `"properties"`, `"provider_schemas",`)
	p.expect(2, "this is not the output of", "schema", "list")
}

func TestShowFindsATypeOfTerraformByItsName(t *testing.T) {
	shown := strings.Join(strings.Fields(newProject(t, "").expect(0, "", "schema", "show", "google_compute_disk")), " ")
	for _, row := range []string{" name string replaces required", " size number may replace", " labels map of string in place"} {
		if !strings.Contains(shown, row) {
			t.Errorf("no %q in %s", row, shown)
		}
	}
}
