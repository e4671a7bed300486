package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestVersionsAreSpeltForEachPackageManager(t *testing.T) {
	for given, want := range map[string]string{
		"1.2.3":           "v1.2.3 1.2.3 1.2.3 1.2.3",
		"v1.2.3":          "v1.2.3 1.2.3 1.2.3 1.2.3",
		"1.2.3-rc.1":      "v1.2.3-rc.1 1.2.3rc1 1.2.3~rc.1 1.2.3_rc1",
		"1.2.3-beta10":    "v1.2.3-beta10 1.2.3b10 1.2.3~beta10 1.2.3_beta10",
		"0.0.0-My--build": "v0.0.0-My--build 0.0.0.dev0+my.build 0.0.0~My.build 0.0.0_pre0",
		"nightly":         "",
		"1.2":             "",
		"1.2.3+local":     "",
	} {
		v, err := parseVersion(given)
		got := ""
		if v.isSemantic() {
			got = strings.Join([]string{v.tag(), v.python(), v.withTilde(), v.alpine()}, " ")
		}
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	for line, want := range map[string]string{
		"":                                    "no version",
		"1.0/x":                               "is no version",
		"1.0.0 linux":                         "is no target",
		"1.0.0 --url=https://a.example/b":     "flags go before",
		"--only snap 1.0.0":                   `not "snap"`,
		"--downloads https://a.example 1.0.0": "needs --url",
		"--url https://a.example/b nightly":   "needs a version",
		"--url git@a.example:b.git 1.0.0":     "https://HOST/PATH",
		"--url https://me:word@a.example/b 1.0.0":  "no user or password",
		"--url https://a.example:8443/b.git 1.0.0": "cannot name a Go module",
	} {
		if _, err := parseOptions(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", line, err, want)
		}
	}
}

func TestModuleIsNamedAfterTheRepository(t *testing.T) {
	for line, want := range map[string]string{
		"https://github.com/a/b.git 1.0.0": "github.com/a/b https://github.com/a/b/releases/download/v1.0.0",
		"https://GitHub.com/A/b/ v2.1.0":   "github.com/A/b/v2 https://github.com/A/b/releases/download/v2.1.0",
		"https://a.example/b/c.git 0.1.0":  "a.example/b/c.git https://a.example/b/c/releases/download/v0.1.0",
	} {
		o, err := parseOptions(strings.Fields("--url " + line))
		if err != nil {
			t.Fatal(err)
		}
		if got := o.repository.module + " " + o.repository.downloads; got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestRenamingChangesOnlyImports(t *testing.T) {
	const source = `package p

import (
	"stack-lint-other/x"
	"stack-lint/engine"
	v "stack-lint/internal/version"
)

const agent = "stack-lint/1"
`
	const want = `package p

import (
	"a.example/b/engine"
	v "a.example/b/internal/version"
	"stack-lint-other/x"
)

const agent = "stack-lint/1"
`
	got, err := renameModule("lint/p.go", []byte(source), "stack-lint", "a.example/b")
	if err != nil || string(got) != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

// moduleWith lists a module that has some files, and one linked package in its folder "copied".
func moduleWith(t *testing.T, content map[string]string) *component {
	t.Helper()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "copied"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, data := range content {
		if err := os.WriteFile(filepath.Join(root, name), []byte(data), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	listing, err := json.Marshal(map[string]any{
		"Dir":    filepath.Join(root, "copied"),
		"Module": map[string]string{"Path": "github.com/a/b/v2", "Version": "v2.0.1", "Dir": root},
	})
	if err != nil {
		t.Fatal(err)
	}
	modules, err := linkedModules(`{"Dir": "fmt"} {"Module": {"Main": true}} ` + string(listing))
	if err != nil || len(modules) != 1 {
		t.Fatalf("got %v, %v", modules, err)
	}
	return modules[0]
}

func TestNoticesNameEachLicenceAndTheSource(t *testing.T) {
	module := moduleWith(t, map[string]string{
		"LICENSE":        "See https://opensource.org/licenses/MPL-2.0 for the terms.",
		"copied/COPYING": "See https://www.apache.org/licenses/LICENSE-2.0 for the terms.",
		"license.go":     "package b",
	})
	texts, err := module.readLicences()
	if err != nil || !slices.Equal(texts.names(), []string{"LICENSE", "copied/COPYING"}) {
		t.Fatalf("got %v, %v", texts.names(), err)
	}
	const want = "github.com/a/b/v2 v2.0.1\n    Licence: Apache-2.0, MPL-2.0\n    Source:  https://github.com/a/b\n"
	if got := string(text("NOTICES.txt", []*component{module}).data); !strings.Contains(got, want) {
		t.Errorf("the notices lack %q:\n%s", want, got)
	}
}

func TestModuleWithNoKnownLicenceStopsTheRelease(t *testing.T) {
	if _, err := moduleWith(t, map[string]string{"LICENSE": "All rights reserved."}).readLicences(); err == nil {
		t.Error("it was accepted")
	}
}
