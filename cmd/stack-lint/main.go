// Command stack-lint checks Heat, CloudFormation, Terraform and Pulumi YAML, and warns of the
// resources that an edit would replace.
package main

import (
	"context"
	"os"

	"stack-lint/internal/limits"
	"stack-lint/lint"
)

func main() {
	limits.CapCores()
	deferGC()
	process := lint.Process{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
	os.Exit(lint.Run(context.Background(), os.Args[1:], process))
}
