package provider

import (
	"embed"
	"strings"
)

// laterFiles has a file for each provider of which we know a later release than the catalogue's, though only the names
// that it has gained. tools/catalog/later_terraform_names.py writes them, and describes them.
//
//go:embed later
var laterFiles embed.FS

// laterNames returns a version in which a type is new or has gained names, and those names. The version is empty if
// we know of none. It is only asked about what the catalogue lacks, which is too seldom to keep the file parsed.
func laterNames(typeName string) (version string, names []string) {
	text, _ := laterFiles.ReadFile("later/" + providerOf(typeName) + ".txt") // most providers have none
	version, types, _ := strings.Cut(string(text), "\n")
	for line := range strings.Lines(types) {
		if words := strings.Fields(line); words[0] == typeName {
			return strings.TrimSpace(version), words[1:]
		}
	}
	return "", nil
}
