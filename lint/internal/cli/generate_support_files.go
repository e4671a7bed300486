//go:build ignore

// This program writes the files that a release holds beside the programs: manual pages, completions, and the schema
// of the configuration. tools/release runs it. The build tag keeps "go install ./..." from installing it.
//
//	go run lint/internal/cli/generate_support_files.go FOLDER VERSION DATE
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strings"

	"stack-lint/lint/internal/cli"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: generate_support_files FOLDER VERSION DATE")
	}
	files := map[string]string{"stack-lint.schema.json": output("schema", "config")}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		files["completions/stack-lint."+shell] = output("completion", shell)
	}
	for name, page := range cli.ManPages(os.Args[2], os.Args[3]) {
		files["man/"+name] = page
	}
	for name, text := range files {
		path := filepath.Join(os.Args[1], name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func output(args ...string) string {
	var out strings.Builder
	if cli.Run(context.Background(), args, cli.Process{Stdout: &out, Stderr: os.Stderr}) != 0 {
		os.Exit(1)
	}
	return out.String()
}
