package engine_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"stack-lint/engine"
	"stack-lint/internal/marker"
)

// checkEdit checks a Terraform module against its old version. Each is one file, beside a module in the folder "store".
func checkEdit(t *testing.T, before, after string) *engine.Report {
	t.Helper()
	const store = "resource \"aws_s3_bucket\" \"inner\" {}\n"
	dir := t.TempDir()
	marker.Write(t, dir, map[string]string{
		"old/main.tf": before, "old/store/main.tf": store, "new/main.tf": after, "new/store/main.tf": store,
	})
	workspace, err := engine.New(engine.Options{Dir: filepath.Join(dir, "new"), Base: engine.DirBase("../old")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = workspace.Close() })
	report, err := workspace.Snapshot(nil).Plan(context.Background(), ".")
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestMovedFixAvoidsTheLoss(t *testing.T) {
	block := func(header, argument string) string { return header + " {\n  " + argument + "\n}\n" }
	const a, b, local = `resource "aws_s3_bucket" "a"`, `resource "aws_s3_bucket" "b"`, `source = "./store"`
	for name, edit := range map[string][2]string{
		"resource":          {block(a, "count = 2"), block(b, "count = 2")},
		"count to for_each": {block(a, "count = 2"), block(a, `for_each = toset(["x", "$${y}"])`)},
		"module":            {block(`module "a"`, local), block(`module "b"`, local)},
		"into a module":     {block(a, ""), block(`module "b"`, local)},
	} {
		t.Run(name, func(t *testing.T) {
			found := checkEdit(t, edit[0], edit[1]).Diagnostics
			if len(found) != 1 || len(found[0].Fixes) != 1 {
				t.Fatalf("want one finding with one fix, got %+v", found)
			}
			insertion := found[0].Fixes[0].Edits[0]
			if want := (engine.Position{Line: 3, Column: 2}); insertion.Start != want || insertion.End != want {
				t.Fatalf("the fix is at %+v, and not behind the block", insertion.Location)
			}
			mended := checkEdit(t, edit[0], edit[1]+insertion.Text)
			if changes := mended.Stacks[0].Plan.Changes; len(changes)+len(mended.Diagnostics) > 0 {
				t.Errorf("with%s\nthere are still %+v and %+v", insertion.Text, changes, mended.Diagnostics)
			}
		})
	}
}

func TestPlanHidesCredentialsInModuleSource(t *testing.T) {
	const call = "module \"db\" {\n  source = \"git::https://me:hunter2@example.com/db.git?sshkey=abc\"\n  size = 1\n}\n"
	changes := checkEdit(t, call, strings.Replace(call, "size = 1", "size = 2", 1)).Stacks[0].Plan.Changes
	if len(changes) != 1 || changes[0].Type != "git::https://example.com/db.git" {
		t.Errorf("got %+v", changes)
	}
}
