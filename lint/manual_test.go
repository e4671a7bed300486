package lint_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// example returns a page's first block of code that starts with a text, without that text.
func example(t *testing.T, page, start string) string {
	t.Helper()
	_, text, found := strings.Cut((&project{t: t, dir: ".."}).read(page), "```"+start)
	if !found {
		t.Fatalf("%s has no block that starts with %q", page, start)
	}
	text, _, _ = strings.Cut(text, "```")
	return text
}

func TestOutputInTheManualIsTrue(t *testing.T) {
	p := &project{t: t, dir: "../examples/shop/edited"}
	p.run("--base-dir", "../deployed").expect(0, example(t, "README.md", "text\n")+"\n2 warnings")
	const plan = "plan stack.yaml --base-dir ../deployed"
	p.run(strings.Fields(plan)...).expect(0, example(t, "docs/cli.md", "text\n$ cd examples/shop/edited\n$ stack-lint "+plan+"\n"))
	p = &project{t: t, dir: "../examples/orders/edited"}
	p.run("--base-dir", "../deployed").expect(0, example(t, "docs/terraform.md", "text\n")+"\n2 warnings")
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	p := &project{t: t, dir: ".."}
	help, page := p.run("--help").expect(0, "--base").stdout, p.read("docs/cli.md")
	flagsIn := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`--[a-z][a-z-]*`).FindAllString(text, -1))))
	}
	if got, want := flagsIn(page), flagsIn(help); !slices.Equal(got, want) {
		t.Errorf("the page names %s, and the help %s", got, want)
	}
}

func TestSchemaFilesInTheManualAreValid(t *testing.T) {
	p := folder(t, "-- .stack-lint/schemas/disk.yaml --\n"+example(t, "docs/own-cloud.md", "yaml\n")+
		"-- .stack-lint/schemas/pool.json --\n"+example(t, "docs/schemas.md", "json\n"))
	p.write("stack.yaml", hotVersion+"resources:\n  a: {type: Acme::Disk, properties: {zone: a, image: i}}\n"+
		"  b: {type: Acme::Storage::Pool, properties: {zone: east}}\n")
	p.run().expect(0, "No findings")
}

func TestConfigurationInTheManualIsValid(t *testing.T) {
	p := folder(t, "-- env/common.yaml --\n{}\n-- env/staging.yaml --\n{}\n-- env/production.yaml --\n{}\n-- .stack-lint.yaml --\n"+
		example(t, "docs/configuration.md", "yaml\n"))
	p.write("stack.yaml", "heat_template_version: 2018-08-31\nparameters: {workers: {type: number}}\n")
	p.run("--no-base", "--verbose").expect(0, "No findings").says("stack.yaml as production with env/common.yaml, env/production.yaml")
}
