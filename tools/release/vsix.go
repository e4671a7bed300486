package main

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// packageExtension has vsce pack the VS Code extension, with no server, and returns what is in that file.
// The targets' files are written from it here, because vsce records the clock.
func (r *release) packageExtension() (files, error) {
	folder := filepath.Join(r.root, "editors", "vscode")
	npm := func(args ...string) error {
		cmd := exec.Command("npm", args...)
		cmd.Dir = folder
		_, err := output(cmd)
		return err
	}
	if !hasCurrentModules(folder) {
		if err := npm("ci", "--ignore-scripts"); err != nil {
			return nil, err
		}
	}
	if err := npm("run", "package"); err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(filepath.Join(folder, "stack-lint.vsix"))
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return readAll(archive)
}

// hasCurrentModules reports whether npm has installed a folder's packages since its lock file last changed.
func hasCurrentModules(folder string) bool {
	installed, installedErr := os.Stat(filepath.Join(folder, "node_modules", ".package-lock.json"))
	locked, lockedErr := os.Stat(filepath.Join(folder, "package-lock.json"))
	return installedErr == nil && lockedErr == nil && installed.ModTime().After(locked.ModTime())
}

// writeExtensions writes the extension with a target's server in it, where editors/vscode/src/server.ts looks.
func writeExtensions(r *release, b *build) error {
	if b.node == "" {
		return nil
	}
	platforms := []string{b.node}
	// To VS Code, Alpine is a platform of its own. The same static program runs there.
	if processor, isLinux := strings.CutPrefix(b.node, "linux-"); isLinux {
		platforms = append(platforms, "alpine-"+processor)
	}
	for _, platform := range platforms {
		content := maps.Clone(r.extension)
		server := b.program("stack-lsp")
		content["extension/server/"+server] = b.programs[server]
		content.add("extension/server", b.legal)
		if err := labelExtension(content, r.version.semantic(), platform); err != nil {
			return err
		}
		if err := r.writeZip(fmt.Sprintf("stack-lint-%s-%s.vsix", r.version.semantic(), platform), content); err != nil {
			return err
		}
	}
	return nil
}

var identityVersion = regexp.MustCompile(`(<Identity [^>]*)Version="[^"]*"`)

// labelExtension puts the version and the platform into the extension's two manifests.
func labelExtension(content files, version, platform string) error {
	identity := content["extension.vsixmanifest"].data
	if !identityVersion.Match(identity) {
		return errors.New("the manifest that vsce wrote has no identity")
	}
	labels := fmt.Appendf(nil, `${1}Version="%s" TargetPlatform="%s"`, version, platform)
	content["extension.vsixmanifest"] = file{data: identityVersion.ReplaceAll(identity, labels)}

	var manifest map[string]any
	if err := json.Unmarshal(content["extension/package.json"].data, &manifest); err != nil {
		return err
	}
	manifest["version"] = version
	encoded, err := jsonFile(manifest)
	content["extension/package.json"] = encoded
	return err
}
