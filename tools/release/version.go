package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// A version is that of a release. Each package manager has its own spelling of a pre-release, which must sort before
// the release itself: 1.2.3-rc.1 is 1.2.3rc1 to pip, 1.2.3~rc.1 to dpkg and 1.2.3_rc1 to apk.
type version struct {
	// given is as it was typed. The programs print it, and archives are named by it.
	given string
	// core and prerelease are the parts around the first hyphen. Both are empty unless the version is semantic.
	core, prerelease string
}

var (
	versionPattern = regexp.MustCompile(`^[0-9A-Za-z.+][0-9A-Za-z.+-]*$`)
	// stagePattern matches the pre-releases that every package manager has a word for.
	stagePattern = regexp.MustCompile(`^(alpha|beta|rc)\.?(0|[1-9][0-9]*)$`)
	punctuation  = regexp.MustCompile(`[.-]+`)
)

func parseVersion(text string) (version, error) {
	if text == "" {
		return version{}, errors.New("no version is given")
	}
	if !versionPattern.MatchString(text) {
		return version{}, fmt.Errorf("%q is no version", text)
	}
	v := version{given: text}
	if semver.Canonical(v.tag()) == v.tag() {
		v.core, v.prerelease, _ = strings.Cut(v.semantic(), "-")
	}
	return v, nil
}

func (v version) isSemantic() bool { return v.core != "" }
func (v version) semantic() string { return strings.TrimPrefix(v.given, "v") }
func (v version) tag() string      { return "v" + v.semantic() }

func (v version) python() string {
	if v.prerelease == "" {
		return v.core
	}
	if stage := stagePattern.FindStringSubmatch(v.prerelease); stage != nil {
		return v.core + map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}[stage[1]] + stage[2]
	}
	return strings.TrimRight(v.core+".dev0+"+strings.ToLower(v.dottedPrerelease()), "+")
}

// withTilde is the spelling of dpkg and rpm.
func (v version) withTilde() string {
	if v.prerelease == "" {
		return v.core
	}
	return v.core + "~" + v.dottedPrerelease()
}

func (v version) alpine() string {
	if v.prerelease == "" {
		return v.core
	}
	if stage := stagePattern.FindStringSubmatch(v.prerelease); stage != nil {
		return v.core + "_" + stage[1] + stage[2]
	}
	return v.core + "_pre0"
}

func (v version) dottedPrerelease() string {
	return strings.Trim(punctuation.ReplaceAllString(v.prerelease, "."), ".")
}
