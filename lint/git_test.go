package lint_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	fixedDisk = `heat_template_version: rocky
resources:
  disk:
    type: OS::Cinder::Volume
    properties: {size: 1, availability_zone: az1}
`
	includesLibrary = "heat_template_version: rocky\nresources:\n  store: {type: lib/disk.yaml}\n"
	storeReplaced   = `"store/disk" will be replaced`
)

var movedDisk = strings.Replace(fixedDisk, "az1", "az2", 1)

func needsShell(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
}

func (p *project) url() string { return "file://" + filepath.ToSlash(p.dir) }

func (p *project) clone(flags ...string) *project {
	p.t.Helper()
	dir := filepath.Join(p.t.TempDir(), "clone")
	p.git(append(append([]string{"clone"}, flags...), p.url(), dir)...)
	return &project{t: p.t, dir: dir, env: p.env}
}

var advisedCommand = regexp.MustCompile(`"((?:git|rm) [^"]*)"`)

// obey runs the first command that a result's message names.
func (p *project) obey(r result) {
	p.t.Helper()
	needsShell(p.t)
	advice := advisedCommand.FindStringSubmatch(r.stdout + r.stderr)
	if advice == nil {
		p.t.Fatalf("no command is named:\n%s%s", r.stdout, r.stderr)
	}
	cmd := exec.Command("sh", "-c", advice[1])
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_ALLOW_PROTOCOL=file", "GIT_NO_LAZY_FETCH=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", advice[1], err, output)
	}
}

func TestTheAdviceBringsAMissingBase(t *testing.T) {
	p := committed(t, "stack.yaml", fixedDisk)
	first := p.git("rev-parse", "HEAD")
	p.git("branch", "odd;name")
	p.commit()
	p.git("checkout", "-b", "topic", first)
	p.write("stack.yaml", movedDisk)
	p.commit()
	p.git("config", "uploadpack.allowFilter", "true")
	for _, c := range []struct{ clone, base string }{
		{"--depth=1", "origin/main..."},
		{"--depth=1", "origin/main~"},
		{"--depth=1", "origin/odd;name"},
		{"--depth=1", "HEAD~"},
		{"--depth=1", first},
		{"--depth=1 --no-single-branch", "origin/main..."},
		{"--single-branch", "origin/main..."},
		{"--single-branch", "main"},
		{"--filter=blob:none", "origin/main"},
		{"--filter=tree:0", "origin/main"},
	} {
		t.Run(c.clone+" "+c.base, func(t *testing.T) {
			job := (&project{t: t, dir: p.dir}).clone(strings.Fields(c.clone)...)
			job.obey(job.run("--base", c.base).expect(2))
			job.run("--base", c.base).expect(0, diskReplaced)
		})
	}
	p.clone().run("--base", "main").expect(2, `"origin/main"`)
}

func TestADamagedRepositoryIsNotANewOne(t *testing.T) {
	for name, damage := range map[string]func(p *project){
		"empty ref": func(p *project) { p.write(".git/refs/heads/main", "") },
		"zeros":     func(p *project) { p.write(".git/refs/heads/main", strings.Repeat("\x00", 41)) },
		"lost ref":  func(p *project) { p.must(os.Remove(filepath.Join(p.dir, ".git/refs/heads/main"))) },
	} {
		t.Run(name, func(t *testing.T) {
			p := committed(t, "stack.yaml", fixedDisk)
			p.write("stack.yaml", movedDisk)
			damage(p)
			p.run("--no-base").expect(0)
			p.obey(p.run().expect(2, "damaged"))
			p.run().expect(0, diskReplaced)
		})
	}
	p := committed(t, "stack.yaml", fixedDisk)
	p.git("checkout", "--orphan", "fresh")
	p.run().expect(0).says("no commits yet")
	p.write(".git/HEAD", "")
	p.run().expect(2, ".git/HEAD")
	p.run("--no-base").expect(0)
}

func TestSparseCheckout(t *testing.T) {
	p := committed(t, "stack.yaml", zonedDisk, "env/prod.yaml", inZone("az1"),
		"app/site.yaml", strings.Replace(includesLibrary, "lib/", "../lib/", 1), "lib/disk.yaml", fixedDisk,
		"theirs/stack.yaml", misspelt)
	p.git("update-index", "--refresh") // git leaves a file on the disk if its time differs from the index
	for _, index := range []string{"--no-sparse-index", "--sparse-index"} {
		p.git("sparse-checkout", "set", index, "app")
		p.run("--fail-on", "warning").expect(0, "No findings").lacks("deleted")
	}

	// A template that is off the disk still suffers from an edit of one that is on it.
	p.git("sparse-checkout", "set", "lib")
	p.write("lib/disk.yaml", movedDisk)
	p.run().expect(0, storeReplaced)

	// So does a stack that a commit has edited.
	p.commit()
	p.git("sparse-checkout", "set", "env")
	p.run("--base", "HEAD~").expect(0, storeReplaced)

	p.git("sparse-checkout", "set", "app", "lib")
	p.must(os.Remove(filepath.Join(p.dir, "lib/disk.yaml")))
	p.run().expect(1, "[missing-file]")

	p.git("config", "uploadpack.allowFilter", "true")
	partial := p.clone("--filter=blob:none", "--sparse")
	partial.run().expect(0).says("has not fetched").lacks("deleted")
	partial.git("sparse-checkout", "set", "app")
	partial.obey(partial.run().expect(1, "sparse checkout"))
	partial.run().expect(0, "No findings")
}

func TestSubmodule(t *testing.T) {
	library := committed(t, "disk.yaml", fixedDisk)
	p := committed(t, "stack.yaml", includesLibrary)
	p.git("-c", "protocol.file.allow=always", "submodule", "add", library.url(), "lib")
	base := p.commit()
	if r := p.run().expect(0, "No findings"); r.stderr != "" {
		t.Error(r.stderr)
	}
	p.write("lib/disk.yaml", movedDisk)
	p.run("--changed").expect(0, "lib/disk.yaml:5:", storeReplaced)
	p.in("lib").git("checkout", ".")

	library.write("disk.yaml", movedDisk)
	library.commit()
	p.in("lib").git("pull", "origin", "main")
	p.run("--changed").expect(0, storeReplaced)
	p.run("--staged").expect(0, "No findings")
	p.git("add", "lib")
	p.run("--staged").expect(0, storeReplaced)
	p.commit()

	job := p.clone()
	job.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--depth=1")
	job.obey(job.run("--base", base).expect(2, "submodule lib"))
	job.run("--base", base).expect(0, storeReplaced)

	p.git("mv", "lib", "vendor")
	p.write("stack.yaml", strings.Replace(includesLibrary, "lib/", "vendor/", 1))
	p.run().expect(0).lacks("replaced", "broken-base")
	p.run("--base", base).expect(0, storeReplaced)
}

// settle dates a file back, so that git's index alone shows it to be unchanged.
func (p *project) settle(name string) {
	past := time.Now().Add(-time.Hour)
	p.must(os.Chtimes(filepath.Join(p.dir, name), past, past))
	p.git("status")
}

// The search for a file's former parents passes over what the index shows to be unedited.
func TestAParentThatDropsTheNamedFileIsChecked(t *testing.T) {
	for _, staged := range []bool{false, true} {
		p := committed(t, "stack.yaml", includesLibrary, "lib/disk.yaml", fixedDisk, "lib/move.yaml", movedDisk)
		p.settle("stack.yaml")
		p.run("lib/disk.yaml").lacks("replaced")
		p.write("stack.yaml", strings.Replace(includesLibrary, "disk", "move", 1))
		p.settle("stack.yaml")
		if staged {
			p.git("add", "stack.yaml")
		}
		p.run("lib/disk.yaml").expect(0, storeReplaced)
	}
}

func TestConvertedFilesAreNotEdits(t *testing.T) {
	needsShell(t)
	for attribute, script := range map[string]string{
		"ident":                            "# $Id$\necho one\n",
		"crlf":                             "id\r\necho one\r\n",
		"ident eol=crlf":                   "# $Id$\necho one\n",
		"filter=site":                      "echo paris one\n",
		"working-tree-encoding=ISO-8859-1": "echo \xe9 one\n",
	} {
		t.Run(attribute, func(t *testing.T) {
			p := committed(t, "stack.yaml", scriptedServer, ".gitattributes", "boot.sh "+attribute+"\n")
			p.git("config", "filter.site.clean", "sed s/paris/SITE/")
			p.git("config", "filter.site.smudge", "sed s/SITE/paris/")
			p.write("boot.sh", script)
			p.commit()
			if attribute != "crlf" {
				p.must(os.Remove(filepath.Join(p.dir, "boot.sh")))
				p.git("checkout", "boot.sh")
			}
			p.settle("boot.sh")
			p.run().lacks("replaced")
			p.run("--staged").lacks("replaced")
			p.write("boot.sh", strings.Replace(p.read("boot.sh"), "one", "two", 1))
			if r := p.run(); !strings.Contains(r.stdout, "replaced") {
				t.Errorf("the edit is not reported:\n%s%s", r.stdout, r.stderr)
			}
		})
	}
}

func TestAnEditOfAnEncryptedFileIsNotPassedOver(t *testing.T) {
	needsShell(t)
	for _, secret := range []string{"stack.yaml", "prod.yaml"} {
		p := committed(t, ".gitattributes", secret+" filter=seal\n")
		p.git("config", "filter.seal.clean", "base64")
		p.git("config", "filter.seal.smudge", "base64 -d")
		p.write("stack.yaml", zonedDisk)
		p.write("prod.yaml", inZone("az1"))
		p.commit()
		p.settle(secret)
		p.run("--fail-on", "warning").expect(0, "No findings")

		p.write(secret, strings.NewReplacer("az1", "az2", "{get_param: zone}", "az2").Replace(p.read(secret)))
		p.run("--changed", "--fail-on", "warning").expect(1, secret+":1:", `filter "seal"`, "[broken-base]")
		p.commit()
		p.run("--base", "HEAD~", "--fail-on", "warning").expect(1, "[broken-base]")

		deployed := filepath.Join(t.TempDir(), "deployed")
		p.git("worktree", "add", "--detach", deployed, "HEAD~")
		p.run("--base-dir", deployed).expect(0, diskReplaced)
	}
}

func TestABaseFolderMustHaveTheTemplate(t *testing.T) {
	p := folder(t, "-- deployed/stack.yaml --\n"+fixedDisk+"-- edited/stack.yaml --\n"+movedDisk+"-- edited/sub/x --\n")
	p.in("edited/sub").run("plan", "../stack.yaml", "--base-dir", "../../deployed").
		expect(2, "no old version of ../stack.yaml")
	p.in("edited").run("plan", "stack.yaml", "--base-dir", "../deployed").expect(0, "-/+ disk")
}

func TestAHangingGitNamesAWayOn(t *testing.T) {
	needsShell(t)
	p := committed(t, "stack.yaml", fixedDisk)
	bin := t.TempDir()
	p.must(os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nexec sleep 60\n"), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("STACK_LINT_GIT_TIMEOUT", "1")
	p.run().expect(2, "after 1s", "STACK_LINT_GIT_TIMEOUT", "--no-base")
	p.run("--no-base").expect(0, "No findings")
}
