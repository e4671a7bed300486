package main

import (
	"fmt"
	"slices"
	"strings"
)

// A target is a system to build for, with its name in each family of packages. Where it has none, there is no package.
type target struct {
	os, arch string
	// node is its name to npm and VS Code.
	node string
	// wheel has its platform tags. The programs are static, so on Linux one wheel serves glibc and musl.
	wheel []string
}

// knownTargets are built by default. The version of macOS is the oldest that Go supports.
var knownTargets = []target{
	{"linux", "amd64", "linux-x64", []string{"manylinux2014_x86_64", "musllinux_1_1_x86_64"}},
	{"linux", "arm64", "linux-arm64", []string{"manylinux2014_aarch64", "musllinux_1_1_aarch64"}},
	{"darwin", "amd64", "darwin-x64", []string{"macosx_12_0_x86_64"}},
	{"darwin", "arm64", "darwin-arm64", []string{"macosx_12_0_arm64"}},
	{"windows", "amd64", "win32-x64", []string{"win_amd64"}},
	{"windows", "arm64", "win32-arm64", []string{"win_arm64"}},
}

func parseTargets(names []string) ([]target, error) {
	if len(names) == 0 {
		return knownTargets, nil
	}
	var targets []target
	for _, name := range names {
		system, arch, _ := strings.Cut(name, "/")
		if system == "" || arch == "" || strings.HasPrefix(name, "-") {
			return nil, fmt.Errorf("%q is no target, such as linux/amd64; flags go before the version", name)
		}
		known := slices.IndexFunc(knownTargets, func(t target) bool { return t.os == system && t.arch == arch })
		if known >= 0 {
			targets = append(targets, knownTargets[known])
		} else {
			targets = append(targets, target{os: system, arch: arch})
		}
	}
	return targets, nil
}

// program returns the name of a program's file.
func (t target) program(name string) string {
	if t.os == "windows" {
		return name + ".exe"
	}
	return name
}
