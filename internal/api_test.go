package internal_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the exported names to api.txt")

// TestExportedNames makes each change of the Go API a deliberate one. After a release, api.txt may only gain lines.
func TestExportedNames(t *testing.T) {
	listing, err := exec.Command("go", "list", "-export", "-f", "{{if and .GoFiles (ne .Name \"main\")}}{{.ImportPath}} {{.Export}}{{end}}", "stack-lint/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	var got []string
	for line := range strings.Lines(string(listing)) {
		path, compiled, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(path, "/internal") {
			continue
		}
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) { return os.Open(compiled) }).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			got = append(got, declarations(pkg.Scope().Lookup(name))...)
		}
	}
	if *update {
		if err := os.WriteFile("api.txt", []byte(strings.Join(got, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(got, line) {
			t.Errorf("promised, but gone or changed: %s", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(promised, line) {
			t.Errorf("newly exported (-update records it): %s", line)
		}
		if strings.Contains(line, "/internal/") {
			t.Errorf("exposes an internal type: %s", line)
		}
	}
}

// declarations has a line for an exported name, and for each of its exported fields and methods.
func declarations(o types.Object) (lines []string) {
	if !o.Exported() {
		return nil
	}
	spell := func(t types.Type) string { return types.TypeString(t, types.RelativeTo(o.Pkg())) }
	name := o.Pkg().Name() + "." + o.Name()
	if constant, ok := o.(*types.Const); ok {
		return []string{fmt.Sprintf("%s %s = %s", name, spell(o.Type()), constant.Val())}
	}
	if _, isType := o.(*types.TypeName); !isType {
		return []string{name + " " + spell(o.Type())}
	}
	var members []types.Object
	if fields, isStruct := o.Type().Underlying().(*types.Struct); isStruct {
		lines = []string{name + " struct"}
		for field := range fields.Fields() {
			members = append(members, field)
		}
	} else {
		// An interface is one line, since a further method would break those who implement it.
		lines = []string{name + " " + spell(o.Type().Underlying())}
	}
	for method := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
		members = append(members, method.Obj())
	}
	for _, member := range members {
		if member.Exported() {
			lines = append(lines, name+"."+member.Name()+" "+spell(member.Type()))
		}
	}
	return lines
}
