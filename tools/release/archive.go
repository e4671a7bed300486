package main

// archivePrefix begins the names of a version's archives. tools/action-install.sh relies on how they end.
func archivePrefix(v version) string { return "stack-lint_" + v.given + "_" }

// writeArchive writes the archive, which has everything in one folder and needs no installing.
func writeArchive(r *release, b *build) error {
	folder := archivePrefix(r.version) + b.os + "_" + b.arch
	readme := text("archive.md", map[string]any{"Version": r.version.given, "Windows": b.os == "windows"})
	content := files{folder + "/README.md": readme}
	for _, part := range []files{b.programs, b.legal, r.support, r.manual} {
		content.add(folder, part)
	}
	if b.os == "windows" {
		return r.writeZip(folder+".zip", content)
	}
	return r.writeTarball(folder+".tar.gz", content)
}
