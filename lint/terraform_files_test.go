package lint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const zonedModule = `variable "zone" { default = "a" }
variable "size" { default = 1 }
resource "aws_ebs_volume" "data" {
  availability_zone = var.zone
  size              = var.size
}
`

// calling returns a root that calls a module in some zone.
func calling(source, zone string) string {
	return "module \"disk\" {\n  source = \"" + source + "\"\n  zone   = \"" + zone + "\"\n}\n"
}

func (p *project) replaceIn(name, old, now string) {
	p.t.Helper()
	p.write(name, strings.Replace(p.read(name), old, now, 1))
}

// expectStacks checks which stacks a run finds, each as its folder and its environments.
func (p *project) expectStacks(want ...string) {
	p.t.Helper()
	var found struct {
		Stacks []struct {
			Template     string
			Environments []string
		}
	}
	empty := p.t.TempDir()
	p.run("plan", "--base-dir", empty, "--format", "json").decode(&found)
	var got []string
	for _, s := range found.Stacks {
		got = append(got, strings.Join(append([]string{s.Template}, s.Environments...), " "))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		p.t.Errorf("the stacks are %q, not %q", got, want)
	}
}

func TestTerraformRootsAndDeployments(t *testing.T) {
	root := "-- app/main.tf --\n" + zonedModule
	set := func(name, text string) string { return "-- " + name + " --\n" + text + "\n" }
	for name, c := range map[string]struct {
		archive string
		want    []string
	}{
		"a called module is no root": {root + set("live/main.tf", calling("../app", "b")), []string{"live"}},
		"a call in a comment is none": {
			root + set("live/main.tf", "/*\n"+calling("../app", "b")+"*/"), []string{"app", "live"},
		},
		"a call in JSON": {root + set("live/main.tf.json", `{"module": {"m": {"source": "../app"}}}`), []string{"live"}},
		"called only by samples": {
			root + set("app/examples/one/main.tf", calling("../..", "b")), []string{"app", "app/examples/one"},
		},
		"automatic files are not passed": {
			root + set("app/terraform.tfvars", `zone = "b"`) + set("app/x.auto.tfvars", "size = 2"), []string{"app"},
		},
		"a shared file goes first": {
			root + set("app/common.tfvars", "size = 2") + set("app/envs/dev.tfvars", `zone = "b"`) +
				set("app/envs/prod.tfvars", `zone = "c"`),
			[]string{"app app/common.tfvars app/envs/dev.tfvars", "app app/common.tfvars app/envs/prod.tfvars"},
		},
		"a folder for each deployment": {
			root + set("vars/dev/terraform.tfvars", `zone = "b"`) + set("vars/prod/a.tfvars", `zone = "c"`) +
				set("vars/prod/b.tfvars", "size = 2"),
			[]string{"app", "app vars/dev/terraform.tfvars", "app vars/prod/a.tfvars vars/prod/b.tfvars"},
		},
		"fixtures and Pulumi's HCL are no modules": {
			root + set("tests/fixtures/a.tf", zonedModule) + set("other/main.tf", zonedModule) +
				set("other/Pulumi.yaml", "name: other\nruntime: hcl") + set("db/main.tf", zonedModule),
			[]string{"app", "db"},
		},
		"a tie pairs nothing": {root + set("db/main.tf", zonedModule) + set("vars/x.tfvars", `zone = "b"`), []string{"app", "db"}},
		"a shared file for each deployment": {
			root + set("app/dev/common.tfvars", `zone = "b"`) + set("app/prod/common.tfvars", `zone = "c"`) +
				set("app/prod/big.tfvars", "size = 2"),
			[]string{"app app/dev/common.tfvars", "app app/prod/common.tfvars app/prod/big.tfvars"},
		},
		"a name settles a tie": {
			root + set("db/main.tf", zonedModule) + set("vars/db.tfvars", `zone = "b"`), []string{"app", "db vars/db.tfvars"},
		},
		"an automatic value that all override": {
			root + set("app/terraform.tfvars", `zone = "b"`) + set("app/prod.tfvars", `zone = "c"`),
			[]string{"app", "app app/prod.tfvars"},
		},
		"backends, samples and downloads are no stacks": {
			root + set("app/backend.tfvars", "bucket = \"b\"\nzone = \"b\"") + set("app/example.tfvars", `zone = "?"`) +
				set("app/tests/a.tfvars", `zone = "b"`) + set("app/.terraform/modules/m/main.tf", zonedModule),
			[]string{"app"},
		},
		"the configuration names a folder": {
			root + set("app/a.tfvars", `zone = "b"`) + set("app/b.tfvars", `zone = "c"`) +
				set(".stack-lint.yaml", "stacks: [{template: app, environments: [app/b.tfvars]}]"),
			[]string{"app app/b.tfvars"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := checkout(t, c.archive)
			p.expectStacks(c.want...)
			p.run().expect(0).lacks("unpaired", "not examined", "warning")
		})
	}
}

const liveProject = "-- modules/disk/main.tf --\n" + zonedModule + `-- live/main.tf --
variable "zone" { default = "a" }
module "disk" {
  source = "../modules/disk"
  zone   = var.zone
}
-- live/boot.tf --
resource "terraform_data" "boot" {
  triggers_replace = templatefile("${path.module}/../scripts/boot.tpl", {})
}
-- live/prod.tfvars --
zone = "b"
-- scripts/boot.tpl --
one
`

func TestTerraformFileFindsItsRoots(t *testing.T) {
	const replaced = `"module.disk.aws_ebs_volume.data" will be replaced`
	for name, c := range map[string]struct{ file, old, now, want string }{
		"a module":   {"modules/disk/main.tf", "= var.zone", `= "z"`, replaced},
		"variables":  {"live/prod.tfvars", `"b"`, `"c"`, replaced},
		"emptied":    {"live/prod.tfvars", `zone = "b"`, "", replaced},
		"a template": {"scripts/boot.tpl", "one", "two", `"terraform_data.boot" will be replaced`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := checkout(t, liveProject)
			p.replaceIn(c.file, c.old, c.now)
			p.run(c.file).expect(0, c.want)
			p.run("--changed").expect(0, c.want)
			p.run("--staged").expect(0).lacks("replaced")
			p.git("add", "--all")
			p.run("--staged", c.file).expect(0, c.want)
		})
	}
}

func TestTerraformDeletionsAndMoves(t *testing.T) {
	after := func(git ...string) *project {
		p := checkout(t, liveProject)
		p.git(git...)
		return p
	}
	after("rm", "live/boot.tf").run("live/boot.tf").expect(0, `"terraform_data.boot" will be deleted`)
	after("rm", "live/prod.tfvars").run().expect(0, "will be replaced", "as prod.tfvars is no longer read")
	after("rm", "-r", "live").run().says("live is deleted")
	after("rm", "-r", "modules").run("modules/disk/main.tf").expect(1, "missing-file")
	after("mv", "live/boot.tf", "live/start.tf").run("plan").expect(0, "No changes")

	p := after("mv", "live", "production")
	p.run("plan").expect(0, "No changes").lacks("deleted")
	p.replaceIn("production/prod.tfvars", `"b"`, `"c"`)
	p.run().expect(0, "production/prod.tfvars:1", "will be replaced")

	p = committed(t, "main.tf", zonedModule, "site.auto.tfvars", "zone = \"b\"\n")
	p.git("rm", "site.auto.tfvars")
	p.run().expect(0, `from "b" to "a", as site.auto.tfvars is no longer read`)

	p = checkout(t, liveProject)
	p.write("live/common.tfvars", "zone = \"c\"\n")
	p.write("live/prod.tfvars", "")
	p.run().expect(0, "will be replaced")
}

func TestTerraformRootOutsideSparseCheckout(t *testing.T) {
	p := checkout(t, liveProject)
	p.git("sparse-checkout", "set", "modules")
	p.run().expect(0).lacks("warning")
	p.replaceIn("modules/disk/main.tf", "= var.zone", `= "z"`)
	p.run().expect(0, `"module.disk.aws_ebs_volume.data" will be replaced`)
	p.run("plan", "live").expect(0, "1 to replace")
}

func TestTerraformFilesThatGitIgnores(t *testing.T) {
	p := checkout(t, `-- .gitignore --
.terraform*
terraform.tfvars
-- main.tf --
variable "zone" { default = "a" }
module "disk" {
  source = "acme/disk/aws"
  zone   = var.zone
}
-- terraform.tfvars --
zone = "b"
-- .terraform.lock.hcl --
-- .terraform/modules/modules.json --
{"Modules": [{"Key": "disk", "Source": "registry.terraform.io/acme/disk/aws", "Dir": ".terraform/modules/disk"}]}
-- .terraform/modules/disk/main.tf --
output "faulty" { value = var.absent }
`+zonedModule)
	p.run("plan", ".").expect(0, "git ignores this file").lacks("replaced", ".terraform")
	p.replaceIn("main.tf", "var.zone", `"c"`)
	p.run().expect(0, `"module.disk.aws_ebs_volume.data" will be replaced`).lacks("absent")
}

func TestTerraformFilesThatACheckoutLacks(t *testing.T) {
	p := checkout(t, "-- .gitignore --\nbuild/\n-- main.tf --\n"+calling("./vendor/disk", "a")+
		"output \"hash\" { value = filemd5(\"build/app.zip\") }\n")
	p.run().expect(1, "vendor/disk")
	p.git("update-index", "--add", "--cacheinfo", "160000,"+p.git("rev-parse", "HEAD")+",vendor")
	p.git("commit", "--message=Vendor")
	if err := os.Mkdir(filepath.Join(p.dir, "vendor"), 0o755); err != nil {
		t.Fatal(err)
	}
	p.run().expect(0).lacks("error")
}

func TestTerraformFilesSharedByLinks(t *testing.T) {
	p := checkout(t, "-- live/variables.tf --\nvariable \"zone\" { default = \"a\" }\n-- shared/disk.tf --\n"+
		"resource \"aws_ebs_volume\" \"data\" {\n  availability_zone = var.zone\n  size = 1\n}\n")
	if err := os.Symlink("../shared/disk.tf", filepath.Join(p.dir, "live", "disk.tf")); err != nil {
		t.Skip(err)
	}
	p.git("add", "--all")
	p.git("commit", "--message=Link")
	p.run().expect(0).lacks("error")
	p.replaceIn("shared/disk.tf", "var.zone", `"b"`)
	p.run("shared/disk.tf").expect(0, "will be replaced")
}

func TestTerraformCompanions(t *testing.T) {
	p := checkout(t, `-- live/terragrunt.hcl --
terraform { source = "../app" }
inputs = { zone = "a" }
-- live/extra.tf --
output "zone" { value = var.zone }
-- app/a.tftest.hcl --
run "a" {}
-- app/main.tf --
`+zonedModule)
	p.run("live/terragrunt.hcl", "live/extra.tf", "app/a.tftest.hcl").expect(0).lacks("error", "not examined")
	p.replaceIn("live/terragrunt.hcl", `"a"`, `"b"`)
	p.run().expect(0, "live/terragrunt.hcl: not examined")

	p.write("app/outputs.tf", "output \"region\" { value = var.region }\n")
	p.run("app").expect(1, "undefined-parameter")
	p.write("root.hcl", "generate \"common\" {\n  contents = file(\"common.txt\")\n}\n")
	p.run("app").expect(0, "a tool adds other files")
}

func TestTerraformEditInNoStack(t *testing.T) {
	p := checkout(t, liveProject+"-- live/backend.tfvars --\nkey = \"a\"\n-- live/prod.example.tfvars --\nzone = \"a\"\n")
	p.replaceIn("live/backend.tfvars", `"a"`, `"b"`)
	p.replaceIn("live/prod.example.tfvars", `"a"`, `"b"`)
	p.run().expect(0, "live/backend.tfvars: not examined").lacks("example", "replaced")
}

func TestTerraformNamedRoot(t *testing.T) {
	p := checkout(t, liveProject)
	p.run("plan", "live", "--var", "zone=c", "--old-parameter", "zone=b").expect(0, "will be replaced")
	p.run("plan", "modules/disk/main.tf", "--var-file", "live/prod.tfvars").expect(0, "modules/disk with live/prod.tfvars")
	p.run("live", "--var", "zon=c").expect(2, `"zon"`)
	p.run("plan", "live/prod.tfvars").expect(2, "name the folder")
	p.run("-", "--platform", "terraform").expect(2, "by their names")
	p.write("live/a.auto.tfvars", "zone = \"c\"\n")
	p.run("--isolated", "live/a.auto.tfvars").expect(0, "will be replaced")
	p.run("plan", "scripts").expect(2, "is a folder")
}

const countedDisks = `variable "zone" { default = "a" }
provider "aws" { region = "r" }
data "aws_region" "here" {}
module "disk" {
  source   = "./disk"
  for_each = toset(["x/1", "y"])
  zone     = var.zone
}
resource "aws_ebs_volume" "data" {
  count             = 3
  availability_zone = var.zone
  size              = 1
}
`

func movedDisks(t *testing.T) *project {
	p := checkout(t, "-- main.tf --\n"+countedDisks+"-- disk/main.tf --\n"+zonedModule+"-- terraform.tfvars --\nzone = \"a\"\n")
	p.write("terraform.tfvars", "zone = \"b\"\n")
	return p
}

func TestTerraformAddressPatterns(t *testing.T) {
	p := movedDisks(t)
	for pattern, matches := range map[string]bool{
		"aws_ebs_volume":                           true,
		"aws_ebs_*":                                true,
		"module.disk":                              true,
		"module.{db,disk}.*":                       true,
		"module.disk.aws_ebs_volume.data":          true,
		`module.disk["x/1"].aws_ebs_volume.data`:   true,
		"module.disk[y]":                           true,
		"aws_ebs_volume.data[2]":                   true,
		"aws_ebs_volume.data[*]":                   true,
		"aws_ebs_volume.data[12]":                  false,
		"aws_ebs_volume.dat":                       false,
		"aws_ebs_volume.dat[a]":                    false,
		`module.disk["z"]`:                         false,
		`module.disk["y"].aws_ebs_volume.data.old`: false,
	} {
		p.write(".stack-lint.yaml", "protect: ['"+pattern+"']\n")
		if r := p.run(); (r.status == 1) != matches {
			t.Errorf("protecting %s gives status %d:\n%s%s", pattern, r.status, r.stdout, r.stderr)
		}
	}
	p.write(".stack-lint.yaml", "version: 1\n")
	p.run("--allow-replacement", "aws_ebs_volume.data").expect(0, "has not been accepted")
	p.run("--allow-replacement", "terraform.*").expect(0, "will be replaced")
	p.run("--allow-replacement", "aws_ebs_volume.data", "--allow-replacement", "module.disk").lacks("will be replaced")
	p.run("--allow-replacement", "*.tfvars").lacks("will be replaced")
}

func TestTerraformPlanAndGraph(t *testing.T) {
	p := movedDisks(t)
	p.run("plan", ".").expect(0, "aws_ebs_volume.data[0-2] (", `module.disk["x/1","y"].aws_ebs_volume.data (`)
	p.run("graph", ".").expect(0, "aws_ebs_volume.data#91;0-2#93;", "data.aws_region.here").lacks("provider")
	for _, format := range []string{"json", "sarif", "github", "gitlab", "zuul", "markdown"} {
		p.run("--format", format).expect(0, "terraform.tfvars")
	}
}

func TestTerraformComments(t *testing.T) {
	const faulty = "resource \"terraform_data\" \"a\" {\n  input = <<E\ntext\nE\n  inptu = 1 %s\n}\n"
	for _, text := range []string{
		strings.Replace(faulty, "%s", "// stack-lint: ignore unknown-property -- why", 1),
		strings.Replace(faulty, "%s", "# stack-lint: ignore unknown-property", 1),
		strings.Replace(faulty, "%s", "/* stack-lint: ignore unknown-property */", 1),
		"// stack-lint: ignore unknown-property\n// more words\n" + strings.Replace(faulty, "%s", "", 1),
		strings.Replace(faulty, "%s", "", 1) + "// stack-lint: ignore-file unknown-property\n",
	} {
		checkout(t, "-- main.tf --\n"+text).run().expect(0).lacks("warning")
	}
	inString := strings.Replace(faulty, "1 %s", `"# stack-lint: ignore unknown-property"`, 1)
	checkout(t, "-- main.tf --\n"+inString).run().expect(1, "unknown-property")

	p := movedDisks(t)
	p.write("terraform.tfvars", "zone = \"b\" // stack-lint: allow-replacement a is closing\n")
	p.run().expect(0).lacks("warning")

	p = checkout(t, liveProject)
	p.write("live/boot.tf", "# stack-lint: allow-replacement it has run\n")
	p.run().expect(0).lacks("warning", "deleted")
}

func TestTerraformNewOnlyAndFix(t *testing.T) {
	block := func(name string) string { return "resource \"terraform_data\" \"" + name + "\" {\n  inptu = 1\n}\n" }
	p := checkout(t, "-- main.tf --\n"+zonedModule+block("a"))
	p.write("main.tf", zonedModule)
	p.write("other.tf", "\n"+block("a"))
	p.run("--new-only").expect(0, "1 old finding")
	p.write("main.tf", zonedModule+block("b"))
	p.run("--new-only").expect(1, "main.tf:8").lacks("other.tf:3")
	p.run("--fix", "--new-only").expect(0)
	if text := p.read("main.tf"); !strings.Contains(text, "input = 1") {
		t.Errorf("the fixed file is\n%s", text)
	}
}
