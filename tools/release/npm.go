package main

import "strings"

// No npm package here depends on another by a registry's name. The project owns none, so a stranger could serve it.

var programNames = []string{"stack-lint", "stack-lsp"}

func npmName(t target) string { return "stack-lint-" + t.node }

func (r *release) npmFileName(name string) string { return name + "-" + r.version.semantic() + ".tgz" }

// writeNPMPackage writes the package of one target. It can be installed alone, and its commands are the programs
// themselves, so they start without Node.js.
func writeNPMPackage(r *release, b *build) error {
	if b.node == "" {
		return nil
	}
	commands := map[string]string{}
	for _, name := range programNames {
		commands[name] = "bin/" + b.program(name)
	}
	content := files{}
	content.add("package/bin", b.programs)
	content.add("package", b.legal)
	system, processor, _ := strings.Cut(b.node, "-")
	return r.writeNPM(npmName(b.target), content, map[string]any{
		"license": b.licence,
		"bin":     commands,
		"os":      []string{system},
		"cpu":     []string{processor},
		// Yarn would otherwise keep the programs in a zip file, where they cannot be run.
		"preferUnplugged": true,
	})
}

// writeNPMLauncher writes the package for a package.json that people on several systems share. It depends on each
// target's package by its URL, and npm installs the one that fits.
func writeNPMLauncher(r *release) error {
	licence, err := r.tracked("LICENSE")
	if err != nil {
		return err
	}
	content := files{}
	content.add("package", licence)
	commands := map[string]string{}
	for _, name := range programNames {
		commands[name] = "bin/" + name + ".js"
		content["package/"+commands[name]] = file{data: text("launcher.js", name).data, executable: true}
	}
	packages := map[string]string{}
	for _, t := range r.targets {
		if t.node != "" {
			packages[npmName(t)] = r.repository.downloads + "/" + r.npmFileName(npmName(t))
		}
	}
	return r.writeNPM("stack-lint", content, map[string]any{
		"license":              "Apache-2.0",
		"bin":                  commands,
		"optionalDependencies": packages,
	})
}

func (r *release) writeNPM(name string, content files, manifest map[string]any) error {
	manifest["name"] = name
	manifest["version"] = r.version.semantic()
	manifest["description"] = summary
	// npm refuses to publish a private package.
	manifest["private"] = true
	encoded, err := jsonFile(manifest)
	if err != nil {
		return err
	}
	content["package/package.json"] = encoded
	return r.writeTarball(r.npmFileName(name), content)
}
