package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"stack-lint/internal/marker"
)

// These tests are of a platform whose module is a folder.

const (
	rootModule = `variable "name" { default = "jobs" }
module "queue" {
  source = "./queue"
  name   = var.name
}
`
	queueModule = `resource "aws_sqs_queue" "this" {
  name = var.name
}
`
	queueVariables = "variable \"name\" {}\n"
)

// modules returns a repository in which a root module and the one that it calls are committed.
func modules(t testing.TB) string {
	files := map[string]string{"main.tf": rootModule, "queue/main.tf": queueModule, "queue/variables.tf": queueVariables}
	return (&marker.Archive{Files: files, Before: files}).Checkout(t)
}

func TestAModuleIsItsFolderWithTheUnsavedFiles(t *testing.T) {
	t.Parallel()
	e := start(t, modules(t))
	e.set("queue/main.tf", strings.Replace(queueModule, "var.name", "local.name", 1))
	e.expect("queue/main.tf:2 undefined-local")
	e.set("queue/never_saved.tf", "locals { name = var.name }\n")
	e.eventually()
	e.set("queue/never_saved.tf", "locals {\n  name = upper(var.name)\n}\n")
	e.eventually("queue/never_saved.tf:2 replacement")
	e.set("queue/never_saved.tf", "locals {\n  name = upper(var.\n}\n")
	e.eventually("queue/never_saved.tf:2 syntax")
	e.close("queue/never_saved.tf")
	e.close("queue/main.tf")

	e.set("queue/variables.tf", queueVariables+"variable \"delay\" {}\noutput \"delay\" { value = var.delay }\n")
	e.eventually("main.tf:2 missing-property")
}

func TestAModulesFilesAreWatched(t *testing.T) {
	t.Parallel()
	e := start(t, modules(t))
	e.set("main.tf", rootModule)
	e.notices(e.writing("terraform.tfvars", "name = \"tasks\"\n"), "terraform.tfvars:1 replacement")
	e.notices(e.writing("terraform.tfvars", "name = \"jobs\"\n"))
	e.notices(e.writing("queue/more.tofu", "output \"a\" { value = local.a }\n"), "queue/more.tofu:1 undefined-local")
	e.notices(e.removing("queue/more.tofu"))
	e.notices(e.writing("queue/main.tf", strings.Replace(queueModule, "var.name", `"${var.name}2"`, 1)), "queue/main.tf:2 replacement")
	e.notices(e.git("commit", "--all", "--message=Rename the queue"))
}

func TestARenameKeepsHowAModuleIsSaved(t *testing.T) {
	t.Parallel()
	const text = "\ufeffresource \"aws_sqs_queue\" \"old\" {\r\n\tname = \"é😀\"\r\n}\r\n"
	files := map[string]string{"main.tf": text}
	for name, dir := range map[string]string{
		"in git":      (&marker.Archive{Files: files, Before: files}).Checkout(t),
		"outside git": t.TempDir(),
	} {
		marker.Write(t, dir, files)
		s := &session{testEditor: start(t, dir), files: files}
		s.probe = probe{file: "main.tf", at: protocol.Position{Character: 28}, action: "rename", argument: "new"}
		s.set("main.tf", text)
		s.run()
		want := strings.Replace(text, "old", "new", 1) + "\r\nmoved {\r\n\tfrom = aws_sqs_queue.old\r\n\tto   = aws_sqs_queue.new\r\n}\r\n"
		if got := s.texts["main.tf"]; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestARenameLeavesALinkedFileAlone(t *testing.T) {
	t.Parallel()
	dir := modules(t)
	marker.Write(t, dir, map[string]string{"other/main.tf": queueModule})
	if err := os.Symlink("../queue/variables.tf", filepath.Join(dir, "other", "variables.tf")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"queue/main.tf", "other/main.tf"} {
		s := &session{testEditor: start(t, dir)}
		s.probe = probe{file: name, at: protocol.Position{Line: 1, Character: 14}, action: "rename", argument: "title"}
		s.set(name, queueModule)
		if got := s.run(); !strings.Contains(got, "refused: variables.tf is the same file as") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

// TestEveryPartOfAModuleCanBeAskedAbout types a file letter by letter, and asks each question at its end.
func TestEveryPartOfAModuleCanBeAskedAbout(t *testing.T) {
	t.Parallel()
	const text = `resource "random_id" "é" {
  for_each = { for k, v in local.a[*].b : k => v if !v }
  keepers  = { a = file("${path.module}/x"), (b) = module.queue["a"].c }
  dynamic "d" {
    content { e = <<-T
      %{if each.key}${d.value}%{endif}
    T
    }
  }
  lifecycle { ignore_changes = [keepers["a"]] }
}
moved { from = random_id.a }
`
	e := start(t, modules(t))
	answers := 0
	for end := range text {
		typed := text[:end]
		e.set("typed.tf", typed)
		lines := strings.Split(typed, "\n")
		at := e.at("typed.tf", protocol.Position{Line: uint32(len(lines) - 1), Character: units(lines[len(lines)-1])})
		var list completionList
		e.call("textDocument/completion", at, &list)
		answers += min(len(list.Items), 1)
		for _, method := range []string{"signatureHelp", "hover", "definition", "documentHighlight", "documentSymbol", "documentLink"} {
			e.call("textDocument/"+method, at, nil)
		}
	}
	if answers < len(text)/3 {
		t.Errorf("only %d of %d places get a completion", answers, len(text))
	}
}

func TestALargeModuleIsValidatedFirstAndPlannedAfterThePause(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat("# A module with much to say.\n", 2000)
	files := map[string]string{"queue/main.tf": queueModule, "queue/variables.tf": queueVariables + padding}
	for _, root := range []string{"a", "b", "c"} {
		files[root+"/main.tf"] = "module \"queue\" {\n  source = \"../queue\"\n  name   = \"" + root + "\"\n}\n"
	}
	e := start(t, (&marker.Archive{Files: files, Before: files}).Checkout(t))
	e.set("queue/main.tf", queueModule)
	e.expect()

	e.set("queue/main.tf", strings.Replace(queueModule, "var.name", "var.nane", 1))
	e.expect("queue/main.tf:2 undefined-parameter")
	// The first root loses nothing by this, and the last one's loss must come all the same.
	e.set("queue/main.tf", strings.Replace(queueModule, "var.name", `var.name == "c" ? "d" : var.name`, 1))
	e.expect("queue/main.tf:2 replacement")
	e.set("queue/main.tf", queueModule)
	e.expect()
}
