package terraform

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/source"
)

// TestScanFindsOnlyRealBlocks puts a call and a variable after each kind of text that could lead the scan astray.
func TestScanFindsOnlyRealBlocks(t *testing.T) {
	const real = "module \"m\" {\n  tags = { source = \"./no\" }\n  source = \"../m\"\n}\nvariable v {}\n"
	const fake = "module \"x\" { source = \"./no\" }"
	dir := filepath.Join(t.TempDir(), "root")
	for _, before := range []string{
		"# " + fake,
		"// " + fake,
		"/*\n" + fake + "\n*/",
		"locals {\n  a = <<-EOT\n" + fake + "\n  EOT\n}",
		`locals { a = "${f("}", { b = "{" })} $${ \" %%{" }`,
		`resource "a" "b" { source = "./no" }`,
		`module "remote" { source = ".hidden/x" }`,
		"locals {\n  a = [1,",
		"locals {\n  a = \"open\n}",
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			file := source.NewFile(filepath.Join(dir, "main.tf"), strings.ReplaceAll(before+"\n"+real, "\n", lineEnd))
			calls := scanCalls(file)
			names := scanOutline(file).Names
			if !slices.Equal(calls, []string{filepath.Join(dir, "..", "m")}) || !slices.Equal(names, []string{"v"}) {
				t.Errorf("after %q, the calls are %q and the variables %q", before, calls, names)
			}
		}
	}
}

// TestScansTakeAnyStart cuts a text off at each byte, as typing does.
func TestScansTakeAnyStart(t *testing.T) {
	const text = "variable \"v\" {\n  sensitive = true /* c */\n  default = f(\"a\\\"${\"$${\"}\", <<-E\nx\nE\n, 'y')\n}\n"
	for end := range len(text) + 1 {
		file := source.NewFile("/main.tf", text[:end])
		scanOutline(file)
		for _, span := range findSecrets(file, true, func(string) bool { return false }) {
			if span.Start > span.End || int(span.End) > end {
				t.Errorf("in %q, a secret lies at %d to %d", file.Text, span.Start, span.End)
			}
		}
	}
}
