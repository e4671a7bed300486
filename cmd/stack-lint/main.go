// Command stack-lint checks Heat and CloudFormation templates, and warns of the
// resources that an edit would replace.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"stack-lint/lint"
)

func main() {
	// A run is short and most of what it allocates stays in use, so frequent collection is wasted.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	process := lint.Process{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	os.Exit(lint.Run(context.Background(), os.Args[1:], process))
}
